//! What can be read off one function's body.

mod cfg;
mod dominators;
mod frequency;
mod liveness;
mod loops;
mod ssa;

pub use cfg::Cfg;
pub use dominators::Dominators;
pub use frequency::Frequencies;
pub use liveness::Liveness;
pub use loops::{Loop, Loops};
pub use ssa::{SsaUpdater, Variable};
