//! Local variables: where each one lives, and when it dies.

use arclight_ir::{self as ir, FieldId, Op, Value, Values};
use arclight_sema::{Convention, Expr, LocalId, Strength};

use super::Emitter;
use super::cleanup::Cleanup;
use super::place::{Intent, Place};
use super::pointer::PointerVariable;
use super::sharing::Checks;
use crate::types::Stored;

/// Where a local is.
#[derive(Clone)]
pub enum Binding<'p> {
    /// In SSA values, in the form in which it is stored.
    Values(Values),
    /// In a slot, or in the caller's memory.
    Address(Value),
    /// Behind a raw pointer, which is how a closure refers to an `inout` parameter.
    Pointer(PointerVariable),
    /// In a field of the running closure.
    Captured {
        closure: Value,
        field: FieldId,
    },
    Boxed(BoxedVariable),
    /// Nowhere: it is an autoclosure of a function that is expanded in place, and stands for this frame's expression.
    Unevaluated(usize, &'p Expr),
}

/// A variable in a box that closures share.
#[derive(Clone, Copy)]
pub struct BoxedVariable {
    /// The box, or the closure whose field `capture` refers to it.
    pub object: Value,
    pub capture: Option<FieldId>,
    /// The box's one field.
    pub field: FieldId,
    pub checks: Checks,
}

impl<'p> Emitter<'_, 'p> {
    pub fn stored_local(&self, local: LocalId) -> Stored {
        let local = &self.body().locals[local];
        Stored { ty: self.concrete(local.ty), strength: local.strength }
    }

    pub fn local_name(&self, local: LocalId) -> &'static str {
        self.body().locals[local].name.as_str()
    }

    pub fn set_binding(&mut self, local: LocalId, binding: Binding<'p>) {
        self.frame_mut().bindings.insert(local, binding);
    }

    pub fn binding(&self, local: LocalId) -> Binding<'p> {
        self.frame().bindings[&local].clone()
    }

    /// Makes `values`, which something else keeps alive, the value of `local`.
    pub fn alias(&mut self, local: LocalId, values: &[Value]) {
        let names = self.cx.leaf_names(self.stored_local(local), self.local_name(local));
        for (&value, name) in values.iter().zip(names) {
            self.b.function.values[value].name.get_or_insert(name);
        }
        self.set_binding(local, Binding::Values(values.into()));
    }

    /// Hands `values` on to a new local of the current scope.
    pub fn declare(&mut self, local: LocalId, values: &[Value]) {
        let stored = self.stored_local(local);
        let weakened = self.weaken(stored, values);
        let needs_slot = self.cx.shape(stored).is_counted() && !self.in_prelude();
        if self.body().locals[local].is_mutable || needs_slot {
            self.declare_in_memory(local, &weakened);
        } else {
            self.alias(local, &weakened);
            self.hold(&weakened);
        }
        if stored.strength != Strength::Strong {
            self.end(values);
        }
    }

    /// Declares a local that is assigned later.
    pub fn declare_empty(&mut self, local: LocalId) {
        let zeros = self.zeros(self.stored_local(local));
        self.declare_in_memory(local, &zeros);
    }

    fn declare_in_memory(&mut self, local: LocalId, values: &[Value]) {
        let (stored, name) = (self.stored_local(local), self.local_name(local));
        if let Some(&checks) = self.frame().facts.shared.get(&local) {
            let variable = self.box_variable(local, values, checks);
            self.hold(&[variable.object]);
            return self.set_binding(local, Binding::Boxed(variable));
        }
        let address = self.spill(stored, values);
        self.b.name(address, name);
        self.destroy_later(address, stored);
        self.set_binding(local, Binding::Address(address));
    }

    fn box_variable(&mut self, local: LocalId, values: &[Value], checks: Checks) -> BoxedVariable {
        let name = self.local_name(local);
        let field = self.cx.variable_box(name, self.stored_local(local));
        let object = self.new_box(field, values);
        self.b.name(object, name);
        BoxedVariable { object, capture: None, field, checks }
    }

    /// Binds a parameter to its leaves, or to its address if it is `inout`.
    pub fn bind_parameter(&mut self, local: LocalId, convention: Convention, values: &[Value]) {
        match convention {
            Convention::Inout => {
                let name = self.local_name(local);
                self.b.function.values[values[0]].name.get_or_insert_with(|| name.into());
                self.bind_inout(local, values[0]);
            }
            Convention::Consuming => {
                self.alias(local, values);
                self.declare_in_memory(local, values);
            }
            Convention::Default | Convention::Borrowing if self.body().locals[local].is_mutable => {
                self.declare_in_memory(local, values);
            }
            Convention::Default | Convention::Borrowing => self.alias(local, values),
        }
    }

    /// Keeps an `inout` parameter in a box until the function ends. An async function must, if closures refer to the
    /// parameter, because the caller's variable moves while the task is suspended.
    pub fn borrow_into_box(&mut self, local: LocalId, address: Value, checks: Checks) {
        let stored = self.stored_local(local);
        let values = self.take(address, stored);
        self.clear(address, stored);
        let variable = self.box_variable(local, &values, checks);
        self.hold(&[variable.object]);
        self.set_binding(local, Binding::Boxed(variable));
        self.push_cleanup(Cleanup::GiveBack { variable, address, stored });
    }

    pub fn give_back(&mut self, variable: BoxedVariable, address: Value, stored: Stored) {
        let inside = self.field_addr(variable.object, variable.field);
        let values = self.take(inside, stored);
        self.clear(inside, stored);
        self.store(Op::Assign, address, &values);
    }

    /// The box of a variable. If it had to be loaded, the current scope holds it.
    pub fn box_of(&mut self, variable: BoxedVariable) -> Value {
        let Some(capture) = variable.capture else { return variable.object };
        let address = self.field_addr(variable.object, capture);
        let object = self.b.value(Op::Load, &[address], ir::Type::object(self.cx.module.fields[variable.field].class));
        self.hold(&[object]);
        object
    }

    /// `consume x`: takes the value and leaves zeros, so that the variable may still be assigned or destroyed.
    pub fn consume(&mut self, local: LocalId) -> Values {
        let stored = self.stored_local(local);
        match self.binding(local) {
            Binding::Address(_)
            | Binding::Pointer(..)
            | Binding::Boxed(BoxedVariable { checks: Checks::None | Checks::ByPart, .. }) => {}
            _ => return self.read_local(local),
        }
        self.scoped(|this| {
            let address = this.address(&Place::Local(local), Intent::Write);
            let values = this.take(address, stored);
            this.clear(address, stored);
            this.strengthen(stored, &values)
        })
    }

    /// Gives the value that `expr` reads the name of its variable, if it has none.
    pub fn name_after(&mut self, expr: &Expr, values: &[Value]) {
        use arclight_sema::ExprKind::{Field, Global, ImplicitSelf, Local};
        let name = match expr.kind {
            Local(local) | ImplicitSelf(local) => self.local_name(local),
            Global(var) | Field(_, var) => self.program.var(var).name.as_str(),
            _ => return,
        };
        if let [value] = *values
            && self.b.function.ty(value).is_counted()
        {
            self.b.function.values[value].name.get_or_insert_with(|| name.into());
        }
    }
}
