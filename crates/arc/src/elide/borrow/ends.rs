//! Where live ranges end. That is where insertion releases a value, unless its count is handed on.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;

/// The ends of the references in one function.
pub(super) struct Ends {
    pub liveness: Liveness,
    last_uses: SecondaryMap<Inst, Values>,
    unused_results: SecondaryMap<Inst, Values>,
    unused_params: SecondaryMap<Block, Values>,
}

impl Ends {
    /// The ends of the values that are `wanted`, when each instruction uses those that `uses` gives.
    pub fn new(function: &Function, cfg: &Cfg, wanted: impl Fn(Value) -> bool, uses: impl Fn(Inst) -> Values) -> Self {
        let liveness = Liveness::of_uses(function, cfg, &uses);
        let (mut last_uses, mut unused_results) = (SecondaryMap::<_, Values>::new(), SecondaryMap::<_, Values>::new());
        let mut unused_params = SecondaryMap::<_, Values>::new();
        // A value is live in the block that is being walked if this names that block.
        let mut live_in = SecondaryMap::<Value, Option<Block>>::with_capacity(function.values.len());
        for &block in &cfg.order {
            let successors = function.edges(block).iter().map(|edge| edge.target);
            successors.flat_map(|target| liveness.live_in(target)).for_each(|&value| live_in[value] = Some(block));
            for &inst in function.blocks[block].insts.iter().rev() {
                for &result in function.insts[inst].results.iter().filter(|&&result| wanted(result)) {
                    if live_in[result] != Some(block) {
                        unused_results[inst].push(result);
                    }
                }
                for used in uses(inst) {
                    if live_in[used].replace(block) != Some(block) {
                        last_uses[inst].push(used);
                    }
                }
            }
            for &param in &function.blocks[block].params {
                if wanted(param) && live_in[param] != Some(block) {
                    unused_params[block].push(param);
                }
            }
        }
        Self { liveness, last_uses, unused_results, unused_params }
    }

    /// The values that `inst` uses for the last time.
    pub fn last_used_by(&self, inst: Inst) -> &[Value] {
        &self.last_uses[inst]
    }

    /// The values that end right after `inst`, which is not a branch.
    pub fn after(&self, inst: Inst) -> impl Iterator<Item = Value> {
        self.last_uses[inst].iter().chain(&self.unused_results[inst]).copied()
    }

    /// The values that end on an edge out of `block`: those that only the branch, or only its other edges, need.
    pub fn on_edge(&self, function: &Function, block: Block, edge: &Edge) -> impl Iterator<Item = Value> {
        let others = function.edges(block).iter().filter(|other| other.target != edge.target);
        let elsewhere = others.flat_map(|other| self.liveness.live_in(other.target));
        let only_elsewhere = elsewhere.filter(|&&value| !self.liveness.is_live_in(value, edge.target));
        self.last_uses[function.terminator(block)].iter().chain(only_elsewhere).copied()
    }

    /// The parameters that end as soon as `block` is entered.
    pub fn on_entry(&self, block: Block) -> impl Iterator<Item = Value> {
        self.unused_params[block].iter().copied()
    }

    /// The values that are live on entry to a successor of `block`.
    pub fn live_out(&self, function: &Function, block: Block) -> impl Iterator<Item = Value> {
        function.edges(block).iter().map(|edge| self.liveness.live_in(edge.target)).kmerge().dedup().copied()
    }
}
