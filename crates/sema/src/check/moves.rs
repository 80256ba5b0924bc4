//! What is never copied implicitly. Where a value is taken over, a noncopyable variable or a `consuming` parameter is
//! moved, and a `borrowing` parameter is an error.

use cranelift_entity::PrimaryMap;

use super::*;
use crate::model::visit::rewrite::{Rewriter, walk_expr, walk_stmt};

struct Moves<'m, 'p> {
    checker: &'m mut Checker<'p>,
    locals: &'m PrimaryMap<LocalId, Local>,
}

impl Checker<'_> {
    pub(super) fn find_moves(&mut self, body: &mut Body) {
        let is_explicit =
            |local: &Local| matches!(local.convention, Some(Convention::Consuming | Convention::Borrowing));
        let may_move = |local: &Local| is_explicit(local) || self.is_noncopyable(local.ty);
        if self.func.in_prelude || !body.locals.values().any(may_move) {
            return;
        }
        let mut moves = Moves { checker: self, locals: &body.locals };
        moves.block(&mut body.block);
        body.closures.values_mut().for_each(|closure| moves.block(&mut closure.block));
    }

    fn is_noncopyable(&self, ty: Type) -> bool {
        let program = self.program;
        match *program.kind(ty) {
            _ if let Some(payload) = program.optional_payload(ty) => self.is_noncopyable(payload),
            TypeKind::Nominal(id, _) => program.nominal(id).is_noncopyable,
            TypeKind::Param(id) => {
                program.generic_params.get(id).bound.as_ref().is_some_and(|it| it.suppresses_copying())
            }
            _ => false,
        }
    }

    /// `discard self`.
    pub(super) fn discard_self(&mut self, span: Span) -> Expr {
        let has_deinit = self
            .func
            .owner
            .is_some_and(|id| self.program.nominal(id).is_noncopyable && self.program.deinitializer(id).is_some());
        let Some(this) = self.self_local.filter(|_| has_deinit && self.func.detail.modifiers.is_consuming) else {
            return self
                .error(span, "'discard' is only allowed in a 'consuming' method of a struct that has a 'deinit'");
        };
        let ty = self.local(this).ty;
        self.call_prelude("_discard", vec![ty], vec![Expr::new(ExprKind::Consume(this), ty, span)], Type::VOID)
    }
}

impl Moves<'_, '_> {
    /// Something takes the value of `expr` over.
    fn take(&mut self, expr: &mut Expr) {
        let is_noncopyable = self.checker.is_noncopyable(expr.ty);
        let id = match &mut expr.kind {
            ExprKind::Local(id) | ExprKind::ImplicitSelf(id) => *id,
            ExprKind::Convert(Conversion::Erase | Conversion::Wrap, inner) => return self.take(inner),
            ExprKind::Force(inner) | ExprKind::Try(_, inner) if is_noncopyable => return self.take(inner),
            ExprKind::Tuple(parts) => return parts.iter_mut().for_each(|part| self.take(part)),
            ExprKind::Ternary { then, otherwise, .. } if is_noncopyable => {
                return [then, otherwise].into_iter().for_each(|branch| self.take(branch));
            }
            ExprKind::Field(base, _) if is_noncopyable && self.is_part_of_local(base) => {
                let ty = expr.ty;
                *expr = expr.take().wrap(ty, |field| ExprKind::Convert(Conversion::Move, field));
                return;
            }
            _ => return,
        };
        let local = &self.locals[id];
        match local.convention {
            _ if local.is_captured || self.checker.explicit_copies.contains(&expr.span) => {}
            Some(Convention::Consuming) => expr.kind = ExprKind::Consume(id),
            None | Some(Convention::Inout) if is_noncopyable => expr.kind = ExprKind::Consume(id),
            Some(Convention::Borrowing) => {
                let error =
                    Diagnostic::error(expr.span, format!("'{}' is borrowed, so it cannot be consumed", local.name));
                self.checker.report(error.with_hint(format!("write 'copy {}'", local.name)));
            }
            _ => {}
        }
    }

    fn is_part_of_local(&self, value: &Expr) -> bool {
        self.checker.is_noncopyable(value.ty)
            && match &value.kind {
                ExprKind::Field(base, _) => self.is_part_of_local(base),
                kind => matches!(kind, ExprKind::Local(_) | ExprKind::ImplicitSelf(_)),
            }
    }

    fn take_arguments(&mut self, call: &mut Call) {
        let program = self.checker.program;
        let callee = match &call.callee {
            Callee::Func(callee, _) => Some(callee.func),
            Callee::Nested(closure, ..) => self.checker.nested_by_closure.get(closure).copied(),
            Callee::Value(_) => None,
        };
        let Some((func, signature)) = callee.map(|id| (program.func(id), program.signature(id))) else { return };
        let is_taken = |param: &Param| {
            param.convention == Convention::Consuming
                || func.is_initializer() && param.convention == Convention::Default
        };
        let receiver = call.receiver.iter_mut().filter(|_| func.detail.modifiers.is_consuming);
        let args = call.args.iter_mut().zip(&signature.params).filter(|(_, param)| is_taken(param));
        for arg in receiver.chain(args.map(|(arg, _)| arg)).map(Argument::expr_mut) {
            // The library does not say which of its parameters Swift's own would take.
            if !func.in_prelude || self.checker.is_noncopyable(arg.ty) {
                self.take(arg);
            }
        }
    }
}

/// False if control plainly never reaches the end of `block`.
pub(super) fn may_go_on(block: &Block) -> bool {
    block.stmts.last().is_none_or(|last| match &last.kind {
        StmtKind::Expr(value) => value.ty != Type::NEVER,
        StmtKind::If { then, otherwise, .. } => may_go_on(then) || otherwise.as_ref().is_none_or(may_go_on),
        StmtKind::Let(..) | StmtKind::For(_) => true,
        _ => false,
    })
}

impl Rewriter for Moves<'_, '_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        match &mut stmt.kind {
            StmtKind::Let(_, value) | StmtKind::Return(Some(value)) | StmtKind::Produce(value) => self.take(value),
            StmtKind::If { conditions, .. }
            | StmtKind::Guard { conditions, .. }
            | StmtKind::While { conditions, .. } => {
                for condition in conditions {
                    if let Condition::Match(Pattern { kind: PatternKind::Some(_), .. }, optional) = condition
                        && self.checker.is_noncopyable(optional.ty)
                    {
                        self.take(optional);
                    }
                }
            }
            _ => {}
        }
        walk_stmt(self, stmt);
    }

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Assign { target, value }
                if !matches!(target.kind, ExprKind::Discard) || !self.checker.is_noncopyable(value.ty) =>
            {
                self.take(value)
            }
            ExprKind::Array(parts) | ExprKind::Case(_, parts) => parts.iter_mut().for_each(|part| self.take(part)),
            ExprKind::Call(call) | ExprKind::SuperInit(call) => self.take_arguments(call),
            _ => {}
        }
        walk_expr(self, expr);
    }
}
