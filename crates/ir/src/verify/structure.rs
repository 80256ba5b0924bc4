//! The rules for blocks, edges and SSA.

use cranelift_entity::EntitySet;

use super::Fault;
use crate::analysis::{Cfg, Dominators};
use crate::*;

/// What must hold before the control-flow graph can even be built.
pub(super) fn check_blocks(function: &Function) -> Result<(), Fault> {
    let mut listed = EntitySet::new();
    listed.extend(function.order.iter().copied());
    for &block in &function.order {
        let Some((&last, rest)) = function.blocks[block].insts.split_last() else {
            return Err(Fault { inst: None, rule: "a block is empty".into() });
        };
        if !function.insts[last].op.is_terminator() {
            return Err(Fault::at(last, "the block does not end in a terminator"));
        }
        let leaves_block = |data: &InstData| data.op.is_terminator() || !data.edges.is_empty();
        if let Some(&early) = rest.iter().find(|&&inst| leaves_block(&function.insts[inst])) {
            return Err(Fault::at(early, "only a block's last instruction may leave it"));
        }
        if function.edges(block).iter().any(|edge| edge.target == function.entry() || !listed.contains(edge.target)) {
            return Err(Fault::at(last, "an edge leads to the entry, or out of the body"));
        }
    }
    Ok(())
}

pub(super) fn check_flow(function: &Function, cfg: &Cfg) -> Result<(), Fault> {
    if let Some(&stray) = function.order.iter().find(|&&block| !cfg.is_reachable(block)) {
        return Err(Fault::at(function.blocks[stray].insts[0], "no path leads to this block"));
    }
    let can_end = cfg.reaching(function, |op| matches!(op, Op::Return | Op::Trap(..)));
    if let Some(&endless) = cfg.order.iter().rfind(|&&block| !can_end.contains(block)) {
        return Err(Fault::at(function.terminator(endless), "this loop has no exit, so lifetimes in it have no end"));
    }

    let (dominators, homes) = (Dominators::new(cfg), function.defining_blocks());
    let mut defined = EntitySet::new();
    for &block in &cfg.order {
        let mut params = function.blocks[block].params.iter();
        if !params.all(|&param| defined.insert(param) && function.values[param].def == Def::Param(block)) {
            return Err(Fault::at(function.blocks[block].insts[0], "a block parameter is also defined elsewhere"));
        }
        for &inst in &function.blocks[block].insts {
            let data = &function.insts[inst];
            let is_available =
                |value| defined.contains(value) && homes[value].is_some_and(|home| dominators.dominates(home, block));
            if !data.operands().all(is_available) {
                return Err(Fault::at(inst, "an operand is not defined on every path to here"));
            }
            if !data
                .results
                .iter()
                .all(|&result| defined.insert(result) && function.values[result].def == Def::Result(inst))
            {
                return Err(Fault::at(inst, "a result is also defined elsewhere"));
            }
        }
    }
    Ok(())
}
