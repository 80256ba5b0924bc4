//! Swift source text to a syntax tree, with recovery. This crate knows nothing of types.
//!
//! `lexer` makes tokens, `directives` drops those in inactive `#if` branches, and `parser` builds
//! the [`ast`], folding operators by the table in `operators`.

pub mod ast;
mod diagnostic;
mod directives;
mod lexer;
mod line_index;
mod name;
mod operators;
mod parser;
mod span;
mod token;

pub use diagnostic::{Diagnostic, Note, Severity};
pub use line_index::{LineIndex, Position};
pub use name::Name;
pub use span::{FileId, Span};

/// How deep brackets, blocks and types may nest.
pub const MAX_NESTING: u32 = 1_000;

/// How long a chain of operators, member accesses or `else if`s may be. With [`MAX_NESTING`] it
/// bounds the height of the tree, so that later stages may recurse over it.
pub const MAX_CHAIN: u32 = 5_000;

/// A syntax tree, and the errors met on the way to it.
#[derive(Debug)]
pub struct Parse {
    /// Lacks the statements and members that could not be parsed, so checking it after an error
    /// would report names that are not really missing.
    pub file: ast::SourceFile,
    /// In source order, at most one error a line.
    pub diagnostics: Vec<Diagnostic>,
}

impl Parse {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Parses the whole of `text`.
pub fn parse(text: &str, file: FileId) -> Parse {
    parser::Parser::eager(text, file).source_file()
}

/// Parses the declarations of trusted `text`, and each [`ast::Body`] when it is first asked for.
///
/// The text may use neither `#if` nor operators of its own. Errors inside bodies go unreported, so
/// a test should also [`parse`] it.
pub fn parse_lazily(text: &'static str, file: FileId) -> Parse {
    parser::Parser::lazy(text, file).source_file()
}
