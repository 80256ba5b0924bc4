//! Replaces a branch that only chooses between scalars by `select`, which cannot be mispredicted.
//!
//! ```text
//! cond_br %less, done(%a), done(%b)   =>   %least = select %less, %a, %b
//!                                          br done(%least)
//! ```
//!
//! An arm may compute its choice, if that is cheap and needs no guard. The pass runs late, since jump threading can do
//! more with a branch.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;

use crate::body;

/// The most `select`s that are cheaper than one branch, and the most instructions in an arm.
const MOST_SELECTS: usize = 5;
const LONGEST_ARM: usize = 2;

/// Tells whether any branch was replaced.
pub(crate) fn form_selects(function: &mut Function) -> bool {
    if function.order.len() == 1 {
        return false;
    }
    let cfg = Cfg::new(function);
    let mut is_changed = false;
    for &block in &cfg.order {
        let branch = function.terminator(block);
        let InstData { op: Op::CondBr, args, edges, span, .. } = &function.insts[branch] else { continue };
        let [(first, then), (second, otherwise)] = [0, 1].map(|index| arm(function, &cfg, &edges[index]));
        let differing = || then.args.iter().zip(&otherwise.args).filter(|(a, b)| a != b);
        if then.target != otherwise.target
            || differing().count() > MOST_SELECTS
            || differing().any(|(&a, _)| function.ty(a).reference().is_some())
        {
            continue;
        }
        let (flag, span, mut edge, others) = (args[0], *span, then.clone(), otherwise.args.clone());
        let computations = [first, second].concat();
        function.blocks[block].insts.pop();
        function.blocks[block].insts.extend(computations);
        for (arg, other) in edge.args.iter_mut().zip(others).filter(|(arg, other)| **arg != *other) {
            *arg = function.append(block, Op::Select, &[flag, *arg, other], &[function.ty(other)], span)[0];
        }
        body::make_jump(&mut function.insts[branch], edge);
        function.blocks[block].insts.push(branch);
        is_changed = true;
    }
    function.remove_unreachable_blocks();
    is_changed
}

/// What may be computed ahead of `edge`, and where it leads after that.
fn arm<'a>(function: &'a Function, cfg: &Cfg, edge: &'a Edge) -> (&'a [Inst], &'a Edge) {
    let is_cheap = |&inst: &Inst| {
        use BinaryOp::*;
        let op = function.insts[inst].op;
        matches!(op, Op::Binary(Add | Sub | And | Or | Xor | Shl | Lshr | Ashr) | Op::Unary(UnaryOp::Fneg))
    };
    match function.blocks[edge.target].insts.split_last() {
        Some((&last, work))
            if function.insts[last].op == Op::Br
                && edge.args.is_empty()
                && cfg.predecessors(edge.target).len() == 1
                && work.len() <= LONGEST_ARM
                && work.iter().all(is_cheap) =>
        {
            (work, &function.insts[last].edges[0])
        }
        _ => (&[], edge),
    }
}
