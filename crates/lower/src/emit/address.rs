//! The address of a place, and the exclusive access that goes with it.

use arclight_ir::{Access, Op, Value, Values};
use arclight_sema::{LocalId, Strength, Type, TypeKind, VarId};

use super::Emitter;
use super::cleanup::{Cleanup, Pending};
use super::local::Binding;
use super::place::{Intent, Place};
use super::pointer::PointerVariable;
use super::sharing::Checks;
use crate::types::Stored;

impl Emitter<'_, '_> {
    /// Begins an access that lasts until the current scope is left, and gives the address of a strong value.
    pub fn open(&mut self, place: &Place, intent: Intent) -> Value {
        let (stored, address) = (self.stored_at(place), self.address(place, intent));
        if stored.strength == Strength::Strong { address } else { self.modify_through_copy(address, stored) }
    }

    /// Begins an access, and gives the address of the value as it is stored.
    pub fn address(&mut self, place: &Place, intent: Intent) -> Value {
        if let Some([address, checked]) = self.part_checked_alone(place) {
            let mut slots = Values::new();
            self.slots(checked, &mut slots);
            slots.into_iter().for_each(|slot| self.begin_access(slot, intent));
            return address;
        }
        match place {
            Place::Open(_, address) => *address,
            Place::Temporary(ty, values) => self.scratch_copy((*ty).into(), values),
            Place::Local(local) => self.local_address(*local, intent),
            Place::Global(var) => self.global_address(*var, intent),
            Place::Field(object, field) => {
                if intent != Intent::Read && matches!(self.program.kind(field.stored.ty), TypeKind::Tuple(_)) {
                    // An initialiser may give a tuple its value one element at a time.
                    self.prepare_field(*object, *field, false);
                }
                self.trap_if_moved_out(*object, *field);
                let address = self.field_addr(*object, field.id);
                self.access_variable(field.var, address, intent)
            }
            Place::Part(base, whole, index) => {
                let address = self.open(base, intent);
                self.part_addr(address, *whole, *index)
            }
            Place::Forced(base, optional) => {
                let address = self.open(base, intent);
                let is_some = self.holds_some(*optional, address);
                self.trap_unless_some(is_some);
                self.part_addr(address, *optional, 0)
            }
            Place::Reinterpreted(base, ty) => {
                let address = self.open(base, intent);
                self.address_as(address, *ty)
            }
            Place::Pointee(pointer, index, ty) => self.pointee_address(pointer, *index, *ty),
            Place::Computed(computed) => self.modify(computed),
            Place::LocalComputed { ty, setter, .. } => {
                let values = self.read(place);
                self.modify_local_computed(*ty, *setter, &values)
            }
        }
    }

    /// For a place within a variable that is checked [by part](Checks::ByPart): its address, with no access begun, and
    /// the address to check.
    fn part_checked_alone(&mut self, place: &Place) -> Option<[Value; 2]> {
        match *place {
            Place::Local(local) if !self.in_prelude() => match self.binding(local) {
                Binding::Boxed(variable) if variable.checks == Checks::ByPart => {
                    Some([self.local_address(local, Intent::Read); 2])
                }
                Binding::Pointer(PointerVariable { pointer, twin: Some(twin) }) => {
                    Some([pointer, twin].map(|pointer| self.address_at(pointer, self.stored_local(local).ty)))
                }
                _ => None,
            },
            Place::Part(ref base, whole, index) => {
                Some(self.part_checked_alone(base)?.map(|address| self.part_addr(address, whole, index)))
            }
            _ => None,
        }
    }

    /// `address`, or that of a copy that goes back to it, with the layout of the related type `ty`.
    pub fn address_as(&mut self, address: Value, ty: Type) -> Value {
        let is_same = self.layout_at(address) == self.cx.shape(ty).layout;
        if is_same { address } else { self.modify_through_copy(address, ty.into()) }
    }

    /// A copy of a value that the current scope owns, and whose changes go nowhere.
    pub fn scratch_copy(&mut self, stored: Stored, values: &[Value]) -> Value {
        let slot = self.spill(stored, values);
        self.destroy_later(slot, stored);
        slot
    }

    fn local_address(&mut self, local: LocalId, intent: Intent) -> Value {
        match self.binding(local) {
            Binding::Values(values) => self.scratch_copy(self.stored_local(local), &values),
            Binding::Address(address) => {
                self.paths.note_used(address);
                address
            }
            Binding::Pointer(variable) => self.address_at(variable.pointer, self.stored_local(local).ty),
            Binding::Captured { closure, field } => self.field_addr(closure, field),
            Binding::Unevaluated(..) => unreachable!("a transparent function only calls its autoclosures"),
            Binding::Boxed(variable) => {
                let object = self.box_of(variable);
                let address = self.field_addr(object, variable.field);
                if variable.checks == Checks::Whole && !self.in_prelude() && !self.is_only_used_here(local, object) {
                    self.begin_access(address, intent);
                }
                address
            }
        }
    }

    /// Whether this function is accessing the variable in the box `object`, which it has not yet shared. A second
    /// access is then one that the static check has allowed, as in `swap(&pair.0, &pair.1)`.
    fn is_only_used_here(&self, local: LocalId, object: Value) -> bool {
        let function = &self.b.function;
        let is_open =
            |pending: &Pending| matches!(pending.cleanup, Cleanup::EndAccess(open) if function.base(open) == object);
        function.def_inst(object).is_some_and(|inst| matches!(inst.op, Op::AllocRef(..)))
            && !self.paths.may_be_captured(local)
            && self.cleanups.iter().rev().any(is_open)
    }

    /// Begins an access to the storage of a property or global, with a check if it is a `var` of the user's.
    pub fn access_variable(&mut self, var: VarId, address: Value, intent: Intent) -> Value {
        let var = self.program.var(var);
        if !var.is_let && !var.in_prelude {
            self.begin_access(address, intent);
        }
        address
    }

    fn begin_access(&mut self, address: Value, intent: Intent) {
        match intent {
            Intent::Read => self.b.effect(Op::CheckAccess(Access::Read), &[address]),
            Intent::Write => self.b.effect(Op::CheckAccess(Access::Modify), &[address]),
            Intent::Modify => {
                self.b.effect(Op::BeginAccess(Access::Modify), &[address]);
                self.push_cleanup(Cleanup::EndAccess(address));
            }
        }
    }
}
