//! Which members of a class override which, and how a member is dispatched.

use arclight_syntax::{Span, ast};
use rustc_hash::FxHashSet;

use super::*;
use crate::program::cached;

/// The properties that are declared with `override`.
#[derive(Default)]
pub(crate) struct PropertyOverrides {
    /// By name, with their classes, those whose superclasses have not been looked at yet.
    unplaced: FxHashMap<Name, Vec<(NominalId, Span)>>,
    /// Each class with the names that its subclasses override.
    overridden: FxHashSet<(NominalId, Name)>,
    /// The names that classes inside functions override. Uses are checked before such a class is even declared.
    local: FxHashSet<Name>,
}

impl PropertyOverrides {
    pub(super) fn note(&mut self, class: NominalId, member: &ast::Decl) {
        if let (true, ast::DeclKind::Var(var)) = (member.modifiers.is_override, &member.kind) {
            for name in var.bindings.iter().flat_map(|binding| bound_names(&binding.pattern)) {
                self.unplaced.entry(name.name).or_default().push((class, name.span));
            }
        }
    }

    /// Takes those among `all` that have not been noted by now to be inside functions.
    pub(super) fn note_local_ones(&mut self, all: &[ast::Ident]) {
        let noted: FxHashSet<_> = self.unplaced.values().flatten().map(|&(_, span)| span).collect();
        self.local.extend(all.iter().filter(|name| !noted.contains(&name.span)).map(|name| name.name));
    }
}

impl Program {
    /// The nearest member of a superclass with this one's name and type.
    pub(crate) fn overridden(&self, entity: Entity) -> Option<Entity> {
        let cell = match entity {
            Entity::Func(id) => &self.func(id).detail.overridden,
            Entity::Var(id) => &self.var(id).detail.overridden,
            Entity::Case(_) => return None,
        };
        *cached(cell, || {
            let head = self.head(entity);
            let depth = if head.name == "init" { 1 } else { usize::MAX };
            let find = |may_widen| {
                self.ancestors(head.owner?).skip(1).take(depth).find_map(|class| {
                    let members = self.members_named(class, head.name);
                    members.iter().copied().find(|&base| self.can_override(entity, base, may_widen))
                })
            };
            find(false).or_else(|| find(head.modifiers.is_override && entity.as_func().is_some()))
        })
    }

    /// If it `may_widen`, a parameter may also have a supertype of the inherited one's type.
    fn can_override(&self, entity: Entity, base: Entity, may_widen: bool) -> bool {
        let (head, base_head) = (self.head(entity), self.head(base));
        let is_hidden = base_head.modifiers.access == Some(ast::Access::Private)
            || !self.is_exposed_to(self.exposure(base), self.context(head.context).file);
        if is_hidden || head.is_static != base_head.is_static || entity.as_var().is_some() != base.as_var().is_some() {
            return false;
        }
        // What an extension offers only under conditions cannot be overridden, so its name is free.
        let is_conditional =
            |decl: &ast::Decl| matches!(&decl.kind, ast::DeclKind::Extension(it) if !it.requirements.is_empty());
        let mut around = self.enclosing(base_head.context).filter_map(|id| self.context(id).decl.as_deref());
        if !head.modifiers.is_override && around.any(is_conditional) {
            return false;
        }
        if entity.as_var().is_some_and(|var| !self.var(var).is_subscript()) {
            return true;
        }
        let Some(inherited) = self.signature_seen_from(base, entity) else { return false };
        let (own, mut solver) = (self.entity_signature(entity), self.solver_in(head.context));
        let own = own.map_types(|ty| solver.reduce(ty));
        own.has_labels_of(&inherited)
            && own.is_async == inherited.is_async
            && own.params.iter().zip(&inherited.params).all(|(a, b)| {
                a.param_type() == b.param_type()
                    || (may_widen && !a.is_inout() && !b.is_inout() && solver.coerce(b.ty, a.ty))
            })
            && (head.name == "init" || solver.coerce(own.result, inherited.result))
    }

    /// The signature of `base`, a member of a superclass, in terms of the generic parameters of `member`.
    pub(crate) fn signature_seen_from(&self, base: Entity, member: Entity) -> Option<Signature> {
        let (head, base_head) = (self.head(member), self.head(base));
        let mut solver = self.solver_in(head.context);
        let mut args = solver.arguments_as(self.self_type(head.owner?), base_head.owner?)?;
        args.extend(self.param_types(&self.entity_params(member)[self.nominal_params(head.owner?).len()..]));
        let params = self.entity_params(base);
        let substitution = Substitution::new(params, &args);
        (params.len() == args.len())
            .then(|| self.entity_signature(base).map_types(|ty| solver.substitute(ty, &substitution)))
    }

