//! An index of a file's declarations, with which a declaration is parsed only when its name is looked up.
//!
//! The library's files are outlined when Arclight is built. A run parses each file's *skeleton*: its imports, the
//! headers of its types and extensions, and what decides a type's layout. Functions, initialisers, subscripts and
//! computed or static variables are *deferred*, and cost nothing until they are used.
//!
//! Outlined text is trusted. It may use neither `#if` nor operators of its own.

use crate::ast::{AccessorKind, Decl, DeclKind, PatternKind, SourceFile, StmtKind};
use crate::parser::Parser;
use crate::{Diagnostic, FileId};

/// A declaration that is left out of the skeleton.
#[derive(Clone, Copy, Debug)]
pub struct Deferred {
    /// Its base name: `append`, `+`, `init` or `subscript`.
    pub name: &'static str,
    /// The start of the span of the type or extension that it is in; `None` at file scope.
    pub container: Option<u32>,
    /// Where the declaration before it ends, so that its attributes are included.
    pub start: u32,
    pub end: u32,
}

impl Deferred {
    /// Parses the declaration, given the text of its file. Its bodies are parsed when they are first asked for.
    pub fn parse(&self, text: &'static str, file: FileId) -> Option<Decl> {
        Parser::deferred_declaration(text, file, self.start as usize..self.end as usize)
    }
}

/// What one file declares.
#[derive(Debug, Default)]
pub struct Outline {
    /// Sorted by container, and in source order within one.
    pub deferred: Vec<Deferred>,
    /// The stretches of text that hold nothing but deferred declarations, in order.
    pub skipped: Vec<(u32, u32)>,
    /// The names of the types and aliases at file scope.
    pub types: Vec<&'static str>,
}

impl Outline {
    /// Parses all of `text`, and fails with its first error.
    pub fn new(text: &str) -> Result<Outline, Box<Diagnostic>> {
        let parse = crate::parse(text, FileId::prelude(0));
        if let Some(error) = parse.diagnostics.into_iter().find(Diagnostic::is_error) {
            return Err(Box::new(error));
        }
        let decls = parse.file.statements.iter().filter_map(|statement| match &statement.kind {
            StmtKind::Decl(decl) => Some(&**decl),
            _ => None,
        });
        let mut outline = Outline::default();
        outline.types.extend(decls.clone().filter_map(|decl| match &decl.kind {
            DeclKind::Nominal(nominal) => Some(nominal.name.name.as_str()),
            DeclKind::TypeAlias(alias) => Some(alias.name.name.as_str()),
            _ => None,
        }));
        outline.add(text, None, 0, &mut decls.into_iter());
        outline.deferred.sort_by_key(|deferred| deferred.container);
        Ok(outline)
    }

    fn add(&mut self, text: &str, container: Option<u32>, mut start: u32, decls: &mut dyn Iterator<Item = &Decl>) {
        for decl in decls {
            let end = decl.span.end;
            if let Some(name) = deferrable_name(decl, container.is_none()) {
                self.deferred.push(Deferred { name, container, start, end });
                match self.skipped.last_mut() {
                    Some((_, last_end)) if *last_end == start => *last_end = end,
                    _ => self.skipped.push((start, end)),
                }
            } else if let (Some(members), Some(brace)) = (members(decl), text[decl.span.range()].find('{')) {
                self.add(text, Some(decl.span.start), decl.span.start + brace as u32 + 1, &mut members.iter());
            }
            start = end;
        }
    }
}

/// Parses `text` without the ranges that its [`Outline`] skips.
pub fn parse_skeleton(text: &str, file: FileId, skipped: &[(u32, u32)]) -> SourceFile {
    Parser::skipping(text, file, skipped).source_file().file
}

fn members(decl: &Decl) -> Option<&[Decl]> {
    match &decl.kind {
        DeclKind::Nominal(nominal) => Some(&nominal.members),
        DeclKind::Extension(extension) => Some(&extension.members),
        _ => None,
    }
}

/// The name of a declaration that matters only to code that uses that name.
fn deferrable_name(decl: &Decl, is_global: bool) -> Option<&'static str> {
    match &decl.kind {
        DeclKind::Func(func) => Some(func.name.name.as_str()),
        DeclKind::Init(_) => Some("init"),
        DeclKind::Subscript(_) => Some("subscript"),
        // An override changes how the property that it overrides is reached, and a wrapper declares further names.
        DeclKind::Var(var) if !decl.modifiers.is_override && !decl.attributes.iter().any(|it| it.is_custom()) => {
            let [binding] = &var.bindings[..] else { return None };
            let PatternKind::Binding { name, .. } = binding.pattern.kind else { return None };
            let is_computed = binding.accessors.iter().any(|accessor| accessor.kind == AccessorKind::Get);
            (is_global || is_computed || decl.modifiers.is_static).then_some(name.name.as_str())
        }
        _ => None,
    }
}
