//! Moves flat values in and out of memory, leaf by leaf.

use arclight_ir::{self as ir, Op, Value, Values};
use arclight_sema::{Strength, Type};

use super::Emitter;
use super::cleanup::Cleanup;
use crate::types::{Form, Stored};

impl Emitter<'_, '_> {
    /// The addresses of the slots within `address`, in order.
    pub fn slots(&mut self, address: Value, found: &mut Values) {
        let layout = self.layout_at(address);
        if self.cx.module.slot_type(layout).is_some() {
            return found.push(address);
        }
        for index in 0..self.cx.module.parts(layout).len() {
            let part = self.b.part_addr(&self.cx.module, address, index);
            self.slots(part, found);
        }
    }

    pub fn layout_at(&self, address: Value) -> ir::LayoutId {
        self.b.function.ty(address).pointee().expect("an address")
    }

    fn fetch(&mut self, op: Op, address: Value, stored: Stored) -> Values {
        let (shape, mut slots) = (self.cx.shape(stored), Values::new());
        self.slots(address, &mut slots);
        slots.iter().zip(&shape.leaves).map(|(&slot, &leaf)| self.b.value(op, &[slot], leaf)).collect()
    }

    /// Copies a value out of memory, in the form in which it is stored.
    pub fn load(&mut self, address: Value, stored: impl Into<Stored>) -> Values {
        self.fetch(Op::Load, address, stored.into())
    }

    pub fn take(&mut self, address: Value, stored: impl Into<Stored>) -> Values {
        self.fetch(Op::Take, address, stored.into())
    }

    /// Stores each leaf with `op`, which is `Init` or `Assign`.
    pub fn store(&mut self, op: Op, address: Value, values: &[Value]) {
        let mut slots = Values::new();
        self.slots(address, &mut slots);
        debug_assert_eq!(slots.len(), values.len(), "a store in {}", self.b.function.name);
        for (&value, slot) in values.iter().zip(slots) {
            self.b.effect(op, &[value, slot]);
        }
    }

    /// Reads a variable, which makes a strong reference of a weak or unowned one.
    pub fn load_stored(&mut self, address: Value, stored: Stored) -> Values {
        let values = self.load(address, stored);
        let strong = self.strengthen(stored, &values);
        self.end_except(&values, &strong);
        strong
    }

    /// Hands `values` on to a variable. A weak or unowned one keeps no strong count, so they end after the store.
    pub fn store_stored(&mut self, op: Op, address: Value, stored: Stored, values: &[Value]) {
        let weakened = self.weaken(stored, values);
        self.store(op, address, &weakened);
        if stored.strength != Strength::Strong {
            self.end(values);
        }
    }

    pub fn assign_stored(&mut self, address: Value, stored: Stored, values: &[Value]) {
        self.store_stored(Op::Assign, address, stored, values);
    }

    pub fn strengthen(&mut self, stored: Stored, values: &[Value]) -> Values {
        if stored.strength == Strength::Strong {
            return values.into();
        }
        let strong = self.cx.shape(stored.ty).leaves[0];
        [self.b.value(Op::Strengthen, values, strong)].into_iter().collect()
    }

    pub fn weaken(&mut self, stored: Stored, values: &[Value]) -> Values {
        if stored.strength == Strength::Strong {
            return values.into();
        }
        if self.b.function.constant(values[0]) == Some(0) {
            return self.zeros(stored);
        }
        let weak = self.cx.shape(stored).leaves[0];
        [self.b.value(Op::Weaken, values, weak)].into_iter().collect()
    }

    /// Nil, and what stands in for a value that is not there.
    pub fn zeros(&mut self, stored: impl Into<Stored>) -> Values {
        let shape = self.cx.shape(stored);
        self.zeros_of(&shape.leaves)
    }

    pub fn zeros_of(&mut self, leaves: &[ir::Type]) -> Values {
        leaves.iter().map(|&leaf| self.b.constant(leaf.or_nil(), 0)).collect()
    }

    /// Initialises memory with zeros, after which it may be assigned or destroyed.
    pub fn clear(&mut self, address: Value, stored: Stored) {
        let zeros = self.zeros(stored);
        self.store(Op::Init, address, &zeros);
    }

    /// A new slot that holds `values`. Nothing destroys it yet.
    pub fn spill(&mut self, stored: impl Into<Stored>, values: &[Value]) -> Value {
        let layout = self.cx.shape(stored).layout;
        let slot = self.b.alloc_stack(layout);
        self.store(Op::Init, slot, values);
        slot
    }

    /// Destroys `slot` when the current scope is left.
    pub fn destroy_later(&mut self, slot: Value, stored: impl Into<Stored>) {
        if self.cx.shape(stored).is_counted() {
            self.push_cleanup(Cleanup::Destroy(slot));
        }
    }

    /// The address of a strong copy, of type `stored.ty`, that goes back to `address` when the current scope is left.
    pub fn modify_through_copy(&mut self, address: Value, stored: Stored) -> Value {
        let values = self.load_stored(address, stored);
        let copy = self.spill(stored.ty, &values);
        self.push_cleanup(Cleanup::CopyBack { copy, address, stored });
        copy
    }

    pub fn field_addr(&mut self, object: Value, field: ir::FieldId) -> Value {
        self.b.field_addr(&self.cx.module, object, field)
    }

    pub fn load_field(&mut self, object: Value, field: ir::FieldId, stored: impl Into<Stored>) -> Values {
        let address = self.field_addr(object, field);
        self.load(address, stored)
    }

    pub fn init_field(&mut self, object: Value, field: ir::FieldId, values: &[Value]) {
        let address = self.field_addr(object, field);
        self.store(Op::Init, address, values);
    }

    /// A new object of the class whose only field is `field`.
    pub fn new_box(&mut self, field: ir::FieldId, values: &[Value]) -> Value {
        let object = self.b.alloc_ref(self.cx.module.fields[field].class);
        self.init_field(object, field, values);
        object
    }

    /// The address of a part of the struct or tuple, or of the payload of the optional, of type `whole`.
    pub fn part_addr(&mut self, address: Value, whole: Type, index: usize) -> Value {
        match self.cx.shape(whole).form {
            Form::Aggregate { transparent: true, .. } | Form::Optional { tagged: false, .. } => address,
            Form::Optional { .. } => self.b.part_addr(&self.cx.module, address, 1),
            _ => self.b.part_addr(&self.cx.module, address, index),
        }
    }

    /// Takes the leaves of a value of type `ty` off the front of `values`.
    pub fn split_off<'v>(&mut self, values: &mut &'v [Value], ty: impl Into<Stored>) -> &'v [Value] {
        let (first, rest) = values.split_at(self.cx.shape(ty).leaves.len());
        *values = rest;
        first
    }
}
