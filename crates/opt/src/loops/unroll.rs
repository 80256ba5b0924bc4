//! Replaces a small loop that makes a few trips, known in number, by one copy of its body for each.
//!
//! ```text
//!   br loop(0)                          apply @use(0)
//! loop(%i):                       =>    apply @use(1)
//!   cond_br %i < 2, body, done          br done
//! body:
//!   apply @use(%i)
//!   br loop(%i + 1)
//! ```
//!
//! The pass only puts copies of a trip in front of the loop, which is always right. The count decides how many are worth
//! making: `simplify` then finds that the last of them leaves, and removes the loop.

use arclight_ir::analysis::{Cfg, Loop};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::counters::Bound;
use super::trip::{Guesses, Trip};
use super::{Survey, move_header, retarget};
use crate::body;
use crate::copies::{Copies, Renaming};
use crate::heat::{HOTTEST, Heat};
use crate::knowledge::Knowledge;

/// By heat, the most that all the copies may cost. A short loop that is in no other is not worth any.
const LARGEST_UNROLLING: [usize; HOTTEST as usize + 1] = [0, 0, 100, 200];
const MOST_TRIPS: i64 = 8;

/// Tells whether any loop was unrolled.
pub(crate) fn unroll_loops(module: &Module, function: &mut Function, heat: Heat, knowledge: &Knowledge) -> bool {
    let Some(survey) = Survey::new(module, function, knowledge) else { return false };
    let plan = |(found, heat): (Loop, Heat)| {
        let has_call = |&block: &Block| {
            let mut ops = survey.function.blocks[block].insts.iter().map(|&inst| survey.function.insts[inst].op);
            ops.any(|op| op.is_call() && module.slow_path(op).is_none())
        };
        let (size, largest) = (body::size_of(survey.function, &found.blocks), LARGEST_UNROLLING[heat as usize]);
        (size < largest && !found.blocks.iter().any(has_call)).then_some(())?;
        let passes = passes(&survey, &found).filter(|&passes| passes * size <= largest)?;
        Some((found, passes + 1))
    };
    let plans = survey.innermost_loops(heat).into_iter().filter_map(plan).collect_vec();
    if plans.is_empty() {
        return false;
    }
    let mut copies = Copies::default();
    plans.into_iter().for_each(|(found, trips)| peel(function, found, trips, &mut copies));
    copies.repair_uses(function, &Cfg::new(function));
    true
}

/// How many trips pass the loop's bound, if that is a small constant.
fn passes(survey: &Survey, found: &Loop) -> Option<usize> {
    let function = survey.function;
    let entries = survey.cfg.incoming(function, found.header).filter(|(source, _)| !found.blocks.contains(source));
    let (_, entry) = entries.exactly_one().ok()?;
    let bound = Bound::find(survey, &Trip::new(survey, found, Guesses::default()))?;
    let first = function.constant(body::passed_along(function, entry, bound.counter))?;
    let (step, limit) = (bound.step.constant(function)?, function.constant(bound.limit)?);
    let is_short = |value: i64| if value == limit { bound.is_inclusive } else { (value < limit) == bound.is_ascending };
    (0..=MOST_TRIPS).position(|trip| {
        step.checked_mul(trip).and_then(|moved| first.checked_add(moved)).is_some_and(|value| !is_short(value))
    })
}

/// Puts copies of the loop's body in front of it. They are made from last to first, so that each knows its successor.
fn peel(function: &mut Function, Loop { header, mut blocks }: Loop, trips: usize, copies: &mut Copies) {
    let original = move_header(function, header, &mut blocks);
    let mut next = original;
    for _ in 0..trips {
        let mut renaming = Renaming::default();
        let twins = blocks
            .iter()
            .map(|&block| copies.copy_block(function, block, &mut renaming, |_, data, _| Some(data)))
            .collect_vec();
        let mut targets: FxHashMap<_, _> = blocks.iter().copied().zip(twins.clone()).collect();
        targets.insert(original, std::mem::replace(&mut next, twins[0]));
        retarget(function, &twins, &targets);
    }
    let (edge, span) =
        (Edge::new(next, &function.blocks[header].params), function.insts[function.terminator(original)].span);
    body::terminate(function, header, Op::Br, &[], vec![edge], span);
}
