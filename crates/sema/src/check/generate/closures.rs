//! Closures. A lone expression is inferred together with the statement around it; other bodies wait for their types.

use std::rc::Rc;

use itertools::Itertools;

use super::*;

impl Checker<'_> {
    /// `builder` is a variable for the result builder that the closure may turn out to have.
    pub(super) fn closure(
        &mut self,
        closure: &ast::Closure,
        kind: ClosureKind,
        builder: Option<Type>,
        span: Span,
    ) -> Term {
        for capture in closure.captures.iter().duplicates_by(|capture| capture.name.name) {
            self.error(capture.name.span, format!("'{}' is in the capture list twice", capture.name.name));
        }
        let values: Vec<_> = closure.captures.iter().map(|capture| self.capture_value(capture)).collect();
        let outer_locals = self.system.open_locals.len();
        let term = self.in_scope(|this| {
            let captures = closure.captures.iter().zip(values);
            let captures = captures.map(|(capture, value)| (this.bind_capture(capture, value.ty), value)).collect();
            let lambda = this.lambda(closure, span);
            let Lambda { ty, signature: FunctionType { result, .. }, .. } = *this.system.lambdas[lambda];
            this.system.open_lambdas.push(lambda);
            let body = this.with_async(closure.is_async, |this| match closure.body.statements.as_slice() {
                [ast::Stmt { kind: ast::StmtKind::Expr(value) | ast::StmtKind::Return(Some(value)), .. }]
                    if builder.is_none() =>
                {
                    let (term, _) = this.in_frame(Frame::new(FrameKind::Closure, result), |this| this.term(value));
                    this.require_result(&term, value, result, true);
                    ClosureBody::Expression(Box::new(term))
                }
                _ => {
                    let body = this.defer(BodyKind::Closure, closure.body.clone(), result);
                    this.system.bodies[body].builder = builder;
                    ClosureBody::Statements(body)
                }
            });
            this.system.open_lambdas.pop();
            Term { kind: TermKind::Closure { kind, lambda, captures, body }, ty, span }
        });
        self.system.open_locals.truncate(outer_locals);
        term
    }

    fn capture_value(&mut self, capture: &ast::Capture) -> Term {
        let value = self.term(&capture.value);
        if capture.ownership == ast::Ownership::Weak { self.made_optional_term(value) } else { value }
    }

    pub fn made_optional_term(&mut self, value: Term) -> Term {
        let is_known = !self.solver.is_unknown(value.ty) && self.solver.optional_payload(value.ty).is_none();
        let (ty, span) =
            (if is_known { self.program.optional_of(value.ty) } else { self.flattened(&value) }, value.span);
        value.with(Operation::Flatten, ty, span)
    }

    fn bind_capture(&mut self, capture: &ast::Capture, ty: Type) -> LocalId {
        let local = self.new_local(capture.name.name, ty, capture.name.span);
        self.local_mut(local).strength = capture.ownership.into();
        self.scopes.shadow(capture.name.name, Binding::Local(local));
        self.system.open_locals.push((local, ty));
        local
    }

    /// Declares the closure's parameters, and posts what its signature asks of its context.
    fn lambda(&mut self, closure: &ast::Closure, span: Span) -> LambdaId {
        let anonymous = |index| ast::ClosureParam { name: syntax::ident(&format!("${index}"), span), ty: None };
        let written = closure.params.clone().unwrap_or_else(|| (0..closure.anonymous_params).map(anonymous).collect());
        let (params, types): (Vec<_>, Vec<_>) = written.iter().map(|param| self.closure_param(param)).unzip();
        let result = match &closure.result {
            Some(written) => self.written_type(written),
            None => self.solver.fresh(),
        };
        let throws = closure.throws || walk::can_throw(&closure.body);
        let global_actor = closure.global_actor.and_then(|name| self.program.global_actor_named(self.context, name));
        let signature = FunctionType { params: types, result, is_async: closure.is_async, throws, global_actor };
        let is_written = written.iter().map(|param| param.ty.is_some()).chain([closure.result.is_some()]).collect();
        let ty = self.function_literal(signature.clone(), span);
        let lambda = self.system.lambdas.push(Rc::new(Lambda {
            ty,
            params,
            signature,
            is_written,
            is_sendable: closure.is_sendable,
            span,
        }));
        self.system.post(Constraint::Lambda(lambda));
        lambda
    }

    fn closure_param(&mut self, param: &ast::ClosureParam) -> (LocalId, ParamType) {
        let own = match &param.ty {
            Some(written) => {
                let spelled = self.with_resolver(|resolver| resolver.param(written));
                ParamType { ty: self.usable_type(spelled.ty, written.ty.span), ..spelled }
            }
            None => ParamType::plain(self.solver.fresh()),
        };
        let local = self.new_local(param.name.name, own.ty, param.name.span);
        self.bind(param.name, Binding::Local(local));
        self.system.open_locals.push((local, own.ty));
        (local, own)
    }

    /// The type of a closure: any function type that fits, and `own` where the context has none.
    fn function_literal(&mut self, own: FunctionType, span: Span) -> Type {
        let (ty, own) = (self.solver.fresh_literal(Literal::Function), self.program.intern(TypeKind::Function(own)));
        self.system.is_poisoned |= self.program.contents(own).error;
        self.system.post(Constraint::Decide { ty, default: Some(own), span });
        ty
    }

    pub(super) fn operator_value(&mut self, name: ast::Ident) -> Term {
        let params = (0..2).map(|_| ParamType::plain(self.solver.fresh())).collect();
        let own = FunctionType::new(params, self.solver.fresh(), false);
        let (ty, span) = (self.function_literal(own, name.span), name.span);
        let site = self.system.post_site(Site::new(name, Target::OperatorValue, None, ty, span));
        Term { kind: TermKind::Use { site, base: None, args: Vec::new() }, ty, span }
    }

    pub(super) fn branches_term(&mut self, kind: ast::StmtKind, span: Span) -> Term {
        let (ty, block) = (self.solver.fresh(), ast::Block { statements: vec![ast::Stmt { kind, span }], span });
        Term { kind: TermKind::Branches(self.defer(BodyKind::Branches, block, ty)), ty, span }
    }

    pub(super) fn defer(&mut self, kind: BodyKind, syntax: ast::Block, result: Type) -> BodyId {
        let (lambdas, locals) = (self.system.open_lambdas.clone(), self.system.open_locals.clone());
        let own = lambdas.last().filter(|_| kind == BodyKind::Closure).map(|&it| &self.system.lambdas[it].params);
        let is_needed = |&&(local, ty): &&(LocalId, Type)| {
            own.is_some_and(|own| own.contains(&local))
                || self.program.contents(ty).variable
                    && (self.local(local).name == "self" || walk::mentions(&syntax, self.local(local).name))
        };
        let inputs = locals.iter().filter(is_needed).map(|&(_, ty)| ty).collect();
        let body = DeferredBody {
            kind,
            syntax: Rc::new(syntax),
            lambdas,
            locals,
            inputs,
            result,
            builder: None,
            is_async: self.system.is_async,
            attempts: Vec::new(),
        };
        let id = self.system.bodies.push(body);
        self.system.post(Constraint::Body(id));
        id
    }

    pub(super) fn key_path(&mut self, root: Option<&ast::TypeExpr>, path: &ast::Expr, span: Span) -> Term {
        let root = match root {
            Some(written) => self.written_type(written),
            None => self.solver.fresh(),
        };
        let subject = self.new_local(Name::new("$root"), root, span);
        let path = self.in_scope(|this| {
            this.scopes.shadow(Name::new("$root"), Binding::Local(subject));
            this.in_frame(Frame::new(FrameKind::Closure, Type::VOID), |this| this.term(path)).0
        });
        let (mut links, mut is_chained, mut rest) = (Vec::new(), false, &path);
        loop {
            rest = match &rest.kind {
                TermKind::Use { site, base: Some(base), .. } => {
                    links.insert(0, *site);
                    base
                }
                TermKind::Unary(operation, operand) => {
                    is_chained |= matches!(operation, Operation::Chain);
                    operand
                }
                _ => break,
            };
        }
        let ty = self.solver.fresh_literal(Literal::KeyPath);
        [ty, root].into_iter().for_each(|ty| self.require_decided(ty, span));
        let id = self.post_key_path(KeyPath { ty, root, value: path.ty, links, is_chained, span });
        Term { kind: TermKind::KeyPath(id, subject, Box::new(path)), ty, span }
    }
}
