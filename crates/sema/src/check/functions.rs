//! Checks a whole function, whatever its source.

use super::statements::Tail;
use super::*;
use crate::declare::FuncSource;
use crate::program::cached;

pub(crate) fn check_body(program: &Program, id: FuncId) -> Body {
    let mut checker = Checker::new(program, id);
    let func = checker.func;
    let signature = match func.kind {
        FuncKind::Accessor(var, kind) => &program.accessor_signature(id, var, kind),
        _ => program.signature(id),
    };
    checker.bind_self(signature.receiver);
    let params = checker.bind_params(&signature.params);
    let hidden = checker.expect_result(id, signature.result);
    let block = checker.function_block(&params);
    let mut body = checker.finish(params, block);
    if let Some(hidden) = hidden {
        cached(&func.detail.opaque_type, || checker.solver.resolve(hidden));
    }
    if let FuncKind::Accessor(var, AccessorKind::DidSet) = func.kind {
        let is_named = program.var(var).written_accessor(AccessorKind::DidSet).is_some_and(|it| it.param.is_some());
        if !is_named && !captures::is_mentioned(&body, 0) {
            body.params.clear();
        }
    }
    checker.publish_diagnostics();
    body
}

impl Checker<'_> {
    pub(super) fn bind_self(&mut self, receiver: Option<Type>) {
        let (Some(receiver), func) = (receiver, self.func) else { return };
        let receiver = self.solver.reduce(receiver);
        let name = syntax::ident("self", func.span);
        let id = match self.program.instance_type(receiver).filter(|_| func.is_initializer()) {
            Some(instance) => {
                let id = self.new_local(name.name, instance, name.span);
                self.local_mut(id).is_mutable = !self.program.is_class(instance);
                id
            }
            None if func.receiver == Receiver::Inout => self.param_local(name, receiver, Convention::Inout),
            None if func.detail.modifiers.is_consuming => self.param_local(name, receiver, Convention::Consuming),
            None => self.param_local(name, receiver, Convention::Default),
        };
        self.self_local = Some(id);
        self.scopes.shadow(name.name, Binding::Local(id));
    }

    /// Sets the type that `return` takes. For `some P`, returns the variable that stands for the hidden type.
    pub(super) fn expect_result(&mut self, id: FuncId, result: Type) -> Option<Type> {
        let program = self.program;
        self.frame.result = if program.func(id).is_initializer() { Type::VOID } else { self.solver.reduce(result) };
        let bound = *program.func(id).detail.opaque_bound.get()?;
        let hidden = self.solver.fresh();
        self.solver.require_all(&program.bound_requirements(hidden, bound), &Substitution::default());
        fn reveal(program: &Program, ty: Type, id: FuncId, hidden: Type) -> Type {
            match program.kind(ty) {
                TypeKind::Opaque(owner, _) if *owner == id => hidden,
                _ => program.map_parts(ty, |part| reveal(program, part, id, hidden)),
            }
        }
        self.frame.result = reveal(program, self.frame.result, id, hidden);
        Some(hidden)
    }

    fn function_block(&mut self, params: &[LocalId]) -> Block {
        let (func, checkpoint) = (self.func, self.checkpoint());
        let mut block = match (&func.detail.source, func.written_body(), func.kind) {
            (_, Some(body), _) => self.body_block(body.block()),
            (FuncSource::TopLevel(block), ..) => self.block(block, Tail::Discard),
            (FuncSource::Forward(forward), ..) => self.forwarding_block(forward, params),
            (FuncSource::Memberwise(fields), ..) => self.solve(func.span, |this| this.memberwise_block(fields, params)),
            (FuncSource::InitialValue(var), ..) => Block::returning(self.initial_value(*var, Some(self.frame.result))),
            (FuncSource::DefaultArgument(value, _), ..) => {
                Block::returning(self.solved_check(value, self.frame.result))
            }
            (_, _, FuncKind::Accessor(var, kind)) => {
                self.solve(func.span, |this| this.implicit_accessor(var, kind, params))
            }
            _ => Block::of([], func.span),
        };
        // The type behind an opaque result is older than any statement, so none has settled it.
        self.settle_literals(0, func.span, checkpoint);
        if func.written_body().is_some() {
            self.add_implicit_super_init(&mut block);
        }
        block
    }

    /// The statements of a function or closure, of which a lone expression is the result.
    pub(super) fn body_block(&mut self, block: &ast::Block) -> Block {
        let has_result = self.solver.shallow(self.frame.result) != Type::VOID;
        self.block(block, if has_result && syntax::is_value(block) { Tail::Return } else { Tail::Discard })
    }

    /// A designated initialiser that never calls `super.init` ends by calling `super.init()`.
    fn add_implicit_super_init(&mut self, block: &mut Block) {
        let (program, func) = (self.program, self.func);
        let Some(parent) = func.owner.and_then(|owner| program.ancestors(owner).nth(1)) else { return };
        if !func.is_initializer() || func.delegates() || self.calls_super_init {
            return;
        }
        let span = block.span.last_byte();
        let inits = program.members_named(parent, Name::new("init"));
        let takes_nothing =
            |&init: &Entity| program.entity_signature(init).params.iter().all(|param| param.default.is_some());
        if !inits.iter().any(takes_nothing) {
            if !self.diagnostics.iter().any(Diagnostic::is_error) {
                let diagnostic = Diagnostic::error(span, "this initialiser returns without calling 'super.init'");
                self.report(
                    diagnostic
                        .with_hint(format!("'{}' has no 'init()' to call implicitly", program.nominal(parent).name)),
                );
            }
            return;
        }
        let callee = syntax::member(ast::Expr { kind: ast::ExprKind::Super, span }, syntax::ident("init", span));
        let call = self.solve(span, |this| this.call(&callee, &[], None, span));
        self.check_discarded(&call);
        block.stmts.push(Stmt { kind: StmtKind::Expr(call), span });
    }

    /// Code that the checker wrote has no place in the user's file, so its errors go to the type that needed it.
    pub(super) fn publish_diagnostics(&mut self) {
        let anchor = self.func.owner.map(|owner| self.program.nominal(owner).span).filter(|_| !self.func.in_prelude);
        for mut diagnostic in self.diagnostics.drain(..) {
            if let Some(anchor) = anchor.filter(|_| diagnostic.span.is_prelude()) {
                if self.program.has_errors() || !diagnostic.is_error() {
                    continue;
                }
                diagnostic.span = anchor;
            }
            self.program.report(diagnostic);
        }
    }
}
