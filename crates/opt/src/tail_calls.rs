//! Turns a function's calls to itself into a loop, where it has nothing left to do but return their results.
//!
//! ```text
//! func @last(%node: $Node) -> ($Node) {        br top(%node)
//!   …                                        top(%current: $Node):
//!   %found = apply @last(%next)        =>      …
//!   return %found                              br top(%next)
//! ```
//!
//! A marker after the call is something left to do, so no observable death moves. Address arguments must be the
//! function's own, and the loop must have a way out.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::body;

/// Tells whether any call became a jump.
pub(crate) fn loop_tail_calls(id: FuncId, function: &mut Function) -> bool {
    let tails = function.order.iter().copied().filter(|&block| ends_in_tail_call(id, function, block)).collect_vec();
    if tails.is_empty() {
        return false;
    }
    let original = function.clone();
    let (entry, top) = (function.entry(), function.add_block());
    let is_value = |function: &Function, value: Value| function.ty(value).pointee().is_none();
    for block in tails {
        let insts = &mut function.blocks[block].insts;
        insts.pop();
        let call = insts[insts.len() - 1];
        let args = function.insts[call].args.iter().copied().filter(|&arg| is_value(function, arg)).collect();
        function.insts[call].results.clear();
        body::make_jump(&mut function.insts[call], Edge { target: top, args });
    }

    function.blocks[top].insts = std::mem::take(&mut function.blocks[entry].insts);
    let params = function.params().iter().copied().filter(|&param| is_value(function, param)).collect_vec();
    let mut replacements = FxHashMap::default();
    for &param in &params {
        let current = function.add_param(top, Param::owned(function.ty(param)));
        function.values[current].name = function.values[param].name.clone();
        replacements.insert(param, current);
    }
    function.replace_values(&replacements);
    body::terminate(function, entry, Op::Br, &[], vec![Edge::new(top, &params)], function.span);
    function.remove_unreachable_blocks();

    let can_end = body::blocks_that_end(function, &Cfg::new(function)).contains(entry);
    if !can_end {
        *function = original;
    }
    can_end
}

fn ends_in_tail_call(id: FuncId, function: &Function, block: Block) -> bool {
    let [.., call, last] = function.blocks[block].insts[..] else { return false };
    let (call, last) = (&function.insts[call], &function.insts[last]);
    let is_own_address = |(&arg, &param): (&Value, &Value)| arg == param || function.ty(arg).pointee().is_none();
    call.op == Op::Apply(id)
        && returned(function, last).is_some_and(|returned| returned == call.results)
        && call.args.iter().zip(function.params()).all(is_own_address)
}

/// What is returned, if the terminator returns or jumps straight to a return.
fn returned(function: &Function, terminator: &InstData) -> Option<Values> {
    match (terminator.op, &terminator.edges[..]) {
        (Op::Return, _) => Some(terminator.args.clone()),
        (Op::Br, [edge]) => {
            let first = &function.insts[function.blocks[edge.target].insts[0]];
            let passed = first.args.iter().map(|&value| body::passed_along(function, edge, value));
            (first.op == Op::Return).then(|| passed.collect())
        }
        _ => None,
    }
}
