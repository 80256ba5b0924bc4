//! The accessors that a variable or subscript has, written or not.

use super::*;

impl Program {
    /// A stored variable has `Get`, and `Set` if it is a `var`, for use through dynamic dispatch.
    pub fn accessor(&self, id: VarId, kind: AccessorKind) -> Option<FuncId> {
        let accessors = &self.var(id).detail.accessors;
        if let Some(&accessor) = accessors.borrow().get(&kind) {
            return accessor;
        }
        let accessor = self.declare_accessor(id, kind);
        *accessors.borrow_mut().entry(kind).or_insert(accessor)
    }

    fn declare_accessor(&self, id: VarId, kind: AccessorKind) -> Option<FuncId> {
        let var = self.var(id);
        let written = var.written_accessor(kind);
        let mut is_mutating = match (written, kind) {
            (Some(written), AccessorKind::Get) => written.is_mutating,
            (Some(written), _) => !written.is_nonmutating,
            (None, _) => self.implicit_accessor_mutates(id, kind)?,
        };
        if let Some(owner) = var.owner.filter(|_| is_mutating) {
            is_mutating = !self.solver_in(var.detail.context).is_reference(self.self_type(owner));
        }
        let span = written.map_or(var.span, |accessor| accessor.span);
        let source = FuncSource::Accessor(written.cloned());
        let mut func = self.new_func(var.name, FuncKind::Accessor(id, kind), span, var.detail.context, source);
        func.owner = var.owner;
        func.is_requirement = var.is_requirement;
        func.receiver = match var.owner {
            None => Receiver::None,
            Some(_) if var.is_static => Receiver::Metatype,
            Some(_) if is_mutating => Receiver::Inout,
            Some(_) => Receiver::Value,
        };
        if let Some(decl) = &var.detail.decl {
            func.implementation = members::implementation(decl);
            func.attributes = decl.attributes.iter().map(|attribute| attribute.name.name).collect();
            func.inline = members::inline_request(decl);
        }
        Some(self.funcs.push(func))
    }

    /// Whether an accessor that the source leaves out changes a value type; `None` if there is no such accessor.
    fn implicit_accessor_mutates(&self, id: VarId, kind: AccessorKind) -> Option<bool> {
        let var = self.var(id);
        match (kind, var.detail.role) {
            (AccessorKind::Get | AccessorKind::Set, Role::Wrapped { .. }) => self.mutates_wrappers(id, kind),
            (AccessorKind::Get | AccessorKind::Set, Role::Projection { .. }) => {
                let accessor = self.accessor(self.wrapper_member(id, "projectedValue")?, kind)?;
                Some(self.func(accessor).receiver == Receiver::Inout)
            }
            (AccessorKind::Get | AccessorKind::Set, Role::Lazy { .. }) => Some(true),
            (AccessorKind::Get, _) => Some(false),
            (AccessorKind::Set, _) => {
                (!var.is_let && (var.storage != Storage::Computed || var.has_observers())).then_some(true)
            }
            (AccessorKind::Modify, Role::Wrapped { .. } | Role::Projection { .. }) if !var.has_observers() => {
                let mutates = |kind| self.implicit_accessor_mutates(id, kind);
                Some(mutates(AccessorKind::Set)? || mutates(AccessorKind::Get)?)
            }
            // With only a `didSet` that ignores `oldValue`, a change is made in place.
            (AccessorKind::Modify, Role::Plain) => {
                let observer = self.accessor(id, AccessorKind::DidSet)?;
                let is_simple = var.written_accessor(AccessorKind::WillSet).is_none();
                (is_simple && self.signature(observer).params.is_empty()).then_some(true)
            }
            _ => None,
        }
    }

    /// The accessor through which the variable is written, if it can be.
    pub(crate) fn writer(&self, id: VarId) -> Option<FuncId> {
        let is_written = |&kind: &AccessorKind| self.var(id).written_accessor(kind).is_some();
        let in_place = [AccessorKind::Address, AccessorKind::Modify].into_iter().find(is_written);
        self.accessor(id, in_place.unwrap_or(AccessorKind::Set))
    }
}
