//! Chooses among overloads.
//!
//! Arguments are typed once. Each candidate whose labels fit is tried against those types and scored. Only closures and
//! other arguments that need a parameter's type are checked per candidate, best candidate first, until one works.

use std::cmp::Ordering;

use super::arguments::{Arg, Operand, Slots, Style};
use super::calls::{Candidate, Overloads};
use super::*;

/// These add to [`Solver::conversion_cost`], and each outweighs all before it.
const OTHER_LITERAL_TYPE: u32 = 1 << 12;
const IGNORED_LABEL: u32 = 1 << 18;
const FORCED: u32 = 1 << 22;
const WRONG_RESULT: u32 = 1 << 28;
/// How often one call's generic arguments may widen, as `T` does from `Dog` to `Animal` in `same(dog, cat)`.
const WIDENINGS: usize = 6;

/// A call whose callee is still to be chosen.
pub(super) struct Site<'a> {
    pub overloads: Overloads,
    pub args: Vec<Arg<'a>>,
    pub style: Style,
    pub hint: Option<Type>,
    pub span: Span,
}

/// A candidate whose labels fit.
pub(super) struct Choice {
    pub candidate: Candidate,
    pub slots: Slots,
}

/// A candidate with its generic arguments.
pub(super) struct Instance {
    pub generic_args: Vec<Type>,
    pub signature: Signature,
    /// The type expected of each written argument.
    pub expected: Vec<ParamType>,
    /// The existential that is opened: its generic parameter, and its function parameter unless it is the receiver.
    pub opened: Option<(usize, Option<usize>)>,
    /// The implicitly unwrapped arguments that must be forced.
    pub forced: Vec<usize>,
}

pub(super) enum Misfit {
    Requirement,
    Argument(usize, ParamType),
}

