//! When temporaries die.
//!
//! Most die with the operation that uses them. Two kinds *linger* until the call or statement around that ends, as they
//! do under swiftc: the indices of a subscript that is read, and the elements of a tuple from which one is picked.
//! The elements of a temporary tuple count as temporaries of their own, so they die last to first.

use arclight_ir::{Value, Values};
use arclight_sema::{Access, Expr, ExprKind, Pattern, PatternKind, TryKind, Type, TypeKind};

use super::Emitter;
use super::cleanup::Cleanup;
use super::invoke::Operand;
use super::place::Place;

impl<'p> Emitter<'_, 'p> {
    /// The value of `expr`, which the current scope holds.
    pub fn operand(&mut self, expr: &'p Expr) -> Operand {
        self.operand_as(expr, expr.ty)
    }

    /// The same for a use that is declared with the type `declared`. To generic code a tuple is a single value.
    pub fn operand_as(&mut self, expr: &'p Expr, declared: Type) -> Operand {
        let (ty, values) = (self.concrete(expr.ty), self.lingering_expr(expr));
        let ordered = self.in_dying_order(declared, ty, &values);
        Operand { hold: self.hold(&ordered), ..Operand::value(ty, values) }
    }

    /// The value of `expr` as the base of a place.
    pub fn temporary(&mut self, expr: &'p Expr) -> Place {
        let values = self.lingering_expr(expr);
        self.hold_base(&values);
        Place::Temporary(self.concrete(expr.ty), values)
    }

    /// Holds a value whose member is used. It dies when that use ends, even if it was picked from a tuple.
    pub fn hold_base(&mut self, values: &[Value]) {
        self.stop_lingering(values);
        self.hold(values);
    }

    /// Evaluates `expr` and lets go of its value. The elements of a tuple literal go one by one.
    pub fn discard(&mut self, expr: &'p Expr) {
        match &expr.kind {
            ExprKind::Tuple(elements) => elements.iter().for_each(|element| self.discard(element)),
            ExprKind::Try(TryKind::Plain, inner) => self.discard(inner),
            _ => self.scope(|this| _ = this.operand(expr)),
        }
    }

    /// Makes the evaluated `indices` of `access` linger. One that a generic subscript takes in a copy does not.
    pub fn linger_indices(&mut self, access: &Access, indices: &[Operand]) {
        let Some(getter) = self.program.accessor(access.storage.var, arclight_sema::AccessorKind::Get) else { return };
        let params = &self.program.signature(getter).params;
        for ((param, written), index) in params.iter().zip(&access.indices).zip(indices) {
            let is_generic = |ty| matches!(self.program.kind(ty), TypeKind::Param(_) | TypeKind::Associated(..));
            let written = written.expr().ty;
            let is_in_memory =
                is_generic(written) || (self.program.is_existential(written) && !self.program.is_reference(index.ty));
            if !self.in_prelude()
                && (is_in_memory || !is_generic(param.ty) || self.program.is_reference_in(getter, param.ty))
            {
                self.let_linger(index.hold);
            }
        }
    }

    /// Whether reading the tuple `place` makes a temporary of it, and not of a tuple or variable around it.
    pub fn is_temporary_tuple(&self, place: &Place) -> bool {
        let wholes =
            std::iter::successors(
                Some(place),
                |place| if let Place::Part(whole, ..) = place { Some(&**whole) } else { None },
            );
        let is_element =
            matches!(place, Place::Part(_, whole, _) if matches!(self.program.kind(*whole), TypeKind::Tuple(_)));
        !is_element && !matches!(wholes.last(), Some(Place::Local(_)))
    }

    /// Makes the elements of a temporary tuple linger.
    pub fn linger_elements(&mut self, tuple: Type, values: &[Value]) {
        if !self.in_prelude() {
            let ordered = self.in_dying_order(tuple, tuple, values);
            let hold = self.hold(&ordered);
            self.let_linger(hold);
        }
    }

    /// Like [`Self::scoped`], but leaves the temporaries that linger to the scope around.
    pub fn scoped_but_lingering(&mut self, emit: impl FnOnce(&mut Self) -> Values) -> Values {
        let depth = self.cleanups.len();
        let values = emit(self);
        let inner = self.cleanups.split_off(depth).into_iter().map(|pending| pending.cleanup);
        let (lingering, others): (Vec<_>, Vec<_>) = inner.partition(|cleanup| matches!(cleanup, Cleanup::Linger(_)));
        lingering.into_iter().for_each(|cleanup| self.push_cleanup(cleanup));
        self.scoped(|this| {
            others.into_iter().for_each(|cleanup| this.push_cleanup(cleanup));
            values
        })
    }

    /// The leaves of a temporary of type `ty`, with the elements of the tuples that `written` shows last to first.
    pub fn in_dying_order(&mut self, written: Type, ty: Type, mut values: &[Value]) -> Values {
        match (self.program.kind(written), self.program.kind(ty)) {
            (TypeKind::Tuple(written), TypeKind::Tuple(elements)) if !self.in_prelude() => {
                let mut ordered = Values::new();
                for (written, element) in written.iter().zip(elements) {
                    let own = self.split_off(&mut values, element.ty);
                    ordered.insert_many(0, self.in_dying_order(written.ty, element.ty, own));
                }
                ordered
            }
            _ => values.into(),
        }
    }

    /// The same for a temporary that `pattern` takes apart.
    pub fn in_pattern_order(&mut self, pattern: &Pattern, mut values: &[Value]) -> Values {
        let ty = self.concrete(pattern.ty);
        match &pattern.kind {
            PatternKind::Some(inner) => {
                let payload = self.unwrap(ty, values);
                self.in_pattern_order(inner, &payload)
            }
            PatternKind::Tuple(elements) if !self.in_prelude() => {
                let mut ordered = Values::new();
                for element in elements {
                    let own = self.split_off(&mut values, self.concrete(element.ty));
                    ordered.insert_many(0, self.in_pattern_order(element, own));
                }
                ordered
            }
            _ => self.in_dying_order(pattern.ty, ty, values),
        }
    }
}
