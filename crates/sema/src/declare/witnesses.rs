//! Finds the member with which a type meets a protocol's requirement.

use super::*;
use crate::solve::Solver;

/// In terms of the conforming type's generic parameters, then the requirement's own.
#[derive(Clone)]
pub(crate) struct Witness {
    pub member: Entity,
    pub args: Vec<Type>,
}

impl Program {
    /// What implements a requirement for the concrete `Self` in `args[0]`. It has the requirement's signature, `Self`
    /// aside, which may be a superclass; it is always called `Direct`. For an accessor, use
    /// [`Program::storage_witness`].
    pub fn witness(&self, requirement: &FuncRef) -> Option<FuncRef> {
        let Witness { member, args } = self.concrete_witness(Entity::Func(requirement.func), &requirement.args)?;
        Some(FuncRef { func: member.as_func()?, args })
    }

    /// The property or subscript that implements a requirement, and how to reach it (`Direct` or `Class`). Its
    /// accessors may take `self` by value where the requirement's take it `inout`.
    pub fn storage_witness(&self, requirement: &VarRef) -> Option<(VarRef, Dispatch)> {
        let Witness { member, args } = self.concrete_witness(Entity::Var(requirement.var), &requirement.args)?;
        Some((VarRef { var: member.as_var()?, args }, self.dispatch_of(member)))
    }

    fn concrete_witness(&self, requirement: Entity, args: &[Type]) -> Option<Witness> {
        let protocol = self.head(requirement).owner?;
        let (id, _) = self.as_nominal(args[0])?;
        let id = self.ancestors(id).find(|&class| self.conformances(class).contains_key(&protocol))?;
        let witness = self.find_witness(id, requirement)?;
        let mut solver = self.concrete_solver();
        let concrete = [&solver.arguments_as(args[0], id)?, &args[1..]].concat();
        let substitution = Substitution::new(&self.witness_params(id, requirement), &concrete);
        let mut found: Vec<_> = witness.args.iter().map(|&arg| solver.substitute(arg, &substitution)).collect();
        // In a default implementation, `Self` is the subclass at hand, and not the class that states the conformance.
        let head = self.head(witness.member);
        let is_default = head.owner.is_some_and(|owner| self.is_protocol(owner)) && !self.is_adapter(witness.member);
        if is_default && found[0] != args[0] && solver.instantiate(witness.member, &args[..1]).is_some() {
            found[0] = args[0];
        }
        Some(Witness { args: found, ..witness })
    }

    fn witness_params(&self, id: NominalId, requirement: Entity) -> Vec<GenericParamId> {
        [self.nominal_params(id), &self.entity_params(requirement)[1..]].concat()
    }

    pub(crate) fn find_witness(&self, id: NominalId, requirement: Entity) -> Option<Witness> {
        let cache = &self.nominal(id).detail.witnesses;
        if let Some(known) = cache.borrow().get(&requirement) {
            return known.clone();
        }
        let witness = self.choose_witness(id, requirement);
        cache.borrow_mut().insert(requirement, witness.clone());
        witness
    }

    /// The requirement's signature for a conforming type, and a context in which to compare members with it.
    pub(crate) fn required_signature(&self, id: NominalId, requirement: Entity) -> Option<(ContextId, Signature)> {
        let head = self.head(requirement);
        let mut context = self.conformances(id).get(&head.owner?)?.context;
        let self_type = self.solver_in(context).reduce(self.self_type(id));
        let substitution = Substitution::new(self.nominal_params(head.owner?), &[self_type]);
        if !self.own_params(requirement).is_empty() {
            let own =
                self.requirements(head.context).iter().map(|r| r.map(|ty| self.replace_params(ty, &substitution)));
            let assumed = self.requirements(context).iter().copied().chain(own).collect();
            context = self.synthetic_context(context, self.witness_params(id, requirement), assumed);
        }
        let mut solver = self.solver_in(context);
        Some((context, self.entity_signature(requirement).map_types(|ty| solver.substitute(ty, &substitution))))
    }

    /// The user's operator functions at file scope that can meet a requirement of that name in `context`.
    pub(super) fn global_operators(&self, name: Name, context: ContextId) -> Vec<Entity> {
        if self.context(context).in_prelude {
            return Vec::new();
        }
        let mut globals = self.globals_named(name, Span::new(self.context(context).file, 0, 0));
        globals.retain(|global| {
            global.as_func().is_some_and(|id| !self.func(id).in_prelude && self.func(id).is_operator())
        });
        globals
    }

