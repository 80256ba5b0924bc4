//! The passes that remove counting, one to a file, in the order in which they run:
//!
//! | pass | idea | rests on |
//! | --- | --- | --- |
//! | `promote` | a variable is the value in it | SSA form |
//! | `unweaken` | a weak read of a live value is that value | liveness |
//! | `shorten` | a death that nothing can see may come sooner | the class facts |
//! | `move-out` | a slot that is about to be overwritten gives up its count | [`slots`](crate::slots) |
//! | `own-parameters` | a callee that needs a count is handed the caller's | a ledger of costs |
//! | `detach` | `move-out`, where it takes a uniqueness test to be sure | [`slots`](crate::slots) |
//! | `split` | one live range becomes two, so that one half can be borrowed | `borrow`, which judges the halves |
//! | `borrow` | a value needs no count while something else holds its object | anchors |
//! | `stack` | an object that does not escape lives in the frame | escapes |
//! | `lend` | such an object borrows its fields | anchors |
//! | `reuse` | a unique cell hands over its parts and its memory | [`slots`](crate::slots) |
//!
//! Each opens with the IR before and after, and the conditions that make it legal. The two functions that are public
//! also serve ordinary optimisation.

mod borrow;
mod detach;
mod lend;
mod move_out;
mod own_parameters;
mod promote;
mod reuse;
mod shorten;
mod split;
mod stack;
mod unweaken;

pub(crate) use borrow::{Plan, borrow};
pub(crate) use detach::detach;
pub(crate) use lend::lend;
pub(crate) use move_out::move_out;
pub(crate) use own_parameters::own_parameters;
pub use promote::promote_slots;
pub(crate) use reuse::reuse;
pub use shorten::remove_unobservable_markers;
pub(crate) use shorten::shorten;
pub(crate) use split::split;
pub(crate) use stack::stack;
pub(crate) use unweaken::unweaken;
