//! Takes one candidate to be what a name means, and posts what follows from that.

use super::labels::Slots;
use super::propagate::Progress;
use super::*;
use crate::declare::DefaultValue;

/// A generic parameter, the function parameter that decides it unless that is the receiver, and the type given there.
type Opening = (usize, Option<usize>, Type);

impl Checker<'_> {
    pub(super) fn attempt(&mut self, id: SiteId, candidate: &Candidate) -> Result<(), Fault> {
        let site = self.system.sites[id].clone();
        self.solver.unmet = None;
        self.system.score += candidate.cost;
        let base = site.base.map(|base| self.solver.kind(base));
        let (mut choice, has_taken_arguments) = match (&candidate.meaning, base) {
            (Meaning::Entity { entity, home, form }, _) => {
                (self.attempt_entity(id, &site, *entity, *home, form)?, matches!(form, Form::Call(_)))
            }
            (&Meaning::Element(index), Some(TypeKind::Tuple(elements))) => {
                (Choice::plain(Meaning::Element(index), elements[index].ty), false)
            }
            (Meaning::Function, Some(TypeKind::Function(function))) => (self.attempt_call(id, &site, function)?, true),
            (Meaning::NilTest, _) => (self.attempt_nil_test(id, &site)?, true),
            (Meaning::OperatorValue, _) => (self.attempt_operator_value(id, &site)?, true),
            (Meaning::Uniform, _) => return self.attempt_uniform(id, &site),
            (Meaning::Element(_) | Meaning::Function, _) => return Err(Fault::NoCandidate(id)),
        };
        let mut result = site.result;
        if site.args.is_some() && !has_taken_arguments {
            result = self.solver.fresh();
            let name = syntax::ident("callAsFunction", site.name.span);
            let call = Site::new(name, Target::Callee, Some(result), site.result, site.span);
            choice.next = Some(self.system.post_site(Site { args: site.args.clone(), ..call }));
        }
        if self.gives_unwrappable(&choice) {
            self.system.post(Constraint::Unwrappable { optional: choice.ty, result, span: site.span });
        } else {
            self.same_type(Blame::new(choice.ty, result, site.span))?;
        }
        // A value that cannot be called shows now, while it is still this candidate's turn.
        if choice.next.is_some()
            && !has_taken_arguments
            && self.system.mode == Mode::Trying
            && !self.may_be_called(result, site.name)
        {
            return Err(Fault::NoCandidate(id));
        }
        self.system.decisions.push(Decision::Site(id, choice));
        Ok(())
    }

    fn may_be_called(&mut self, ty: Type, name: ast::Ident) -> bool {
        matches!(self.solver.kind(ty), TypeKind::Function(_) | TypeKind::Variable(_))
            || !self.visible_members(ty, syntax::ident("callAsFunction", name.span)).is_empty()
    }

    /// Whether the value comes straight from something declared with `T!`.
    fn gives_unwrappable(&self, choice: &Choice) -> bool {
        matches!(choice.meaning, Meaning::Entity { entity, form: Form::Read | Form::Call(_), .. }
            if self.program.is_implicitly_unwrapped(entity))
    }

    fn attempt_call(&mut self, id: SiteId, site: &Site, function: &FunctionType) -> Result<Choice, Fault> {
        let args = site.arguments();
        let slots = function.slots(args.len()).filter(|_| args.iter().all(|arg| arg.label.is_none()));
        for (&param, mut slot) in function.params.iter().zip(slots.ok_or(Fault::NoCandidate(id))?) {
            let param =
                if param.is_variadic { ParamType::plain(self.program.kind(param.ty).parts()[0]) } else { param };
            slot.try_for_each(|index| self.pass(id, site, index, param))?;
        }
        Ok(Choice::plain(Meaning::Function, function.result))
    }

    fn pass(&mut self, id: SiteId, site: &Site, index: usize, param: ParamType) -> Result<(), Fault> {
        let arg = site.arguments()[index];
        let blame = Blame { reason: Reason::Argument(id, index), ..Blame::new(arg.ty, param.ty, arg.span) };
        if !param.is_inout && !site.is_operator() && self.pointer_parameter(param.ty).is_some() {
            if self.convert_to_pointer(arg.is_inout, blame)? == Progress::Waiting {
                self.post_waiting(Constraint::Pointer { from: arg.ty, to: param.ty, is_inout: arg.is_inout, blame });
            }
            return Ok(());
        }
        // A `Double` and a `CGFloat` meet in `Double`, unless they are the operands of an operator that favours one.
        if let (Some(favored), [left, right]) = (site.favored, site.arguments())
            && operators::is_arithmetic(site.name.name)
            && self.solver.is_unknown(param.ty)
            && self.solver.are_double_and_cgfloat(self.solver.shallow(left.ty), self.solver.shallow(right.ty))
        {
            self.same_type(Blame { from: favored, ..blame })?;
        }
        // An operator changes its first operand without `&`.
        if arg.is_inout != param.is_inout && !(site.is_operator() && index == 0) {
            Err(Fault::Ampersand(id, index, param.ty))
        } else if param.is_inout {
            self.same_type(blame)
        } else {
            self.convert_type(arg.ty, param.ty, blame)
        }
    }

    fn attempt_entity(
        &mut self,
        id: SiteId,
        site: &Site,
        entity: Entity,
        home: Option<Type>,
        form: &Form,
    ) -> Result<Choice, Fault> {
        let (program, signature) = (self.program, self.program.entity_signature(entity));
        if signature.is_poisoned(program) {
            self.system.is_poisoned = true;
            return Err(Fault::Unusable(Type::ERROR, site.span));
        }
        let outer = match site.base {
            // The root of a key path may be a supertype of what it is applied to.
            Some(base) if site.applies_key_path() && program.head(entity).in_prelude => {
                let root = self.solver.fresh();
                self.convert_type(base, root, Blame::new(base, root, site.span))?;
                vec![root]
            }
            _ => self.outer_arguments(entity, home),
        };
        let mut openings = self.openings(site, entity, &outer, form);
        // Lowering opens the others by itself, which it can if nothing else depends on them.
        let first = openings.first().copied();
        openings.retain(|&it| {
            Some(it) == first || !program.depends_on_opened(entity, Dispatch::Opened { generic: it.0, argument: it.1 })
        });
        let opened: Vec<_> = openings.into_iter().map(|(generic, _, ty)| (generic, ty)).collect();
        let (generic_args, substitution) =
            self.solver.instantiate_opening(entity, &outer, &opened).ok_or(Fault::Requirement(id, entity))?;
        let declared = self.solver.substitute(signature.result, &substitution);
        let mut ty = self.dynamic_result(entity, home, declared);
        // What `some P` hides depends on the content of an opened existential, so only `any P` is known of it.
        if let (TypeKind::Opaque(func, _), Some(_)) = (program.kind(signature.result), first) {
            let bound = program.func(*func).detail.opaque_bound.get().copied().unwrap_or(Type::ANY);
            ty = self.solver.substitute(bound, &substitution);
        }
        let mut form = form.clone();
        match &mut form {
            Form::Forwarded(path) => {
                let wanted = self.solver.substitute(signature.params[0].ty, &substitution);
                *path = Some(self.forward_member(id, wanted)?);
            }
            Form::Call(slots) => self.pass_all(id, site, entity, slots, &substitution)?,
            Form::Read | Form::Dynamic => {}
            Form::Reference | Form::Unapplied => {
                let param =
                    |it: &Param| ParamType { ty: self.solver.substitute(it.ty, &substitution), ..it.param_type() };
                let function = FunctionType::new(signature.params.iter().map(param).collect(), ty, signature.throws);
                let (is_async, global_actor) = (signature.is_async, program.global_actor_of(entity));
                ty = program.intern(TypeKind::Function(FunctionType { is_async, global_actor, ..function }));
                if let (Form::Unapplied, Some(instance)) = (&form, home) {
                    ty = program.function_of(vec![ParamType::plain(instance)], ty, false);
                }
            }
        }
        // A member operator may leave out its type's generic parameters, which are then those of an operand.
        let owner = program.head(entity).owner.filter(|_| site.is_operator() && !program.own_params(entity).is_empty());
        let mut operands = site.arguments().iter().filter_map(|arg| program.as_nominal(self.solver.shallow(arg.ty)));
        if let Some((_, args)) = operands.find(|&(id, _)| Some(id) == owner) {
            for (&ty, &default) in generic_args.iter().zip(args) {
                self.system.post(Constraint::Decide { ty, default: Some(default), span: site.span });
            }
        }
        generic_args[outer.len()..].iter().for_each(|&arg| self.require_decided(arg, site.span));
        let (meaning, opened) = (Meaning::Entity { entity, home, form }, first.map(|it| (it.0, it.1)));
        Ok(Choice { meaning, generic_args, opened, ty, next: None })
    }

    fn pass_all(
        &mut self,
        id: SiteId,
        site: &Site,
        entity: Entity,
        slots: &Slots,
        substitution: &Substitution,
    ) -> Result<(), Fault> {
        let program = self.program;
        for (position, (param, slot)) in program.entity_signature(entity).params.iter().zip(slots).enumerate() {
            let declared = program.argument_type(param);
            if slot.is_empty() && !program.contents(declared).generic {
                continue;
            }
            let ty = self.solver.substitute(declared, substitution);
            slot.clone().try_for_each(|index| self.pass(id, site, index, ParamType { ty, ..param.param_type() }))?;
            match (site.arguments()[slot.clone()].first(), &param.default) {
                (Some(&Arg { builder: Some(variable), .. }), _)
                    if let Some(builder) = program.param_builder(entity, position) =>
                {
                    let builder = self.builder_type(builder, substitution);
                    self.solver.unify(variable, builder);
                }
                // A default value of a concrete type decides the generic arguments of its parameter.
                (None, &Some(DefaultValue::Computed(func)))
                    if !program.contents(program.signature(func).result).generic =>
                {
                    self.same_type(Blame::new(program.signature(func).result, ty, site.span))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The generic arguments that come from the type of the base, or from the functions around a nested one.
    fn outer_arguments(&mut self, entity: Entity, home: Option<Type>) -> Vec<Type> {
        let program = self.program;
        if let Some((home, owner)) = home.zip(program.head(entity).owner) {
            return self.solver.arguments_as(home, owner).unwrap_or_default();
        }
        let params = program.entity_params(entity);
        let is_nested = entity.as_func().is_some_and(|id| program.func(id).detail.is_nested);
        let outer = if is_nested { &params[..params.len() - program.own_params(entity).len()] } else { &[] };
        program.param_types(outer).into_iter().map(|ty| self.solver.reduce(ty)).collect()
    }

    /// An initialiser, or a class's member that gives `Self`, gives the type that it is used on.
    fn dynamic_result(&self, entity: Entity, home: Option<Type>, declared: Type) -> Type {
        match home.filter(|_| self.program.gives_dynamic_self(entity)) {
            Some(home) if self.program.optional_payload(declared).is_some() => self.program.optional_of(home),
            Some(home) => home,
            None => declared,
        }
    }

    /// The receiver of a protocol's member is opened if it is an existential. So is an argument, when it alone decides
    /// a generic parameter that must conform to something.
    fn openings(&mut self, site: &Site, entity: Entity, outer: &[Type], form: &Form) -> Vec<Opening> {
        let program = self.program;
        let is_of_content = program.head(entity).owner.is_some_and(|it| program.is_protocol(it));
        let receiver = outer.first().filter(|&&ty| is_of_content && program.is_existential(ty));
        let mut openings = Vec::from_iter(receiver.map(|&ty| (0, None, ty)));
        for (generic, param, ty) in self.deciding_arguments(site, entity, form) {
            let declared = program.param_type(program.entity_params(entity)[generic]);
            if program.is_existential(ty) && self.solver.needs_content(entity, declared, ty) {
                openings.push((generic, param, ty));
            }
        }
        openings
    }

    /// The arguments that alone decide one of the entity's own generic parameters, as `T` or as `T.Type`.
    fn deciding_arguments(&self, site: &Site, entity: Entity, form: &Form) -> Vec<Opening> {
        let program = self.program;
        let (Form::Call(slots), false) = (form, site.is_operator() || program.own_params(entity).is_empty()) else {
            return Vec::new();
        };
        let params = &program.entity_signature(entity).params;
        let decided = |param: &Param| program.instance_type(param.ty).unwrap_or(param.ty);
        let opening = |(index, (param, slot)): (usize, (&Param, &std::ops::Range<usize>))| {
            let &TypeKind::Param(generic) = program.kind(decided(param)) else { return None };
            let position = program.entity_params(entity).iter().position(|&it| it == generic)?;
            let given = self.solver.shallow(site.arguments()[slot.clone()].first()?.ty);
            let given = if decided(param) == param.ty { given } else { self.home_of(given) };
            let is_alone = params.iter().filter(|other| decided(other) == decided(param)).count() == 1;
            (is_alone && program.own_params(entity).contains(&generic)).then_some((position, Some(index), given))
        };
        params.iter().zip(slots).enumerate().filter_map(opening).collect()
    }

    /// Whether an argument that is not known yet would be opened if it turned out to be an existential.
    pub(super) fn awaits_existential(&mut self, site: &Site, candidate: &Candidate) -> bool {
        let Meaning::Entity { entity, form, .. } = &candidate.meaning else { return false };
        let program = self.program;
        self.deciding_arguments(site, *entity, form).into_iter().any(|(generic, _, ty)| {
            let declared = program.param_type(program.entity_params(*entity)[generic]);
            self.solver.is_unknown(ty)
                && !self.solver.is_literal(ty)
                && self.solver.needs_content(*entity, declared, Type::ANY)
        })
    }
}

impl Program {
    /// Whether the entity's value or result is declared `T!`.
    pub(in crate::check) fn is_implicitly_unwrapped(&self, entity: Entity) -> bool {
        matches!(self.written_result(entity), Some(ast::TypeKind::ImplicitlyUnwrapped(_)))
    }

    /// Whether it is a member of a class that is an initialiser, or whose result is written `Self` or `Self?`.
    pub(in crate::check) fn gives_dynamic_self(&self, entity: Entity) -> bool {
        self.head(entity).owner.is_some_and(|owner| self.nominal(owner).kind == NominalKind::Class)
            && (entity.as_func().is_some_and(|id| self.func(id).is_initializer())
                || self.written_result(entity).is_some_and(syntax::is_self_type))
    }

    fn written_result(&self, entity: Entity) -> Option<&ast::TypeKind> {
        let var = match entity {
            Entity::Func(id) => return self.func(id).result_syntax(),
            Entity::Var(id) => self.var(id),
            Entity::Case(_) => return None,
        };
        let written = match (&var.detail.decl.as_ref()?.kind, var.detail.role) {
            (ast::DeclKind::Subscript(subscript), _) => &subscript.signature.result,
            (_, declare::Role::WrapperStorage { .. } | declare::Role::Projection { .. }) => return None,
            _ => &var.binding()?.ty,
        };
        Some(&written.as_ref()?.kind)
    }
}
