//! The parser, from the outside.

mod errors;
mod lazy;
mod limits;
mod outline;
mod trees;

use arclight_syntax::ast::Stmt;
use arclight_syntax::{FileId, parse};

/// The statements of a source that must have no errors.
#[track_caller]
fn statements(source: &str) -> Vec<Stmt> {
    let parse = parse(source, FileId::USER);
    assert_eq!(parse.diagnostics, [], "in {source}");
    parse.file.statements
}
