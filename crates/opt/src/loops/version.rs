//! Gives a loop a fast copy, without the checks that one guard before it can make for all trips at once.
//!
//! ```text
//! loop(%i):                                guard(%first):
//!   cond_br %i < %n, body, done              unless is_unique %array: br original(%first)
//! body:                                      %buffer = load %array
//!   unless is_unique %array: copy it   =>    unless %first and %n - 1 are in range: br original(%first)
//!   %buffer = load %array                  fast(%i):
//!   cond_fail %i is out of range             cond_br %i < %n, body, done
//!   store %x, %buffer[%i]                  body:
//!   br loop(%i + 1)                          store %x, %buffer[%i]
//!                                            br fast(%i + 1)
//! ```
//!
//! If the guard fails, the original runs, so every trap comes when it did. The first write to a shared array makes it
//! unique, and the first read of a lazy global initialises it. When the guard has failed for such a reason, it is tried
//! again after each trip.

use arclight_ir::analysis::{Cfg, Loop};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::counters::Bound;
use super::guard::{Guard, Moment, can_require};
use super::trip::{Guesses, Motion, Trip, without_promise};
use super::{Survey, move_header, retarget};
use crate::body;
use crate::copies::{Copies, Renaming};
use crate::heat::{HOTTEST, Heat};
use crate::knowledge::Knowledge;
use crate::uniqueness::live_after_tests;

/// By heat, the size of the largest loop that is copied.
const LARGEST_LOOP: [usize; HOTTEST as usize + 1] = [0, 80, 300, 400];
/// The copy must be cheaper than the original by one part in this many.
const LEAST_GAIN: usize = 6;
/// What a call counts as in a trip's time, since a loop that waits for callees gains little.
const TIME_OF_CALL: usize = 25;

/// Tells whether any loop got a copy.
pub(crate) fn version_loops(module: &Module, function: &mut Function, heat: Heat, knowledge: &Knowledge) -> bool {
    let Some(survey) = Survey::new(module, function, knowledge) else { return false };
    let live = std::cell::LazyCell::new(|| live_after_tests(survey.function, &survey.cfg));
    let plan = |(found, heat): (Loop, Heat)| {
        (body::size_of(survey.function, &found.blocks) <= LARGEST_LOOP[heat as usize]).then_some(())?;
        let trip = usual_trip(&survey, &found, |trip, test| trip.stays_unique(&survey, test, &live));
        Some(Plan::new(&survey, found, trip)).filter(|plan| plan.pays(&survey))
    };
    let plans = survey.innermost_loops(heat).into_iter().filter_map(plan).collect_vec();
    if plans.is_empty() {
        return false;
    }
    let mut copies = Copies::default();
    plans.into_iter().for_each(|plan| plan.carry_out(module, function, &mut copies));
    copies.repair_uses(function, &Cfg::new(function));
    true
}

/// Guesses that every uniqueness test passes and no slow path is taken. Then drops the guesses that one guard could not
/// vouch for, until those that are left bear each other out.
fn usual_trip(survey: &Survey, found: &Loop, stays_unique: impl Fn(&Trip, Inst) -> bool) -> Trip {
    let function = survey.function;
    let insts = |block: Block| function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]);
    let is_slow = |edge: &Edge| {
        found.blocks.contains(&edge.target)
            && insts(edge.target).any(|data| survey.knowledge.is_rare_call(survey.module, data.op))
    };
    let mut guesses = Guesses::default();
    for data in found.blocks.iter().flat_map(|&block| insts(block)) {
        match data.op {
            Op::IsUnique(Uniqueness::Internal) | Op::BeginCow(Uniqueness::Internal) => {
                _ = guesses.insert(data.results[0], true)
            }
            Op::CondBr if is_slow(&data.edges[0]) != is_slow(&data.edges[1]) => {
                guesses.entry(data.args[0]).or_insert(is_slow(&data.edges[1]));
            }
            _ => {}
        }
    }
    loop {
        let trip = Trip::new(survey, found, guesses.clone());
        let is_run = |flag| !trip.defines(flag) || survey.homes[flag].is_some_and(|home| trip.blocks.contains(&home));
        guesses.retain(|&flag, &mut holds| match function.values[flag].def {
            Def::Result(test) if is_own_test(&trip, &function.insts[test]) => {
                is_run(flag) && holds && stays_unique(&trip, test)
            }
            _ => trip.is_fixed(flag),
        });
        if guesses.len() == trip.guesses.len() {
            return trip;
        }
    }
}

