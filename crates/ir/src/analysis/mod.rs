//! What can be read off one function's body, and what a module's threads share.

mod cfg;
mod dominators;
mod frequency;
mod liveness;
mod loops;
mod sharing;
mod ssa;

pub use cfg::Cfg;
pub use dominators::Dominators;
pub use frequency::Frequencies;
pub use liveness::Liveness;
pub use loops::{Loop, Loops};
pub use sharing::{Shared, Sharing};
pub use ssa::{SsaUpdater, Variable};
