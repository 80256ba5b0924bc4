//! A guess at which code runs many times. Larger code is worth its compile time only there.

use arclight_ir::analysis::{Cfg, Dominators, Loops};
use arclight_ir::*;
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use crate::body;
use crate::knowledge::Knowledge;

/// How many loops and recursions are around some code, its callers' included, up to [`HOTTEST`].
pub(crate) type Heat = u32;

/// Deeper nesting than this makes no difference.
pub(crate) const HOTTEST: Heat = 3;

/// The heat of each function's entry.
pub(crate) fn of_functions(module: &Module, knowledge: &Knowledge) -> SecondaryMap<FuncId, Heat> {
    let calls = &knowledge.facts.calls;
    let mut heats = SecondaryMap::<FuncId, Heat>::new();
    let mut selector_heats = SecondaryMap::<SelectorId, Heat>::new();
    // Nothing says where an object dies.
    module.classes.values().filter_map(|class| class.deinit).for_each(|deinit| heats[deinit] = 1);
    // The host may call any export but `main` again and again.
    module.exports.iter().filter(|&&id| &*module.functions[id].name != "main").for_each(|&id| heats[id] = 1);
    let sites = module.map_functions(|_, function| call_sites(function));
    for component in calls.components.iter().rev() {
        let recursion = 2 * Heat::from(calls.is_recursive(component[0]));
        let heat = (component.iter().map(|&id| heats[id]).max().unwrap_or(0) + recursion).min(HOTTEST);
        for &id in component {
            heats[id] = heat;
            for (op, depth) in &sites[id.index()] {
                let heat = at_depth(heat, *depth);
                let callees = match op {
                    Op::Apply(callee) => std::slice::from_ref(callee),
                    &Op::ClassMethod(selector) if selector_heats[selector] < heat => {
                        selector_heats[selector] = heat;
                        calls.implementations(selector)
                    }
                    _ => &[],
                };
                callees.iter().for_each(|&callee| heats[callee] = heats[callee].max(heat));
            }
        }
    }
    heats
}

/// Each call, with the depth of its block.
fn call_sites(function: &Function) -> Vec<(Op, Option<u32>)> {
    if !body::contains(function, Op::is_call) {
        return Vec::new();
    }
    let in_block = |(block, depth): (Block, _)| {
        let ops = function.blocks[block].insts.iter().map(|&inst| function.insts[inst].op);
        ops.filter(|op| op.is_call()).map(move |op| (op, depth))
    };
    depths(function).into_iter().flat_map(in_block).collect()
}

/// Each block with its heat, given that of the entry.
pub(crate) fn of_blocks(function: &Function, entry: Heat) -> Vec<(Block, Heat)> {
    depths(function).into_iter().map(|(block, depth)| (block, at_depth(entry, depth))).collect()
}

fn at_depth(entry: Heat, depth: Option<u32>) -> Heat {
    depth.map_or(0, |depth| (entry + depth).min(HOTTEST))
}

/// Each block with the number of loops around it. One that can only trap runs at most once, and has none.
fn depths(function: &Function) -> Vec<(Block, Option<u32>)> {
    if let [only] = function.order[..] {
        return vec![(only, Some(0))];
    }
    let cfg = Cfg::new(function);
    let loops = body::has_loop(&cfg).then(|| Loops::new(&cfg, &Dominators::new(&cfg)));
    let returning: EntitySet<_> = cfg.reaching(function, |op| op == Op::Return);
    let depth = |block| {
        let depth = loops.as_ref().map_or(0, |loops| loops.depth(block));
        (depth > 0 || returning.contains(block)).then_some(depth)
    };
    cfg.order.iter().map(|&block| (block, depth(block))).collect()
}
