//! A skeleton and its deferred declarations together give what parsing the whole file gives.

use arclight_syntax::ast::{Body, Decl, DeclKind, SourceFile, StmtKind};
use arclight_syntax::outline::{Outline, parse_skeleton};
use arclight_syntax::{FileId, parse};

fn bodies(decl: &Decl) -> Vec<&Body> {
    match &decl.kind {
        DeclKind::Func(function) => function.body.iter().collect(),
        DeclKind::Init(init) => init.body.iter().collect(),
        DeclKind::Deinit(body) => vec![body],
        DeclKind::Var(var) => {
            var.bindings.iter().flat_map(|binding| &binding.accessors).flat_map(|a| &a.body).collect()
        }
        DeclKind::Nominal(nominal) => nominal.members.iter().flat_map(bodies).collect(),
        DeclKind::Subscript(subscript) => subscript.accessors.iter().flat_map(|a| &a.body).collect(),
        DeclKind::Extension(extension) => extension.members.iter().flat_map(bodies).collect(),
        _ => Vec::new(),
    }
}

fn declarations(file: SourceFile) -> Vec<Decl> {
    let decls = file.statements.into_iter().filter_map(|statement| match statement.kind {
        StmtKind::Decl(decl) => Some(*decl),
        _ => None,
    });
    decls.collect()
}

fn describe_bodies(decls: &[Decl]) -> Vec<String> {
    let mut bodies: Vec<_> = decls.iter().flat_map(bodies).collect();
    bodies.sort_by_key(|body| body.span());
    bodies.iter().map(|body| format!("{:?} {:?}", body.span(), body.block())).collect()
}

#[test]
fn deferred_bodies_match_eager_ones() {
    let (source, file) = (include_str!("declarations.swift"), FileId::prelude(0));
    let outline = Outline::new(source).unwrap();
    let mut lazy = declarations(parse_skeleton(source, file, &outline.skipped));
    lazy.extend(outline.deferred.iter().map(|deferred| deferred.parse(source, file).unwrap()));
    let eager = describe_bodies(&declarations(parse(source, file).file));
    assert!(eager.len() >= 11);
    assert_eq!(describe_bodies(&lazy), eager);
}

#[test]
fn only_what_decides_layout_stays_in_the_skeleton() {
    let source = "struct S { @inlinable func f() {}; var a = 0\n var b: Int { 1 }\n static let c = 2 }\nfunc g() {}";
    let outline = Outline::new(source).unwrap();
    assert_eq!(outline.deferred.iter().map(|deferred| deferred.name).collect::<Vec<_>>(), ["g", "f", "b", "c"]);
    let skeleton = declarations(parse_skeleton(source, FileId::prelude(0), &outline.skipped));
    assert!(matches!(&skeleton[..], [Decl { kind: DeclKind::Nominal(it), .. }] if it.members.len() == 1));
}
