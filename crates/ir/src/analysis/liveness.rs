//! Where each counted reference still has a use ahead.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::Cfg;
use crate::{Block, Function, Inst, Value, Values};

/// The references that are live on entry to each block. The size is that of the live ranges, not blocks times values.
pub struct Liveness {
    /// Sorted, and without the block's own parameters.
    live_in: SecondaryMap<Block, Vec<Value>>,
}

impl Liveness {
    /// Liveness by [`Function::kept_alive_by`].
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        Self::of_uses(function, cfg, |inst| function.kept_alive_by(inst))
    }

    /// Liveness when each instruction uses just the values that `uses` gives for it.
    pub fn of_uses(function: &Function, cfg: &Cfg, uses: impl Fn(Inst) -> Values) -> Self {
        let homes = function.defining_blocks();
        let mut distant_uses = Vec::new();
        for &block in &cfg.order {
            let used = function.blocks[block].insts.iter().flat_map(|&inst| uses(inst));
            distant_uses.extend(used.filter(|&value| homes[value] != Some(block)).map(|value| (value, block)));
        }
        distant_uses.sort_unstable();

        let mut live_in = SecondaryMap::<Block, Vec<Value>>::with_capacity(function.blocks.len());
        let mut pending = Vec::new();
        for (value, user) in distant_uses {
            pending.push(user);
            while let Some(block) = pending.pop() {
                if homes[value] != Some(block) && live_in[block].last() != Some(&value) {
                    live_in[block].push(value);
                    pending.extend(cfg.predecessors(block));
                }
            }
        }
        Self { live_in }
    }

    /// The values that are live on entry to `block`, apart from its parameters.
    #[inline]
    pub fn live_in(&self, block: Block) -> &[Value] {
        &self.live_in[block]
    }

    /// Whether `value` is live on entry to `block`.
    #[inline]
    pub fn is_live_in(&self, value: Value, block: Block) -> bool {
        self.live_in[block].binary_search(&value).is_ok()
    }

    /// Shows `visit` each instruction, with the values that are live after it. It goes backward through each block.
    pub fn walk_back(function: &Function, cfg: &Cfg, mut visit: impl FnMut(Inst, &FxHashSet<Value>)) {
        let liveness = Self::new(function, cfg);
        for &block in &cfg.order {
            let mut live = liveness.live_out(function, block);
            for &inst in function.blocks[block].insts.iter().rev() {
                visit(inst, &live);
                function.insts[inst].results.iter().for_each(|result| _ = live.remove(result));
                live.extend(function.kept_alive_by(inst));
            }
        }
    }

    /// The values that are live on entry to a successor of `block`.
    pub fn live_out(&self, function: &Function, block: Block) -> FxHashSet<Value> {
        function.edges(block).iter().flat_map(|edge| self.live_in(edge.target)).copied().collect()
    }
}

impl Function {
    /// The counted references that must be alive for `inst`: its operands, the objects that its addresses point into,
    /// and what those borrow from.
    pub fn kept_alive_by(&self, inst: Inst) -> Values {
        let mut kept = Values::new();
        for reference in self.references_used_by(inst) {
            kept.push(reference);
            kept.extend(self.owners.get(&reference).into_iter().flatten().copied());
        }
        kept
    }

    /// Like [`Function::kept_alive_by`], except that a marker needs nothing.
    pub fn needed_by(&self, inst: Inst) -> Values {
        if self.marked_by(inst).is_some() { Values::new() } else { self.kept_alive_by(inst) }
    }

    /// The counted references among the operands of `inst`, and the objects that its addresses point into.
    #[inline]
    pub fn references_used_by(&self, inst: Inst) -> impl Iterator<Item = Value> + '_ {
        self.insts[inst].operands().map(|operand| self.base(operand)).filter(|&base| self.is_counted(base))
    }

    /// Whether `value` is owned or guaranteed.
    #[inline]
    pub fn is_counted(&self, value: Value) -> bool {
        self.ownership(value) != crate::Ownership::Trivial
    }

    /// Whether `value` is a guaranteed parameter, which the caller keeps alive throughout.
    pub fn is_guaranteed_parameter(&self, value: Value) -> bool {
        self.ownership(value) == crate::Ownership::Guaranteed && self.params().contains(&value)
    }

    /// The block that defines each value of the body.
    pub fn defining_blocks(&self) -> SecondaryMap<Value, Option<Block>> {
        let mut homes = SecondaryMap::with_capacity(self.values.len());
        for &block in &self.order {
            let results = self.blocks[block].insts.iter().flat_map(|&inst| &self.insts[inst].results);
            for &value in self.blocks[block].params.iter().chain(results) {
                homes[value] = Some(block);
            }
        }
        homes
    }
}
