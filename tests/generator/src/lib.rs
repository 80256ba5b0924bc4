//! Generates small Swift programs that are dense in aliasing, runs them under the audit, and shrinks those that fail.

mod check;
mod program;
mod shrink;

pub use check::{Behaviour, Fault, FaultKind, audit, effective_passes};
pub use program::{Order, generate};
pub use shrink::shrink;
