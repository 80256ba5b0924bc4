//! Puts an object in its function's frame when no reference to it can outlive the value that it was made as.
//!
//! ```text
//! %visitor = alloc_ref $Visitor          %visitor = alloc_ref [stack] $Visitor
//! apply @walk(%tree, %visitor)      =>   apply @walk(%tree, %visitor)
//! ```
//!
//! The object is counted and destroyed as before, so its deinit is on time. This catches the objects that are passed to
//! calls, which cannot be broken up into registers.

use arclight_ir::*;
use itertools::Itertools;

use crate::facts::{Escapes, Facts};

/// Moves every allocation that does not escape into the frame.
pub(crate) fn stack(module: &mut Module, facts: &Facts) {
    let escapes = Escapes::new(module, &facts.calls);
    for id in module.functions.keys() {
        let function = &module.functions[id];
        let local = function.body().filter_map(|(inst, data)| {
            let Op::AllocRef(class, Placement::Heap) = data.op else { return None };
            // In a recursion, larger frames could overflow a stack that the heap's objects would not have.
            let has_room = !facts.calls.is_recursive(id) || is_small_closure(module, class);
            let has_fixed_size = data.args.iter().all(|&capacity| function.constant(capacity).is_some());
            (has_fixed_size && has_room && !escapes.in_deinit(module, class) && !escapes.contains(id, data.results[0]))
                .then_some((inst, class))
        });
        for (inst, class) in local.collect_vec() {
            module.functions[id].insts[inst].op = Op::AllocRef(class, Placement::Stack);
        }
    }
}

fn is_small_closure(module: &Module, class: ClassId) -> bool {
    const MOST_WORDS: usize = 6;
    let words = module.classes[class].fields.iter().map(|&field| module.leaves(module.fields[field].layout).len());
    module.classes[class].kind == ClassKind::Closure && words.sum::<usize>() <= MOST_WORDS
}
