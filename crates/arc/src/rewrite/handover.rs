//! Splits live ranges: from a given instruction on, another value stands for the same object.

use arclight_ir::analysis::{Cfg, Dominators, SsaUpdater};
use arclight_ir::*;
use rustc_hash::FxHashMap;

/// Each instruction whose last result takes over from an earlier value, with that value.
pub(super) type Handovers = FxHashMap<Inst, Value>;

/// Lets the result of each of these `move_value`s stand for its operand from there on.
pub(crate) fn split_ranges(function: &mut Function, moves: impl IntoIterator<Item = Inst>) {
    let handovers = moves.into_iter().filter(|&inst| function.insts[inst].op == Op::MoveValue);
    rename_after_handovers(function, &handovers.map(|inst| (inst, function.insts[inst].args[0])).collect());
}

/// Points each use of a handed-over value at whichever value stands for it there, merging them where paths meet.
pub(super) fn rename_after_handovers(function: &mut Function, handovers: &Handovers) {
    if handovers.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let updater = SsaUpdater::new(&cfg, &dominators);
    let homes = function.defining_blocks();

    let original = |&value: &Value| (value, homes[value].map(|home| (home, value)).into_iter().collect());
    let mut at_exit: FxHashMap<Value, FxHashMap<Block, Value>> = handovers.values().map(original).collect();
    for &block in &cfg.order {
        for inst in &function.blocks[block].insts {
            if let Some(exits) = handovers.get(inst).and_then(|value| at_exit.get_mut(value)) {
                exits.insert(block, successor_of(function, *inst));
            }
        }
    }
    let variable =
        |(value, exits)| (value, updater.variable(function.ty(value), function.values[value].name.clone(), exits));
    let mut variables: FxHashMap<_, _> = at_exit.into_iter().map(variable).collect();

    for &block in &cfg.order {
        let mut current = FxHashMap::default();
        let mut rewritten = Vec::new();
        for inst in function.blocks[block].insts.clone() {
            for operand in function.insts[inst].operands().collect::<Values>() {
                let base = function.base(operand);
                // An access is closed on the very address that opened it.
                let is_fixed = matches!(function.insts[inst].op, Op::BeginAccess(_) | Op::EndAccess);
                let Some(variable) = variables.get_mut(&base).filter(|_| !is_fixed) else { continue };
                let on_entry = || if homes[base] == Some(block) { base } else { variable.on_entry(function, block) };
                let stand_in = *current.entry(base).or_insert_with(on_entry);
                if stand_in != base {
                    let renamed = rebase(function, operand, stand_in, &mut rewritten);
                    function.insts[inst]
                        .operands_mut()
                        .filter(|used| **used == operand)
                        .for_each(|used| *used = renamed);
                }
            }
            rewritten.push(inst);
            if let Some(&value) = handovers.get(&inst) {
                let (successor, name) = (successor_of(function, inst), function.values[value].name.clone());
                function.values[successor].name = function.values[successor].name.take().or(name);
                current.insert(value, successor);
            }
        }
        function.blocks[block].insts = rewritten;
    }
}

fn successor_of(function: &Function, handover: Inst) -> Value {
    *function.insts[handover].results.last().expect("a handover has a result")
}

/// `operand` with its base replaced. An address is computed afresh, by instructions appended to `insts`.
fn rebase(function: &mut Function, operand: Value, base: Value, insts: &mut Vec<Inst>) -> Value {
    let Some(InstData { op, mut args, span, .. }) =
        function.def_inst(operand).filter(|data| data.op.is_projection()).cloned()
    else {
        return base;
    };
    args[0] = rebase(function, args[0], base, insts);
    let projection = function.make_inst(op, &args, &[function.ty(operand)], span);
    insts.push(projection);
    function.result(projection)
}
