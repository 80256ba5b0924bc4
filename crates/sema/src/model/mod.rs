//! What the checker hands on: types, declarations and the typed tree.

pub mod decls;
pub mod expr;
pub mod interner;
pub mod tree;
pub mod types;
pub mod visit;
