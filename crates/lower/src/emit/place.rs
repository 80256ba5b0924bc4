//! Places: variables, properties and elements, which are first evaluated and later read, written or modified.

use arclight_ir::{Op, Ownership, Value, Values};
use arclight_sema::{ClosureId, Conversion, Expr, ExprKind, LocalId, Strength, Type, TypeKind, VarId};

use super::Emitter;
use super::accessor::Computed;
use super::change::Action;
use super::invoke::Operand;
use super::local::Binding;
use crate::types::{FieldInfo, Stored};

/// A place whose base objects and indices have been evaluated, and are held by the current scope. No access to it has
/// begun.
pub enum Place {
    /// Not a place at all, but a value that is held.
    Temporary(Type, Values),
    /// Memory that is already being accessed.
    Open(Type, Value),
    Local(LocalId),
    Global(VarId),
    Field(Value, FieldInfo),
    /// A part of the struct or tuple of this type.
    Part(Box<Place>, Type, usize),
    /// The payload of the optional of this type, which traps if that is nil.
    Forced(Box<Place>, Type),
    /// The same place under this type.
    Reinterpreted(Box<Place>, Type),
    /// The value of this type that a pointer points at, or the one at an index from there.
    Pointee(Box<Place>, Option<Value>, Type),
    Computed(Box<Computed>),
    LocalComputed {
        ty: Type,
        getter: ClosureId,
        setter: Option<ClosureId>,
    },
}

impl From<Operand> for Place {
    fn from(operand: Operand) -> Self {
        if operand.is_address {
            Self::Open(operand.ty, operand.values[0])
        } else {
            Self::Temporary(operand.ty, operand.values)
        }
    }
}

/// What an access does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Read,
    /// Changes the place, and runs no other code meanwhile.
    Write,
    Modify,
}

