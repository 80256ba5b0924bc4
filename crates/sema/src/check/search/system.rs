//! The constraints of one statement, with a trail of changes so that the search can go back.

use std::collections::VecDeque;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use smallvec::SmallVec;

use super::components::Fingerprint;
use super::*;
use crate::solve::Snapshot;

pub type ConstraintId = usize;

/// The best solution of a component, or the slack within which it has none.
type Remembered = Result<Rc<Solution>, (Score, Failure)>;

#[derive(Default)]
pub struct System {
    pub sites: PrimaryMap<SiteId, Rc<Site>>,
    pub lambdas: PrimaryMap<LambdaId, Rc<Lambda>>,
    pub key_paths: PrimaryMap<KeyPathId, KeyPath>,
    pub bodies: PrimaryMap<BodyId, DeferredBody>,
    /// While constraints are generated: the closures around the expression at hand, and the locals that they declare.
    pub open_lambdas: Vec<LambdaId>,
    pub open_locals: Vec<(LocalId, Type)>,
    /// While constraints are generated: the type of each chain that starts with `.name`, innermost last.
    pub implicit_bases: Vec<Type>,
    /// The payload of each optional chain or `try?`, with the type of its operand.
    pub flattened: FxHashMap<Type, Type>,
    /// It uses something that has been reported as wrong, so nothing more is said of it.
    pub is_poisoned: bool,
    /// Whether the function or closure at hand is `async`.
    pub is_async: bool,
    pub mode: Mode,
    pub decisions: Vec<Decision>,
    /// The decisions of the final solution, by what they are about.
    pub choices: SecondaryMap<SiteId, Option<Choice>>,
    pub chosen_attempts: SecondaryMap<BodyId, usize>,
    pub(super) score: Score,
    pub(super) steps: usize,
    pub(super) has_backtracked: bool,
    pub(super) work_left: usize,
    pub(super) remembered: FxHashMap<Fingerprint, Remembered>,
    constraints: Vec<Entry>,
    /// For each variable, the constraints to look at again when it changes.
    watchers: FxHashMap<u32, SmallVec<[ConstraintId; 4]>>,
    trail: Vec<Change>,
    /// The light constraints to simplify, and the heavy ones.
    queues: [VecDeque<ConstraintId>; 2],
    /// The watchers of the variables that changed before this point are in the queues.
    noticed: Snapshot,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Solving,
    /// One overload is being tried by itself, to see whether it can fit.
    Trying,
    /// The search has failed, and runs again to say why.
    Explaining,
}

#[derive(Clone)]
pub enum Decision {
    Site(SiteId, Choice),
    /// Which attempt at the body counts.
    Body(BodyId, usize),
    /// Two declarations are equally good here.
    Ambiguous(SiteId, [Entity; 2]),
}

struct Entry {
    constraint: Constraint,
    is_active: bool,
    is_queued: bool,
}

enum Change {
    Retired(ConstraintId),
    Watched(u32),
}

/// A state that the search can return to.
#[derive(Clone, Copy)]
pub struct Mark {
    solver: Snapshot,
    trail: usize,
    decisions: usize,
    pub(super) constraints: usize,
    pub(super) score: Score,
}

/// All that solving a component added.
pub struct Solution {
    bindings: Vec<(u32, Type)>,
    pub decisions: Vec<Decision>,
    pub cost: Score,
}

impl System {
    pub(super) fn constraint_count(&self) -> usize {
        self.constraints.len()
    }

    pub(super) fn constraint(&self, id: ConstraintId) -> &Constraint {
        &self.constraints[id].constraint
    }

    /// Every constraint on the current path of the search, solved or not.
    pub fn all_constraints(&self) -> impl Iterator<Item = &Constraint> {
        self.constraints.iter().map(|entry| &entry.constraint)
    }

    /// The unsolved ones among `earlier` and those from `first_new` on.
    pub(super) fn active(&self, earlier: &[ConstraintId], first_new: ConstraintId) -> Vec<ConstraintId> {
        let all = earlier.iter().copied().chain(first_new..self.constraints.len());
        all.filter(|&id| self.constraints[id].is_active).collect()
    }

    pub fn post(&mut self, constraint: Constraint) {
        let id = self.add(constraint);
        self.enqueue(id);
    }

    pub fn post_site(&mut self, site: Site) -> SiteId {
        let id = self.sites.push(Rc::new(Site { is_in_async_code: self.is_async, ..site }));
        self.post(Constraint::Lookup(id));
        id
    }

    fn add(&mut self, constraint: Constraint) -> ConstraintId {
        self.constraints.push(Entry { constraint, is_active: true, is_queued: false });
        self.constraints.len() - 1
    }

