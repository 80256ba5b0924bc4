//! The counters of a loop, and the test of one that bounds how many trips it makes.

use arclight_ir::*;

use super::Survey;
use super::trip::{Trip, signed_check};
use crate::ranges::condition;

/// The fixed amount by which a counter changes on each trip.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub amount: Value,
    pub is_subtracted: bool,
}

impl Step {
    /// The step from a parameter of the header to what the `next` trip gets for it.
    pub fn between(function: &Function, trip: &Trip, param: Value, next: Value) -> Option<Self> {
        let data = function.def_inst(next).filter(|_| function.ty(param) == Type::I64)?;
        let (check, [a, b]) = (signed_check(data.op)?, [0, 1].map(|index| trip.resolve(data.args[index])));
        let amount = match check {
            CheckedOp::Sadd | CheckedOp::Ssub if a == param => b,
            CheckedOp::Sadd if b == param => a,
            _ => return None,
        };
        trip.is_fixed(amount).then_some(Self { amount, is_subtracted: check == CheckedOp::Ssub })
    }

    pub fn constant(self, function: &Function) -> Option<i64> {
        let amount = function.constant(self.amount)?;
        if self.is_subtracted { amount.checked_neg() } else { Some(amount) }
    }
}

/// A test that every trip makes, and that ends the loop unless a counter is still short of a fixed limit. The loop may
/// have other exits, and so end sooner.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub counter: Value,
    pub step: Step,
    pub limit: Value,
    pub is_ascending: bool,
    /// Whether the loop goes on when the counter is at the limit.
    pub is_inclusive: bool,
    /// Where a trip goes on, unless it has other ways there too.
    pub onward: Option<Block>,
}

impl Bound {
    /// A test for inequality counts as one for order. They agree if the counter moves by one and starts short of the limit.
    pub fn find(survey: &Survey, trip: &Trip) -> Option<Self> {
        let function = survey.function;
        trip.blocks.iter().filter(|&&block| trip.always_runs(survey, block)).find_map(|&block| {
            let branch = Some(&function.insts[function.terminator(block)]).filter(|branch| branch.op == Op::CondBr)?;
            let [stays, other_stays] = [0, 1].map(|index| trip.blocks.contains(&branch.edges[index].target));
            let is_exit = stays != other_stays && trip.edges(branch).len() == 2;
            let (comparison, a, b) = condition(function, branch.args[0], stays).filter(|_| is_exit)?;
            let [a, b] = [a, b].map(|value| trip.resolve(value));
            let (counter, limit) = if trip.is_fixed(b) { (a, b) } else { Some((b, a)).filter(|_| trip.is_fixed(a))? };
            let step = *trip.counters.get(&counter)?;
            let is_ascending = match (comparison, step.constant(function)) {
                (Comparison::Slt | Comparison::Sle, _) => counter == a,
                (Comparison::Ne, Some(unit @ (1 | -1))) => unit == 1,
                _ => return None,
            };
            let onward = Some(branch.edges[usize::from(!stays)].target);
            let onward = onward.filter(|&onward| survey.cfg.predecessors(onward).len() == 1);
            Some(Self { counter, step, limit, is_ascending, is_inclusive: comparison == Comparison::Sle, onward })
        })
    }
}
