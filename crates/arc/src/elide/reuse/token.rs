//! Finds a use for an emptied cell's memory, which Perceus calls a reuse token: the next allocation of its class.

use std::collections::BTreeMap;

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use rustc_hash::FxHashSet;

use crate::evidence::{Cell, Teardown};

/// How many blocks a token may be carried through.
const FARTHEST: usize = 100;

/// Carries the token of `release`, in `home`, to the allocations that no other token has `taken`.
pub(super) fn follow(
    function: &Function,
    cfg: &Cfg,
    home: Block,
    release: Inst,
    cell: Cell,
    taken: &mut FxHashSet<Inst>,
) -> Teardown {
    let allocation = Op::AllocRef(cell.class, Placement::Heap);
    let mut teardown = Teardown { release, cell, reusers: Vec::new(), frees: Vec::new(), unchanged: Vec::new() };
    // A block has the token if all its predecessors pass it on, so no loop is ever entered with it.
    let (mut passing, mut wanting) = (Vec::new(), FxHashSet::default());
    let mut frontier = BTreeMap::from([(cfg.rank(home), home)]);
    while let Some((_, block)) = frontier.pop_first().filter(|_| passing.len() < FARTHEST) {
        if block != home && !cfg.predecessors(block).iter().all(|source| passing.contains(source)) {
            continue;
        }
        let mut ahead =
            function.blocks[block].insts.iter().copied().skip_while(|&inst| block == home && inst != release);
        if let Some(reuser) = ahead.find(|&inst| function.insts[inst].op == allocation && taken.insert(inst)) {
            teardown.reusers.push(reuser);
            wanting.insert(block);
        } else {
            passing.push(block);
            let onward = function.edges(block).iter().map(|edge| (cfg.rank(edge.target), edge.target));
            frontier.extend(onward.filter(|&(rank, _)| rank > cfg.rank(block)));
        }
    }

    for &block in passing.iter().rev() {
        let is_wanted = |edge: &Edge| cfg.rank(edge.target) > cfg.rank(block) && wanting.contains(&edge.target);
        let edges = function.edges(block);
        if edges.iter().any(is_wanted) {
            teardown
                .frees
                .extend((0..edges.len()).filter(|&index| !is_wanted(&edges[index])).map(|index| (block, index)));
            wanting.insert(block);
        }
    }
    teardown
}
