//! Splits constraints into groups that share no variable, and recognises a group that has been seen before.

use std::mem::Discriminant;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::*;
use crate::solve::{Literals, Waiting};

/// Two components with the same fingerprint have the same solutions.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint {
    /// The kind of each constraint, and a number that tells those of one kind apart.
    constraints: Vec<(Discriminant<Constraint>, usize)>,
    types: Vec<Type>,
    variables: Vec<(u32, Literals, Vec<Waiting>)>,
}

/// The variables of some constraints, each with the first of those constraints that reaches it.
type Reached = IndexMap<u32, (Type, usize), FxBuildHasher>;

impl Checker<'_> {
    /// Each component keeps the order of its constraints.
    pub(super) fn components(&self, constraints: Vec<ConstraintId>) -> Vec<Vec<ConstraintId>> {
        if constraints.len() < 2 {
            return if constraints.is_empty() { Vec::new() } else { vec![constraints] };
        }
        let mut leaders: Vec<_> = (0..constraints.len()).collect();
        self.reach(&constraints, |a, b| {
            let (a, b) = (leader(&mut leaders, a), leader(&mut leaders, b));
            leaders[a.max(b)] = a.min(b);
        });
        let mut groups = IndexMap::<usize, Vec<_>, FxBuildHasher>::default();
        for (position, id) in constraints.into_iter().enumerate() {
            groups.entry(leader(&mut leaders, position)).or_default().push(id);
        }
        groups.into_values().collect()
    }

    /// Finds the constraints' variables, and those that their requirements name. Calls `join` with the positions of two
    /// constraints that reach the same one.
    fn reach(&self, constraints: &[ConstraintId], mut join: impl FnMut(usize, usize)) -> Reached {
        let mut reached = Reached::default();
        let mut pending = Vec::new();
        for (position, &id) in constraints.iter().enumerate() {
            self.system.each_type(self.system.constraint(id), |ty| pending.push(ty));
            while let Some(ty) = pending.pop() {
                self.solver.each_variable(ty, &mut |index, variable| match reached.get(&index) {
                    Some(&(_, first)) => join(first, position),
                    None => {
                        reached.insert(index, (variable, position));
                        pending.extend(self.solver.waiting(variable).iter().filter_map(|waiting| waiting.ty()));
                    }
                });
            }
        }
        reached
    }

    pub(super) fn fingerprint(&self, component: &[ConstraintId]) -> Fingerprint {
        let (mut print, solver) = (Fingerprint::default(), &self.solver);
        for constraint in component.iter().map(|&id| self.system.constraint(id)) {
            let detail = match *constraint {
                Constraint::Returns { span, .. } | Constraint::Payload { span, .. } => span.start as usize,
                Constraint::Literal { kind, .. } => kind as usize,
                Constraint::Decide { default, .. } => default.map_or(0, |ty| ty.0 as usize),
                Constraint::Lambda(id) => id.index(),
                Constraint::KeyPath(id) | Constraint::Capability(id) => id.index(),
                Constraint::Body(id) => id.index(),
                Constraint::Lookup(id) | Constraint::Uniform(id) | Constraint::Overload(id, _) => id.index(),
                Constraint::Pointer { is_inout, .. } => usize::from(is_inout),
                Constraint::Convert { .. }
                | Constraint::Coerce { .. }
                | Constraint::Parts { .. }
                | Constraint::Unwrappable { .. }
                | Constraint::Upcast { .. } => 0,
            };
            print.constraints.push((std::mem::discriminant(constraint), detail));
            self.system.each_type(constraint, |ty| print.types.push(solver.resolve(ty)));
        }
        for (index, (variable, _)) in self.reach(component, |_, _| {}) {
            let waiting = solver.waiting(variable).iter().map(|it| it.map(|ty| solver.resolve(ty)));
            print.variables.push((index, solver.literals(variable), waiting.collect()));
        }
        print
    }
}

/// The representative of a set in a union-find forest.
fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}
