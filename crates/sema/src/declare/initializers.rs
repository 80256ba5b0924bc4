//! The initialisers that a type has without declaring them: memberwise, default and inherited.

use super::*;

impl Program {
    pub(super) fn implicit_initializers(&self, id: NominalId, declared: &[Entity]) -> Vec<Entity> {
        let nominal = self.nominal(id);
        let declared: Vec<FuncId> = declared.iter().filter_map(|entity| entity.as_func()).collect();
        let is_complete = || self.fields(id).iter().all(|&field| self.initial_value(field).is_some());
        let has_designated = declared.iter().any(|&init| !self.func(init).delegates());
        match nominal.kind {
            NominalKind::Struct if nominal.representation == Representation::Declared => {
                let in_body = |&init: &FuncId| !self.is_in_extension(self.func(init).detail.context);
                if declared.iter().any(in_body) {
                    return Vec::new();
                }
                let fields = self.memberwise_fields(id);
                let is_written = |&init: &FuncId| self.signature(init).params.is_empty();
                let has_default = !fields.is_empty() && is_complete() && !declared.iter().any(is_written);
                let default = has_default.then(|| self.memberwise_initializer(id, Vec::new()));
                default.into_iter().chain([self.memberwise_initializer(id, fields)]).collect()
            }
            NominalKind::Class => match self.ancestors(id).nth(1) {
                None if !has_designated && is_complete() => vec![self.memberwise_initializer(id, Vec::new())],
                None => Vec::new(),
                Some(parent) => self.inherited_initializers(id, parent, &declared, !has_designated && is_complete()),
            },
            _ => Vec::new(),
        }
    }

    fn memberwise_initializer(&self, id: NominalId, fields: Vec<VarId>) -> Entity {
        let nominal = self.nominal(id);
        let kind = FuncKind::Initializer { failable: false, delegates: false };
        // It is as visible as the least visible field that it takes, and no more than internal.
        let unwrapped = fields.iter().map(|&field| self.var(field)).filter(|field| field.wrapper().is_none());
        let access = unwrapped.filter_map(|field| field.detail.modifiers.access).min();
        let access = access.filter(|&access| access < ast::Access::Internal && !nominal.in_prelude);
        let mut func = self.new_func(
            Name::new("init"),
            kind,
            nominal.span,
            nominal.detail.context,
            FuncSource::Memberwise(fields),
        );
        func.detail.modifiers.access = access;
        Entity::Func(self.funcs.push(Func { owner: Some(id), receiver: Receiver::Metatype, ..func }))
    }

    /// The fields that a memberwise initialiser takes.
    fn memberwise_fields(&self, id: NominalId) -> Vec<VarId> {
        let is_taken = |&field: &VarId| {
            let var = self.var(field);
            !(matches!(var.detail.role, Role::LazyStorage { .. }) || var.is_let && self.initial_value(field).is_some())
        };

        self.fields(id).iter().copied().filter(is_taken).collect()
    }

    /// The wrapped property, if a memberwise initialiser takes its value and not its wrapper.
    pub(crate) fn memberwise_wrapped(&self, field: VarId) -> Option<VarId> {
        let var = self.var(field);
        let Role::WrapperStorage { of } = var.detail.role else { return None };
        let has_value = var.binding().is_some_and(|binding| binding.value.is_some());
        let needs_value =
            self.initial_value(field).is_none() && self.wrapper_has_initializer(field, Some("wrappedValue"));
        (has_value || needs_value).then_some(of)
    }

    pub(super) fn memberwise_signature(&self, init: FuncId, fields: &[VarId]) -> Signature {
        let func = self.func(init);
        let Some(owner) = func.owner else { return Signature::plain(None, Vec::new(), Type::ERROR) };
        let params = fields.iter().map(|&field| {
            let var = self.var(field);
            let name = if let Role::WrapperStorage { of } = var.detail.role { self.var(of).name } else { var.name };
            let wrapped = self.memberwise_wrapped(field);
            let ty = self.var_type(wrapped.unwrap_or(field));
            let default = match (wrapped, var.binding().and_then(|binding| binding.value.as_ref())) {
                (None, _) => self.initial_value(field).map(DefaultValue::Computed),
                (Some(_), value) => value.map(|value| self.default_value(func.detail.context, name, value, ty, false)),
            };
            Param { default, ..Param::plain(Some(name), name, var.span, ty) }
        });
        Signature::plain(self.receiver_type(Some(owner), true), params.collect(), self.self_type(owner))
    }

    /// A class with no designated initialiser of its own gets a copy of each of its superclass's. One that has them all,
    /// in either way, also shares the convenience ones.
    fn inherited_initializers(
        &self,
        id: NominalId,
        parent: NominalId,
        declared: &[FuncId],
        inherits: bool,
    ) -> Vec<Entity> {
        let overridden: Vec<_> = declared.iter().filter_map(|&init| self.overridden(Entity::Func(init))).collect();
        let candidates = self.members_named(parent, Name::new("init"));
        let candidates = candidates.iter().filter(|init| !overridden.contains(init)).filter_map(|init| init.as_func());
        let (convenience, designated): (Vec<_>, Vec<_>) = candidates.partition(|&init| self.func(init).delegates());
        if !inherits && !designated.is_empty() {
            return Vec::new();
        }
        let copies = designated.into_iter().map(|init| self.inherit_initializer(id, init));
        copies.chain(convenience).map(Entity::Func).collect()
    }

    /// The fields that an initialiser sets to their [`Program::initial_value`] before its body runs, in order.
    pub fn preset_fields(&self, initializer: FuncId) -> Vec<VarId> {
        let func = self.func(initializer);
        let Some(owner) = func.owner.filter(|_| !func.delegates()) else { return Vec::new() };
        let taken = if let FuncSource::Memberwise(fields) = &func.detail.source { fields.as_slice() } else { &[] };
        let fields = self.fields(owner).iter().copied();
        fields.filter(|field| !taken.contains(field) && self.initial_value(*field).is_some()).collect()
    }
}
