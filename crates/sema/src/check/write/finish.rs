//! Makes a checked body final: spells out its conversions, and finds what its closures capture.

use cranelift_entity::PrimaryMap;

use super::*;
use crate::model::visit::rewrite::{Rewriter, walk_expr, walk_pattern};

struct Finisher<'c, 'p> {
    checker: &'c mut Checker<'p>,
    /// The first place whose type nothing decided.
    undecided: Option<Span>,
}

impl Checker<'_> {
    pub fn finish(&mut self, params: Vec<LocalId>, mut block: Block) -> Body {
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            let mut finisher = Finisher { checker: self, undecided: None };
            finisher.block(&mut block);
            finisher.closures();
            if let Some(span) = finisher.undecided.filter(|_| self.func.in_prelude || !self.program.has_errors()) {
                self.report(
                    Diagnostic::error(span, "the type of this expression cannot be inferred")
                        .with_hint("add a type annotation"),
                );
            }
        }
        let mut locals = std::mem::take(&mut self.locals);
        locals.iter_mut().for_each(|local| local.ty = self.final_type(local.ty));
        let closures = PrimaryMap::from_iter(std::mem::take(&mut self.closures));
        let mut body =
            Body { locals: PrimaryMap::from_iter(locals), closures, self_local: self.self_local, params, block };
        let early_uses = captures::find_captures(&mut body);
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            for (span, local) in early_uses {
                let local = &body.locals[local];
                let diagnostic = Diagnostic::error(span, format!("this uses '{}' before its declaration", local.name));
                self.report(diagnostic.with_note(local.span, "declared here"));
            }
            self.find_moves(&mut body);
        }
        body
    }
}

impl Finisher<'_, '_> {
    /// Conversions add closures on the way, which are finished too.
    fn closures(&mut self) {
        let mut index = 0;
        while let Some(closure) = self.checker.closures.get_mut(index) {
            let (span, ty) = (closure.span, closure.ty);
            let mut block = std::mem::replace(&mut closure.block, Block::of([], span));
            self.block(&mut block);
            let ty = self.ty(self.checker.closures.get(index).map_or(ty, |closure| closure.ty), span);
            let closure = &mut self.checker.closures[index];
            (closure.block, closure.ty) = (block, ty);
            index += 1;
        }
    }

    fn ty(&mut self, ty: Type, span: Span) -> Type {
        let ty = self.checker.program.bounded_type(self.checker.final_type(ty), span);
        let ty = ty.unwrap_or_else(|diagnostic| self.checker.report(*diagnostic).ty);
        if self.checker.program.contents(ty).variable {
            self.undecided.get_or_insert(span);
            return Type::ERROR;
        }
        ty
    }

    fn generic_args(&mut self, expr: &mut Expr) {
        let args = match &mut expr.kind {
            ExprKind::Call(call) | ExprKind::SuperInit(call) => match &mut call.callee {
                Callee::Func(FuncRef { args, .. }, _) | Callee::Nested(_, args, _) => args,
                Callee::Value(_) => return,
            },
            ExprKind::Accessor(access) => &mut access.storage.args,
            _ => return,
        };
        args.iter_mut().for_each(|arg| *arg = self.ty(*arg, expr.span));
    }

    /// A closure that goes straight to a non-escaping parameter, or is called on the spot, cannot outlive the call.
    fn mark_non_escaping(&mut self, expr: &Expr) {
        let checker = &mut *self.checker;
        let (entity, args) = match &expr.kind {
            ExprKind::Call(call) | ExprKind::SuperInit(call) => match &call.callee {
                Callee::Func(callee, _) => (Entity::Func(callee.func), &call.args),
                Callee::Nested(closure, ..) => match checker.nested_by_closure.get(closure) {
                    Some(&func) => (Entity::Func(func), &call.args),
                    None => return,
                },
                Callee::Value(callee) => return checker.stays_in_call(callee),
            },
            ExprKind::Accessor(access) => (Entity::Var(access.storage.var), &access.indices),
            _ => return,
        };
        for (param, arg) in checker.program.entity_signature(entity).params.iter().zip(args) {
            if param.is_non_escaping {
                checker.stays_in_call(arg.expr());
            }
        }
    }

    fn adapt_opened(&mut self, expr: &mut Expr) {
        let (entity, dispatch) = match &expr.kind {
            ExprKind::Call(call) => match &call.callee {
                Callee::Func(callee, dispatch) => (Entity::Func(callee.func), *dispatch),
                Callee::Nested(_, _, Dispatch::Opened { .. }) => return self.checker.adapt_nested_call(expr),
                _ => return,
            },
            ExprKind::Accessor(access) => (Entity::Var(access.storage.var), access.dispatch),
            _ => return,
        };
        if self.undecided.is_some() || !self.checker.program.depends_on_opened(entity, dispatch) {
            return;
        }
        let (program, Expr { kind, ty, span }) = (self.checker.program, expr.take());
        let (generic_args, receiver, args, throws) = match kind {
            ExprKind::Call(call) => match *call {
                Call { callee: Callee::Func(callee, _), receiver, args, throws } => {
                    (callee.args, receiver, args, throws)
                }
                _ => return,
            },
            ExprKind::Accessor(access) => {
                let pass = if program.mutates_receiver(entity) { Argument::Inout } else { Argument::Value };
                (access.storage.args, access.base.map(pass), access.indices, program.entity_signature(entity).throws)
            }
            _ => return,
        };
        *expr =
            self.checker.call_through_adapter(Use { entity, generic_args, dispatch, receiver, args, throws }, ty, span);
    }
}

impl Checker<'_> {
    /// The type as lowering knows it, where `Self` is just the class.
    fn final_type(&self, ty: Type) -> Type {
        let ty = self.solver.resolve(ty);
        self.dynamic_self
            .map_or(ty, |(param, class)| self.program.replace_params(ty, &Substitution::new(&[param], &[class])))
    }

    /// A closure that a conversion wraps lives no longer than its wrapper.
    fn stays_in_call(&mut self, value: &Expr) {
        if let ExprKind::Closure { closure, capture_list } = &value.kind {
            self.closures[closure.index()].is_escaping = false;
            if self.closures[closure.index()].kind == ClosureKind::Thunk {
                capture_list.iter().for_each(|(_, wrapped)| self.stays_in_call(wrapped));
            }
        }
    }
}

impl Rewriter for Finisher<'_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        walk_expr(self, expr);
        expr.ty = self.ty(expr.ty, expr.span);
        self.generic_args(expr);
        self.mark_non_escaping(expr);
        self.adapt_opened(expr);
        if let ExprKind::Convert(Conversion::Reinterpret, inner) = &mut expr.kind {
            *expr = Expr { span: expr.span, ..self.checker.convert(inner.take(), expr.ty) };
        }
    }

    fn pattern(&mut self, pattern: &mut Pattern) {
        pattern.ty = self.ty(pattern.ty, pattern.span);
        walk_pattern(self, pattern);
    }
}
