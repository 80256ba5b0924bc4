//! Swift source text to a syntax tree, with recovery. This crate knows nothing of types.
//!
//! `lexer` makes tokens, `directives` drops those in inactive `#if` branches, and `parser` builds
//! the [`ast`], folding operators by the table in `operators`. An [`outline`] lets the library be parsed a declaration
//! at a time.

pub mod ast;
mod conditions;
mod diagnostic;
mod directives;
mod lexer;
mod line_index;
mod name;
mod operators;
pub mod outline;
mod parser;
mod span;
mod token;

pub use conditions::{Conditions, LanguageMode, Platform, Processor, System};
pub use diagnostic::{Diagnostic, Note, Severity};
pub use line_index::{LineIndex, Position};
pub use name::Name;
pub use operators::OperatorDeclarations;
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

/// Parses `text` as a module of its own, with no flags set.
pub fn parse(text: &str, file: FileId) -> Parse {
    parse_module(&[(file, text)], &Conditions::default(), &[]).0.remove(0)
}

/// Parses the files of one module, which share their operators. `imported` holds those of the modules that it depends
/// on, a dependency before its users. Returns a parse for each file, and the module's own operators.
pub fn parse_module(
    files: &[(FileId, &str)],
    conditions: &Conditions,
    imported: &[&OperatorDeclarations],
) -> (Vec<Parse>, OperatorDeclarations) {
    let mut parsers: Vec<_> = files.iter().map(|&(file, text)| parser::Parser::eager(text, file, conditions)).collect();
    let mut own = OperatorDeclarations::default();
    parsers.iter_mut().for_each(|parser| parser.gather_operators(&mut own));
    let mut table = operators::STANDARD.clone();
    let errors: Vec<_> = imported.iter().chain([&&own]).flat_map(|module| module.add_to(&mut table)).collect();
    (parsers.into_iter().map(|parser| parser.with_operators(table.clone(), &errors).source_file()).collect(), own)
}
