//! Checks a whole function, whatever its source.

use super::statements::Tail;
use super::*;
use crate::declare::{FuncSource, GenericParam, Requirement};
use crate::program::cached;

pub(crate) fn check_body(program: &Program, id: FuncId) -> Body {
    let mut checker = Checker::new(program, id);
    let func = checker.func;
    let signature = match func.kind {
        FuncKind::Accessor(var, kind) => &program.accessor_signature(id, var, kind),
        _ => program.signature(id),
    };
    checker.declare_dynamic_self(id);
    checker.bind_self(signature.receiver);
    let params = checker.bind_params(&signature.params);
    let hidden = checker.expect_result(id, signature.result);
    checker.frame.result = checker.with_dynamic_self(checker.frame.result);
    if program.is_coroutine(id) {
        checker.frame.result = Type::VOID;
    }
    let block = checker.with_async(signature.is_async, |checker| checker.function_block(&params));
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

/// Whether a literal that stands alone, as a default or a raw value does, can have this type.
pub(crate) fn literal_fits(program: &Program, literal: &ast::Expr, ty: Type) -> bool {
    let mut checker = Checker::new(program, program.main());
    checker.check(literal, ty);
    checker.diagnostics.is_empty()
}

/// The type of a default argument: that of its parameter, unless the value fits only some of the generic arguments that
/// the parameter may have, as in `log: Log = Silent()`.
pub(crate) fn default_argument_type(program: &Program, id: FuncId, value: &ast::Expr, declared: Type) -> Type {
    let context = program.context(program.func(id).detail.context);
    let outer =
        context.parent.filter(|_| context.kind == declare::ContextKind::Inner).map(|it| &program.context(it).params);
    let own = &context.params[outer.map_or(context.params.len(), Vec::len)..];
    if !own.iter().any(|&param| program.mentions(declared, program.param_type(param))) {
        return declared;
    }
    let mut checker = Checker::new(program, id);
    let reduced = checker.solver.reduce(declared);
    checker.check(value, reduced);
    if checker.diagnostics.is_empty() {
        return declared;
    }
    let open: Vec<_> = own.iter().map(|_| checker.solver.fresh()).collect();
    let open = checker.solver.substitute(declared, &Substitution::new(own, &open));
    Some(checker.check(value, open).ty).filter(|&ty| !program.contents(ty).error).unwrap_or(declared)
}

impl Checker<'_> {
    /// A class's member that gives `Self` must give the type of the very object, which may be any subclass. So in its
    /// body, `Self` is like a generic parameter that the class bounds.
    fn declare_dynamic_self(&mut self, id: FuncId) {
        let (program, func) = (self.program, self.func);
        let entity = match func.kind {
            FuncKind::Function if func.written_body().is_some() => Entity::Func(id),
            FuncKind::Accessor(var, AccessorKind::Get) => Entity::Var(var),
            _ => return,
        };
        let is_open = |&owner: &NominalId| program.gives_dynamic_self(entity) && !program.nominal(owner).is_final;
        let Some(class) = func.owner.filter(is_open).map(|owner| self.solver.reduce(program.self_type(owner))) else {
            return;
        };
        let param = program.generic_params.push(GenericParam { name: Name::new("Self"), span: func.span, bound: None });
        self.solver.assume(&[Requirement::Subclass(program.param_type(param), class)]);
        self.dynamic_self = Some((param, class));
    }

    /// The class, an optional of it or its metatype, with `Self` in place of the class if this body tells them apart.
    pub(super) fn with_dynamic_self(&self, ty: Type) -> Type {
        match self.dynamic_self {
            Some((param, class)) if ty == class => self.program.param_type(param),
            Some(_) => self.program.map_parts(ty, |part| self.with_dynamic_self(part)),
            None => ty,
        }
    }

    pub(super) fn bind_self(&mut self, receiver: Option<Type>) {
        let (Some(receiver), func) = (receiver, self.func) else { return };
        let receiver = self.solver.reduce(receiver);
        let receiver = self.with_dynamic_self(receiver);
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
        let func = self.func;
        let mut block = match (&func.detail.source, func.written_body(), func.kind) {
            (_, Some(body), _) => self.function_body(self.named_function, body.block()),
            (FuncSource::TopLevel(block), ..) => self.block(block, Tail::Discard),
            (FuncSource::Forward(forward), ..) => self.forwarding_block(forward, params),
            (FuncSource::Memberwise(fields), ..) => self.memberwise_block(fields, params),
            (FuncSource::InitialValue(var), ..) => Block::returning(self.initial_value(*var, Some(self.frame.result))),
            (FuncSource::DefaultArgument(value, _), ..) => Block::returning(self.check(value, self.frame.result)),
            (_, _, FuncKind::Accessor(var, kind)) => self.implicit_accessor(var, kind, params),
            _ => Block::of([], func.span),
        };
        if func.written_body().is_some() {
            self.add_implicit_super_init(&mut block);
        }
        block
    }

    /// The statements of a function or closure, of which a lone expression is the result.
    pub(super) fn body_block(&mut self, block: &ast::Block) -> Block {
        // `init?() { nil }` fails.
        if let [ast::Stmt { kind: ast::StmtKind::Expr(value), span }] = block.statements.as_slice()
            && syntax::is_nil(value)
            && self.func.is_failable()
            && self.frame.kind == FrameKind::Function
        {
            return Block::of([StmtKind::FailInit], *span);
        }
        let has_result = self.solver.shallow(self.frame.result) != Type::VOID;
        let start = self.checkpoint();
        let checked =
            self.block(block, if has_result && syntax::is_value(block) { Tail::Return } else { Tail::Discard });
        // That a body returns nothing can decide the generic result of its one call.
        if let [ast::Stmt { kind: ast::StmtKind::Expr(call), .. }] = block.statements.as_slice()
            && !has_result
            && syntax::is_call(call)
            && self.has_failed_since(&start)
        {
            let mut errors = self.roll_back(start);
            let value = self.check(call, Type::VOID);
            if !self.has_failed_since(&start) {
                return Block::of([StmtKind::Expr(value)], block.span);
            }
            self.roll_back(start);
            self.diagnostics.append(&mut errors);
            return Block::of([], block.span);
        }
        checked
    }

    /// The statements of a closure that is more than one expression. The first `return` decides what is open of `result`.
    pub(super) fn closure_statements(&mut self, body: &ast::Block, result: Type, builder: Option<Type>) -> Block {
        let frame = || Frame::new(FrameKind::Closure, result);
        if let Some(builder) = builder {
            return self.in_frame(frame(), |this| this.built_body(builder, body)).0;
        }
        let is_open = self.solver.is_unknown(result);
        if is_open && syntax::is_value(body) {
            let checkpoint = self.checkpoint();
            let (block, _) = self.in_frame(frame(), |this| this.body_block(body));
            if !self.has_failed_since(&checkpoint) {
                self.settle_unreturned(result);
                return block;
            }
            // An `if` or `switch` whose branches disagree is a statement after all.
            self.roll_back(checkpoint);
        }
        let (block, frame) = self
            .in_frame(frame(), |this| if is_open { this.block(body, Tail::Discard) } else { this.body_block(body) });
        self.settle_unreturned(result);
        if !frame.returns_value && moves::may_go_on(&block) && self.solver.shallow(result) != Type::VOID {
            let message = format!("missing return in a closure expected to return '{}'", self.solver.describe(result));
            self.report(Diagnostic::error(body.span.last_byte(), message).with_label("some path gets here"));
        }
        block
    }

    /// What no `return` has decided is `Void`.
    fn settle_unreturned(&mut self, result: Type) {
        let mut open = Vec::new();
        self.solver.each_variable(result, &mut |index, _| open.push((index, Type::VOID)));
        self.solver.rebind(&open);
    }

    /// The one statement of an `if` or `switch` expression.
    pub(super) fn branches(&mut self, body: &ast::Block, result: Type) -> Block {
        let frame = Frame { thrown: self.frame.thrown, ..Frame::new(FrameKind::Branches, result) };
        let (block, _) = self.in_frame(frame, |this| this.block(body, Tail::Produce));
        self.settle_unreturned(result);
        block
    }

    /// A designated initialiser that never calls `super.init` ends by calling `super.init()`.
    fn add_implicit_super_init(&mut self, block: &mut Block) {
        let (program, func) = (self.program, self.func);
        let Some(parent) = func.owner.and_then(|owner| program.ancestors(owner).nth(1)) else { return };
        let never_returns =
            matches!(block.stmts.last(), Some(Stmt { kind: StmtKind::Expr(last), .. }) if last.ty == Type::NEVER);
        if !func.is_initializer() || func.delegates() || self.calls_super_init || never_returns {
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
        let call = self.solve(span, |this| this.call(&callee, &[], span));
        self.check_discarded(&call);
        block.stmts.push(Stmt { kind: StmtKind::Expr(call), span });
    }

    /// Code that the checker wrote has no place in the user's file, so its errors go to the type that needed it.
    pub(super) fn publish_diagnostics(&mut self) {
        let anchor = self.func.owner.map_or(self.func.span, |owner| self.program.nominal(owner).span);
        let anchor = Some(anchor).filter(|_| !self.func.in_prelude);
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
