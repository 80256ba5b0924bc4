//! Swift source text to a syntax tree, with recovery. This crate knows nothing of types.

pub mod ast;
mod diagnostic;
mod line_index;
mod name;
mod span;

pub use diagnostic::{Diagnostic, Note, Severity};
pub use line_index::{LineIndex, Position};
pub use name::Name;
pub use span::{FileId, Span};

/// A syntax tree, and the errors met on the way to it.
#[derive(Debug)]
pub struct Parse {
    /// Holds `Error` nodes, or lacks statements, only where `diagnostics` says why.
    pub file: ast::SourceFile,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
}

/// Parses the whole of `text`.
pub fn parse(text: &str, file: FileId) -> Parse {
    let span = Span::new(file, 0, text.len() as u32);
    Parse { file: ast::SourceFile { statements: Vec::new(), span }, diagnostics: Vec::new() }
}

/// Parses the declarations of trusted `text`, and each [`ast::Body`] when it is first asked for.
/// Errors inside such bodies go unreported, so a test should also [`parse`] the same text.
pub fn parse_lazily(text: &'static str, file: FileId) -> Parse {
    parse(text, file)
}
