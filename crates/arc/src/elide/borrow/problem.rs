//! One function, with the analyses that the search for anchors and the search for threats both look at.

use arclight_ir::analysis::{Cfg, Dominators, Liveness};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;

use crate::facts::Facts;

pub(super) struct Problem<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub facts: &'a Facts,
    pub cfg: Cfg,
    dominators: Dominators,
    pub liveness: Liveness,
    homes: SecondaryMap<Value, Option<Block>>,
}

impl<'a> Problem<'a> {
    pub fn new(module: &'a Module, function: &'a Function, facts: &'a Facts) -> Self {
        let cfg = Cfg::new(function);
        let (dominators, liveness) = (Dominators::new(&cfg), Liveness::new(function, &cfg));
        let homes = function.defining_blocks();
        Self { module, function, facts, cfg, dominators, liveness, homes }
    }

    /// Whether `owner` is the same object on every path to the block parameter `param`. One made inside a loop is a
    /// new object by the next trip: `best = Term(i)` must own it.
    pub fn precedes(&self, owner: Value, param: Value) -> bool {
        let homes = self.homes[owner].zip(self.homes[param]);
        homes.is_some_and(|(home, block)| home != block && self.dominators.dominates(home, block))
    }
}
