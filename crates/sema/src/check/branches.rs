//! Expressions whose branches must agree on a type: `?:`, `if` and `switch`.

use super::statements::Tail;
use super::*;

impl Checker<'_> {
    pub(super) fn ternary(
        &mut self,
        condition: &ast::Expr,
        branches: [&ast::Expr; 2],
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let condition = Box::new(self.check(condition, self.program.bool_type()));
        let hint = hint.filter(|&hint| !self.solver.is_unknown(hint));
        let mut values = self.elements(&branches, hint);
        self.reconcile_branches(branches, &mut values, hint);
        let (otherwise, then) = (values.remove(1), values.remove(0));
        let snapshot = self.solver.snapshot();
        let joined = self.solver.join(then.ty, otherwise.ty);
        let takes_hint =
            |solver: &mut Solver, ty| hint.is_some_and(|hint| solver.probe(|solver| solver.coerce(ty, hint)));
        let ty = match joined {
            Some(joined) if hint.is_none() || takes_hint(&mut self.solver, joined) => joined,
            _ => {
                self.solver.roll_back(snapshot);
                let both_fit = takes_hint(&mut self.solver, then.ty) && takes_hint(&mut self.solver, otherwise.ty);
                match hint.filter(|_| both_fit).or_else(|| self.solver.join(then.ty, otherwise.ty)) {
                    Some(ty) => ty,
                    None => {
                        let (a, b) = (self.solver.describe(then.ty), self.solver.describe(otherwise.ty));
                        return self.error(span, format!("the branches of '?:' have different types, '{a}' and '{b}'"));
                    }
                }
            }
        };
        let (then, otherwise) = (Box::new(self.coerce(then, ty)), Box::new(self.coerce(otherwise, ty)));
        Expr::new(ExprKind::Ternary { condition, then, otherwise }, ty, span)
    }

    /// In `flag ? row : row.reversed()`, the call chooses its overload again, to agree with the other branch.
    fn reconcile_branches(&mut self, branches: [&ast::Expr; 2], values: &mut [Expr], hint: Option<Type>) {
        let types = [values[0].ty, values[1].ty];
        let agree = |solver: &mut Solver| solver.join(types[0], types[1]).is_some();
        let hint = hint.filter(|&hint| hint != Type::ANY);
        let fit_hint = |solver: &mut Solver| hint.is_some_and(|hint| types.iter().all(|&ty| solver.coerce(ty, hint)));
        if self.solver.probe(agree) || self.solver.probe(fit_hint) {
            return;
        }
        for (index, branch) in branches.into_iter().enumerate() {
            if !matches!(branch.kind, ast::ExprKind::Call { .. }) || self.retries_left == 0 {
                continue;
            }
            if let Some(value) = self.retyped(branch, types[1 - index]) {
                return values[index] = value;
            }
        }
    }

    /// Spends a retry on checking an expression again, as a `ty`.
    pub(super) fn retyped(&mut self, expr: &ast::Expr, ty: Type) -> Option<Expr> {
        self.retries_left -= 1;
        let checkpoint = self.checkpoint();
        let value = self.check(expr, ty);
        if self.has_failed_since(&checkpoint) {
            self.roll_back(checkpoint);
            return None;
        }
        Some(value)
    }

    /// An `if` or `switch` expression.
    pub(super) fn branches(
        &mut self,
        hint: Option<Type>,
        span: Span,
        check: impl FnOnce(&mut Self, Tail) -> StmtKind,
    ) -> Expr {
        let ty = hint.unwrap_or_else(|| self.solver.fresh());
        let frame = Frame { catchers: self.frame.catchers, ..Frame::new(FrameKind::Branches, ty) };
        let (kind, frame) = self.in_frame(frame, |this| check(this, Tail::Produce));
        self.frame.throws |= frame.throws;
        Expr::new(ExprKind::Statement(Box::new(Stmt { kind, span })), ty, span)
    }
}
