//! The questions that later stages ask, most of them about concrete types.

use std::rc::Rc;

use crate::declare::{Entity, FuncSource, Query, TypeEntity};
use crate::program::cached;
use crate::solve::Solver;
use crate::*;

impl Program {
    /// `None` for a requirement, a builtin or an extern.
    pub fn body(&self, id: FuncId) -> Option<&Body> {
        let func = self.func(id);
        if let Some(body) = func.detail.body.get() {
            return Some(body);
        }
        let lacks_code = matches!(func.detail.source, FuncSource::Decl(_) | FuncSource::Accessor(Some(_)))
            && func.written_body().is_none();
        if lacks_code || func.is_requirement || func.detail.is_nested || func.implementation != Implementation::Body {
            return None;
        }
        let body = self.unless_circular(Query::Body(id), || check::check_body(self, id))?;
        Some(cached(&func.detail.body, || body))
    }

    /// Every function of the user's that has been reached, those that the checker writes included.
    pub fn user_functions(&self) -> Vec<FuncId> {
        self.funcs.ids().filter(|&id| !self.func(id).in_prelude && !self.func(id).detail.is_nested).collect()
    }

    /// All generic parameters in scope, outermost first. A protocol's is `Self`.
    pub fn nominal_params(&self, id: NominalId) -> &[GenericParamId] {
        &self.context(self.nominal(id).detail.context).params
    }

    pub fn func_params(&self, id: FuncId) -> &[GenericParamId] {
        self.entity_params(Entity::Func(id))
    }

    pub fn var_params(&self, id: VarId) -> &[GenericParamId] {
        self.entity_params(Entity::Var(id))
    }

    /// Whether an accessor is written `_read` or `_modify`.
    pub fn is_coroutine(&self, id: FuncId) -> bool {
        matches!(&self.func(id).detail.source, FuncSource::Accessor(Some(written)) if written.is_coroutine)
    }

    /// Whether a method is `consuming`.
    pub fn consumes_receiver(&self, id: FuncId) -> bool {
        self.func(id).detail.modifiers.is_consuming
    }

    /// Whether a key path may move the value of a class's stored property out of its object, while it is being changed.
    pub fn is_moved_by_key_paths(&self, var: VarId) -> bool {
        self.moved_by_key_paths.borrow().contains(&var)
    }

    /// A type's own stored properties, in order.
    pub fn fields(&self, id: NominalId) -> &[VarId] {
        &self.members(id).fields
    }

    pub fn cases(&self, id: NominalId) -> &[CaseId] {
        &self.members(id).cases
    }

    pub fn deinitializer(&self, class: NominalId) -> Option<FuncId> {
        self.members(class).deinitializer
    }

