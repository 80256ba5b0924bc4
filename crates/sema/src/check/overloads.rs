//! Chooses among overloads.
//!
//! Arguments are typed once. Each candidate whose labels fit is tried against those types and scored. Only closures and
//! other arguments that need a parameter's type are checked per candidate, best candidate first, until one works.

use super::arguments::{Arg, Operand, Slots, Style};
use super::fitting::Instance;
use super::resolved::{Candidate, Overloads};
use super::*;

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
        match self.choose(&mut site, &choices) {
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

    /// Types the arguments and decides. If that fails, takes back the guesses that were made on the way.
    fn choose<'c>(&mut self, site: &mut Site, choices: &'c [Choice]) -> Result<Decision<'c>, Vec<Diagnostic>> {
        let (start, variables) = (self.checkpoint(), self.solver.variable_count());
        let untyped: Vec<_> =
            site.args.iter().map(|arg| matches!(arg.operand, Operand::Syntax(_)).then(|| arg.clone())).collect();
        self.infer_operands(site, choices, None);
        let errors = match self.decide(site, choices) {
            Ok(decision) => return Ok(decision),
            Err(errors) => errors,
        };
        if !errors.is_empty() {
            return self.decide_for_payload(site, choices).ok_or(errors);
        }
        if let Some(decision) = self.decide_with_retyped_call(site, choices) {
            return Ok(decision);
        }
        // In `Character(UnicodeScalar($0))`, the inner call must also take back making a literal `$0` an `Int`.
        let call = untyped.iter().position(|arg| arg.as_ref().is_some_and(|arg| arg.call.is_some()));
        if call.is_some()
            && self.retries_left > 0
            && !self.has_failed_since(&start)
            && self.solver.has_decided_literal(start.solver, variables)
        {
            self.retries_left -= 1;
            for postponed in [call, None] {
                self.roll_back(start);
                for (arg, untyped) in site.args.iter_mut().zip(&untyped) {
                    if let Some(untyped) = untyped {
                        *arg = untyped.clone();
                    }
                }
                self.infer_operands(site, choices, postponed);
                if let Ok(decision) = self.decide(site, choices) {
                    return Ok(decision);
                }
            }
        }
        Err(errors)
    }

    /// Where an optional is expected, a generic result need not be one, as in `let sum: Int? = all.reduce(.zero, +)`.
    fn decide_for_payload<'c>(&mut self, site: &mut Site, choices: &'c [Choice]) -> Option<Decision<'c>> {
        let payload = self.solver.optional_payload(site.hint?).filter(|_| self.retries_left > 0)?;
        self.retries_left -= 1;
        site.hint = Some(payload);
        self.decide(site, choices).ok()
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
    fn infer_operands(&mut self, site: &mut Site, choices: &[Choice], postponed: Option<usize>) {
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
        for (index, arg) in site.args.iter_mut().enumerate().filter(|&(index, _)| Some(index) != postponed) {
            self.infer_operand_or_retry(arg, hints.as_ref().and_then(|hints| hints[index]), arrays[index]);
        }
    }

    /// An array that would do for a sequence of which only the elements are known.
    fn array_for_sequence(&mut self, ty: Type) -> Option<Type> {
        let element = self.solver.is_unknown(ty).then(|| self.solver.project(ty, Name::new("Element")))?;
        let element = self.solver.resolve(element);
        (!self.program.contents(element).variable).then(|| self.program.known_type(Known::Array, &[element]))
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
        // Nothing further can decide the literal in `flatMap { [$0, $0] }`, and the result needs its elements.
        for &ty in instance.generic_args.iter().filter(|_| checked.iter().any(Option::is_some)) {
            let is_hidden = |solver: &Solver| !solver.is_undecided_part(ty, instance.signature.result);
            let is_of_base = |solver: &Solver| {
                site.overloads.base.as_ref().is_some_and(|base| solver.is_undecided_part(ty, base.ty))
            };
            if self.solver.literal(ty) >= Some(solve::Literal::Array)
                && is_hidden(&self.solver)
                && !is_of_base(&self.solver)
            {
                self.solver.settle(ty);
            }
        }
        checked
    }
}