fn is_own_test(trip: &Trip, data: &InstData) -> bool {
    matches!(data.op, Op::IsUnique(Uniqueness::Internal) | Op::BeginCow(Uniqueness::Internal))
        && trip.defines(data.results[0])
}

/// What the fast copy of one loop will do without.
struct Plan {
    blocks: Vec<Block>,
    trip: Trip,
    bound: Option<Bound>,
    /// The fixed flags that are guessed.
    flags: Vec<Value>,
    /// The uniqueness tests: those of variables, and then those of slots in the order in which they are reached.
    tests: Vec<Inst>,
    /// Each `cond_fail` and `checked`, with the last trip that runs it.
    checks: Vec<(Inst, Moment)>,
    loads: Vec<Inst>,
    /// The projections that promise a test before any change to their object, whose tests are about to go.
    unpromised: FxHashSet<Value>,
}

impl Plan {
    fn new(survey: &Survey, found: Loop, trip: Trip) -> Self {
        let (function, bound) = (survey.function, Bound::find(survey, &trip));
        let (mut tests, mut checks, mut loads, mut unpromised) = (vec![], vec![], vec![], FxHashSet::default());
        for (block, inst, data) in trip.insts(function) {
            // A linear check on only some paths may well be there for the trips where it would fail, as in
            // `if i > 0 { a[i - 1] }`.
            let are_bounded = bound.is_some() && trip.always_runs(survey, block);
            let is_past_bound =
                bound.and_then(|bound| bound.onward).is_some_and(|onward| survey.dominators.dominates(onward, block));
            let last = if is_past_bound { Moment::Last } else { Moment::Leaving };
            let motion = data.results.first().and_then(|&result| trip.motion(result));
            match data.op {
                _ if trip.is_guessed_test(data) => tests.push(inst),
                Op::CondFail(..) if can_require(function, &trip, data.args[0], false, are_bounded) => {
                    checks.push((inst, last))
                }
                Op::Checked(_) if motion == Some(Motion::Fixed) || (motion.is_some() && are_bounded) => {
                    checks.push((inst, last))
                }
                Op::Load if motion.is_some() => loads.push(inst),
                op if op != without_promise(op) && trip.may_be_tested(survey, data.args[0]) => {
                    _ = unpromised.insert(data.results[0])
                }
                _ => {}
            }
        }
        let branches = trip.insts(function).filter(|(_, _, data)| trip.guessed_edge(data).is_some());
        let flags = branches.map(|(_, _, data)| data.args[0]).filter(|&flag| trip.is_fixed(flag)).collect();
        tests.sort_by_key(|&test| matches!(function.insts[test].op, Op::IsUnique(_)));
        Self { blocks: found.blocks, trip, bound, flags, tests, checks, loads, unpromised }
    }

    /// Whether the copy would be a loop with a way out, and enough faster than the original.
    fn pays(&self, survey: &Survey) -> bool {
        let (function, trip) = (survey.function, &self.trip);
        let insts = || trip.insts(function).map(|(_, _, data)| data);
        let has_exit = insts().flat_map(|data| trip.edges(data)).any(|edge| !self.blocks.contains(&edge.target));
        let time: usize = insts().map(|data| if data.op.is_call() { TIME_OF_CALL } else { body::cost(data) }).sum();
        let branches = insts().filter(|data| trip.edges(data).len() < data.edges.len()).count();
        let gain = 4 * branches + 2 * self.checks.len() + self.loads.len();
        has_exit
            && trip.always_runs(survey, trip.header)
            && branches + self.checks.len() > 0
            && gain >= 4.max(time / LEAST_GAIN)
    }

