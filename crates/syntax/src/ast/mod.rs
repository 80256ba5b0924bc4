//! The syntax tree. It owns its nodes, and is `Send` and `Sync`.
//!
//! The parser has already chosen among `#if` branches, folded operators by precedence, decoded
//! escapes and removed backticks.

mod body;
mod decl;
mod expr;
mod expr_as_type;
mod modifiers;
mod pattern;
mod stmt;
mod ty;

pub use body::*;
pub use decl::*;
pub use expr::*;
pub use modifiers::*;
pub use pattern::*;
pub use stmt::*;
pub use ty::*;

use crate::{Name, Span};

/// A whole file. Declarations are among its statements, in source order.
#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    pub statements: Vec<Stmt>,
    /// The name of each property declared with `override`, however deep in a function its class is.
    pub overriding_properties: Vec<Ident>,
    /// In source order.
    pub source_locations: Vec<SourceLocation>,
    /// What each `await` covers, in the order of their ends. The word changes no type and no value, so it leaves no node.
    pub awaited: Vec<Span>,
    /// Whether the top-level code awaits.
    pub is_async: bool,
    pub span: Span,
}

/// `#sourceLocation(file:line:)`, which sets what `#file` and `#line` give from the next line on.
#[derive(Clone, Debug)]
pub struct SourceLocation {
    pub offset: u32,
    /// The file and the line; `None` goes back to the real ones.
    pub place: Option<(String, u32)>,
}

/// A name or an operator, and where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}
