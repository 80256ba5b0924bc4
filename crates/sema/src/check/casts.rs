//! `as`, `as?`, `as!` and `is`.

use super::*;

impl Checker<'_> {
    pub(super) fn cast(
        &mut self,
        kind: ast::CastKind,
        operand: &ast::Expr,
        target: &ast::TypeExpr,
        span: Span,
    ) -> Expr {
        let program = self.program;
        let ty = self.written_type(target);
        if kind == ast::CastKind::Coerce && ty == Type::ANY_OBJECT {
            return self.coerce_to_object(operand, span);
        }
        if kind == ast::CastKind::Coerce {
            let value = self.check(operand, ty);
            self.declared_values.insert(span);
            // The result is a plain value, even if the operand is an implicitly unwrapped place.
            return Expr { span, ..value.wrap(ty, |inner| ExprKind::Convert(Conversion::Reinterpret, inner)) };
        }
        let value = Box::new(self.infer(operand, None));
        self.solver.settle_all(value.ty);
        if program.contents(ty).variable {
            self.solver.coerce(value.ty, ty);
        }
        match kind {
            ast::CastKind::Is => {
                let inner = Pattern { kind: PatternKind::Wildcard, ty, span };
                let pattern = Pattern { kind: PatternKind::Cast(Box::new(inner)), ty: value.ty, span };
                Expr::new(ExprKind::Matches(value, Box::new(pattern)), program.bool_type(), span)
            }
            ast::CastKind::Forced => Expr::new(ExprKind::Cast { value, forced: true }, ty, span),
            _ => Expr::new(ExprKind::Cast { value, forced: false }, program.optional_of(ty), span),
        }
    }

    /// `x as AnyObject` takes any value. The cast puts one that is no object in a box.
    fn coerce_to_object(&mut self, operand: &ast::Expr, span: Span) -> Expr {
        let value = self.infer(operand, None);
        let value = self.unwrap_implicitly(value);
        let ty = self.solver.settle(value.ty);
        if self.solver.coerce(ty, Type::ANY_OBJECT) {
            return value.converted(Type::ANY_OBJECT);
        }
        Expr::new(ExprKind::Cast { value: Box::new(value.converted(Type::ANY)), forced: true }, Type::ANY_OBJECT, span)
    }
}
