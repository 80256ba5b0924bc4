//! An escaping closure that holds on to an object's `self` must say so, since that is how cycles begin.

use arclight_syntax::Diagnostic;

use super::{Function, escaping};
use crate::model::visit::read::{self as visit, Visitor};
use crate::{Block, Callee, ClosureId, ClosureKind, Expr, ExprKind};

pub(super) fn check<'a>(function: &Function<'a>, block: &'a Block) {
    if function.body.self_local.is_some_and(|local| function.program.is_reference(function.body.locals[local].ty)) {
        Checker { function, is_in_escaping_closure: false }.block(block);
    }
}

struct Checker<'f, 'a> {
    function: &'f Function<'a>,
    is_in_escaping_closure: bool,
}

impl<'a> Visitor<'a> for Checker<'_, 'a> {
    fn closure(&mut self, id: ClosureId) {
        let closure = &self.function.body.closures[id];
        let outer = self.is_in_escaping_closure;
        self.is_in_escaping_closure |= closure.is_escaping && closure.kind != ClosureKind::Thunk;
        self.block(&closure.block);
        self.is_in_escaping_closure = outer;
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            // A `self` that a capture list or `guard let` has rebound is another local.
            ExprKind::ImplicitSelf(local)
                if self.is_in_escaping_closure && self.function.body.self_local == Some(*local) =>
            {
                let message =
                    "use of a member in an escaping closure requires explicit 'self' to make the capture explicit";
                let hint = "write 'self.' before it, or capture '[self]'; '[weak self]' avoids a reference cycle";
                self.function.report(Diagnostic::error(expr.span, message).with_hint(hint));
            }
            ExprKind::Call(call) => {
                if let Callee::Value(callee) = &call.callee {
                    self.expr(callee);
                }
                call.receiver.iter().for_each(|receiver| self.expr(receiver.expr()));
                // `Task { }` lets go of its closure when that ends, so Swift allows it.
                let is_exempt = matches!(&call.callee, Callee::Func(callee, _)
                    if self.function.program.func(callee.func).attributes.iter().any(|it| *it == "_implicitSelfCapture"));
                for (index, argument) in call.args.iter().enumerate() {
                    match argument.expr().kind {
                        ExprKind::Closure { closure, .. }
                            if is_exempt || !escaping::keeps_argument(self.function, call, index) =>
                        {
                            self.block(&self.function.body.closures[closure].block);
                        }
                        _ => self.expr(argument.expr()),
                    }
                }
            }
            _ => visit::walk_expr(self, expr),
        }
    }
}
