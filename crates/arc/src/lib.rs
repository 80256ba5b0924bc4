//! Inserts reference counting into ownership IR, and leaves out all that it can prove needless.
//!
//! In the uncounted form an object lives while a slot holds it, or a value that refers to it has a use ahead. Counting
//! only has to implement that rule, and there are many ways to do it. The work falls in five parts:
//!
//! - [`facts`] says what is true of the whole program, and [`slots`] what is true of memory at each point of a function.
//! - The passes in [`elide`] decide which values need a count of their own, and how soon they may give it up. Each
//!   argues either that an object is *anchored* by another reference, or that its death is *unobservable*.
//! - They change nothing on their own word. They leave `evidence`, which an independent checker (`check`) proves.
//! - `rewrite` acts on what has been proven, and keeps the facts fresh.
//! - `insert` places the copies and destroys that are left, and lowers them to retains and releases. With no decisions
//!   made, it gives naive counting.
//!
//! ```
//! let mut module = arclight_ir::parse(
//!     "air 1 uncounted
//!      class $Node {
//!        field next: $Node?
//!      }
//!      export @isLast
//!      func @isLast(%node: $Node) -> (bool) {
//!        %slot = ref_element_addr %node, $Node.next
//!        %next = load %slot
//!        %more = is_object %next
//!        return %more
//!      }",
//! )?;
//! let mut naive = module.clone();
//! arclight_arc::count_naively(&mut naive, &Default::default());
//! assert!(naive.to_string().contains("strong_retain %next"));
//!
//! arclight_arc::count_optimally(&mut module, &Default::default());
//! assert!(!module.to_string().contains("strong_retain"));
//! # Ok::<(), arclight_ir::ParseError>(())
//! ```

mod check;
pub mod elide;
mod evidence;
pub mod facts;
mod insert;
mod notes;
mod pipeline;
mod promises;
mod rewrite;
pub mod slots;
mod verifier;

pub use notes::{Census, Notes};
pub use pipeline::{Options, PASSES, Pipeline, count_naively, count_optimally};
