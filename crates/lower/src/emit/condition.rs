//! Conditions, which become branches and not values wherever they can.

use arclight_ir::{Block, Values};
use arclight_sema::{Call, Condition, Expr, ExprKind, Pattern, PatternKind, TryKind};
use smallvec::smallvec;

use super::Emitter;
use super::control::Target;
use super::transparent::Unevaluated;

impl<'p> Emitter<'_, 'p> {
    /// Continues if all of `conditions` hold, with their bindings in the current scope. Jumps to `otherwise` if not.
    pub fn conditions(&mut self, conditions: &'p [Condition], otherwise: Target) {
        for condition in conditions {
            match condition {
                Condition::Bool(test) => self.expect_true(test, otherwise),
                Condition::Match(pattern, subject) => {
                    self.move_to(pattern.span);
                    let values = self.expr(subject);
                    self.destructure(pattern, &values, Some(otherwise));
                }
            }
        }
    }

    pub fn expect_true(&mut self, test: &'p Expr, otherwise: Target) {
        let (passed, failed) = (self.label(), self.label());
        self.branch_on(test, passed, failed);
        self.enter(failed);
        self.jump(otherwise, &[]);
        self.enter(passed);
    }

    /// Goes to `then` or `otherwise`, once the temporaries of `test` are gone.
    pub fn branch_on(&mut self, test: &'p Expr, then: Block, otherwise: Block) {
        match &test.kind {
            ExprKind::Try(TryKind::Plain, inner) => return self.branch_on(inner, then, otherwise),
            ExprKind::Call(call) if self.builtin_name(call) == Some("bool.not") => {
                return self.branch_on(call.args[0].expr(), otherwise, then);
            }
            ExprKind::Call(call) => {
                if let Some(right) = self.right_operand(call) {
                    return self.short_circuit(call, right, then, otherwise);
                }
            }
            _ => {}
        }
        let flag = self.expr(test)[0];
        self.at(test.span, |this| this.branch(flag, then, otherwise));
    }

    /// The right side of `&&` or `||`.
    fn right_operand(&mut self, call: &'p Call) -> Option<Unevaluated<'p>> {
        let is_logical = matches!(self.builtin_name(call), Some("and_then" | "or_else"));
        is_logical.then(|| self.autoclosure(call.args[1].expr()))?
    }

    fn short_circuit(&mut self, call: &'p Call, (frame, right): Unevaluated<'p>, then: Block, otherwise: Block) {
        let (left, undecided) = (call.args[0].expr(), self.label());
        if self.builtin_name(call) == Some("and_then") {
            self.branch_on(left, undecided, otherwise);
        } else {
            self.branch_on(left, then, undecided);
        }
        self.enter(undecided);
        self.in_frame(frame, |this| this.branch_on(right, then, otherwise));
    }

    /// The value of `&&` or `||`.
    pub fn logical_value(&mut self, call: &'p Call) -> Option<Values> {
        let (right, decisive) = (self.right_operand(call)?, self.builtin_name(call) == Some("or_else"));
        let undecided = |this: &mut Self, decided: Target| {
            let (left, next) = (call.args[0].expr(), this.label());
            if decisive {
                this.branch_on(left, decided.block, next)
            } else {
                this.branch_on(left, next, decided.block)
            }
            this.enter(next);
            this.evaluate(right)
        };
        Some(self.attempt(self.cx.prelude_type("Bool"), undecided, |this| smallvec![this.bool(decisive)]))
    }

    /// Whether `subject` matches a pattern that binds nothing.
    pub fn matches(&mut self, subject: &'p Expr, pattern: &'p Pattern) -> Values {
        self.scoped(|this| {
            let subject = this.operand(subject);
            match &pattern.kind {
                PatternKind::Some(inner) if matches!(inner.kind, PatternKind::Wildcard) => {
                    smallvec![this.is_some(subject.ty, &subject.values)]
                }
                PatternKind::Nil => {
                    let is_some = this.is_some(subject.ty, &subject.values);
                    smallvec![this.not(is_some)]
                }
                _ => {
                    let matched = |this: &mut Self, failed| {
                        match &pattern.kind {
                            PatternKind::Cast(inner) => this.expect_type(pattern.ty, inner.ty, &subject.values, failed),
                            _ => _ = this.match_pattern(pattern, &subject.values, Some(failed)),
                        }
                        smallvec![this.bool(true)]
                    };
                    this.attempt(this.cx.prelude_type("Bool"), matched, |this| smallvec![this.bool(false)])
                }
            }
        })
    }
}
