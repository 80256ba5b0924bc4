//! Replaces a branch that only chooses between scalars by `select`, which cannot be mispredicted.
//!
//! ```text
//! cond_br %less, done(%a), done(%b)   =>   %least = select %less, %a, %b
//!                                          br done(%least)
//! ```
//!
//! It runs last, since jump threading can do more with a branch.

use arclight_ir::*;

use crate::body;

/// The most `select`s that are cheaper than one branch.
const MOST_SELECTS: usize = 2;

/// Tells whether any branch was replaced.
pub(crate) fn form_selects(function: &mut Function) -> bool {
    let mut is_changed = false;
    for block in function.order.clone() {
        let branch = function.terminator(block);
        let InstData { op: Op::CondBr, args, edges, span, .. } = &function.insts[branch] else { continue };
        let differing = || edges[0].args.iter().zip(&edges[1].args).filter(|(a, b)| a != b);
        if edges[0].target != edges[1].target
            || differing().count() > MOST_SELECTS
            || differing().any(|(&a, _)| function.ty(a).reference().is_some())
        {
            continue;
        }
        let (flag, span, mut edge, others) = (args[0], *span, edges[0].clone(), edges[1].args.clone());
        function.blocks[block].insts.pop();
        for (arg, other) in edge.args.iter_mut().zip(others).filter(|(arg, other)| **arg != *other) {
            *arg = function.append(block, Op::Select, &[flag, *arg, other], &[function.ty(other)], span)[0];
        }
        body::make_jump(&mut function.insts[branch], edge);
        function.blocks[block].insts.push(branch);
        is_changed = true;
    }
    is_changed
}
