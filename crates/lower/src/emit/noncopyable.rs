//! Noncopyable structs with a `deinit`.
//!
//! Such a value is one object, with the struct's stored properties as its fields. The checker lets nothing copy it, so
//! the object's one reference moves as the value would, and its death is the value's.

use arclight_ir::{Op, TrapKind, Value};
use arclight_sema::{Expr, Type};

use super::Emitter;
use super::place::{Intent, Place};

impl<'p> Emitter<'_, 'p> {
    /// The object that is the value of `base`. A computed `base` is modified for as long as the current scope lasts, if
    /// it `is_written`.
    pub fn struct_object(&mut self, base: &'p Expr, is_written: bool) -> Place {
        let (ty, mut place) = (self.concrete(base.ty), self.place(base, is_written));
        if is_written && !self.is_in_memory(&place) {
            place = Place::Open(ty, self.open(&place, Intent::Modify));
        }
        let object = self.held_value(&place);
        let is_there = self.is_object(object[0]);
        let is_gone = self.not(is_there);
        self.trap_if(is_gone, TrapKind::Fatal, "a noncopyable value is used after it was consumed");
        Place::Temporary(ty, object)
    }

    /// Says whether the `deinit` of the struct `object` is to run.
    pub fn set_complete(&mut self, object: Value, ty: Type, is_complete: bool) {
        if let Some(flag) = self.cx.completion_flag(ty) {
            let (value, address) = (self.bool(is_complete), self.field_addr(object, flag));
            self.b.effect(Op::Assign, &[value, address]);
        }
    }
}
