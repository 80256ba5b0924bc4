//! All that stays the same about one function while the solver tries one set of borrows after another.

use std::borrow::Cow;

use arclight_ir::analysis::{Cfg, Dominators, Liveness};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;

use super::ends::Ends;
use crate::facts::{Effects, Facts};

pub(super) struct Problem<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub facts: &'a Facts,
    pub cfg: Cfg,
    /// Where each reference's own uses end.
    pub ends: Ends,
    /// The instructions of each block that concern references or change memory.
    pub events: SecondaryMap<Block, Vec<Event<'a>>>,
    dominators: Dominators,
    homes: SecondaryMap<Value, Option<Block>>,
}

#[derive(Clone)]
pub(super) struct Event<'a> {
    pub inst: Inst,
    /// What it may do to memory, apart from releasing the function's own values.
    pub effects: Option<Cow<'a, Effects>>,
    /// The references whose counts it takes.
    pub consumed: Values,
}

impl<'a> Problem<'a> {
    pub fn new(module: &'a Module, function: &'a Function, facts: &'a Facts) -> Self {
        let cfg = Cfg::new(function);
        let uses = |inst| function.references_used_by(inst).collect();
        let ends = Ends::new(function, &cfg, |value| function.is_counted(value), uses);
        let event = |&inst: &Inst| {
            let data = &function.insts[inst];
            let acts = !data.op.is_pure()
                && !matches!(data.op, Op::Load | Op::EndLifetime | Op::Checked(_) | Op::CondFail(..));
            let effects = acts.then(|| facts.summaries.of(module, function, inst));
            let effects = effects.filter(|effects| effects.may_change_memory());
            let consumed = module.consumed_operands(function, data).filter(|&value| function.is_counted(value));
            let consumed: Values = if acts { consumed.collect() } else { Values::new() };
            let bounds_range =
                ends.after(inst).next().is_some() || data.results.iter().any(|&result| function.is_counted(result));
            (effects.is_some() || !consumed.is_empty() || bounds_range).then_some(Event { inst, effects, consumed })
        };
        let events =
            cfg.order.iter().map(|&block| (block, function.blocks[block].insts.iter().filter_map(event).collect()));
        let (events, dominators) = (events.collect(), Dominators::new(&cfg));
        Self { module, function, facts, cfg, ends, events, dominators, homes: function.defining_blocks() }
    }

    pub fn liveness(&self) -> &Liveness {
        &self.ends.liveness
    }

    /// Whether `owner` is the same object on every path to the block parameter `param`. One made inside a loop is a
    /// new object by the next trip: `best = Term(i)` must own it.
    pub fn precedes(&self, owner: Value, param: Value) -> bool {
        let homes = self.homes[owner].zip(self.homes[param]);
        homes.is_some_and(|(home, block)| home != block && self.dominators.dominates(home, block))
    }
}
