//! Says how much there is to go by in guessing each variable of a component.

use super::survey::{Awaits, Survey};
use super::*;

/// From the best grounds for a guess to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// Nothing more will be learnt about it.
    Complete,
    /// Known types convert to it, and otherwise only literals.
    KnownSources,
    /// Known types convert to it, and so do other variables.
    SomeSources,
    /// It converts to a known type that is not a box.
    Target,
    /// It is the type of a closure or a key path that no context has claimed.
    OwnSignature,
    /// It is the result of a body that is about to be checked, and converts to a box.
    BodyTarget,
    /// It is the result of an operator and converts to a known type, while a `.name` waits: `let x: Double? = -.pi`.
    OperatorTarget,
    /// It converts to a box or to an optional of another variable, or is a closure for a call that is still unknown.
    Vague,
    /// A protocol's extension offers the `.name` that is to be looked up in it.
    Offer,
    Default,
    /// It has bounds, but something that should have decided it is stuck.
    Stuck,
}

impl Checker<'_> {
    /// The first of the variables with the best evidence.
    pub(super) fn best_evidence(&self, survey: &Survey) -> Option<(Evidence, usize)> {
        let has_implicit_member = survey.variables.values().any(|bounds| bounds.implicit_member.is_some());
        let judged =
            (0..survey.variables.len()).filter_map(|it| Some((self.evidence(survey, it, has_implicit_member)?, it)));
        judged.min()
    }

    fn evidence(&self, survey: &Survey, position: usize, has_implicit_member: bool) -> Option<Evidence> {
        let (solver, own) = (&self.solver, &survey.variables[position]);
        let literals = solver.literals(survey.ty(position));
        let (is_free, has_lower) = (!own.is_blocked(), !own.lower.is_empty());
        let has_known_sources = has_lower && own.all_sources().all(|source| solver.is_literal(survey.ty(source)));
        let is_lone_literal =
            !literals.is_empty() && !has_lower && own.targets.is_empty() && own.all_sources().next().is_none();
        let has_target = own.upper.iter().any(|&ty| self.is_telling(ty));
        let is_decided = |bound: Option<&Type>| bound.is_some_and(|&ty| solver.is_decided(ty));
        Some(match () {
            () if is_free && !own.is_exposed && (has_known_sources || is_lone_literal) => Evidence::Complete,
            () if is_free && has_known_sources => Evidence::KnownSources,
            () if is_free && has_lower => Evidence::SomeSources,
            () if is_free && has_target => Evidence::Target,
            () if literals.has_signature() && !own.is_early_argument => Evidence::OwnSignature,
            () if own.awaits == Awaits::Body && literals.is_empty() && is_decided(own.upper.first()) => {
                Evidence::BodyTarget
            }
            () if own.awaits == Awaits::Operator && has_target && has_implicit_member => Evidence::OperatorTarget,
            () if is_free && (!own.upper.is_empty() || literals.has_signature()) => Evidence::Vague,
            () if self.has_offers(survey, position) => Evidence::Offer,
            () if own.default.is_some() => Evidence::Default,
            () if !literals.is_empty() || is_decided(own.lower.first().or(own.upper.first())) => Evidence::Stuck,
            () => return None,
        })
    }
}
