//! Fits one candidate to the types of a call's arguments, and so infers its generic arguments.

use super::arguments::{Arg, Operand, Style};
use super::overloads::{Choice, Site};
use super::resolved::Candidate;
use super::*;

/// How often one call's generic arguments may widen, as `T` does from `Dog` to `Animal` in `same(dog, cat)`.
const WIDENINGS: usize = 6;

/// A candidate with its generic arguments.
pub(super) struct Instance {
    pub generic_args: Vec<Type>,
    pub signature: Signature,
    /// The type expected of each written argument.
    pub expected: Vec<ParamType>,
    /// The first existential that is opened: its generic parameter, and its function parameter unless it is the receiver.
    pub opened: Option<(usize, Option<usize>)>,
    /// The implicitly unwrapped arguments that must be forced.
    pub forced: Vec<usize>,
}

pub(super) enum Misfit {
    Requirement,
    Argument(usize, ParamType),
}

impl Checker<'_> {
    pub(super) fn instantiate(&mut self, site: &Site, choice: &Choice) -> Option<Instance> {
        let program = self.program;
        let Candidate { entity, outer } = &choice.candidate;
        let mut opened = self.opened_existentials(site, choice);
        // Lowering opens the others by itself, which it can if nothing else depends on them.
        let first = opened.first().copied();
        opened.retain(|&it| {
            Some(it) == first || !program.depends_on_opened(*entity, Dispatch::Opened { generic: it.0, argument: it.1 })
        });
        let opened: Vec<_> = opened.into_iter().map(|(generic, _, ty)| (generic, ty)).collect();
        let (generic_args, substitution) = self.solver.instantiate_opening(*entity, outer, &opened)?;
        let mut signature = program.entity_signature(*entity).map_types(|ty| self.solver.substitute(ty, &substitution));
        signature.result = self.dynamic_result(site, *entity, signature.result);
        let expected = signature.params.iter().zip(&choice.slots).flat_map(|(param, slot)| {
            let ty = if param.ty == Type::ERROR { param.ty } else { program.argument_type(param) };
            slot.clone().map(move |_| ParamType { ty, is_inout: param.is_inout() })
        });
        let (expected, opened) = (expected.collect(), first.map(|(generic, argument, _)| (generic, argument)));
        Some(Instance { generic_args, signature, expected, opened, forced: Vec::new() })
    }

    /// An initialiser, or a class's method that returns `Self`, gives the type that it is used on.
    fn dynamic_result(&mut self, site: &Site, entity: Entity, result: Type) -> Type {
        let program = self.program;
        let (Entity::Func(id), Some(base)) = (entity, &site.overloads.base) else { return result };
        let func = program.func(id);
        fn is_self(ty: &ast::TypeKind) -> bool {
            match ty {
                ast::TypeKind::Optional(inner) => is_self(&inner.kind),
                _ => matches!(ty, ast::TypeKind::Named { base: None, name, .. } if name.name == "Self"),
            }
        }
        let in_class = func.owner.is_some_and(|owner| program.nominal(owner).kind == NominalKind::Class);
        if !in_class || !(func.is_initializer() || func.result_syntax().is_some_and(is_self)) {
            return result;
        }
        let base = self.solver.shallow(base.ty);
        let instance = program.instance_type(base).unwrap_or(base);
        if program.optional_payload(result).is_some() { program.optional_of(instance) } else { instance }
    }

    /// The receiver of a protocol's member is opened if it is an existential. So is an argument, when it alone decides
    /// a generic parameter that must conform to something.
    fn opened_existentials(&mut self, site: &Site, choice: &Choice) -> Vec<(usize, Option<usize>, Type)> {
        let program = self.program;
        let Candidate { entity, outer } = &choice.candidate;
        let head = program.head(*entity);
        let is_of_content = head.owner.is_some_and(|it| program.is_protocol(it));
        let receiver =
            outer.first().filter(|&&ty| is_of_content && program.is_existential(ty)).map(|&ty| (0, None, ty));
        let (own, params) = (program.own_params(*entity), &program.entity_signature(*entity).params);
        if own.is_empty() || site.style == Style::Operator {
            return Vec::from_iter(receiver);
        }
        let arguments = params.iter().zip(&choice.slots).enumerate().filter_map(|(index, (param, slot))| {
            let ty = self.solver.shallow(site.args[slot.clone()].first()?.value()?.ty);
            let (declared, ty) = match (program.instance_type(param.ty), program.instance_type(ty)) {
                (Some(declared), Some(ty)) => (declared, self.solver.shallow(ty)),
                _ => (param.ty, ty),
            };
            let generic = own
                .iter()
                .find(|&&generic| program.param_type(generic) == declared)
                .filter(|_| program.is_existential(ty))?;
            let needs_content = self.solver.needs_content(*entity, declared, ty);
            let is_alone =
                params.iter().filter(|other| program.instance_type(other.ty).unwrap_or(other.ty) == declared).count()
                    == 1;
            let position = program.entity_params(*entity).iter().position(|param| param == generic)?;
            (needs_content && is_alone).then_some((position, Some(index), ty))
        });
        if entity.as_func().is_some_and(|id| program.func(id).detail.is_nested) {
            // A nested function has no adapter, so it opens one value on which nothing else depends.
            let is_plain = |&(generic, argument, _): &(usize, Option<usize>, Type)| {
                argument.is_some_and(|index| !params[index].is_inout())
                    && !program.depends_on_opened(*entity, Dispatch::Opened { generic, argument })
            };
            return arguments.filter(is_plain).take(1).collect();
        }
        receiver.into_iter().chain(arguments).collect()
    }

    /// The expected type decides the `T` of a result such as `[T]` before the arguments do.
    pub(super) fn expect_structured_result(&mut self, site: &Site, instance: &Instance) -> bool {
        let result = instance.signature.result;
        let is_open = !self.solver.is_unknown(result) && self.program.contents(result).variable;
        // But `Any?` says nothing, and an argument such as `Int.self` says more.
        let names_type = site.args.iter().zip(&instance.expected).any(|(arg, param)| {
            arg.value().is_some() && self.program.instance_type(param.ty).is_some_and(|ty| self.solver.is_unknown(ty))
        });
        let hint = site.hint.filter(|&hint| is_open && !names_type && self.solver.strip_optionals(hint).0 != Type::ANY);
        hint.is_some_and(|hint| self.solver.unify(result, hint) || self.solver.coerce(result, hint))
    }

    /// Binds what the candidate implies. On failure, variables may be left bound.
    pub(super) fn fit(&mut self, site: &Site, choice: &Choice) -> Result<Instance, Misfit> {
        self.solver.unmet = None;
        let mut instance = self.instantiate(site, choice).ok_or(Misfit::Requirement)?;
        let start = self.solver.snapshot();
        if self.expect_structured_result(site, &instance) {
            if self.fit_operands(site, &mut instance).is_ok() {
                return self.with_viable_literals(site, instance);
            }
            self.solver.roll_back(start);
        }
        self.fit_operands(site, &mut instance)?;
        let result = instance.signature.result;
        let is_waiting = site.args.iter().any(|arg| arg.value().is_none());
        if let Some(hint) = site.hint.filter(|&hint| is_waiting && self.solver.is_unknown(result) && hint != Type::ANY)
            && !self.solver.unify(result, hint)
        {
            self.solver.coerce(result, hint);
        } else if is_waiting {
            self.expect_structured_result(site, &instance);
        }
        self.with_viable_literals(site, instance)
    }

    /// A literal that is still open must be able to take a default type, unless something may yet decide it.
    fn with_viable_literals(&mut self, site: &Site, instance: Instance) -> Result<Instance, Misfit> {
        let is_open = self.program.contents(self.solver.resolve(instance.signature.result)).variable;
        if is_open && site.style != Style::Operator || site.args.iter().any(|arg| arg.value().is_none()) {
            return Ok(instance);
        }
        let mut values = site.args.iter().filter_map(Arg::value);
        match values.position(|value| !self.solver.probe(|solver| solver.try_default(value.ty))) {
            Some(index) => Err(Misfit::Argument(index, instance.expected[index])),
            None => Ok(instance),
        }
    }

    fn fit_operands(&mut self, site: &Site, instance: &mut Instance) -> Result<(), Misfit> {
        let start = self.solver.snapshot();
        instance.forced.clear();
        let misfit = match self.fit_widening(site, instance) {
            Ok(()) => return Ok(()),
            Err(misfit) => misfit,
        };
        if !site.args.iter().any(|arg| arg.value().is_some_and(|value| self.is_implicitly_unwrapped(value))) {
            return Err(misfit);
        }
        self.solver.roll_back(start);
        for (index, (arg, &expected)) in site.args.iter().zip(&instance.expected).enumerate() {
            let payload = arg
                .value()
                .filter(|it| self.is_implicitly_unwrapped(it))
                .and_then(|it| self.solver.optional_payload(it.ty));
            let prefers_value = self.solver.optional_payload(expected.ty).is_none();
            if prefers_value && payload.is_some_and(|payload| self.passes(payload, expected)) {
                instance.forced.push(index);
            } else if !self.fit_operand(site, index, expected) {
                return Err(Misfit::Argument(index, expected));
            }
        }
        Ok(())
    }

    fn fit_widening(&mut self, site: &Site, instance: &Instance) -> Result<(), Misfit> {
        let start = self.solver.snapshot();
        let mut widenings = 0;
        loop {
            let mut expected = instance.expected.iter().copied().enumerate();
            let Some((index, param)) = expected.find(|&(index, param)| !self.fit_operand(site, index, param)) else {
                return Ok(());
            };
            let misfit = Err(Misfit::Argument(index, ParamType { ty: self.solver.resolve(param.ty), ..param }));
            let can_widen = widenings < WIDENINGS && !param.is_inout && self.program.contents(param.ty).variable;
            let Some(value) = site.args[index].value().filter(|_| can_widen) else { return misfit };
            let unmet = self.solver.unmet;
            let is_result = param.ty == instance.signature.result;
            let erased = site.hint.filter(|&hint| is_result && self.program.is_existential(hint));
            let wider = self.solver.join(param.ty, value.ty).or(erased).map(|ty| self.solver.resolve(ty));
            self.solver.roll_back(start);
            if !wider.is_some_and(|wider| self.solver.unify(param.ty, wider)) {
                self.solver.unmet = unmet;
                return misfit;
            }
            widenings += 1;
        }
    }

    fn passes(&mut self, ty: Type, param: ParamType) -> bool {
        if param.is_inout { self.solver.unify(ty, param.ty) } else { self.solver.coerce(ty, param.ty) }
    }

    fn fit_operand(&mut self, site: &Site, index: usize, param: ParamType) -> bool {
        let arg = &site.args[index];
        if arg.is_inout != param.is_inout && !(site.style == Style::Operator && index == 0) {
            return false;
        }
        let (ty, _) = self.solver.strip_optionals(param.ty);
        let closure = match &arg.operand {
            Operand::Typed(value) => return self.passes(value.ty, param),
            Operand::Syntax(ast::Expr { kind: ast::ExprKind::Closure(closure), .. }) => Some(closure),
            Operand::Syntax(ast::Expr { kind: ast::ExprKind::KeyPath { .. }, .. }) | Operand::Reference(..) => None,
            Operand::Syntax(_) => return true,
        };
        match (self.program.as_function(ty), closure) {
            (Some(function), Some(closure)) => self.closure_shape(closure, &function.params).is_some(),
            (Some(_), None) => true,
            (None, _) => {
                self.solver.probe(|solver| solver.coerce(solver.program.function_of(Vec::new(), Type::VOID, false), ty))
            }
        }
    }
}
