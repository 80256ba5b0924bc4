//! Turns a branch to a bare trap into a check, which leaves the block in one piece.
//!
//! ```text
//!   cond_br %bad, fail, next
//! fail:                           =>   cond_fail [index] %bad, "out of range"
//!   trap [index] "out of range"        br next
//! ```
//!
//! What the trap kept alive must live up to the check, and the trap must not be the last exit of a loop.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use cranelift_entity::EntitySet;

use crate::body::{self, passed_along};

/// A branch with one edge to a trap.
struct Check {
    block: Block,
    trap: Inst,
    /// The index of the other edge.
    passing: usize,
    /// What only the trap keeps alive, as `x` in `if let x { fatalError() }`.
    kept: Values,
}

pub(super) fn make_checks(function: &mut Function) {
    let checks = find_checks(function);
    if checks.is_empty() {
        return;
    }
    let ending = ending_without_traps(function, &checks);
    for check in checks.into_iter().filter(|check| ending.contains(check.block)) {
        rewrite(function, check);
    }
    function.remove_unreachable_blocks();
}

fn find_checks(function: &Function) -> Vec<Check> {
    let mut liveness = None;
    let check = |&block: &Block| {
        let branch = Some(&function.insts[function.terminator(block)]).filter(|branch| branch.op == Op::CondBr)?;
        let first_inst = |index: usize| function.blocks[branch.edges[index].target].insts[0];
        let failing = (0..2).find(|&index| matches!(function.insts[first_inst(index)].op, Op::Trap(..)))?;
        let (trap, onward) = (first_inst(failing), &branch.edges[1 - failing]);
        let kept = function.insts[trap].args.iter().map(|&value| passed_along(function, &branch.edges[failing], value));
        let kept = kept.filter(|&value| {
            let liveness = liveness.get_or_insert_with(|| Liveness::new(function, &Cfg::new(function)));
            !liveness.is_live_in(value, onward.target) && !onward.args.contains(&value)
        });
        Some(Check { block, trap, passing: 1 - failing, kept: kept.collect() })
    };
    function.order.iter().filter_map(check).collect()
}

/// The blocks that would still reach a return or a trap if all of `checks` were made.
fn ending_without_traps(function: &mut Function, checks: &[Check]) -> EntitySet<Block> {
    let mut originals = Vec::new();
    for check in checks {
        let branch = function.terminator(check.block);
        let onward = function.insts[branch].edges[check.passing].clone();
        originals.push((branch, std::mem::replace(&mut function.insts[branch].edges, vec![onward])));
    }
    let ending = body::blocks_that_end(function, &Cfg::new(function));
    originals.into_iter().for_each(|(branch, edges)| function.insts[branch].edges = edges);
    ending
}

fn rewrite(function: &mut Function, Check { block, trap, passing, kept }: Check) {
    let InstData { op: Op::Trap(kind, message), span, .. } = function.insts[trap] else { return };
    let branch = function.terminator(block);
    function.blocks[block].insts.pop();
    let mut flag = function.insts[branch].args[0];
    if passing == 0 {
        let set = function.append(block, Op::Const(1), &[], &[Type::Bool], span)[0];
        flag = function.append(block, Op::Binary(BinaryOp::Xor), &[flag, set], &[Type::Bool], span)[0];
    }
    function.append(block, Op::CondFail(kind, message), &[flag], &[], span);
    for value in kept {
        function.append(block, Op::EndLifetime, &[value], &[], span);
    }
    let onward = function.insts[branch].edges.swap_remove(passing);
    body::make_jump(&mut function.insts[branch], onward);
    function.blocks[block].insts.push(branch);
}
