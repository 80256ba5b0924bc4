//! Picks the next choice to make in a component: the one about which most is known.

use super::evidence::Evidence;
use super::guesses::{Guess, TIERS};
use super::survey::{Awaits, Survey};
use super::*;

pub(super) enum Step {
    /// One of the candidates, for the site of this constraint.
    Choose(ConstraintId, SiteId, Rc<[Candidate]>),
    /// Whether to unwrap the `T!` of this constraint.
    Unwrap(ConstraintId),
    Guess(Box<Guess>),
    Check(ConstraintId, BodyId),
    /// Whether a key path allows what its type promises.
    Grant(ConstraintId, KeyPathId),
}

pub(super) enum Alternative {
    Candidate(Candidate),
    Unwrap { is_forced: bool },
    Type(Type),
    Check,
}

impl Step {
    pub fn tiers(&self) -> usize {
        if matches!(self, Step::Guess(_)) { TIERS } else { 1 }
    }
}

impl Alternative {
    pub fn cost(&self) -> Score {
        match self {
            Alternative::Candidate(candidate) => candidate.cost,
            Alternative::Unwrap { is_forced: true } => Score::FORCE,
            _ => Score::ZERO,
        }
    }
}

impl Checker<'_> {
    /// Choosing among overloads loses no solution, so it comes early. A guess at a type may, so guesses come in the
    /// order of how much they have to go by.
    pub(super) fn next_step(&mut self, component: &[ConstraintId]) -> Result<Step, Fault> {
        if let Some(step) = self
            .grant(component, true)
            .or_else(|| self.unwrapping(component))
            .or_else(|| self.overload(component, true))
        {
            return Ok(step);
        }
        let survey = self.survey(component);
        let best = self.best_evidence(&survey);
        let guess = |this: &Self, at_least: Evidence| {
            best.filter(|&(evidence, _)| evidence <= at_least).map(|(_, position)| this.guess(&survey, position))
        };
        guess(self, Evidence::Complete)
            .or_else(|| self.overload(component, false))
            .or_else(|| self.open_operator(component, &survey, true))
            .or_else(|| guess(self, Evidence::BodyTarget))
            .or_else(|| self.body(component, Self::is_body_ready))
            .or_else(|| guess(self, Evidence::OperatorTarget))
            .or_else(|| self.default_literal(component, &survey))
            .or_else(|| guess(self, Evidence::Vague))
            .or_else(|| self.open_operator(component, &survey, false))
            .or_else(|| guess(self, Evidence::Stuck))
            .or_else(|| self.body(component, Self::can_scout))
            .or_else(|| self.grant(component, false))
            .ok_or_else(|| Fault::Undecided(component.iter().map(|&id| self.system.constraint(id).clone()).collect()))
    }

    fn unwrapping(&self, component: &[ConstraintId]) -> Option<Step> {
        let is_unwrappable =
            |&&id: &&ConstraintId| matches!(self.system.constraint(id), Constraint::Unwrappable { .. });
        component.iter().find(is_unwrappable).map(|&id| Step::Unwrap(id))
    }

    /// Among the names whose arguments are known, the first in the source. Among the others, the innermost.
    fn overload(&self, component: &[ConstraintId], needs_arguments: bool) -> Option<Step> {
        let is_known = |arg: &Arg| !self.solver.is_unknown(arg.ty) || self.solver.is_literal(arg.ty);
        let overloads = component.iter().filter_map(|&id| match self.system.constraint(id) {
            Constraint::Overload(site, candidates) => Some((id, *site, candidates)),
            _ => None,
        });
        let sites = &self.system.sites;
        let (id, site, candidates) = match needs_arguments {
            true => (overloads.filter(|&(_, site, _)| sites[site].arguments().iter().all(is_known)))
                .min_by_key(|&(_, site, _)| sites[site].name.span.start)?,
            false => overloads.min_by_key(|&(_, site, _)| site.index())?,
        };
        Some(Step::Choose(id, site, candidates.clone()))
    }

    /// The operators that still wait for the type of an operand.
    fn open_operators(&self, component: &[ConstraintId]) -> impl Iterator<Item = (ConstraintId, SiteId)> {
        component.iter().filter_map(|&id| match *self.system.constraint(id) {
            Constraint::Lookup(site) if self.system.sites[site].is_operator() => Some((id, site)),
            _ => None,
        })
    }

    /// An operator to choose although an operand is not known, as in `$0 + 1.5 * scale` or `day == .monday`. With
    /// `needs_anchor`, another operand or the result must be known, and no operand may be about to be.
    fn open_operator(&mut self, component: &[ConstraintId], survey: &Survey, needs_anchor: bool) -> Option<Step> {
        let (program, solver) = (self.program, &self.solver);
        let bounds = |arg: &Arg| survey.variables.get(&solver.shallow(arg.ty));
        let is_anchored = |site: &Site| {
            let is_telling =
                !matches!(solver.shallow(site.result), ty if ty == program.bool_type() || ty == Type::VOID);
            let mut anchors = site.arguments().iter().map(|arg| arg.ty).chain(is_telling.then_some(site.result));
            anchors.any(|ty| !solver.is_unknown(ty))
                && site
                    .arguments()
                    .iter()
                    .filter_map(bounds)
                    .all(|it| matches!(it.awaits, Awaits::Nothing | Awaits::Operator))
        };
        let (constraint, id) =
            self.open_operators(component).find(|&(_, id)| !needs_anchor || is_anchored(&self.system.sites[id]))?;
        let site = self.system.sites[id].clone();
        let mut likely = vec![solver.shallow(site.result)];
        let mut known = vec![Known::Optional];
        if site.arguments().iter().all(|arg| solver.is_unknown(arg.ty)) {
            known.extend([Known::Int, Known::Bool]);
        }
        for position in site.arguments().iter().filter_map(|arg| survey.variables.get_index_of(&solver.shallow(arg.ty)))
        {
            likely.extend(survey.variables[position].lower.iter().chain(&survey.variables[position].upper));
            known.extend(self.literals_into(survey, position).iter().filter_map(Literal::default_type));
        }
        likely.extend(known.into_iter().filter_map(|known| Some(program.self_type(program.known(known)?))));
        let all: Rc<[_]> = self.operator_candidates(&site, &likely).into();
        let viable = self.viable(id, all.iter().filter(|it| self.is_plausible(&site, it)).collect());
        let viable: Rc<[_]> = viable.into_iter().map(|(candidate, _)| candidate.clone()).collect();
        Some(Step::Choose(constraint, id, if viable.is_empty() { all } else { viable }))
    }

    fn body(&self, component: &[ConstraintId], is_ready: fn(&Self, BodyId) -> bool) -> Option<Step> {
        component.iter().find_map(|&id| match *self.system.constraint(id) {
            Constraint::Body(body) if is_ready(self, body) => Some(Step::Check(id, body)),
            _ => None,
        })
    }

    /// Guesses a literal's type. If it is an argument of a call that is still unknown, a `.name` that a protocol's
    /// extension offers goes first, since that may be the call: `.disabled("why")`.
    fn default_literal(&self, component: &[ConstraintId], survey: &Survey) -> Option<Step> {
        let literal = self.literal_to_default(component, survey)?;
        let may_decide = |&it: &usize| survey.variables[literal].is_early_argument && self.has_offers(survey, it);
        Some(self.guess(survey, (0..survey.variables.len()).find(may_decide).unwrap_or(literal)))
    }

    /// The variable to which the first literal flows, so that all the literals that meet there get one type. Literals
    /// go last if something that is not known yet is about to give them a type.
    fn literal_to_default(&self, component: &[ConstraintId], survey: &Survey) -> Option<usize> {
        let position = |arg: &Arg| survey.variables.get_index_of(&self.solver.shallow(arg.ty));
        let mut beside_unknown = FxHashSet::default();
        for (_, id) in self.open_operators(component) {
            let operands = self.system.sites[id].arguments().iter().filter_map(position);
            if operands.clone().any(|it| survey.variables[it].awaits != Awaits::Nothing) {
                beside_unknown.extend(operands);
            }
        }
        let mut visited = FxHashSet::default();
        let ends = survey.literals.iter().filter_map(|&literal| {
            let mut current = Some(literal).filter(|&it| !survey.variables[it].is_blocked() && visited.insert(it))?;
            loop {
                let mut targets = survey.variables[current].targets.iter().copied();
                match targets.clone().find(|&it| !survey.variables[it].is_blocked() && visited.insert(it)) {
                    Some(target) => current = target,
                    None => {
                        return Some((
                            current,
                            targets.any(|it| survey.variables[it].is_blocked() || current == literal),
                        ));
                    }
                }
            }
        });
        let is_early = |&(end, flows_on): &(usize, bool)| {
            (flows_on, survey.variables[end].is_early_argument || beside_unknown.contains(&end))
        };
        ends.min_by_key(is_early).map(|(end, _)| end)
    }

    pub(super) fn alternatives(&mut self, step: &Step, tier: usize) -> Vec<Alternative> {
        match step {
            Step::Choose(_, _, candidates) => self.best_first(candidates).map(Alternative::Candidate).collect(),
            Step::Unwrap(_) => [false, true].map(|is_forced| Alternative::Unwrap { is_forced }).into(),
            Step::Guess(guess) => self.guesses(guess, tier).into_iter().map(Alternative::Type).collect(),
            Step::Check(..) | Step::Grant(..) => vec![Alternative::Check],
        }
    }

    pub(super) fn take(&mut self, step: &Step, alternative: &Alternative) -> Result<(), Fault> {
        if let Step::Choose(id, ..) | Step::Unwrap(id) | Step::Check(id, _) | Step::Grant(id, _) = *step {
            self.system.retire(id);
        }
        match (step, alternative) {
            (Step::Choose(_, site, all), Alternative::Candidate(candidate)) => {
                let is_single = all.len() == 1;
                self.attempt(*site, candidate)
                    .map_err(|fault| if is_single { fault } else { Fault::NoOverload(*site, all.clone()) })
            }
            (&Step::Unwrap(id), &Alternative::Unwrap { is_forced }) => match *self.system.constraint(id) {
                Constraint::Unwrappable { optional, result, span } if is_forced => self.force(optional, result, span),
                Constraint::Unwrappable { optional, result, span } => {
                    self.same_type(Blame::new(optional, result, span))
                }
                _ => unreachable!("the step is for such a constraint"),
            },
            (Step::Guess(guess), &Alternative::Type(ty)) => self.take_guess(guess, ty),
            (&Step::Check(_, body), _) => self.check_deferred(body),
            (&Step::Grant(_, path), _) => self.check_capability(path),
            _ => unreachable!("a step's own alternatives"),
        }
    }
}
