//! Tidies the control flow: takes decided branches, skips empty blocks, and joins blocks that always follow each other.
//!
//! ```text
//!   cond_br %true, first, second
//! first:                           =>   return %x
//!   br done(%x)
//! second:
//!   br done(%y)
//! done(%result: i64):
//!   return %result
//! ```
//!
//! A loop keeps its last exit even if that is never taken, because the lifetimes around the loop end there.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::evaluate::width;
use crate::body::{self, passed_along};

/// Gives the graph that is left.
pub(super) fn simplify_branches(function: &mut Function) -> Cfg {
    if function.order.len() > 1 {
        take_decided_branches(function);
        skip_empty_blocks(function);
        super::checks::make_checks(function);
        join_blocks(function);
    }
    let cfg = Cfg::new(function);
    function.order.clone_from(&cfg.order);
    cfg
}

/// The index of the edge that a branch follows when its operand is `bits`.
pub(super) fn edge_taken(function: &Function, branch: &InstData, bits: i64) -> usize {
    if branch.op == Op::CondBr {
        return usize::from(bits == 0);
    }
    let index = bits as u64 & u64::MAX >> (64 - width(function.ty(branch.args[0])));
    index.min(branch.edges.len() as u64 - 1) as usize
}

fn take_decided_branches(function: &mut Function) {
    let mut originals = Vec::new();
    for &block in &function.order {
        let terminator = function.terminator(block);
        let branch = &function.insts[terminator];
        if matches!(branch.op, Op::CondBr | Op::Switch)
            && let Some(bits) = function.constant(branch.args[0])
        {
            let taken = branch.edges[edge_taken(function, branch, bits)].clone();
            originals.push((block, branch.clone()));
            body::make_jump(&mut function.insts[terminator], taken);
        }
    }
    while !originals.is_empty() {
        let cfg = Cfg::new(function);
        let ending = body::blocks_that_end(function, &cfg);
        let is_endless = |&mut (block, _): &mut (Block, InstData)| cfg.is_reachable(block) && !ending.contains(block);
        let needed: Vec<_> = originals.extract_if(.., is_endless).collect();
        if needed.is_empty() {
            function.order = cfg.order;
            return;
        }
        for (block, original) in needed {
            let terminator = function.terminator(block);
            function.insts[terminator] = original;
        }
        function.remove_unreachable_blocks();
    }
}

/// Goes through the blocks backward, so that a chain of empty ones is skipped in one step.
fn skip_empty_blocks(function: &mut Function) {
    let mut uses = SecondaryMap::<Value, u32>::with_capacity(function.values.len());
    function.body().flat_map(|(_, data)| data.operands()).for_each(|operand| uses[operand] += 1);
    let mut only_forwards = SecondaryMap::<Block, bool>::with_capacity(function.blocks.len());
    for &block in &function.order[1..] {
        let BlockData { params, insts } = &function.blocks[block];
        let jump = &function.insts[insts[0]];
        let is_only_passed = |&param: &Value| jump.operands().filter(|&arg| arg == param).count() as u32 == uses[param];
        only_forwards[block] = jump.op == Op::Br && params.iter().all(is_only_passed);
    }

    let mut is_changed = false;
    for position in (0..function.order.len()).rev() {
        let terminator = function.terminator(function.order[position]);
        for index in 0..function.insts[terminator].edges.len() {
            let edge = &function.insts[terminator].edges[index];
            if only_forwards[edge.target] {
                let onward = &function.edges(edge.target)[0];
                let args = onward.args.iter().map(|&arg| passed_along(function, edge, arg)).collect();
                function.insts[terminator].edges[index] = Edge { target: onward.target, args };
                is_changed = true;
            }
        }
        let branch = &mut function.insts[terminator];
        if matches!(branch.op, Op::CondBr | Op::Switch) && branch.edges.iter().all(|edge| *edge == branch.edges[0]) {
            body::make_jump(branch, branch.edges[0].clone());
        }
    }
    if is_changed {
        function.remove_unreachable_blocks();
    }
}

fn join_blocks(function: &mut Function) {
    let mut entries = SecondaryMap::<Block, u32>::with_capacity(function.blocks.len());
    function.order.iter().flat_map(|&block| function.edges(block)).for_each(|edge| entries[edge.target] += 1);
    let mut replacements = FxHashMap::default();
    for block in function.order.clone() {
        while let Some(&last) = function.blocks[block].insts.last()
            && let (Op::Br, [edge]) = (function.insts[last].op, &function.insts[last].edges[..])
            && entries[edge.target] == 1
        {
            let next = std::mem::take(&mut function.blocks[edge.target]);
            for (&param, &arg) in next.params.iter().zip(&edge.args) {
                replacements.insert(param, arg);
                if function.values[arg].name.is_none() && function.is_counted(arg) {
                    function.values[arg].name = function.values[param].name.take();
                }
            }
            function.blocks[block].insts.pop();
            function.blocks[block].insts.extend(next.insts);
        }
    }
    function.order.retain(|&block| !function.blocks[block].insts.is_empty());
    function.replace_values(&replacements);
}