    /// The entity, then each that it overrides.
    pub(crate) fn override_chain(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |&entity| self.overridden(entity))
    }

    /// Whether some subclass may override this property.
    fn is_overridden(&self, id: VarId) -> bool {
        let (&Var { owner: Some(owner), name, .. }, overrides) = (self.var(id), &self.globals.overrides) else {
            return false;
        };
        let unplaced = overrides.borrow_mut().unplaced.remove(&name).unwrap_or_default();
        let ancestors: Vec<_> = unplaced.into_iter().flat_map(|(class, _)| self.ancestors(class).skip(1)).collect();
        let mut overrides = overrides.borrow_mut();
        overrides.overridden.extend(ancestors.into_iter().map(|ancestor| (ancestor, name)));
        overrides.local.contains(&name) || overrides.overridden.contains(&(owner, name))
    }

    /// Whether a subclass may override it.
    pub(crate) fn is_overridable(&self, entity: Entity) -> bool {
        let head = self.head(entity);
        head.owner.is_some_and(|owner| self.nominal(owner).kind == NominalKind::Class && !self.nominal(owner).is_final)
            && !head.modifiers.is_final
            && !head.modifiers.is_static
            && !self.is_in_extension(head.context)
    }

    /// How a use of the entity finds its code, when nothing is known of the receiver but its type.
    pub(crate) fn dispatch_of(&self, entity: Entity) -> Dispatch {
        let head = self.head(entity);
        let is_dynamic = match entity {
            _ if head.is_requirement => return Dispatch::Witness,
            Entity::Var(id) if !self.var(id).is_subscript() => self.is_overridden(id),
            Entity::Func(id) if self.func(id).delegates() => head.modifiers.is_required,
            _ => head.modifiers.access != Some(ast::Access::Private),
        };
        if is_dynamic && self.is_overridable(entity) { Dispatch::Class } else { Dispatch::Direct }
    }

    /// The member that stands for `base` in `class`, with its generic arguments.
    fn find_override(&self, base: Entity, args: &[Type], class: Type) -> Option<(Entity, Vec<Type>)> {
        let head = self.head(base);
        let (id, _) = self.as_nominal(class)?;
        let member = self.ancestors(id).take_while(|&ancestor| Some(ancestor) != head.owner).find_map(|ancestor| {
            let overrides = |&member: &Entity| self.override_chain(member).skip(1).any(|entity| entity == base);
            self.members_named(ancestor, head.name).iter().copied().find(overrides)
        })?;
        let mut member_args = self.concrete_solver().arguments_as(class, self.head(member).owner?)?;
        member_args.extend(&args[self.nominal_params(head.owner?).len()..]);
        Some((member, member_args))
    }

    /// What a [`Dispatch::Class`] call runs for an instance, or the metatype, of `class`. It has the same signature,
    /// but for class types. For an accessor, use [`Program::storage_override`].
    pub fn override_of(&self, method: &FuncRef, class: Type) -> FuncRef {
        let class = self.instance_type(class).unwrap_or(class);
        match self.find_override(Entity::Func(method.func), &method.args, class) {
            Some((Entity::Func(func), args)) => FuncRef { func: self.override_with_signature(func, method.func), args },
            _ => method.clone(),
        }
    }

    pub fn storage_override(&self, storage: &VarRef, class: Type) -> VarRef {
        let class = self.instance_type(class).unwrap_or(class);
        match self.find_override(Entity::Var(storage.var), &storage.args, class) {
            Some((Entity::Var(var), args)) => VarRef { var, args },
            _ => storage.clone(),
        }
    }

    /// An override may throw less than its base, accept more, and promise more of its result.
    fn override_with_signature(&self, id: FuncId, base: FuncId) -> FuncId {
        let (func, own) = (self.func(id), self.signature(id));
        let Some(wanted) = self.signature_seen_from(Entity::Func(base), Entity::Func(id)) else { return id };
        let mut solver = self.solver_in(func.detail.context);
        let result = solver.reduce(own.result);
        let same_params = own.params.iter().zip(&wanted.params).all(|(a, b)| solver.reduce(a.ty) == b.ty);
        let is_object = |ty| self.is_class(self.optional_payload(ty).unwrap_or(ty));
        let same_optionality =
            self.optional_payload(result).is_some() == self.optional_payload(wanted.result).is_some();
        if same_params
            && !self.needs_adapter(base, id)
            && (result == wanted.result || is_object(wanted.result) && same_optionality)
        {
            return id;
        }
        *func.detail.adapters.borrow_mut().entry(base).or_insert_with(|| {
            let args = self.param_types(self.func_params(id));
            let forward = Forward { target: Entity::Func(id), args, dispatch: Dispatch::Direct };
            self.adapter(func.detail.context, func.receiver, Signature { receiver: own.receiver, ..wanted }, forward)
        })
    }
}
