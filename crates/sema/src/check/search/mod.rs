//! Finds the best solution of a statement's constraints.
//!
//! Solving alternates between two things. *Propagation* does all that leaves no choice: it takes conversions apart,
//! looks members up once their base is known, and drops the overloads that cannot fit. Most statements end there.
//! What remains falls into *components* that share no variable, and each is *searched* by itself. A step of the search
//! picks the part that is best known, and tries its alternatives: the overloads of a name, or the types for a variable.
//!
//! The solution with the lowest [`Score`] wins, and then the one with the more specialised overloads. Four things keep
//! the search short. An alternative is left as soon as it cannot win. Operators on literals alone are not chosen until
//! the literals' type is known. A component that comes up twice is solved once. And there is a limit on the work, past
//! which the user is asked for an annotation.

mod attempt;
mod bodies;
mod candidates;
mod components;
mod constraint;
mod evidence;
mod guesses;
mod key_paths;
mod labels;
mod operators;
mod overloads;
mod pointers;
mod propagate;
mod ranking;
mod scouting;
mod site;
mod steps;
mod survey;
mod system;

use std::cmp::Ordering;
use std::rc::Rc;

pub(super) use self::bodies::{BodyKind, DeferredBody, Rechecks};
pub(super) use self::constraint::{Blame, BodyId, Constraint, Fault, Lambda, LambdaId, Reason, Unwrapping};
pub(super) use self::key_paths::{Capability, KeyPath, KeyPathId};
pub(super) use self::labels::LabelError;
pub(crate) use self::operators::UserMembers;
pub(super) use self::scouting::Scouting;
pub(super) use self::site::{Arg, Candidate, Choice, Form, Meaning, Site, SiteId, Target, Via};
use self::steps::{Alternative, Step};
use self::system::{ConstraintId, Mark, Solution};
pub(super) use self::system::{Decision, Mode, System};
use super::*;
use crate::solve::{Literal, Score};

/// The work that any statement may take, counted in constraints looked at, and the work that each of its own adds.
const WORK_LIMIT: usize = 1_000_000;
const WORK_PER_CONSTRAINT: usize = 2_000;

/// A search that takes fewer steps than this does not keep the solutions of its components.
const STEPS_BEFORE_REMEMBERING: usize = 24;

/// Why there is no solution. Only a search in [`Mode::Explaining`] fills it in.
#[derive(Clone, Default)]
pub(super) struct Failure {
    /// How many overloads had been chosen. Of several failures, the one that came furthest is reported.
    progress: usize,
    /// Some alternative was left because it could not beat a solution that is known already.
    is_outscored: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Failure {
    fn outscored() -> Failure {
        Failure { is_outscored: true, ..Failure::default() }
    }

    fn merge(earlier: &mut Option<Failure>, new: Failure) {
        let is_outscored = new.is_outscored || earlier.as_ref().is_some_and(|old| old.is_outscored);
        let furthest = earlier.take().filter(|old| old.progress >= new.progress).unwrap_or(new);
        *earlier = Some(Failure { is_outscored, ..furthest });
    }
}

type Outcome = Result<(), Failure>;

impl Checker<'_> {
    /// Leaves the best solution in force, or says why there is none.
    pub fn solve_constraints(&mut self) -> Outcome {
        let start = self.mark();
        if self.search_from_start().is_ok() {
            return Ok(());
        }
        if self.system.is_abandoned() {
            return Err(Failure::default());
        }
        self.roll_back_to(start);
        self.system.mode = Mode::Explaining;
        self.system.remembered.clear();
        self.search_from_start()
    }

    fn search_from_start(&mut self) -> Outcome {
        let count = self.system.constraint_count();
        self.system.work_left = WORK_LIMIT + WORK_PER_CONSTRAINT * count;
        self.system.enqueue_all();
        self.propagate().map_err(|fault| self.fail(fault))?;
        self.search_each(self.system.active(&[], 0), Score::UNLIMITED)
    }

    fn fail(&mut self, fault: Fault) -> Failure {
        let is_wanted = self.system.mode == Mode::Explaining && !self.system.is_abandoned();
        // That a type stays unknown, or that a guess at it is wrong, says less than any other failure.
        let is_vague = matches!(fault, Fault::Undecided(_) | Fault::Mismatch(Blame { reason: Reason::Guess, .. }));
        let progress = if is_vague { 0 } else { self.system.decisions.len() + 1 };
        let diagnostics = if is_wanted { self.explain(fault) } else { Vec::new() };
        Failure { progress, is_outscored: false, diagnostics }
    }