    pub(super) fn retire(&mut self, id: ConstraintId) {
        self.constraints[id].is_active = false;
        self.trail.push(Change::Retired(id));
    }

    fn enqueue(&mut self, id: ConstraintId) {
        let entry = &mut self.constraints[id];
        let is_heavy = entry.constraint.is_heavy();
        if entry.is_active && !entry.is_queued && !(is_heavy && self.mode == Mode::Trying) {
            entry.is_queued = true;
            self.queues[usize::from(is_heavy)].push_back(id);
        }
    }

    pub(super) fn enqueue_all(&mut self) {
        (0..self.constraints.len()).for_each(|id| self.enqueue(id));
    }

    /// The queues that the current mode works on. Trying an overload leaves the heavy one as it found it.
    fn open_queues(&mut self) -> (&mut [VecDeque<ConstraintId>], &mut [Entry]) {
        (&mut self.queues[..if self.mode == Mode::Trying { 1 } else { 2 }], &mut self.constraints)
    }

    /// False once the limit on work is reached.
    pub(super) fn spend(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        !self.is_abandoned()
    }

    pub fn is_too_complex(&self) -> bool {
        self.work_left == 0
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.is_poisoned || self.is_too_complex()
    }
}

impl Checker<'_> {
    /// Adds a constraint that has just been found to wait.
    pub(super) fn post_waiting(&mut self, constraint: Constraint) {
        let id = self.system.add(constraint);
        self.watch(id);
    }

    pub(super) fn watch(&mut self, id: ConstraintId) {
        let mut variables = SmallVec::<[u32; 8]>::new();
        let constraint = self.system.constraint(id);
        self.system.each_type(constraint, |ty| self.solver.each_variable(ty, &mut |index, _| variables.push(index)));
        for variable in variables {
            let watchers = self.system.watchers.entry(variable).or_default();
            if !watchers.iter().rev().take(4).any(|&watcher| watcher == id) {
                watchers.push(id);
                self.system.trail.push(Change::Watched(variable));
            }
        }
    }

    /// The next constraint that is new, or one of whose variables has changed.
    pub(super) fn dequeue(&mut self) -> Option<ConstraintId> {
        let system = &mut self.system;
        for variable in self.solver.changed_since(system.noticed) {
            for position in 0..system.watchers.get(&variable).map_or(0, SmallVec::len) {
                system.enqueue(system.watchers[&variable][position]);
            }
        }
        system.noticed = self.solver.snapshot();
        let (queues, constraints) = system.open_queues();
        let id = queues.iter_mut().find_map(VecDeque::pop_front)?;
        constraints[id].is_queued = false;
        Some(id)
    }

    /// Starts on a new statement. Returns the system of the statement around it, if there is one.
    pub fn open_system(&mut self) -> System {
        let is_async = self.system.is_async;
        std::mem::replace(
            &mut self.system,
            System { noticed: self.solver.snapshot(), is_async, work_left: 1, ..System::default() },
        )
    }

    pub fn mark(&self) -> Mark {
        let system = &self.system;
        Mark {
            solver: self.solver.snapshot(),
            trail: system.trail.len(),
            decisions: system.decisions.len(),
            constraints: system.constraints.len(),
            score: system.score,
        }
    }

    pub fn roll_back_to(&mut self, mark: Mark) {
        self.solver.roll_back(mark.solver);
        let system = &mut self.system;
        let (queues, constraints) = system.open_queues();
        queues.iter_mut().flat_map(|queue| queue.drain(..)).for_each(|id| constraints[id].is_queued = false);
        for change in system.trail.drain(mark.trail..).rev() {
            match change {
                Change::Retired(id) => system.constraints[id].is_active = true,
                Change::Watched(variable) => drop(system.watchers.get_mut(&variable).and_then(SmallVec::pop)),
            }
        }
        system.constraints.truncate(mark.constraints);
        system.decisions.truncate(mark.decisions);
        (system.score, system.noticed) = (mark.score, mark.solver);
    }

    pub(super) fn solution_since(&self, mark: Mark) -> Solution {
        Solution {
            bindings: self.solver.bindings_since(mark.solver),
            decisions: self.system.decisions[mark.decisions..].to_vec(),
            cost: self.system.score - mark.score,
        }
    }

    /// Puts a component's solution back in force. Nothing looks at that component's constraints again.
    pub(super) fn restore(&mut self, solution: &Solution) {
        self.solver.rebind(&solution.bindings);
        self.system.decisions.extend_from_slice(&solution.decisions);
        self.system.score += solution.cost;
        self.system.noticed = self.solver.snapshot();
    }
}
