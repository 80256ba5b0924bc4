//! Searches backward from an instruction, along every path that leads to it.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use rustc_hash::FxHashSet;

use crate::facts::{Facts, Location};

/// How many instructions one search may pass. It keeps a pass linear in the size of a function.
pub(super) const BUDGET: usize = 300;

/// What lies behind an instruction.
pub(super) struct Behind {
    /// The nearest instruction that was sought, on each path.
    pub found: Vec<Inst>,
    /// Every instruction between those and the start.
    pub between: Vec<Inst>,
}

impl Behind {
    /// Whether `value` gets a new meaning on the way, as it does on a loop's next trip.
    pub fn redefines(&self, function: &Function, value: Value) -> bool {
        self.between.iter().any(|&inst| match function.values[value].def {
            Def::Result(def) => inst == def,
            Def::Param(block) => function.insts[inst].edges.iter().any(|edge| edge.target == block),
        })
    }
}

/// Looks back from before the `position`th instruction of `block`. Fails if some path has nothing that is sought.
pub(super) fn look_back(
    function: &Function,
    cfg: &Cfg,
    block: Block,
    position: usize,
    is_sought: impl Fn(&InstData) -> bool,
) -> Option<Behind> {
    let mut behind = Behind { found: Vec::new(), between: Vec::new() };
    let mut visited = FxHashSet::default();
    let mut pending = vec![(block, position)];
    'paths: while let Some((block, end)) = pending.pop() {
        for &inst in function.blocks[block].insts[..end].iter().rev() {
            if is_sought(&function.insts[inst]) {
                behind.found.extend((!behind.found.contains(&inst)).then_some(inst));
                continue 'paths;
            }
            behind.between.push(inst);
            if behind.between.len() > BUDGET {
                return None;
            }
        }
        if block == function.entry() {
            return None;
        }
        let sources = cfg.predecessors(block).iter().filter(|&&source| visited.insert(source));
        pending.extend(sources.map(|&source| (source, function.blocks[source].insts.len())));
    }
    Some(behind)
}

/// Whether `value` was loaded from a slot that nothing may write before the `position`th instruction of `block`.
pub(super) fn still_holds(
    module: &Module,
    function: &Function,
    facts: &Facts,
    cfg: &Cfg,
    block: Block,
    position: usize,
    value: Value,
) -> bool {
    let Some(load) = function.def_inst(value).filter(|data| data.op == Op::Load) else { return false };
    let slot = Location::of(module, function, load.args[0]);
    let writes = |&inst: &Inst| facts.summaries.of(module, function, inst).writes.contains(slot);
    let behind = look_back(function, cfg, block, position, |data| data.results.contains(&value));
    behind.is_some_and(|behind| !behind.between.iter().any(writes))
}
