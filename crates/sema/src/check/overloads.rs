//! Chooses among overloads.
//!
//! Arguments are typed once. Each candidate whose labels fit is tried against those types and scored. Only closures and
//! other arguments that need a parameter's type are checked per candidate, best candidate first, until one works.

use std::cmp::Ordering;

use super::arguments::{Arg, Operand, Slots, Style};
use super::calls::{Candidate, Overloads};
use super::fitting::Instance;
use super::*;

/// These add to [`Solver::conversion_cost`], and each outweighs all before it.
const OTHER_LITERAL_TYPE: u32 = 1 << 12;
const DISFAVORED: u32 = 1 << 16;
const IGNORED_LABEL: u32 = 1 << 18;
const FORCED: u32 = 1 << 22;
const WRONG_RESULT: u32 = 1 << 28;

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

struct Decision<'c> {
    choice: &'c Choice,
    instance: Instance,
    /// The arguments that were typed only for this choice.
    checked: Vec<Option<Expr>>,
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
        let choices: Vec<_> = fitting.collect();
        if choices.is_empty() {
            self.report_labels(&site);
            return self.abandon(site.args, span);
        }
        self.infer_operands(&mut site, &choices);
        let decision = self.decide(&site, &choices).or_else(|errors| match errors.is_empty() {
            true => self.decide_with_retyped_call(&mut site, &choices).ok_or(errors),
            false => Err(errors),
        });
        match decision {
            Ok(Decision { choice, instance, checked }) => self.build(site, choice, instance, checked),
            Err(errors) if errors.is_empty() => {
                self.report_misfit(&site, &choices);
                self.abandon(site.args, span)
            }
            Err(errors) => {
                self.diagnostics.extend(errors);
                Expr::error(span)
            }
        }
    }

    /// The best candidate whose waiting arguments check. If there is none, the errors in those of the best one.
    fn decide<'c>(&mut self, site: &Site, choices: &'c [Choice]) -> Result<Decision<'c>, Vec<Diagnostic>> {
        let mut ranked = self.rank(site, choices);
        let mut errors = Vec::new();
        while let Some(choice) =
            self.take_best(site, &mut ranked).filter(|_| errors.is_empty() || self.retries_left > 0)
        {
            let checkpoint = self.checkpoint();
            if let Ok(instance) = self.fit(site, choice) {
                let checked = self.check_waiting_operands(site, &instance);
                if !self.has_failed_since(&checkpoint) {
                    return Ok(Decision { choice, instance, checked });
                }
            }
            let reported = self.roll_back(checkpoint);
            if errors.is_empty() {
                errors = reported;
            }
        }
        Err(errors)
    }

    /// An argument that is itself a call chose its overload without knowing what was wanted. Lets one choose again.
    fn decide_with_retyped_call<'c>(&mut self, site: &mut Site, choices: &'c [Choice]) -> Option<Decision<'c>> {
        for index in 0..site.args.len() {
            let arg = &site.args[index];
            let is_sound = arg.value().is_some_and(|value| !self.is_poisoned(value.ty));
            let Some(syntax) = arg.call.filter(|_| is_sound && self.retries_left > 0) else { continue };
            self.retries_left -= 1;
            let typed = std::mem::replace(&mut site.args[index].operand, Operand::Syntax(syntax));
            match self.decide(site, choices) {
                Ok(decision) => return Some(decision),
                Err(_) => site.args[index].operand = typed,
            }
        }
        None
    }

    /// An argument gets its parameter's type as a hint when all the candidates agree on it.
    fn infer_operands(&mut self, site: &mut Site, choices: &[Choice]) {
        let takes_hint = |arg: &Arg| matches!(arg.operand, Operand::Syntax(syntax) if !syntax::needs_context(syntax));
        if !site.args.iter().any(takes_hint) {
            return;
        }
        let mut hints: Option<Vec<Option<Type>>> = None;
        let mut arrays = vec![None; site.args.len()];
        for choice in choices {
            let snapshot = self.solver.snapshot();
            if let Some(instance) = self.instantiate(site, choice) {
                self.expect_structured_result(site, &instance);
                for (array, param) in arrays.iter_mut().zip(&instance.expected) {
                    *array = array.or_else(|| self.array_for_sequence(param.ty));
                }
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
            self.infer_operand_or_retry(arg, hints.as_ref().and_then(|hints| hints[index]), arrays[index]);
        }
    }

    /// An array that would do for a sequence of which only the elements are known.
    fn array_for_sequence(&mut self, ty: Type) -> Option<Type> {
        let element = self.solver.is_unknown(ty).then(|| self.solver.project(ty, Name::new("Element")))?;
        let element = self.solver.resolve(element);
        (!self.program.contents(element).variable).then(|| self.program.known_type(Known::Array, &[element]))
    }

    fn rank<'o>(&mut self, site: &Site, choices: &'o [Choice]) -> Vec<(u32, &'o Choice)> {
        if let [only] = choices {
            return vec![(0, only)];
        }
        let literals: Vec<_> = site.args.iter().map(|arg| self.solver.literal(arg.value()?.ty)).collect();
        let score = |choice| {
            let snapshot = self.solver.snapshot();
            let cost = self.fit(site, choice).ok().map(|instance| self.cost(site, choice, &instance, &literals));
            self.solver.roll_back(snapshot);
            Some((cost?, choice))
        };
        choices.iter().filter_map(score).collect()
    }

    fn take_best<'o>(&mut self, site: &Site, ranked: &mut Vec<(u32, &'o Choice)>) -> Option<&'o Choice> {
        let program = self.program;
        let padding = |choice: &Choice| {
            let params = &program.entity_signature(choice.candidate.entity).params;
            params.iter().zip(&choice.slots).filter(|(param, slot)| param.is_variadic || slot.is_empty()).count()
        };
        let empty_variadics = |option: &Choice| {
            let params = &program.entity_signature(option.candidate.entity).params;
            params.iter().zip(&option.slots).filter(|(param, slot)| param.is_variadic && slot.is_empty()).count()
        };
        let compare = |(cost_a, a): (u32, &Choice), (cost_b, b): (u32, &Choice)| {
            (cost_a.cmp(&cost_b))
                .then_with(|| empty_variadics(a).cmp(&empty_variadics(b)))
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

    fn cost(&mut self, site: &Site, choice: &Choice, instance: &Instance, literals: &[Option<solve::Literal>]) -> u32 {
        let program = self.program;
        let mut cost = if instance.forced.is_empty() { 0 } else { FORCED };
        if site.hint.is_some_and(|hint| !self.solver.probe(|solver| solver.coerce(instance.signature.result, hint))) {
            cost += WRONG_RESULT;
        }
        let params = &program.entity_signature(choice.candidate.entity).params;
        let attributes = choice.candidate.entity.as_func().map_or(&[][..], |id| &program.func(id).attributes);
        if attributes.iter().any(|&name| name == "_disfavoredOverload") {
            cost += DISFAVORED;
        }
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

    /// Decides the types that a waiting argument cannot do without, and that nothing else has decided.
    fn guess_waiting_types(&mut self, site: &Site, instance: &Instance) {
        let is_waiting = site
            .args
            .iter()
            .zip(&instance.expected)
            .any(|(arg, it)| arg.value().is_none() && self.program.as_function(it.ty).is_some());
        for (arg, expected) in site.args.iter().zip(&instance.expected) {
            // A closure needs the elements of `["a"]`, but a literal that is also the result may yet become anything.
            let is_collection = self.solver.literal(expected.ty) >= Some(solve::Literal::Array);
            if is_collection
                && is_waiting
                && self.solver.shallow(expected.ty) != self.solver.shallow(instance.signature.result)
            {
                self.solver.settle(expected.ty);
            }
            let Operand::Syntax(syntax) = arg.operand else { continue };
            if !syntax::needs_context(syntax) {
                self.solver.settle(expected.ty);
            } else if let ast::ExprKind::Array(_) = syntax.kind {
                if let Some(array) = self.array_for_sequence(expected.ty) {
                    self.solver.unify(expected.ty, array);
                }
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