    /// A solver that assumes nothing, and sees through opaque types.
    pub(crate) fn concrete_solver(&self) -> Solver<'_> {
        let prelude = self.context(self.library_context());
        Solver::new(self, cached(&prelude.environment, Rc::default).clone()).revealing()
    }

    /// Also resolves associated types and reveals opaque ones, so concrete arguments give a concrete type.
    pub fn substitute(&self, ty: Type, substitution: &Substitution) -> Type {
        if self.contents(ty).generic { self.concrete_solver().substitute(ty, substitution) } else { ty }
    }

    fn as_member_of(&self, owner: Type, ty: Type) -> Type {
        let substitution = self.as_nominal(owner).map(|(id, args)| Substitution::new(self.nominal_params(id), args));
        self.substitute(ty, &substitution.unwrap_or_default())
    }

    /// A field's type in a struct or class type that declares it.
    pub fn field_type(&self, owner: Type, field: VarId) -> Type {
        self.as_member_of(owner, self.var_type(field))
    }

    /// A case's payload in an enum type.
    pub fn payload_types(&self, owner: Type, case: CaseId) -> Vec<Type> {
        self.payload(case).iter().map(|field| self.as_member_of(owner, field.ty)).collect()
    }

    pub fn superclass(&self, class: Type) -> Option<Type> {
        Some(self.as_member_of(class, self.inheritance(self.as_nominal(class)?.0).superclass?))
    }

    /// A class, or an existential that only classes can be.
    pub fn is_reference(&self, ty: Type) -> bool {
        self.concrete_solver().is_reference(ty)
    }

    /// The same for a type in the signature of `func`, whose generic parameters may be bound to classes.
    pub fn is_reference_in(&self, func: FuncId, ty: Type) -> bool {
        self.solver_in(self.func(func).detail.context).is_reference(ty)
    }

    pub fn conforms(&self, ty: Type, protocol: NominalId) -> bool {
        self.concrete_solver().conforms(ty, protocol)
    }

    /// Whether every type conforms to the protocol, without saying so.
    pub fn is_universal(&self, protocol: NominalId) -> bool {
        self.known(Known::Sendable) == Some(protocol)
            || [Known::_KeyPathRoot, Known::BitwiseCopyable].into_iter().any(|it| self.is_named_known(it, protocol))
    }

    /// The protocols that a type conforms to, even if only under conditions, leaving out its superclasses'.
    pub fn protocols_of(&self, id: NominalId) -> impl Iterator<Item = NominalId> {
        self.conformances(id).keys().copied()
    }

    /// Whether a value whose dynamic type is `ty` is a `target`: the same type, a subclass, or a conforming type.
    pub fn is_instance(&self, ty: Type, target: Type) -> bool {
        self.concrete_solver().is_subtype(ty, target)
    }

    /// How to open the next existential, for a call that has had its [`Dispatch::Opened`] one replaced.
    pub fn next_opening(&self, func: &FuncRef) -> Option<Dispatch> {
        let mut generics = self.func_params(func.func).iter().zip(&func.args).enumerate();
        generics.find_map(|(generic, (&param, &ty))| {
            let declared = self.is_existential(ty).then(|| self.param_type(param))?;
            let mut params = self.signature(func.func).params.iter();
            let argument = params.position(|param| self.instance_type(param.ty).unwrap_or(param.ty) == declared)?;
            let is_opened = self.concrete_solver().needs_content(Entity::Func(func.func), declared, ty);
            is_opened.then_some(Dispatch::Opened { generic, argument: Some(argument) })
        })
    }

    /// The associated type `name` of a concrete type.
    pub fn associated_type(&self, ty: Type, name: &str) -> Type {
        self.concrete_solver().project(ty, Name::new(name))
    }

    /// A type at the file scope of one of the library's modules, if that is loaded.
    pub fn prelude_nominal(&self, name: &str) -> Option<NominalId> {
        match *self.type_table(self.library_context()).named(Name::new(name)).first()? {
            TypeEntity::Nominal(id) if self.nominal(id).in_prelude => Some(id),
            _ => None,
        }
    }

    /// The library's first global function of that name.
    pub fn prelude_func(&self, name: &str) -> Option<FuncId> {
        self.all_globals_named(Name::new(name))
            .into_iter()
            .filter_map(Entity::as_func)
            .find(|&id| self.func(id).in_prelude)
    }

    /// The first method or initialiser of that base name in a type or protocol, or in its extensions.
    pub fn member_func(&self, owner: NominalId, name: &str) -> Option<FuncId> {
        self.members_named(owner, Name::new(name)).iter().find_map(|entity| entity.as_func())
    }

    /// The method `name` that a protocol requires, whose first parameter has the concrete type `ty`.
    pub fn requirement_taking(&self, protocol: NominalId, name: &str, ty: Type) -> Option<FuncId> {
        let takes = |&id: &FuncId| self.signature(id).params.first().is_some_and(|param| param.ty == ty);
        let members = self.members_named(protocol, Name::new(name));
        members.iter().filter_map(|entity| entity.as_func()).filter(|&id| self.func(id).is_requirement).find(takes)
    }

    pub fn member_var(&self, owner: NominalId, name: &str) -> Option<VarId> {
        self.members_named(owner, Name::new(name)).iter().find_map(|entity| entity.as_var())
    }
}