impl Checker<'_> {
    pub(super) fn apply(
        &mut self,
        overloads: Overloads,
        args: Vec<Arg>,
        style: Style,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let hint = hint.filter(|&hint| !self.solver.is_unknown(hint) && self.solver.shallow(hint) != Type::ERROR);
        let mut site = Site { overloads, args, style, hint, span };
        let fitting = site.overloads.candidates.iter().filter_map(|candidate| {
            Some(Choice {
                slots: self.match_labels(candidate.entity, &site.args, style).ok()?,
                candidate: candidate.clone(),
            })
        });
        let options: Vec<_> = fitting.collect();
        if options.is_empty() {
            self.report_labels(&site);
            return self.abandon(site.args, span);
        }
        self.infer_operands(&mut site, &options);
        let mut ranked = self.rank(&site, &options);
        while let Some(option) = self.take_best(&site, &mut ranked) {
            let checkpoint = self.checkpoint();
            let Ok(instance) = self.fit(&site, option) else { break };
            let checked = self.check_waiting_operands(&site, &instance);
            if self.has_failed_since(&checkpoint) && !ranked.is_empty() {
                let first_errors = self.roll_back(checkpoint);
                return self.try_alternatives(site, ranked, first_errors);
            }
            return self.build(site, option, instance, checked);
        }
        self.report_misfit(&site, &options);
        self.abandon(site.args, span)
    }

    /// If no other candidate works either, the best one's errors are the ones to show.
    fn try_alternatives(&mut self, site: Site, mut ranked: Vec<(u32, &Choice)>, errors: Vec<Diagnostic>) -> Expr {
        while let Some(option) = self.take_best(&site, &mut ranked).filter(|_| self.retries_left > 0) {
            let checkpoint = self.checkpoint();
            if let Ok(instance) = self.fit(&site, option) {
                let checked = self.check_waiting_operands(&site, &instance);
                if !self.has_failed_since(&checkpoint) {
                    return self.build(site, option, instance, checked);
                }
            }
            self.roll_back(checkpoint);
        }
        self.diagnostics.extend(errors);
        Expr::error(site.span)
    }

    /// An argument gets its parameter's type as a hint when all the candidates agree on it.
    fn infer_operands(&mut self, site: &mut Site, options: &[Choice]) {
        let takes_hint = |arg: &Arg| matches!(arg.operand, Operand::Syntax(syntax) if !syntax::needs_context(syntax));
        if !site.args.iter().any(takes_hint) {
            return;
        }
        let mut hints: Option<Vec<Option<Type>>> = None;
        for option in options {
            let snapshot = self.solver.snapshot();
            if let Some(instance) = self.instantiate(site, option) {
                self.expect_structured_result(site, &instance);
                let types = instance.expected.iter().map(|param| Some(self.solver.resolve(param.ty)));
                hints = Some(match hints {
                    None => types.collect(),
                    Some(earlier) => types.zip(earlier).map(|(a, b)| a.filter(|_| a == b)).collect(),
                });
            }
            self.solver.roll_back(snapshot);
            if hints.as_ref().is_some_and(|hints| hints.iter().all(Option::is_none)) {
                break;
            }
        }
        for (index, arg) in site.args.iter_mut().enumerate() {
            self.infer_operand(arg, hints.as_ref().and_then(|hints| hints[index]));
        }
    }

    fn rank<'o>(&mut self, site: &Site, options: &'o [Choice]) -> Vec<(u32, &'o Choice)> {
        if let [only] = options {
            return vec![(0, only)];
        }
        let literals: Vec<_> = site.args.iter().map(|arg| self.solver.literal(arg.value()?.ty)).collect();
        let score = |option| {
            let snapshot = self.solver.snapshot();
            let cost = self.fit(site, option).ok().map(|instance| self.cost(site, option, &instance, &literals));
            self.solver.roll_back(snapshot);
            Some((cost?, option))
        };
        options.iter().filter_map(score).collect()
    }

    fn take_best<'o>(&mut self, site: &Site, ranked: &mut Vec<(u32, &'o Choice)>) -> Option<&'o Choice> {
        let program = self.program;
        let padding = |option: &Choice| {
            let params = &program.entity_signature(option.candidate.entity).params;
            params.iter().zip(&option.slots).filter(|(param, slot)| param.is_variadic || slot.is_empty()).count()
        };
        let compare = |(cost_a, a): (u32, &Choice), (cost_b, b): (u32, &Choice)| {
            (cost_a.cmp(&cost_b))
                .then_with(|| program.compare_overloads(a.candidate.entity, b.candidate.entity))
                .then_with(|| padding(a).cmp(&padding(b)))
        };
        let best = ranked.remove((0..ranked.len()).min_by(|&a, &b| compare(ranked[a], ranked[b]))?);
        let is_decided = site.args.iter().all(|arg| arg.value().is_some_and(|value| !self.is_poisoned(value.ty)));
        let is_rival = |&&other: &&(u32, &Choice)| {
            compare(best, other) == Ordering::Equal
                && self.differ_only_in_result(best.1.candidate.entity, other.1.candidate.entity)
        };
        if let Some((_, rival)) = ranked.iter().find(is_rival).filter(|_| is_decided && best.0 < WRONG_RESULT) {
            self.last_ambiguity = Some(site.span);
            let name = program.full_name(rival.candidate.entity);
            let diagnostic = Diagnostic::error(site.span, format!("the use of '{name}' is ambiguous"));
            self.report(
                diagnostic.with_hint("its overloads differ only in their result; write the type that you want"),
            );
        }
        Some(best.1)
    }

    fn differ_only_in_result(&self, a: Entity, b: Entity) -> bool {
        let (head_a, head_b) = (self.program.head(a), self.program.head(b));
        let (a, b) = (self.program.entity_signature(a), self.program.entity_signature(b));
        !head_a.in_prelude
            && head_a.context == head_b.context
            && a.result != b.result
            && a.params.iter().map(Param::param_type).eq(b.params.iter().map(Param::param_type))
    }

    fn cost(&mut self, site: &Site, option: &Choice, instance: &Instance, literals: &[Option<solve::Literal>]) -> u32 {
        let program = self.program;
        let mut cost = if instance.forced.is_empty() { 0 } else { FORCED };
        if site.hint.is_some_and(|hint| !self.solver.probe(|solver| solver.coerce(instance.signature.result, hint))) {
            cost += WRONG_RESULT;
        }
        let params = &program.entity_signature(option.candidate.entity).params;
        if site.style == Style::Unlabelled && params.iter().any(|param| param.label.is_some()) {
            cost += IGNORED_LABEL;
        }
        for ((arg, expected), literal) in site.args.iter().zip(&instance.expected).zip(literals) {
            let Some(value) = arg.value() else { continue };
            cost = cost.saturating_add(self.solver.conversion_cost(value.ty, expected.ty));
            if let Some(literal) = literal {
                let ty = self.solver.probe(|solver| solver.settle(value.ty));
                cost = cost.saturating_add(if program.is_known(literal.default_type(), ty) {
                    0
                } else {
                    OTHER_LITERAL_TYPE
                });
            }
        }
        cost
    }

    fn instantiate(&mut self, site: &Site, option: &Choice) -> Option<Instance> {
        let program = self.program;
        let Candidate { entity, outer } = &option.candidate;
        let opened = self.opened_existential(site, option);
        let (generic_args, substitution) =
            self.solver.instantiate_opening(*entity, outer, opened.map(|(index, _, ty)| (index, ty)))?;
        let mut signature = program.entity_signature(*entity).map_types(|ty| self.solver.substitute(ty, &substitution));
        signature.result = self.dynamic_result(site, *entity, signature.result);
        let expected = signature.params.iter().zip(&option.slots).flat_map(|(param, slot)| {
            let ty = if param.ty == Type::ERROR { param.ty } else { program.argument_type(param) };
            slot.clone().map(move |_| ParamType { ty, is_inout: param.is_inout() })
        });
        let (expected, opened) = (expected.collect(), opened.map(|(generic, argument, _)| (generic, argument)));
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
    fn opened_existential(&mut self, site: &Site, option: &Choice) -> Option<(usize, Option<usize>, Type)> {
        let program = self.program;
        let Candidate { entity, outer } = &option.candidate;
        let head = program.head(*entity);
        if let Some(&ty) = outer
            .first()
            .filter(|&&ty| program.is_existential(ty) && head.owner.is_some_and(|it| program.is_protocol(it)))
        {
            return Some((0, None, ty));
        }
        let (own, params) = (program.own_params(*entity), &program.entity_signature(*entity).params);
        if own.is_empty()
            || site.style == Style::Operator
            || entity.as_func().is_some_and(|id| program.func(id).detail.is_nested)
        {
            return None;
        }
        params.iter().zip(&option.slots).enumerate().find_map(|(index, (param, slot))| {
            let ty = self.solver.shallow(site.args[slot.clone()].first()?.value()?.ty);
            let (declared, ty) = match (program.instance_type(param.ty), program.instance_type(ty)) {
                (Some(declared), Some(ty)) => (declared, self.solver.shallow(ty)),
                _ => (param.ty, ty),
            };
            let generic = own
                .iter()
                .find(|&&generic| program.param_type(generic) == declared)
                .filter(|_| program.is_existential(ty))?;
            let needs_content = program.requirements(head.context).iter().any(|requirement| match *requirement {
                declare::Requirement::Conforms(subject, protocol) => {
                    subject == declared && !self.solver.conforms(ty, protocol)
                }
                _ => false,
            });
            let is_alone = params.iter().filter(|other| other.ty == declared).count() == 1;
            let position = program.entity_params(*entity).iter().position(|param| param == generic)?;
            (needs_content && is_alone).then_some((position, Some(index), ty))
        })
    }

    /// The expected type decides the `T` of a result such as `[T]` before the arguments do.
    fn expect_structured_result(&mut self, site: &Site, instance: &Instance) -> bool {
        let result = instance.signature.result;
        let is_open = !self.solver.is_unknown(result) && self.program.contents(result).variable;
        is_open && site.hint.is_some_and(|hint| self.solver.coerce(result, hint))
    }

    /// Binds what the candidate implies. On failure, variables may be left bound.
    pub(super) fn fit(&mut self, site: &Site, option: &Choice) -> Result<Instance, Misfit> {
        self.solver.unmet = None;
        let mut instance = self.instantiate(site, option).ok_or(Misfit::Requirement)?;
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
        let closure = match &arg.operand {
            Operand::Typed(value) => return self.passes(value.ty, param),
            Operand::Syntax(ast::Expr { kind: ast::ExprKind::Closure(closure), .. }) => Some(closure),
            Operand::Syntax(ast::Expr { kind: ast::ExprKind::KeyPath { .. }, .. }) | Operand::Reference(..) => None,
            Operand::Syntax(_) => return true,
        };
        let (ty, _) = self.solver.strip_optionals(param.ty);
        match (self.program.as_function(ty), closure) {
            (Some(function), Some(closure)) => self.closure_shape(closure, &function.params).is_some(),
            (Some(_), None) => true,
            (None, _) => {
                self.solver.probe(|solver| solver.coerce(solver.program.function_of(Vec::new(), Type::VOID, false), ty))
            }
        }
    }

    /// Decides the types that a waiting argument cannot do without, and that nothing else has decided.
    fn guess_waiting_types(&mut self, site: &Site, instance: &Instance) {
        for (arg, expected) in site.args.iter().zip(&instance.expected) {
            let Operand::Syntax(syntax) = arg.operand else { continue };
            if !syntax::needs_context(syntax) {
                self.solver.settle(expected.ty);
            } else if syntax::starts_with_dot(syntax) && self.solver.is_unknown(expected.ty) {
                // In `reduce(.zero, +)`, the total has the type of the elements.
                let mut functions = instance.expected.iter().filter_map(|other| self.program.as_function(other.ty));
                if let Some(combine) = functions.find(|it| it.params.len() == 2 && it.params[0].ty == expected.ty) {
                    self.solver.unify(expected.ty, combine.params[1].ty);
                }
            }
        }
    }

    /// Checks the arguments that needed their parameter's type, closures last.
    fn check_waiting_operands(&mut self, site: &Site, instance: &Instance) -> Vec<Option<Expr>> {
        let is_closure =
            |arg: &Arg| matches!(arg.operand, Operand::Syntax(ast::Expr { kind: ast::ExprKind::Closure(_), .. }));
        self.guess_waiting_types(site, instance);
        let mut checked = vec![None; site.args.len()];
        for closures in [false, true] {
            for (index, arg) in
                site.args.iter().enumerate().filter(|(_, arg)| arg.value().is_none() && is_closure(arg) == closures)
            {
                checked[index] = Some(self.check_operand(arg.operand.clone(), instance.expected[index].ty));
            }
        }
        checked
    }
}
