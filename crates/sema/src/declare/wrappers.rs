//! What a property wrapper offers to the property that it wraps.

use arclight_syntax::ast;

use super::*;

impl Program {
    /// The property wrapper's own property `name`.
    pub(crate) fn wrapper_member(&self, var: VarId, name: &str) -> Option<VarId> {
        self.member_var(self.wrapper_nominal(var)?, name)
    }

    pub(crate) fn wrapper_nominal(&self, var: VarId) -> Option<NominalId> {
        let var = self.var(var);
        let name = var.wrapper()?.name;
        let ty =
            ast::TypeExpr { kind: ast::TypeKind::Named { base: None, name, arguments: Vec::new() }, span: name.span };
        self.extended_nominal(var.detail.context, &ty)
    }

    pub(super) fn wrapper_member_type(&self, storage: VarId, name: &str) -> Type {
        match (self.wrapper_member(storage, name), self.as_nominal(self.var_type(storage))) {
            (Some(member), Some((id, args))) => {
                self.replace_params(self.var_type(member), &Substitution::new(self.nominal_params(id), args))
            }
            _ => Type::ERROR,
        }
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
