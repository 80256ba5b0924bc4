//! Removes the instructions and block parameters whose values nothing needs, even if they need each other.
//!
//! ```text
//! %slot = ref_element_addr %node, $Node.key
//! %key = load %slot                         =>   end_lifetime %node
//! end_lifetime %node
//! ```
//!
//! An instruction goes only if it cannot trap and changes nothing. A marker is a use, so no observable death moves.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use cranelift_entity::{EntitySet, SecondaryMap};

use crate::body;

/// Tells whether a block was left with nothing but its terminator, or lost a parameter.
pub(super) fn remove_dead_code(module: &Module, function: &mut Function, cfg: &Cfg) -> bool {
    let needed = needed_values(module, function, cfg);
    let mut affects_flow = false;
    for &block in &cfg.order {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        let had_work = insts.len() > 1;
        insts.retain(|&inst| {
            let data = &function.insts[inst];
            data.results.iter().any(|&result| needed.contains(result)) || !is_removable(module, function, data)
        });
        affects_flow |= had_work && insts.len() == 1 && block != function.entry();
        function.blocks[block].insts = insts;
    }
    for &block in &cfg.order[1..] {
        affects_flow |= function.blocks[block].params.iter().any(|&param| !needed.contains(param));
        body::retain_params(function, cfg, block, |param| needed.contains(param));
    }
    affects_flow
}

fn needed_values(module: &Module, function: &Function, cfg: &Cfg) -> EntitySet<Value> {
    let mut positions = SecondaryMap::<Value, usize>::new();
    for &block in &cfg.order[1..] {
        function.blocks[block].params.iter().enumerate().for_each(|(index, &param)| positions[param] = index);
    }
    let roots = function.body().filter(|(_, data)| !is_removable(module, function, data));
    let mut pending: Vec<_> = roots.flat_map(|(_, data)| &data.args).copied().collect();
    let mut needed = EntitySet::with_capacity(function.values.len());
    while let Some(value) = pending.pop() {
        if needed.insert(value) {
            match function.values[value].def {
                Def::Result(inst) => pending.extend(&function.insts[inst].args),
                Def::Param(block) => {
                    pending.extend(cfg.incoming(function, block).map(|(_, edge)| edge.args[positions[value]]))
                }
            }
        }
    }
    needed
}

fn is_removable(module: &Module, function: &Function, data: &InstData) -> bool {
    match data.op {
        Op::Load | Op::AllocStack | Op::Weaken => true,
        Op::ApplyExtern(callee) => {
            module.externs[callee].effect == ExternEffect::Pure
                && data.args.iter().all(|&arg| function.ty(arg).pointee().is_none())
        }
        op => op.is_pure(),
    }
}
