//! What a property wrapper offers to the property that it wraps.

use arclight_syntax::ast;

use super::*;

impl Program {
    /// The property wrapper's own property `name`.
    pub(crate) fn wrapper_member(&self, var: VarId, name: &str) -> Option<VarId> {
        self.member_var(self.wrapper_nominal(var)?, name)
    }

    /// The wrapper's `subscript(_enclosingInstance:...)`, if a wrapped property or a projection goes through that.
    pub(crate) fn enclosing_subscript(&self, id: VarId) -> Option<VarId> {
        let var = self.var(id);
        var.owner.filter(|&owner| !var.is_static && self.nominal(owner).kind == NominalKind::Class)?;
        let second = if matches!(var.detail.role, Role::Projection { .. }) { "projected" } else { "wrapped" };
        let labels = ["_enclosingInstance", second, "storage"].map(|label| Some(Name::new(label)));
        let fits = |it: &Entity| self.entity_signature(*it).params.iter().map(|param| param.label).eq(labels);
        self.members_named(self.wrapper_nominal(id)?, Name::new("subscript")).iter().copied().find(fits)?.as_var()
    }

    fn wrapper_nominal(&self, var: VarId) -> Option<NominalId> {
        self.nominal_of_attribute(var, self.var(var).wrapper()?)
    }

    fn nominal_of_attribute(&self, var: VarId, attribute: &ast::Attribute) -> Option<NominalId> {
        let name = attribute.name;
        let ty =
            ast::TypeExpr { kind: ast::TypeKind::Named { base: None, name, arguments: Vec::new() }, span: name.span };
        self.extended_nominal(self.var(var).detail.context, &ty)
    }

    pub(crate) fn wrapper_member_type(&self, wrapper: Type, name: &str) -> Type {
        let member_type = |(id, args)| {
            let ty = self.var_type(self.member_var(id, name)?);
            Some(self.replace_params(ty, &Substitution::new(self.nominal_params(id), args)))
        };
        self.as_nominal(wrapper).and_then(member_type).unwrap_or(Type::ERROR)
    }

    /// Whether getting or setting a wrapped property changes its outermost wrapper; `None` if it cannot be done.
    pub(super) fn mutates_wrappers(&self, var: VarId, mut kind: AccessorKind) -> Option<bool> {
        let mut changes = false;
        for attribute in self.var(var).wrappers().into_iter().rev() {
            let member = self.member_var(self.nominal_of_attribute(var, attribute)?, "wrappedValue")?;
            let mutates = |kind| Some(self.func(self.accessor(member, kind)?).receiver == Receiver::Inout);
            // A wrapper that changes is read from the one around it, and written back.
            changes = mutates(kind)? || (changes && mutates(AccessorKind::Get)?);
            kind = if changes { AccessorKind::Set } else { AccessorKind::Get };
        }
        Some(changes)
    }

    /// Whether the wrapper of `var` has an initialiser whose first label is `label`, or that needs no arguments.
    pub(crate) fn wrapper_has_initializer(&self, var: VarId, label: Option<&str>) -> bool {
        let Some(wrapper) = self.wrapper_nominal(var) else { return false };
        self.members_named(wrapper, Name::new("init")).iter().any(|&init| {
            let params = &self.entity_signature(init).params;
            match label {
                Some(label) => params.first().and_then(|param| param.label).is_some_and(|first| first == label),
                None => params.iter().all(|param| param.default.is_some()),
            }
        })
    }

    /// Whether the attribute's arguments alone are enough for one of the wrapper's initialisers.
    pub(super) fn wrapper_accepts(&self, var: VarId, labels: &[Option<Name>]) -> bool {
        let Some(wrapper) = self.wrapper_nominal(var) else { return true };
        self.members_named(wrapper, Name::new("init")).iter().any(|&init| {
            self.entity_signature(init)
                .params
                .iter()
                .all(|param| param.default.is_some() || labels.contains(&param.label))
        })
    }
}
