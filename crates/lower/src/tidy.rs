//! Removes the scaffolding that lowering leaves in a function, so that dumps read well and later passes have less to do.

use arclight_ir::{Block, Function, Op, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

/// Joins needless blocks, and drops the constants and addresses that nothing uses.
pub fn tidy(function: &mut Function) {
    return_directly(function);
    skip_empty_blocks(function);
    function.remove_unreachable_blocks();
    join_blocks(function);
    remove_unused(function);
}

/// The terminator of a block that holds nothing else.
fn only_inst(function: &Function, block: Block) -> Option<&arclight_ir::InstData> {
    if let [inst] = function.blocks[block].insts[..] { Some(&function.insts[inst]) } else { None }
}

/// Replaces each jump to a block that only returns by that return. Later blocks go first, so chains of jumps fold.
fn return_directly(function: &mut Function) {
    for block in function.order.clone().into_iter().rev() {
        let jump = function.terminator(block);
        let (Op::Br, [edge]) = (function.insts[jump].op, &function.insts[jump].edges[..]) else { continue };
        let Some(exit) = only_inst(function, edge.target).filter(|inst| inst.op == Op::Return) else { continue };
        let passed: FxHashMap<_, _> = function.blocks[edge.target].params.iter().zip(&edge.args).collect();
        let results = exit.args.iter().map(|value| *passed.get(value).unwrap_or(&value)).copied().collect();
        // The return belongs to the line that says what to return.
        let span = if edge.args.is_empty() && !exit.args.is_empty() { exit.span } else { function.insts[jump].span };
        let jump = &mut function.insts[jump];
        jump.span = span;
        (jump.op, jump.args, jump.edges) = (Op::Return, results, Vec::new());
    }
}

fn skip_empty_blocks(function: &mut Function) {
    for block in function.order.clone().into_iter().rev() {
        let terminator = function.terminator(block);
        for index in 0..function.insts[terminator].edges.len() {
            let target = function.insts[terminator].edges[index].target;
            let jump = only_inst(function, target).filter(|inst| inst.op == Op::Br);
            if let Some(jump) = jump.filter(|_| function.blocks[target].params.is_empty()) {
                function.insts[terminator].edges[index] = jump.edges[0].clone();
            }
        }
    }
}

/// Appends each block that only one jump leads to to the block that jumps.
fn join_blocks(function: &mut Function) {
    let mut predecessors: SecondaryMap<Block, u32> = SecondaryMap::new();
    for edge in function.order.iter().flat_map(|&block| function.edges(block)) {
        predecessors[edge.target] += 1;
    }
    let mut replacements = FxHashMap::default();
    for block in function.order.clone() {
        while let Some(jump) = function.blocks[block].insts.last().map(|&inst| &function.insts[inst])
            && let (Op::Br, [edge]) = (jump.op, &jump.edges[..])
            && predecessors[edge.target] == 1
        {
            let edge = edge.clone();
            let joined = std::mem::take(&mut function.blocks[edge.target]);
            for (&param, &arg) in joined.params.iter().zip(&edge.args) {
                replacements.insert(param, arg);
                if function.values[arg].name.is_none() {
                    function.values[arg].name = function.values[param].name.clone();
                }
            }
            function.blocks[block].insts.pop();
            function.blocks[block].insts.extend(joined.insts);
        }
    }
    let blocks = &function.blocks;
    function.order.retain(|&block| !blocks[block].insts.is_empty());
    function.replace_values(&replacements);
}

fn remove_unused(function: &mut Function) {
    let mut uses: SecondaryMap<Value, u32> = SecondaryMap::new();
    for operand in function.body().flat_map(|(_, inst)| inst.operands()) {
        uses[operand] += 1;
    }
    for &block in function.order.iter().rev() {
        let insts = &mut function.blocks[block].insts;
        insts.reverse();
        insts.retain(|&inst| {
            let inst = &function.insts[inst];
            let reads_scalar = inst.op == Op::Load && !function.values[inst.results[0]].ty.is_counted();
            let is_idle = inst.op.is_pure() || inst.op == Op::AllocStack || reads_scalar;
            let is_unused = is_idle && inst.results.iter().all(|&result| uses[result] == 0);
            if is_unused {
                inst.operands().for_each(|operand| uses[operand] -= 1);
            }
            !is_unused
        });
        insts.reverse();
    }
}
