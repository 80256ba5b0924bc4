//! Values that are moved out of a place, which holds zeros until it gets another.
//!
//! A key path moves a value out to change it and then puts it back, in two calls. No access can span those, so a class's
//! property has a flag for the time between, and using the property then traps as any overlapping access does.

use arclight_ir::{Op, TrapKind, Value, Values};
use arclight_sema::Expr;

use super::Emitter;
use super::place::{Intent, Place};
use crate::types::FieldInfo;

impl<'p> Emitter<'_, 'p> {
    pub fn move_out(&mut self, source: &'p Expr) -> Values {
        let (ty, place) = (self.concrete(source.ty), self.place(source, true));
        let address = self.open(&place, Intent::Write);
        let values = self.take(address, ty);
        self.clear(address, ty.into());
        self.set_moved_out(&place, true);
        self.note_consumed(&place);
        values
    }

    /// The place from which a value was moved out, about to get one again.
    pub fn vacated_place(&mut self, source: &'p Expr) -> Place {
        let place = self.place(source, true);
        self.set_moved_out(&place, false);
        place
    }

    fn set_moved_out(&mut self, place: &Place, is_moved_out: bool) {
        if let Place::Field(object, field) = *place
            && let Some(flag) = self.cx.absence_flag(field.id)
        {
            let (value, address) = (self.bool(is_moved_out), self.field_addr(object, flag));
            self.b.effect(Op::Assign, &[value, address]);
        }
    }

    pub fn trap_if_moved_out(&mut self, object: Value, field: FieldInfo) {
        if let Some(flag) = self.cx.absence_flag(field.id) {
            let is_moved_out = self.b.load_field(&self.cx.module, object, flag);
            let message = format!("'{}' is used while a key path is modifying it", self.program.var(field.var).name);
            self.trap_if(is_moved_out, TrapKind::Exclusivity, &message);
        }
    }
}
