//! Calls a method or closure directly when the receiver's possible classes leave one target, and in hot code tests the
//! class when they leave a few.
//!
//! ```text
//! %a = class_method #area(%shape)   =>     %round = is_instance %shape, $Circle
//!                                          cond_br %round, circle, square
//!                                        circle:
//!                                          %0 = apply @circleArea(%shape)
//!                                          br done(%0)
//!                                        square: …
//! ```
//!
//! The whole program is known, so the last target needs no test.

use std::cmp::Reverse;

use arclight_ir::*;
use itertools::Itertools;

use crate::body;
use crate::heat::{self, Heat};
use crate::knowledge::Knowledge;

/// The most tests that replace one dispatch.
const MOST_TESTS: usize = 3;
/// Tests pay off through inlining, so some target must be at most this large.
const LARGEST_TARGET: usize = 40;

/// Tells whether any call became direct.
pub(crate) fn devirtualize(module: &Module, function: &mut Function, knowledge: &Knowledge) -> bool {
    let direct = function.body().filter_map(|(inst, data)| {
        let Op::ClassMethod(selector) = data.op else { return None };
        let &[target] = &*knowledge.targets(module, function, data.args[0], selector) else { return None };
        Some((inst, target))
    });
    let direct = direct.collect_vec();
    direct.iter().for_each(|&(inst, target)| function.insts[inst].op = Op::Apply(target));
    !direct.is_empty()
}

/// Replaces hot dispatches with few targets by tests and direct calls. Tells whether there were any.
pub(crate) fn guard_dispatches(module: &Module, function: &mut Function, heat: Heat, knowledge: &Knowledge) -> bool {
    if !body::contains(function, |op| matches!(op, Op::ClassMethod(_))) {
        return false;
    }
    let mut is_changed = false;
    for (mut block, _) in heat::of_blocks(function, heat).into_iter().filter(|&(_, heat)| heat > 0) {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            match cases(module, function, &function.insts[inst], knowledge) {
                Some(cases) => (block, is_changed) = (expand(function, block, inst, &cases), true),
                None => function.blocks[block].insts.push(inst),
            }
        }
    }
    is_changed
}

/// The classes to test for, with their targets. The last one stands for all the others.
fn cases(
    module: &Module,
    function: &Function,
    call: &InstData,
    knowledge: &Knowledge,
) -> Option<Vec<(ClassId, FuncId)>> {
    let Op::ClassMethod(selector) = call.op else { return None };
    let classes = knowledge.facts.classes.instances(function.ty(call.args[0]).strong_class()?);
    if classes.len() > 2 * MOST_TESTS {
        return None;
    }
    // A test also accepts subclasses, so those go first.
    let cases = classes.iter().filter_map(|&class| Some((class, module.method(class, selector)?)));
    let mut cases = cases.sorted_by_key(|&(class, _)| Reverse(module.ancestry(class).count())).collect_vec();
    while let [.., before, last] = cases[..]
        && before.1 == last.1
    {
        cases.pop();
    }
    let is_small = |&(_, target): &(ClassId, FuncId)| {
        let target = &module.functions[target];
        target.name != function.name && target.body().nth(LARGEST_TARGET).is_none()
    };
    ((2..=MOST_TESTS + 1).contains(&cases.len()) && cases.iter().any(is_small)).then_some(cases)
}

/// Continues `block` with the tests and calls, and gives the block that follows them.
fn expand(function: &mut Function, mut block: Block, call: Inst, cases: &[(ClassId, FuncId)]) -> Block {
    let InstData { args, results, span, .. } = function.insts[call].clone();
    let types = results.iter().map(|&result| function.ty(result)).collect_vec();
    let after = function.continuation(call);
    for (index, &(class, target)) in cases.iter().enumerate() {
        let mut arm = block;
        if index + 1 < cases.len() {
            let matches = function.append(block, Op::IsInstance(class), &args[..1], &[Type::Bool], span);
            let (matched, otherwise) = (function.add_block(), function.add_block());
            body::terminate(function, block, Op::CondBr, &matches, vec![matched.into(), otherwise.into()], span);
            (arm, block) = (matched, otherwise);
        }
        let direct = function.make_inst_for(call, Op::Apply(target), &args, &types);
        function.blocks[arm].insts.push(direct);
        let results = function.insts[direct].results.clone();
        body::terminate(function, arm, Op::Br, &[], vec![Edge::new(after, &results)], span);
    }
    after
}
