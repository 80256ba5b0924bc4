//! Properties and subscripts that are reached through accessors.

use std::rc::Rc;

use arclight_ir::{Mutability, Value, Values};
use arclight_sema::{
    Access, AccessorKind, ClosureId, Dispatch, FuncId, FuncKind, FuncRef, Implementation, Receiver, Storage, Type,
    TypeKind, VarRef,
};

use super::Emitter;
use super::cleanup::Cleanup;
use super::invoke::Operand;
use super::place::{Intent, Place};

/// A place that is reached through accessors.
pub struct Computed {
    pub ty: Type,
    pub storage: VarRef,
    pub dispatch: Dispatch,
    pub base: Option<Place>,
    pub indices: Vec<Operand>,
}

/// A call of a setter that is due when a temporary copy has been modified.
pub struct WriteBack {
    ty: Type,
    copy: Value,
    setter: Setter,
}

enum Setter {
    Declared {
        func: FuncRef,
        dispatch: Dispatch,
        receiver: Option<Operand>,
        indices: Vec<Operand>,
    },
    /// A local variable's, in this frame.
    Nested(usize, ClosureId),
}

impl<'p> Emitter<'_, 'p> {
    pub fn accessor_place(&mut self, access: &'p Access, ty: Type, is_written: bool) -> Place {
        let storage = VarRef { var: access.storage.var, args: self.concrete_all(&access.storage.args) };
        let (storage, dispatch) = self.resolve_storage(storage, access.dispatch);
        let writes_base = self.writes_base(&storage, is_written);
        let base = access.base.as_ref().map(|base| {
            if let Some(metatype) = self.exact_metatype(base) {
                return Place::Temporary(metatype, Values::new());
            }
            // A value is read only after the indices, but a reference is an operand like them.
            let is_reference = self.program.is_reference(self.concrete(base.ty));
            if is_reference && !writes_base { self.temporary(base) } else { self.place(base, writes_base) }
        });
        let indices = self.operands(&access.indices);
        if !is_written {
            self.linger_indices(access, &indices);
        }
        self.storage_place(storage, dispatch, base, indices, ty)
    }

    /// Whether reading a property, or else writing it, changes the value that has it.
    pub fn writes_base(&self, storage: &VarRef, is_written: bool) -> bool {
        let is_mutating = |kind| self.program.accessor(storage.var, kind).is_some_and(|func| self.mutates(func));
        let writers = [AccessorKind::Set, AccessorKind::Address, AccessorKind::Modify];
        is_mutating(AccessorKind::Get) || (is_written && writers.into_iter().any(is_mutating))
    }

    fn mutates(&self, accessor: FuncId) -> bool {
        self.program.func(accessor).receiver == Receiver::Inout
    }

    /// Finds the declaration that an access goes to, as far as types alone can tell.
    pub fn resolve_storage(&mut self, storage: VarRef, dispatch: Dispatch) -> (VarRef, Dispatch) {
        match dispatch {
            Dispatch::Witness if self.program.is_existential(storage.args[0]) => {
                (storage, Dispatch::Opened { generic: 0, argument: None })
            }
            Dispatch::Witness => match self.program.storage_witness(&storage) {
                Some((storage, dispatch)) => self.resolve_storage(storage, dispatch),
                None => {
                    self.cx.refuse_witness(&self.program.var(storage.var).name, storage.args[0]);
                    (storage, dispatch)
                }
            },
            Dispatch::Class => {
                let var = self.program.var(storage.var);
                let is_dynamic = var.owner.is_some_and(|owner| self.cx.may_be_overridden(owner, var.name));
                (storage, if is_dynamic { Dispatch::Class } else { Dispatch::Direct })
            }
            _ => (storage, dispatch),
        }
    }

    pub fn storage_place(
        &mut self,
        storage: VarRef,
        dispatch: Dispatch,
        base: Option<Place>,
        indices: Vec<Operand>,
        ty: Type,
    ) -> Place {
        let var = self.program.var(storage.var);
        if self.is_pointee(&storage) {
            let (pointer, index) = (base.expect("a pointer"), indices.first().map(|index| index.values[0]));
            return Place::Pointee(Box::new(pointer), index, ty);
        }
        if dispatch != Dispatch::Direct || !self.program.is_plain_stored(storage.var) {
            return Place::Computed(Box::new(Computed { ty, storage, dispatch, base, indices }));
        }
        match (var.storage, var.owner, base) {
            (Storage::Field, Some(owner), Some(base)) => {
                let owner = self.program.intern(TypeKind::Nominal(owner, storage.args));
                self.field_place(base, owner, storage.var)
            }
            _ => self.global_place(storage.var),
        }
    }

    fn is_pointee(&self, storage: &VarRef) -> bool {
        let getter =
            self.program.var(storage.var).in_prelude.then(|| self.program.accessor(storage.var, AccessorKind::Get));
        getter.flatten().is_some_and(|getter| {
            matches!(self.program.func(getter).implementation, Implementation::Builtin(name) if name == "pointer.pointee")
        })
    }

    /// Calls the getter or setter of a protocol's property or subscript, for a concrete type.
    pub fn access_requirement(&mut self, accessor: &FuncRef, receiver: Option<Operand>, args: &[Operand]) -> Values {
        let FuncKind::Accessor(var, kind) = self.program.func(accessor.func).kind else { unreachable!("an accessor") };
        let (storage, dispatch) = self.resolve_storage(VarRef { var, args: accessor.args.clone() }, Dispatch::Witness);
        let base = receiver.map(Place::from);
        self.scoped(|this| match args {
            [value, indices @ ..] if kind == AccessorKind::Set => {
                let place = this.storage_place(storage, dispatch, base, indices.to_vec(), value.ty);
                this.assign(&place, &value.values);
                Values::new()
            }
            indices => {
                let ty = this.cx.interface(accessor).result;
                let is_async =
                    |var| this.program.accessor(var, kind).is_some_and(|it| this.program.signature(it).is_async);
                let destination =
                    this.program.var_actor(storage.var).filter(|_| is_async(var) && !is_async(storage.var));
                let place = this.storage_place(storage, dispatch, base, indices.to_vec(), ty);
                match destination {
                    Some(destination) => this.read_on(destination, &place),
                    None => this.read(&place),
                }
            }
        })
    }

    pub fn accessor(&self, computed: &Computed, kind: AccessorKind) -> Option<FuncRef> {
        let func = self.program.accessor(computed.storage.var, kind)?;
        Some(FuncRef { func, args: computed.storage.args.clone() })
    }

    /// The base as the receiver of an accessor.
    pub fn receiver(&mut self, computed: &Computed, is_mutating: bool) -> Option<Operand> {
        let base = computed.base.as_ref()?;
        let ty = self.stored_at(base).ty;
        Some(if is_mutating {
            Operand::address(ty, self.open(base, Intent::Modify))
        } else {
            Operand::value(ty, self.held_value(base))
        })
    }

    fn getter(&self, computed: &Computed) -> FuncRef {
        self.accessor(computed, AccessorKind::Get).expect("every property has a getter")
    }

    pub fn get(&mut self, computed: &Computed) -> Values {
        let getter = self.getter(computed);
        let receiver = self.receiver(computed, self.mutates(getter.func));
        self.invoke(&getter, computed.dispatch, receiver, &computed.indices, true)
    }

    /// Passes `values` to the setter, if there is one.
    pub fn set(&mut self, computed: &Computed, values: &[Value]) -> bool {
        let Some(setter) = self.accessor(computed, AccessorKind::Set) else { return false };
        let value = self.held_operand(computed.ty, values.into());
        let args = [&[value], &computed.indices[..]].concat();
        self.scope(|this| {
            let receiver = this.receiver(computed, this.mutates(setter.func));
            let setter = this.displacing_method(&setter).unwrap_or(setter);
            let displaced = this.scoped(|this| {
                // The setter's arguments die within the access, last to first.
                for arg in &args {
                    this.hand_on(arg.hold);
                    this.hold(&arg.values);
                }
                this.invoke(&setter, computed.dispatch, receiver, &args, true)
            });
            this.end(&displaced);
        });
        true
    }

    /// The method that stands in for the setter of a `@_displaces` subscript. It returns what the assignment removes,
    /// so that this outlives the indices.
    fn displacing_method(&self, setter: &FuncRef) -> Option<FuncRef> {
        let declaration = self.program.func(setter.func);
        let owner = declaration.owner.filter(|_| declaration.attributes.iter().any(|name| *name == "_displaces"))?;
        Some(FuncRef { func: self.program.member_func(owner, "_displace")?, args: setter.args.clone() })
    }

    /// Begins a modification that lasts until the current scope is left, and gives the address to modify.
    pub fn modify(&mut self, computed: &Computed) -> Value {
        let is_direct = computed.dispatch == Dispatch::Direct;
        if let Some(addressor) = self.accessor(computed, AccessorKind::Address).filter(|_| is_direct) {
            let receiver = self.receiver(computed, self.mutates(addressor.func));
            let element = self.invoke(&addressor, Dispatch::Direct, receiver, &computed.indices, false);
            self.hold(&element);
            let buffer = self.cx.shape(self.cx.interface(&addressor).result).parts()[0].stored.ty;
            return self.element_addr(buffer, element[0], element[1], Mutability::Mutable);
        }
        if let Some(modifier) = self.accessor(computed, AccessorKind::Modify).filter(|_| is_direct) {
            let receiver = self.receiver(computed, self.mutates(modifier.func));
            let operands: Vec<_> = receiver.into_iter().chain(computed.indices.iter().cloned()).collect();
            return self.expand_modify(&modifier, &operands).unwrap_or_else(|| {
                let zeros = self.zeros(computed.ty);
                self.spill(computed.ty, &zeros)
            });
        }
        let (getter, setter) = (self.getter(computed), self.accessor(computed, AccessorKind::Set));
        if setter.is_none() && self.accessor(computed, AccessorKind::Modify).is_some() {
            self.refuse_held_open(computed.storage.var);
        }
        let receiver = self.receiver(computed, self.writes_base(&computed.storage, true));
        let values =
            self.scoped(|this| this.invoke(&getter, computed.dispatch, receiver.clone(), &computed.indices, true));
        let (dispatch, indices) = (computed.dispatch, computed.indices.clone());
        let setter = setter.map(|func| Setter::Declared { func, dispatch, receiver, indices });
        self.copy_for(computed.ty, setter, &values)
    }

    pub fn modify_local_computed(&mut self, ty: Type, setter: Option<ClosureId>, values: &[Value]) -> Value {
        self.copy_for(ty, setter.map(|setter| Setter::Nested(self.frame, setter)), values)
    }

    fn copy_for(&mut self, ty: Type, setter: Option<Setter>, values: &[Value]) -> Value {
        let Some(setter) = setter else { return self.scratch_copy(ty.into(), values) };
        let copy = self.spill(ty, values);
        self.push_cleanup(Cleanup::WriteBack(Rc::new(WriteBack { ty, copy, setter })));
        copy
    }

    pub fn write_back(&mut self, write_back: &WriteBack) {
        self.scope(|this| {
            let values = this.take(write_back.copy, write_back.ty);
            let value = this.held_operand(write_back.ty, values);
            match &write_back.setter {
                Setter::Declared { func, dispatch, receiver, indices } => {
                    this.invoke(func, *dispatch, receiver.clone(), &[&[value], &indices[..]].concat(), false)
                }
                Setter::Nested(frame, setter) => {
                    this.in_frame(*frame, |this| this.call_nested(*setter, &[value], false))
                }
            };
        });
    }
}