impl<'p> Emitter<'_, 'p> {
    /// Evaluates the operands of a place. `is_written` says whether it will be changed.
    pub fn place(&mut self, expr: &'p Expr, is_written: bool) -> Place {
        let place = self.place_here(expr, is_written);
        match self.crossing(expr) {
            Some(destination) if !is_written && !matches!(expr.kind, ExprKind::Call(_)) => {
                let values = self.read_on(destination, &place);
                self.held_operand(self.concrete(expr.ty), values).into()
            }
            _ => place,
        }
    }

    fn place_here(&mut self, expr: &'p Expr, is_written: bool) -> Place {
        let ty = self.concrete(expr.ty);
        match &expr.kind {
            ExprKind::Local(local) | ExprKind::ImplicitSelf(local) => Place::Local(*local),
            ExprKind::Global(var) => self.global_place(*var),
            ExprKind::Field(base, var) => {
                let owner = self.concrete(base.ty);
                let base = match owner {
                    _ if self.program.is_class(owner) => self.temporary(base),
                    _ if self.cx.is_struct_with_deinit(owner) => self.struct_object(base, is_written),
                    _ => self.place(base, is_written),
                };
                self.field_place(base, owner, *var)
            }
            ExprKind::TupleElement(base, index) => {
                Place::Part(Box::new(self.place(base, is_written)), self.concrete(base.ty), *index)
            }
            ExprKind::Accessor(access) => self.accessor_place(access, ty, is_written),
            ExprKind::LocalAccessor { getter, setter } => Place::LocalComputed { ty, getter: *getter, setter: *setter },
            ExprKind::Force(base) if is_written => {
                Place::Forced(Box::new(self.place(base, true)), self.concrete(base.ty))
            }
            ExprKind::Bind(base) if is_written => {
                let (optional, base) = (self.concrete(base.ty), self.place(base, true));
                let address = self.open(&base, Intent::Modify);
                let is_some = self.holds_some(optional, address);
                self.expect(is_some, true, self.exits.chain.expect("'?' is in a chain"), &[]);
                Place::Open(ty, self.part_addr(address, optional, 0))
            }
            ExprKind::Convert(Conversion::Reinterpret, base) if is_written => {
                Place::Reinterpreted(Box::new(self.place(base, true)), ty)
            }
            ExprKind::Try(arclight_sema::TryKind::Plain, inner) => self.place(inner, is_written),
            _ => self.temporary(expr),
        }
    }

    /// The stored property `var` of `base`, which is a struct, or a temporary reference to an object.
    pub fn field_place(&mut self, base: Place, owner: Type, var: VarId) -> Place {
        if self.cx.is_object(owner) {
            let object = self.held_value(&base)[0];
            return Place::Field(object, self.cx.field(owner, var));
        }
        let fields = self.program.fields(self.program.as_nominal(owner).expect("a struct has fields").0);
        Place::Part(Box::new(base), owner, fields.iter().position(|&field| field == var).expect("a field of its owner"))
    }

    pub fn stored_at(&mut self, place: &Place) -> Stored {
        match place {
            Place::Temporary(ty, _) | Place::Open(ty, _) | Place::Reinterpreted(_, ty) => (*ty).into(),
            Place::Pointee(_, _, ty) | Place::LocalComputed { ty, .. } => (*ty).into(),
            Place::Local(local) => self.stored_local(*local),
            Place::Global(var) => self.cx.stored_global(*var),
            Place::Field(_, field) => field.stored,
            Place::Part(_, whole, index) => self.cx.shape(*whole).parts()[*index].stored,
            Place::Forced(_, optional) => self.program.optional_payload(*optional).expect("an optional").into(),
            Place::Computed(computed) => computed.ty.into(),
        }
    }

    pub fn read_local(&mut self, local: LocalId) -> Values {
        self.scoped(|this| this.read(&Place::Local(local)))
    }

    /// The value of a place, which the current scope holds.
    pub fn held_value(&mut self, place: &Place) -> Values {
        let values = self.read(place);
        if !matches!(place, Place::Temporary(..)) {
            self.hold_base(&values);
        }
        values
    }

    /// Copies the value out of a place. What that takes lasts until the current scope is left.
    pub fn read(&mut self, place: &Place) -> Values {
        let stored = self.stored_at(place);
        if self.is_in_memory(place) {
            let address = self.address(place, Intent::Read);
            return self.load_stored(address, stored);
        }
        match place {
            Place::Temporary(_, values) => values.clone(),
            Place::Local(local) => match self.binding(*local) {
                Binding::Values(values) => self.strengthen(stored, &values),
                _ => unreachable!("other locals are in memory"),
            },
            Place::Global(var) => self.read_constant(*var),
            Place::Part(base, whole, index) => {
                let values = if self.is_at_hand(base) { self.read(base) } else { self.held_value(base) };
                if !matches!(self.program.kind(*whole), TypeKind::Tuple(_)) {
                    self.stop_lingering(&values);
                } else if self.is_temporary_tuple(base) {
                    self.linger_elements(*whole, &values);
                }
                let leaves = self.cx.shape(*whole).parts()[*index].leaves.clone();
                self.strengthen(stored, &values[leaves])
            }
            Place::Forced(base, optional) => {
                let values = self.read(base);
                self.force(*optional, &values)
            }
            Place::Reinterpreted(base, ty) => {
                let (from, values) = (self.stored_at(base).ty, self.read(base));
                self.reinterpret(from, *ty, &values)
            }
            Place::Computed(computed) => self.get(computed),
            Place::LocalComputed { getter, .. } => self.call_nested(*getter, &[], true),
            Place::Open(..) | Place::Field(..) | Place::Pointee(..) => unreachable!("these are in memory"),
        }
    }

    pub fn force(&mut self, optional: Type, values: &[Value]) -> Values {
        let is_some = self.is_some(optional, values);
        self.trap_unless_some(is_some);
        self.unwrap(optional, values)
    }

    /// Whether a place is part of a value that something else keeps alive.
    fn is_at_hand(&self, place: &Place) -> bool {
        match place {
            Place::Part(base, ..) => self.is_at_hand(base),
            _ => matches!(place, Place::Temporary(..) | Place::Local(_)),
        }
    }

    pub fn is_in_memory(&self, place: &Place) -> bool {
        match place {
            Place::Open(..) | Place::Field(..) | Place::Pointee(..) => true,
            Place::Local(local) => !matches!(self.binding(*local), Binding::Values(_)),
            Place::Global(var) => !self.is_constant(*var),
            Place::Part(base, ..) => self.is_in_memory(base),
            _ => false,
        }
    }

    /// Hands `values` on to a place. The access lasts until the current scope is left.
    pub fn assign(&mut self, place: &Place, values: &[Value]) {
        self.note_assigned(place);
        if let Some(route) = self.assignment_route(place) {
            let ty = self.stored_at(place).ty;
            let value = self.held_operand(ty, values.into());
            self.request_change(route, Action::Assign, vec![value], Type::VOID, false);
            return;
        }
        match place {
            Place::Field(object, field) if self.initialize_field(*object, *field, values) => return,
            Place::Computed(computed) if self.set(computed, values) => return,
            Place::LocalComputed { ty, setter: Some(setter), .. } => {
                let value = self.held_operand(*ty, values.into());
                self.call_nested(*setter, &[value], true);
                return;
            }
            Place::Global(var) => self.note_assignment(*var),
            _ => {}
        }
        // The old value is released inside the access, so that a deinit that touches the place traps.
        let stored = self.stored_at(place);
        let leaves = &self.cx.shape(stored).leaves;
        let runs_code =
            leaves.iter().any(|leaf| leaf.strong_class().is_some_and(|class| class != arclight_ir::ClassId::BYTES));
        let dies_inside = stored.strength != Strength::Strong && self.may_die_in_weak_store(place, values[0]);
        self.scope(|this| {
            let hold = this.hold(values);
            let address = this.address(place, if runs_code || dies_inside { Intent::Modify } else { Intent::Write });
            let weakened = this.weaken(stored, values);
            if stored.strength == Strength::Strong || dies_inside {
                this.hand_on(hold);
            }
            this.store(Op::Assign, address, &weakened);
            if dies_inside {
                this.end(values);
            }
        });
    }

    /// Whether `object` may be the last reference, and swiftc lets go of it within the access. For a property that a
    /// subclass could override it does so afterwards, in the setter.
    fn may_die_in_weak_store(&self, place: &Place, object: Value) -> bool {
        let is_read = self.b.function.def_inst(object).is_some_and(|inst| inst.op == Op::Load);
        let owner = if let Place::Field(_, field) = place { self.program.var(field.var).owner } else { None };
        self.b.function.ownership(object) == Ownership::Owned
            && !is_read
            && !owner.is_some_and(|owner| self.cx.may_have_subclasses(owner))
    }
}
