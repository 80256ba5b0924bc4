//! A guess at which code runs many times. Larger code is worth its compile time only there.

use arclight_ir::analysis::{Cfg, Dominators, Loops};
use arclight_ir::*;
use cranelift_entity::{EntitySet, SecondaryMap};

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
    for component in calls.components.iter().rev() {
        let recursion = 2 * Heat::from(calls.is_recursive(component[0]));
        let heat = (component.iter().map(|&id| heats[id]).max().unwrap_or(0) + recursion).min(HOTTEST);
        for &id in component {
            heats[id] = heat;
            let function = &module.functions[id];
            if !body::contains(function, Op::is_call) {
                continue;
            }
            for (block, heat) in of_blocks(function, heat) {
                for &inst in &function.blocks[block].insts {
                    let callees = match &function.insts[inst].op {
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
    }
    heats
}

/// Each block with its heat, given that of the entry. A block that can only trap runs at most once.
pub(crate) fn of_blocks(function: &Function, entry: Heat) -> Vec<(Block, Heat)> {
    if let [only] = function.order[..] {
        return vec![(only, entry)];
    }
    let cfg = Cfg::new(function);
    let loops = body::has_loop(&cfg).then(|| Loops::new(&cfg, &Dominators::new(&cfg)));
    let returning: EntitySet<_> = cfg.reaching(function, |op| op == Op::Return);
    let heat = |block| match loops.as_ref().map_or(0, |loops| loops.depth(block)) {
        0 if !returning.contains(block) => 0,
        depth => (entry + depth).min(HOTTEST),
    };
    cfg.order.iter().map(|&block| (block, heat(block))).collect()
}
