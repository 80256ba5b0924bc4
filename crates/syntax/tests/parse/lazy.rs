//! Lazy parsing gives the tree that eager parsing gives.

use arclight_syntax::ast::{Body, Decl, DeclKind, Stmt, StmtKind};
use arclight_syntax::{FileId, parse, parse_lazily};

fn bodies(decl: &Decl) -> Vec<&Body> {
    match &decl.kind {
        DeclKind::Func(function) => function.body.iter().collect(),
        DeclKind::Init(init) => init.body.iter().collect(),
        DeclKind::Deinit(body) => vec![body],
        DeclKind::Var(var) => {
            var.bindings.iter().flat_map(|binding| &binding.accessors).flat_map(|a| &a.body).collect()
        }
        DeclKind::Nominal(nominal) => nominal.members.iter().flat_map(bodies).collect(),
        _ => Vec::new(),
    }
}

fn describe_bodies(statements: &[Stmt]) -> Vec<String> {
    let bodies = statements.iter().flat_map(|statement| match &statement.kind {
        StmtKind::Decl(decl) => bodies(decl),
        _ => Vec::new(),
    });
    bodies.map(|body| format!("{:?} {:?}", body.span(), body.block())).collect()
}

#[test]
fn deferred_bodies_match_eager_ones() {
    let (source, file) = (include_str!("declarations.swift"), FileId::prelude(0));
    let (lazy, eager) = (parse_lazily(source, file), parse(source, file));
    assert_eq!(lazy.diagnostics, []);
    assert_eq!(describe_bodies(&eager.file.statements).len(), 11);
    assert_eq!(describe_bodies(&lazy.file.statements), describe_bodies(&eager.file.statements));
}

#[test]
fn bodies_are_not_parsed_up_front() {
    let parse = parse_lazily("func broken() { let = ) }\nfunc fine() {}", FileId::prelude(0));
    assert_eq!((parse.diagnostics.len(), parse.file.statements.len()), (0, 2));
}
