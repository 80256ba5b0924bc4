//! `as?`, `as!`, `is` and cast patterns.
//!
//! swiftc pairs off the optionals that the two types show where the cast is written, and leaves only the rest to the
//! run-time cast. So `Int??.none as? Int?` fails, although the same cast in generic code gives nil.

use arclight_ir::{TrapKind, Value, Values};
use arclight_sema::{Expr, Type, TypeKind};

use super::Emitter;
use super::control::Target;

impl<'p> Emitter<'_, 'p> {
    /// `value as? T` or `value as! T`, which has the type `written` in the code at hand.
    pub fn cast_expr(&mut self, value: &'p Expr, written: Type, is_forced: bool) -> Values {
        let ty = self.concrete(written);
        self.scoped_but_lingering(|this| {
            let values = this.operand(value).values;
            if is_forced {
                return this.forced_cast(value.ty, written, &values);
            }
            let target = this.program.optional_payload(written).expect("'as?' gives an optional");
            let cast = |this: &mut Self, failed| {
                let cast = this.written_cast(value.ty, target, &values, failed);
                this.wrap(ty, &cast)
            };
            this.attempt(ty, cast, |this| this.zeros(ty))
        })
    }

    /// Casts between two types of the code at hand, or traps.
    pub fn forced_cast(&mut self, from: Type, to: Type, values: &[Value]) -> Values {
        if let Some(payload) = self.surplus_payload(from, to).filter(|_| !self.may_be_optional(to)) {
            let values = self.force(self.concrete(from), values);
            return self.forced_cast(payload, to, &values);
        }
        let (source, target) = (self.concrete(from), self.concrete(to));
        let fail = |this: &mut Self| {
            let names = [source, target].map(|ty| this.program.display_type(ty));
            this.trap(TrapKind::Cast, &format!("Could not cast this '{}' to '{}'", names[0], names[1]));
            this.zeros(target)
        };
        self.attempt(target, |this, failed| this.written_cast(from, to, values, failed), fail)
    }

    /// Casts between two types of the code at hand, or jumps to `failed`.
    fn written_cast(&mut self, from: Type, to: Type, values: &[Value], failed: Target) -> Values {
        let concrete = (self.concrete(from), self.concrete(to));
        if let Some(payload) = self.surplus_payload(from, to).filter(|_| !self.may_be_optional(to)) {
            let values = self.unwrap_or_jump(concrete.0, values, failed);
            return self.written_cast(payload, to, &values, failed);
        }
        match (self.program.optional_payload(from), self.program.optional_payload(to)) {
            (Some(source), Some(target)) => {
                let wraps = self.cx.optional_depth(to).saturating_sub(self.cx.optional_depth(from));
                self.map_optional(concrete, wraps, values, |this, payload| {
                    let cast = this.written_cast(source, target, payload, failed);
                    this.wrap(concrete.1, &cast)
                })
            }
            _ => self.cast(concrete.0, concrete.1, values, failed),
        }
    }

    /// The same for a pattern, which unwraps the surplus optionals whatever `to` is, and pairs off no others.
    pub fn pattern_cast(&mut self, from: Type, to: Type, values: &[Value], failed: Target) -> Values {
        let Some(payload) = self.surplus_payload(from, to) else {
            return self.cast(self.concrete(from), self.concrete(to), values, failed);
        };
        let values = self.unwrap_or_jump(self.concrete(from), values, failed);
        self.pattern_cast(payload, to, &values, failed)
    }

    /// `is`, which pairs off optionals only if the two types differ in their number.
    pub fn expect_type(&mut self, from: Type, to: Type, values: &[Value], failed: Target) {
        if self.cx.optional_depth(from) == self.cx.optional_depth(to) {
            self.pattern_cast(from, to, values, failed);
        } else {
            self.written_cast(from, to, values, failed);
        }
    }

    /// The payload of `from`, if that is more deeply optional than `to`.
    fn surplus_payload(&self, from: Type, to: Type) -> Option<Type> {
        self.program.optional_payload(from).filter(|_| self.cx.optional_depth(from) > self.cx.optional_depth(to))
    }

    /// Whether what is inside all the optionals of `written` could stand for one more.
    fn may_be_optional(&self, written: Type) -> bool {
        use TypeKind::*;
        matches!(
            self.program.kind(self.cx.optional_core(written)),
            Existential(_) | Param(_) | Associated(..) | Opaque(..)
        )
    }
}
