//! Orders the overloads that fit a call.

use std::cmp::Ordering;

use super::arguments::Style;
use super::fitting::Instance;
use super::overloads::{Choice, Site};
use super::*;

/// These add to [`Solver::conversion_cost`], and each outweighs all before it.
const OTHER_LITERAL_TYPE: u32 = 1 << 12;
const DISFAVORED: u32 = 1 << 16;
const IGNORED_LABEL: u32 = 1 << 18;
const FORCED: u32 = 1 << 22;
const WRONG_RESULT: u32 = 1 << 28;

impl Checker<'_> {
    pub(super) fn rank<'o>(&mut self, site: &Site, choices: &'o [Choice]) -> Vec<(u32, &'o Choice)> {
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

    pub(super) fn take_best<'o>(&mut self, site: &Site, ranked: &mut Vec<(u32, &'o Choice)>) -> Option<&'o Choice> {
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
        // `[[1], [2]].joined()` must not choose what only strings have.
        if site.overloads.base.as_ref().is_some_and(|base| !self.solver.probe(|solver| solver.settle_all(base.ty))) {
            cost += FORCED;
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
}
