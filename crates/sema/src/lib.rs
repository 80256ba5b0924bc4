//! Resolves names and checks types for Arclight's subset of Swift.
//!
//! - A [`Project`] is the input, and `modules` follows its imports.
//! - `model` is the output: types, declarations and the typed tree.
//! - `declare` turns declarations into that model and answers questions about them, each on first use.
//! - `solve` relates types: unification, conversion, generic requirements.
//! - `check` types function bodies.
//! - `concurrency` says on which actor code runs.
//! - `testing` finds the tests of XCTest and Swift Testing.
//! - `validate` holds the rules for the user's declarations, and `flow` those that follow control flow.

mod check;
mod concurrency;
mod declare;
mod flow;
mod left_out;
mod limits;
mod missing_imports;
mod model;
mod modules;
mod pointers;
mod prelude;
mod program;
mod project;
mod queries;
mod solve;
mod source_map;
mod stand_ins;
mod suggest;
mod testing;
mod type_names;
mod validate;

use arclight_syntax::{Diagnostic, ast};

pub use concurrency::{Destination, Isolation, Isolations};
pub use model::decls::*;
pub use model::expr::*;
pub use model::tree::*;
pub use model::types::*;
pub use model::visit::read as visit;
pub(crate) use modules::ModuleId;
pub use pointers::PointerType;
pub(crate) use prelude::Known;
pub use program::Program;
pub use project::{FileSource, ModuleSource, Project};
pub use source_map::UserFile;
pub use testing::Test;

/// Checks a program of one file, parsed from `source`, the text at `path`; see [`Project::check`].
pub fn check(file: ast::SourceFile, path: &str, source: &str) -> (Program, Vec<Diagnostic>) {
    Project::of_file(path, source).check(vec![file])
}

/// Checks every declaration and body of the library, which a compilation does only for those that it reaches.
pub fn check_prelude() -> Vec<Diagnostic> {
    let all: Vec<_> = arclight_library::MODULES.iter().map(|module| module.name).collect();
    let program = Program::new(&Project::of_file("", ""), vec![ast::SourceFile::default()], &all);
    validate::check_program(&program, validate::Author::Prelude);
    program.obstacles().cloned().chain(program.take_diagnostics()).collect()
}