    fn carry_out(mut self, module: &Module, function: &mut Function, copies: &mut Copies) {
        let original = move_header(function, self.trip.header, &mut self.blocks);
        let mut guard = Guard::new(module, function, (&self.trip, self.bound, &self.unpromised), original);
        let hoisted = self.build_guard(&mut guard);
        let (last, arguments) = (guard.block, guard.arguments);
        let span = function.insts[function.terminator(original)].span;
        let fast = self.copy_trip(function, original, hoisted, copies);
        body::terminate(function, last, Op::Br, &[], vec![Edge::new(fast, &arguments)], span);

        // Each trip of the original ends by going back to the guard, or not.
        let (latch, params) = (function.add_block(), function.blocks[original].params.clone());
        retarget(function, &self.blocks, &FxHashMap::from_iter([(original, latch)]));
        let may_retry = function.add_param(original, Param::owned(Type::Bool));
        let args = body::add_params_like(function, latch, &params);
        let edges = vec![Edge::new(self.trip.header, &args), Edge::new(original, &[&args[..], &[may_retry]].concat())];
        body::terminate(function, latch, Op::CondBr, &[may_retry], edges, span);
    }

    /// Gives what the guard has in place of each result that the copy need not compute.
    fn build_guard(&self, guard: &mut Guard) -> Renaming {
        let data = |guard: &Guard, inst: Inst| guard.function.insts[inst].clone();
        // A flag may say that another thread has made some memory ready, so flags come first, and in the loop's order.
        self.flags.iter().for_each(|&flag| guard.require_throughout(flag, self.trip.guesses[&flag], Moment::First));
        let mut tested = FxHashSet::default();
        for &test in &self.tests {
            if tested.insert(self.trip.resolve(data(guard, test).args[0])) {
                guard.require_unique(test);
            }
        }
        guard.stop_retrying();

        let mut hoisted = Renaming::default();
        for &(check, last) in &self.checks {
            match data(guard, check) {
                InstData { op: Op::CondFail(..), args, .. } => guard.require_throughout(args[0], false, last),
                InstData { results, .. } => {
                    [Moment::First, last].into_iter().for_each(|moment| _ = guard.value(results[0], moment))
                }
            }
        }
        // The loop must end when its bound says, which it would not if the counter wrapped around.
        if let Some(bound) = self.bound.filter(|_| guard.has_looked_ahead()) {
            guard.value(bound.counter, Moment::Leaving);
        }
        for &load in &self.loads {
            let result = guard.function.result(load);
            hoisted.insert(result, guard.value(result, Moment::First));
        }
        let yes = guard.function.append(guard.block, Op::Const(1), &[], &[Type::Bool], guard.function.span)[0];
        hoisted.extend(self.tests.iter().map(|&test| (guard.function.result(test), yes)));
        hoisted
    }

    /// Gives the header of the copy.
    fn copy_trip(
        &self,
        function: &mut Function,
        original: Block,
        mut renaming: Renaming,
        copies: &mut Copies,
    ) -> Block {
        let blocks = [&[original], &self.trip.blocks[1..]].concat();
        let outcomes: FxHashMap<_, _> = (blocks.iter().map(|&block| function.terminator(block)))
            .filter_map(|branch| Some((branch, self.trip.guessed_edge(&function.insts[branch])?)))
            .collect();
        let adjust = |inst: Inst, mut data: InstData, renaming: &mut Renaming| {
            let is_checked = self.checks.iter().any(|check| check.0 == inst);
            match data.op {
                _ if self.tests.contains(&inst) || self.loads.contains(&inst) => {
                    renaming.extend(data.results.get(1).map(|&same| (same, data.args[0])));
                    return None;
                }
                Op::CondFail(..) if is_checked => return None,
                Op::Checked(check) if is_checked => data.op = Op::Binary(check.wrapping()),
                Op::CondBr if let Some(&index) = outcomes.get(&inst) => {
                    let taken = data.edges[index].clone();
                    body::make_jump(&mut data, taken);
                }
                op if data.results.first().is_some_and(|result| self.unpromised.contains(result)) => {
                    data.op = without_promise(op)
                }
                _ => {}
            }
            Some(data)
        };
        let twins = blocks.iter().map(|&block| copies.copy_block(function, block, &mut renaming, adjust)).collect_vec();
        retarget(function, &twins, &blocks.into_iter().zip(twins.clone()).collect());
        twins[0]
    }
}