    fn choose_witness(&self, id: NominalId, requirement: Entity) -> Option<Witness> {
        let (context, required) = self.required_signature(id, requirement)?;
        let mut solver = self.solver_in(context);
        let mut members = solver.lookup(self.self_type(id), self.head(requirement).name);
        members.append(&mut self.global_operators(self.head(requirement).name, context));
        let file = self.context(context).file.generated();
        // Of two that fit equally well the first is taken, which should not be an unavailable one.
        members.retain(|&member| self.is_exposed_to(self.exposure(member), file));
        let differs_in_async = |member| self.entity_signature(member).is_async != required.is_async;
        members.sort_by_key(|&member| (self.head(member).modifiers.is_unavailable, differs_in_async(member)));
        let fitting = members.into_iter().filter_map(|member| {
            let args = solver.probe(|solver| self.match_witness(solver, id, member, requirement, &required))?;
            Some(Witness { member, args })
        });
        let best = fitting.min_by(|a, b| self.compare_overloads(a.member, b.member))?;

        let (Entity::Func(wanted), dispatch) = (requirement, self.dispatch_of(best.member)) else {
            return Some(self.case_as_property(id, best));
        };
        let is_elsewhere = self.head(best.member).owner.is_none_or(|owner| owner != id && !self.is_protocol(owner));
        if dispatch == Dispatch::Direct
            && !is_elsewhere
            && best.member.as_func().is_some_and(|f| !self.needs_adapter(wanted, f))
        {
            return Some(best);
        }
        let forward = Forward { target: best.member, args: best.args, dispatch };
        let adapter = self.adapter(context, self.func(wanted).receiver, required, forward);
        Some(Witness { member: Entity::Func(adapter), args: self.param_types(&self.context(context).params) })
    }

    /// The member's generic arguments, if it meets the requirement.
    fn match_witness(
        &self,
        solver: &mut Solver,
        id: NominalId,
        member: Entity,
        requirement: Entity,
        required: &Signature,
    ) -> Option<Vec<Type>> {
        let (head, wanted) = (self.head(member), self.head(requirement));
        let is_alike = (head.is_static || head.owner.is_none()) == wanted.is_static
            && head.modifiers.fixity == wanted.modifiers.fixity;
        if !is_alike
            || !self.can_do_as_much(member, requirement)
            || !self.entity_signature(member).has_labels_of(required)
        {
            return None;
        }
        let self_type = solver.reduce(self.self_type(id));
        let outer = head.owner.map_or(Some(Vec::new()), |owner| solver.arguments_as(self_type, owner))?;
        let (args, substitution) = solver.instantiate(member, &outer)?;
        let actual = self.entity_signature(member).map_types(|ty| solver.substitute(ty, &substitution));
        let params_fit =
            actual.params.iter().zip(&required.params).all(|(a, b)| {
                a.is_inout() == b.is_inout() && a.is_variadic == b.is_variadic && solver.unify(a.ty, b.ty)
            });
        let result_fits = head.name == "init" || solver.unify(actual.result, required.result);
        let args: Vec<_> = args.into_iter().map(|arg| solver.resolve(arg)).collect();
        let is_settled = args.iter().all(|&arg| !self.contents(arg).variable);
        let effects_fit = (required.throws || !actual.throws) && (required.is_async || !actual.is_async);
        (params_fit && result_fits && is_settled && effects_fit).then_some(args)
    }

    /// Whether the member is of the requirement's kind, and no more mutating, failable or read-only.
    fn can_do_as_much(&self, member: Entity, requirement: Entity) -> bool {
        let mutates = |func: FuncId| self.func(func).receiver == Receiver::Inout;
        let no_worse = |actual, wanted| !mutates(actual) || mutates(wanted);
        match (member, requirement) {
            (Entity::Func(actual), Entity::Func(wanted)) => {
                no_worse(actual, wanted) && (self.func(wanted).is_failable() || !self.func(actual).is_failable())
            }
            (Entity::Var(actual), Entity::Var(wanted)) => {
                let fits = |actual: Option<FuncId>, wanted: Option<FuncId>| {
                    wanted.is_none_or(|w| actual.is_some_and(|a| no_worse(a, w)))
                };
                fits(self.accessor(actual, AccessorKind::Get), self.accessor(wanted, AccessorKind::Get))
                    && fits(self.writer(actual), self.writer(wanted))
            }
            (Entity::Case(case), Entity::Func(_)) => !self.payload(case).is_empty(),
            (Entity::Case(_), Entity::Var(wanted)) => self.writer(wanted).is_none(),
            _ => false,
        }
    }

    /// An enum case meets a static property's requirement through a property that returns it.
    fn case_as_property(&self, id: NominalId, witness: Witness) -> Witness {
        let Entity::Case(case) = witness.member else { return witness };
        let text = format!("static var _case: Self {{ .`{}` }}", self.case(case).name);
        let member = self.declare_from_text(id, self.nominal(id).detail.context, &text).unwrap_or(witness.member);
        Witness { member, ..witness }
    }
}