    /// Solves the constraints with a score below `limit`.
    fn search_each(&mut self, constraints: Vec<ConstraintId>, limit: Score) -> Outcome {
        if self.system.score >= limit {
            return Err(Failure::outscored());
        }
        self.components(constraints).iter().try_for_each(|component| self.search_once(component, limit))
    }

    /// Searches a component, unless the same one has been searched before.
    fn search_once(&mut self, component: &[ConstraintId], limit: Score) -> Outcome {
        self.system.steps += 1;
        if !self.system.spend(component.len()) {
            return Err(Failure::default());
        }
        if !self.system.has_backtracked || self.system.steps < STEPS_BEFORE_REMEMBERING {
            return self.search(component, limit);
        }
        let (key, start, slack) = (self.fingerprint(component), self.mark(), limit - self.system.score);
        match self.system.remembered.get(&key).cloned() {
            Some(Ok(solution)) if solution.cost < slack => {
                self.restore(&solution);
                return Ok(());
            }
            Some(Ok(_)) => return Err(Failure::outscored()),
            Some(Err((searched, failure))) if slack <= searched || !failure.is_outscored => return Err(failure),
            _ => {}
        }
        let outcome = self.search(component, limit);
        let entry = outcome.clone().map(|()| Rc::new(self.solution_since(start))).map_err(|failure| (slack, failure));
        self.system.remembered.insert(key, entry);
        outcome
    }

    /// Takes one step. Its alternatives come in tiers, of which a later one counts only if all before it have failed.
    fn search(&mut self, component: &[ConstraintId], limit: Score) -> Outcome {
        let step = self.next_step(component).map_err(|fault| self.fail(fault))?;
        let start = self.mark();
        let mut failure = None;
        for tier in 0..step.tiers() {
            let alternatives = self.alternatives(&step, tier);
            // Making the alternatives may have required something of their new variables.
            let tier_start = self.mark();
            if self.search_tier(component, &step, &alternatives, tier_start, limit, &mut failure) {
                return Ok(());
            }
            self.roll_back_to(start);
            if failure.as_ref().is_some_and(|failure| failure.is_outscored) {
                break;
            }
        }
        Err(failure.unwrap_or_default())
    }

    /// Leaves the best of the alternatives in force, if one has a solution.
    fn search_tier(
        &mut self,
        component: &[ConstraintId],
        step: &Step,
        alternatives: &[Alternative],
        start: Mark,
        limit: Score,
        failure: &mut Option<Failure>,
    ) -> bool {
        let mut best: Option<(&Alternative, Solution)> = None;
        for (index, alternative) in alternatives.iter().enumerate() {
            let (rank, limit) = match &best {
                None => (Ordering::Less, limit),
                Some((leader, _)) if self.is_superseded(step, alternative, leader) => continue,
                // One that ranks lower must have a better score. For any other, the same score will do.
                Some((leader, solution)) => match (self.rank(alternative, leader), start.score + solution.cost) {
                    (Ordering::Greater, score) => (Ordering::Greater, score),
                    (rank, score) => (rank, score.next()),
                },
            };
            if start.score + alternative.cost() >= limit || self.system.is_abandoned() {
                Failure::merge(failure, Failure::outscored());
                continue;
            }
            let taken = self.take(step, alternative).and_then(|()| self.propagate()).map_err(|fault| self.fail(fault));
            match taken.and_then(|()| self.search_each(self.system.active(component, start.constraints), limit)) {
                Ok(()) if best.is_none() && index + 1 == alternatives.len() => return true,
                Ok(()) => {
                    let solution = self.solution_since(start);
                    best = Some(match best {
                        Some(leader) if rank.is_eq() && leader.1.cost == solution.cost => {
                            self.break_tie(step, leader, (alternative, solution))
                        }
                        _ => (alternative, solution),
                    });
                }
                Err(new) => Failure::merge(failure, new),
            }
            self.system.has_backtracked = true;
            self.roll_back_to(start);
        }
        best.filter(|_| !self.system.is_abandoned()).map(|(_, solution)| self.restore(&solution)).is_some()
    }
}
