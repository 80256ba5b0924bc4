//! The checks that need a finished typed tree, one a file. They run on the user's bodies only.
//!
//! Each rejects what `swiftc` rejects. Where the tree says too little to be sure, it accepts.

mod awaiting;
mod constants;
mod escaping;
mod exclusivity;
mod exhaustiveness;
mod exits;
mod graph;
mod implicit_self;
mod initialization;
mod path;
mod slots;
mod throwing;
mod weak_assignment;

use std::cell::RefCell;

use arclight_syntax::Diagnostic;

pub(crate) use self::throwing::may_throw;
use crate::{Block, Body, ClosureId, ClosureKind, Func, FuncId, FuncKind, FunctionType, LocalId, Program, TypeKind};

/// Checks a program whose bodies have no type errors.
pub(crate) fn check(program: &Program) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for id in program.user_functions() {
        if let Some(body) = program.body(id) {
            let function = Function { program, id, decl: program.func(id), body, diagnostics: RefCell::default() };
            function.check();
            diagnostics.append(&mut function.diagnostics.into_inner());
        }
    }
    diagnostics.retain(|diagnostic| !diagnostic.span.is_prelude());
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
    diagnostics.dedup_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start, diagnostic.severity));
    diagnostics
}

/// The function being checked.
struct Function<'a> {
    program: &'a Program,
    id: FuncId,
    decl: &'a Func,
    body: &'a Body,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

impl<'a> Function<'a> {
    fn check(&self) {
        for graph in graph::build_all(self) {
            exits::check(self, &graph);
            initialization::check(self, &graph);
        }
        awaiting::check(self);
        for (nested, block) in self.roots() {
            exhaustiveness::check(self, block);
            throwing::check(self, nested, block);
            escaping::check(self, block);
            implicit_self::check(self, block);
            exclusivity::check(self, block);
            weak_assignment::check(self, block);
            constants::check(self, block);
        }
    }

    /// The blocks that no expression holds: the function's own, and those of its nested functions.
    fn roots(&self) -> impl Iterator<Item = (Option<ClosureId>, &'a Block)> + use<'a> {
        let nested = self.body.closures.iter().filter(|(_, closure)| matches!(closure.kind, ClosureKind::Function(_)));
        std::iter::once((None, &self.body.block)).chain(nested.map(|(id, closure)| (Some(id), &closure.block)))
    }

    fn closure_type(&self, closure: ClosureId) -> Option<&'a FunctionType> {
        match self.program.kind(self.body.closures[closure].ty) {
            TypeKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// `self`, if this function is an initialiser.
    fn self_being_initialized(&self) -> Option<LocalId> {
        self.body.self_local.filter(|_| matches!(self.decl.kind, FuncKind::Initializer { .. }))
    }

    fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }
}
