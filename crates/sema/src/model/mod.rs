//! What the checker hands on: types, declarations and the typed tree.

pub mod decls;
pub mod tree;
pub mod types;
