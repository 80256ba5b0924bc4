//! Resolves names and checks types for Arclight's subset of Swift.
//!
//! - `model` is the output: types, declarations and the typed tree.
//! - `declare` turns declarations into that model and answers questions about them, each on first use.
//! - `solve` relates types: unification, conversion, generic requirements.
//! - `check` types function bodies.
//! - `validate` holds the rules for the user's declarations, and `flow` those that follow control flow.

mod check;
mod declare;
mod flow;
mod limits;
mod model;
mod prelude;
mod program;
mod queries;
mod solve;
mod suggest;
mod type_names;
mod validate;

use arclight_syntax::{Diagnostic, ast};

pub use model::decls::*;
pub use model::expr::*;
pub use model::tree::*;
pub use model::types::*;
pub use model::visit::read as visit;
pub(crate) use prelude::Known;
pub use prelude::PRELUDE_FILES;
pub use program::Program;
use validate::Author;

/// Checks a file parsed from `source`, the text at `path`. The program may be lowered only if no diagnostic is an error.
pub fn check(file: ast::SourceFile, path: &str, source: &str) -> (Program, Vec<Diagnostic>) {
    let program = Program::new(file, path, source);
    validate::check_program(&program, Author::User);
    if !program.has_errors() {
        flow::check(&program).into_iter().for_each(|diagnostic| program.report(diagnostic));
    }
    let diagnostics = program.take_diagnostics();
    (program, diagnostics)
}

/// Checks every declaration and body of the prelude, which a compilation does only for those that it reaches.
pub fn check_prelude() -> Vec<Diagnostic> {
    let program = Program::new(ast::SourceFile::default(), "", "");
    validate::check_program(&program, Author::Prelude);
    program.take_diagnostics()
}
