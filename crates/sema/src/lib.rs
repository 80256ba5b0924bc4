//! Resolves names and checks types for Arclight's subset of Swift.

mod model;
mod program;

pub use model::decls::*;
pub use model::tree::*;
pub use model::types::*;
pub use program::Program;
