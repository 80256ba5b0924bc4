//! Closure expressions.

use itertools::Itertools;

use super::statements::Tail;
use super::*;

/// How a closure's parameters meet those of the expected function type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    OneEach,
    /// `{ a, b in }` for a function that takes one pair.
    SplitTuple,
}

fn arity(closure: &ast::Closure) -> usize {
    closure.params.as_ref().map_or(closure.anonymous_params as usize, Vec::len)
}

impl Checker<'_> {
    pub(super) fn closure_shape(&self, closure: &ast::Closure, expected: &[ParamType]) -> Option<Shape> {
        match (arity(closure), expected) {
            (arity, _) if arity == expected.len() => Some(Shape::OneEach),
            (0, [only]) if self.solver.shallow(only.ty) == Type::VOID => Some(Shape::SplitTuple),
            (arity @ 2.., [only]) => match self.solver.kind(only.ty) {
                TypeKind::Tuple(elements) => (elements.len() == arity).then_some(Shape::SplitTuple),
                TypeKind::Error => Some(Shape::SplitTuple),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn closure_expr(
        &mut self,
        kind: ClosureKind,
        ty: Type,
        params: Vec<LocalId>,
        block: Block,
        capture_list: Vec<(LocalId, Expr)>,
    ) -> Expr {
        let span = block.span;
        Expr::new(ExprKind::Closure { closure: self.new_closure(kind, ty, params, block), capture_list }, ty, span)
    }

    pub(super) fn closure(
        &mut self,
        closure: &ast::Closure,
        kind: ClosureKind,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let program = self.program;
        let mut is_poisoned = hint.is_some_and(|hint| self.solver.shallow(hint) == Type::ERROR);
        let mut expected = hint.and_then(|hint| program.as_function(self.solver.strip_optionals(hint).0));
        let shape = expected.and_then(|expected| self.closure_shape(closure, &expected.params));
        if let Some(function) = expected.take_if(|_| shape.is_none()) {
            let (given, wanted) = (call_errors::count(arity(closure), "parameter"), function.params.len());
            let diagnostic = Diagnostic::error(span, format!("this closure has {given}, but is called with {wanted}"));
            self.report(diagnostic.with_hint("name each parameter before 'in', or write '_' for one that it ignores"));
            is_poisoned = true;
        }
        for capture in closure.captures.iter().duplicates_by(|capture| capture.name.name) {
            self.error(capture.name.span, format!("'{}' is in the capture list twice", capture.name.name));
        }
        let values: Vec<_> = closure.captures.iter().map(|capture| self.capture_value(capture)).collect();
        let value = self.in_scope(|this| {
            let captures = closure.captures.iter().zip(values);
            let capture_list = captures.map(|(capture, value)| (this.bind_capture(capture, value.ty), value)).collect();
            let (params, prologue) = match expected {
                Some(expected) if shape == Some(Shape::SplitTuple) => {
                    this.split_params(closure, expected.params[0], span)
                }
                _ => (this.closure_params(closure, expected.map(|it| it.params.as_slice()), is_poisoned, span), None),
            };
            let result = match (&closure.result, expected) {
                (Some(written), _) => this.written_type(written),
                (None, Some(expected)) => expected.result,
                (None, None) if is_poisoned => Type::ERROR,
                (None, None) => this.solver.fresh(),
            };
            if let Some(expected) = expected {
                this.solver.coerce(result, expected.result);
            }
            let (mut block, frame) =
                this.in_frame(Frame::new(FrameKind::Closure, result), |this| this.closure_block(&closure.body));
            block.stmts.splice(0..0, prologue);
            block.span = span;
            let types = params.iter().map(|&it| ParamType {
                ty: this.local(it).ty,
                is_inout: this.local(it).convention == Some(Convention::Inout),
            });
            let ty = program.function_of(types.collect(), result, closure.throws || frame.throws);
            this.closure_expr(kind, ty, params, block, capture_list)
        });
        if is_poisoned { Expr::error(span) } else { value }
    }

    fn capture_value(&mut self, capture: &ast::Capture) -> Expr {
        let value = self.infer(&capture.value, None);
        let value = self.as_held(value, capture.ownership.into());
        let name = capture.name;
        if let Some(diagnostic) =
            validate::check_strength(&mut self.solver, capture.ownership.into(), value.ty, name.span)
        {
            self.report(diagnostic);
        }
        value
    }

    fn bind_capture(&mut self, capture: &ast::Capture, ty: Type) -> LocalId {
        let local = self.new_local(capture.name.name, ty, capture.name.span);
        self.local_mut(local).strength = capture.ownership.into();
        self.scopes.shadow(capture.name.name, Binding::Local(local));
        local
    }

    fn param_name(closure: &ast::Closure, index: usize, span: Span) -> ast::Ident {
        closure.params.as_ref().map_or_else(|| syntax::ident(&format!("${index}"), span), |params| params[index].name)
    }

    fn closure_params(
        &mut self,
        closure: &ast::Closure,
        expected: Option<&[ParamType]>,
        is_poisoned: bool,
        span: Span,
    ) -> Vec<LocalId> {
        let param = |index: usize| {
            let name = Self::param_name(closure, index, span);
            let expected = expected.map(|params| params[index]);
            let (ty, convention) =
                match (closure.params.as_ref().and_then(|params| params[index].ty.as_ref()), expected) {
                    (Some(written), _) => {
                        let ty = self.with_resolver(|resolver| resolver.param(written).ty);
                        let ty = self.usable_type(ty, written.ty.span);
                        if let Some(expected) = expected.filter(|expected| !self.solver.unify(expected.ty, ty)) {
                            self.solver.coerce(expected.ty, ty);
                        }
                        (
                            ty,
                            Some(written.convention.into())
                                .filter(|&it| it == Convention::Inout)
                                .unwrap_or(Convention::Default),
                        )
                    }
                    (None, Some(expected)) => {
                        (expected.ty, if expected.is_inout { Convention::Inout } else { Convention::Default })
                    }
                    (None, None) if is_poisoned => (Type::ERROR, Convention::Inout),
                    (None, None) => (self.solver.fresh(), Convention::Default),
                };
            let local = self.param_local(name, ty, convention);
            self.bind(name, Binding::Local(local));
            local
        };
        (0..arity(closure)).map(param).collect()
    }

    /// One parameter, and the statement that takes it apart.
    fn split_params(&mut self, closure: &ast::Closure, tuple: ParamType, span: Span) -> (Vec<LocalId>, Option<Stmt>) {
        let params = self.thunk_params(&[tuple], span);
        let types = self.solver.kind(tuple.ty).parts();
        let part = |index: usize| {
            let (name, ty) = (Self::param_name(closure, index, span), types.get(index).copied().unwrap_or(Type::ERROR));
            if let Some(written) = closure.params.as_ref().and_then(|params| params[index].ty.as_ref()) {
                let written = self.written_type(&written.ty);
                self.solver.unify(ty, written);
            }
            let local = self.new_local(name.name, ty, name.span);
            self.bind(name, Binding::Local(local));
            Pattern { kind: PatternKind::Bind(local), ty, span: name.span }
        };
        let pattern = Pattern { kind: PatternKind::Tuple((0..arity(closure)).map(part).collect()), ty: tuple.ty, span };
        let prologue = Stmt { kind: StmtKind::Let(pattern, self.read_local(params[0], span)), span };
        (params, Some(prologue))
    }

    /// As a generic `T?`, a failed chain is the outermost nil: it ends `sequence(first: optional) { $0?.next }`.
    fn lone_result(&mut self, value: &ast::Expr, result: Type) -> Expr {
        let payload = self.program.optional_payload(result);
        let is_generic = payload.is_some_and(|payload| matches!(self.program.kind(payload), TypeKind::Variable(_)));
        let mut value = self.check(value, result);
        if is_generic
            && let ExprKind::Convert(Conversion::Reinterpret, chain) = &mut value.kind
            && let ExprKind::Chain(inner) = &mut chain.kind
        {
            return inner.take().converted(result).wrap(result, ExprKind::Chain);
        }
        value
    }

    fn closure_block(&mut self, body: &ast::Block) -> Block {
        let result = self.frame.result;
        let is_void = self.solver.shallow(result) == Type::VOID;
        // A lone expression is inferred together with the statement that the closure stands in.
        match body.statements.as_slice() {
            [ast::Stmt { kind: ast::StmtKind::Expr(value), .. }] if is_void => {
                return Block::of([StmtKind::Expr(self.infer(value, Some(result)))], value.span);
            }
            [ast::Stmt { kind: ast::StmtKind::Expr(value) | ast::StmtKind::Return(Some(value)), .. }] => {
                return Block::returning(self.lone_result(value, result));
            }
            _ => {}
        }
        // An `if` or `switch` whose branches disagree is a statement after all.
        if self.solver.is_unknown(result) && syntax::is_value(body) && self.retries_left > 0 {
            let checkpoint = self.checkpoint();
            let block = self.body_block(body);
            if !self.has_failed_since(&checkpoint) {
                return block;
            }
            self.retries_left = self.retries_left.saturating_sub(1);
            self.roll_back(checkpoint);
            self.frame.returns_value = false;
        }
        let block =
            if self.solver.is_unknown(result) { self.block(body, Tail::Discard) } else { self.body_block(body) };
        if !self.frame.returns_value {
            // One that ends by throwing can have any result.
            let always_throws = matches!(block.stmts.last(), Some(Stmt { kind: StmtKind::Throw(_), .. }));
            let void = if always_throws { self.solver.fresh_or(Some(Type::VOID)) } else { Type::VOID };
            self.solver.unify(result, void);
        }
        block
    }
}
