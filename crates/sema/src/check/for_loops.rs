//! `for`-`in`, spelled out as calls of `makeIterator` and `next`.

use super::patterns::Binder;
use super::search::{Blame, Constraint};
use super::statements::Tail;
use super::*;

/// What one kind of loop is written with.
struct Protocols {
    sequence: Known,
    iterator: Known,
    iterator_type: &'static str,
    make_iterator: &'static str,
}

const SYNCHRONOUS: Protocols = Protocols {
    sequence: Known::Sequence,
    iterator: Known::IteratorProtocol,
    iterator_type: "Iterator",
    make_iterator: "makeIterator",
};

const ASYNCHRONOUS: Protocols = Protocols {
    sequence: Known::AsyncSequence,
    iterator: Known::AsyncIteratorProtocol,
    iterator_type: "AsyncIterator",
    make_iterator: "makeAsyncIterator",
};

impl Checker<'_> {
    pub(super) fn for_loop(&mut self, each: &ast::For, label: Option<Name>, tail: Tail) -> StmtKind {
        let span = each.sequence.span;
        let protocols = if each.is_async { &ASYNCHRONOUS } else { &SYNCHRONOUS };
        let sequence = self.sequence(each, protocols.sequence);
        let throws = each.is_async && self.solver.iteration_throws(sequence.ty);
        let make_iterator = self.call_requirement(sequence, protocols, protocols.sequence, false);
        let iterator = self.new_local(Name::new("$iterator"), make_iterator.ty, span);
        self.local_mut(iterator).is_mutable = true;
        let mut next = self.call_requirement(self.read_local(iterator, span), protocols, protocols.iterator, throws);
        if each.has_try {
            let ty = next.ty;
            next = next.wrap(ty, |call| ExprKind::Try(TryKind::Plain, call));
        }
        let mut element = self.payload_of(next.ty).unwrap_or(Type::ERROR);
        if let Some(written) = &each.ty {
            let written = self.written_type(written);
            next = self.coerce(next, self.program.optional_of(written));
            element = self.solver.resolve(written);
        }
        let pattern = self.pattern(&each.pattern, element, Binder::Plain);
        let filter = each.filter.as_ref().map(|filter| self.boolean(filter));
        let (target, body) = self.with_jump(JumpKind::Loop, label, |this| this.block(&each.body, tail));
        StmtKind::For(Box::new(ForLoop { target, iterator, make_iterator, next, pattern, filter, body }))
    }

    fn sequence(&mut self, each: &ast::For, protocol: Known) -> Expr {
        let program = self.program;
        let sequence = self.solve(each.sequence.span, |this| {
            let term = this.term(&each.sequence);
            if let Some(written) = each.ty.as_ref().filter(|_| this.solver.is_unknown(term.ty)) {
                let (from, to) = (this.solver.project(term.ty, Name::new("Element")), this.written_type(written));
                this.system.post(Constraint::Convert { from, to, blame: Blame::new(from, to, term.span) });
            }
            term
        });
        let sequence = self.unwrap_implicitly(sequence);
        let ty = sequence.ty;
        let required = program.known_type(protocol, &[]);
        if !self.solver.coerce(ty, required) {
            let message =
                if each.is_async { "'for await' needs an 'AsyncSequence'" } else { "'for'-'in' needs a 'Sequence'" };
            let message = format!("{message}, and '{}' is not one", self.solver.describe(ty));
            let diagnostic = Diagnostic::error(sequence.span, message);
            return self.report(if program.optional_payload(ty).is_some() {
                diagnostic.with_hint(explain::UNWRAP_HINT)
            } else {
                diagnostic
            });
        }
        sequence
    }

    /// What an existential sequence fixes of its iterator: the elements, and what an asynchronous one throws.
    fn fixed_types(&self, sequence: Type, element: Type) -> Vec<(Name, Type)> {
        let TypeKind::Existential(any) = self.program.kind(sequence) else { return Vec::new() };
        let failure = any.fixed.iter().copied().filter(|(name, _)| *name == "_Failure");
        [(Name::new("Element"), element)].into_iter().chain(failure).collect()
    }

    /// Calls the method of one of the `protocols`, on a value that conforms to it.
    fn call_requirement(&mut self, base: Expr, protocols: &Protocols, protocol: Known, throws: bool) -> Expr {
        let is_sequence = protocol == protocols.sequence;
        let name = if is_sequence { protocols.make_iterator } else { "next" };
        let (program, span, ty) = (self.program, base.span, self.solver.shallow(base.ty));
        let method =
            program.known(protocol).and_then(|id| program.member_func(id, name)).filter(|_| !self.is_poisoned(ty));
        let Some(entity) = method.map(Entity::Func) else { return Expr::error(span) };
        let element = self.solver.project(ty, Name::new("Element"));
        let result = match program.kind(ty) {
            // The iterator of an existential sequence keeps the type of its elements.
            TypeKind::Existential(_) if is_sequence => {
                let (protocols, fixed) =
                    (Vec::from_iter(program.known(protocols.iterator)), self.fixed_types(ty, element));
                program.intern(TypeKind::Existential(Existential { protocols, fixed, ..Existential::default() }))
            }
            _ if is_sequence => self.solver.project(ty, Name::new(protocols.iterator_type)),
            _ => program.optional_of(element),
        };
        let dispatch = if program.is_existential(ty) {
            Dispatch::Opened { generic: 0, argument: None }
        } else {
            Dispatch::Witness
        };
        let receiver =
            Some(if program.mutates_receiver(entity) { Argument::Inout(base) } else { Argument::Value(base) });
        self.emit(
            write::Use { entity, generic_args: vec![ty], dispatch, receiver, args: Vec::new(), throws },
            result,
            span,
        )
    }
}
