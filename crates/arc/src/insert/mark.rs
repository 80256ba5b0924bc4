//! Makes every end of a lifetime an `end_lifetime` of a value, so that later passes know one way for an object to die.
//!
//! ```text
//! store [assign] %new, %slot        %old = load [take] %slot
//!                              =>   store [init] %new, %slot
//!                                   end_lifetime %old
//! ```
//!
//! `destroy_addr` is spelled out likewise, and a value with no marker gets one after its last use.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;

pub(crate) fn mark_lifetimes(module: &Module, function: &mut Function) {
    for block in function.order.clone() {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            spell_out(module, function, block, inst);
        }
    }
    mark_last_uses(module, function);
}

/// The textbook retains an argument for the length of the call, even one that the caller's caller already holds.
pub(crate) fn retain_passed_parameters(function: &mut Function) {
    for block in function.order.clone() {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let InstData { op, span, .. } = function.insts[inst];
            let mut passed = Values::new();
            for index in
                (0..function.insts[inst].args.len()).filter(|_| matches!(op, Op::Apply(_) | Op::ClassMethod(_)))
            {
                let arg = function.insts[inst].args[index];
                if function.ownership(arg) == Ownership::Guaranteed && function.def_inst(arg).is_none() {
                    passed.push(function.append(block, Op::MoveValue, &[arg], &[function.ty(arg)], span)[0]);
                    function.insts[inst].args[index] = passed[passed.len() - 1];
                }
            }
            function.blocks[block].insts.push(inst);
            for &argument in passed.iter().rev() {
                function.append(block, Op::EndLifetime, &[argument], &[], span);
            }
        }
    }
}

/// Appends `inst`, or what it stands for, to `block`.
fn spell_out(module: &Module, function: &mut Function, block: Block, inst: Inst) {
    let InstData { op, span, ref args, .. } = function.insts[inst];
    match (op, &args[..]) {
        (Op::Assign, &[new, slot]) if function.ty(new).is_counted() => {
            let old = take(module, function, block, slot, span);
            function.append(block, Op::Init, &[new, slot], &[], span);
            function.append(block, Op::EndLifetime, &[old], &[], span);
        }
        (Op::DestroyAddr, &[address]) => destroy(module, function, block, address, span),
        _ => function.blocks[block].insts.push(inst),
    }
}

fn take(module: &Module, function: &mut Function, block: Block, slot: Value, span: Span) -> Value {
    let ty = function.ty(slot).pointee().and_then(|layout| module.slot_type(layout)).expect("the address of a slot");
    function.append(block, Op::Take, &[slot], &[ty], span)[0]
}

fn destroy(module: &Module, function: &mut Function, block: Block, address: Value, span: Span) {
    let layout = function.ty(address).pointee().expect("an address");
    if module.slot_type(layout).is_some_and(Type::is_counted) {
        let held = take(module, function, block, address, span);
        function.append(block, Op::EndLifetime, &[held], &[], span);
    }
    for (index, &(_, part)) in (0..).zip(module.parts(layout)) {
        if module.leaves(part).into_iter().any(Type::is_counted) {
            let inner = function.append(block, Op::StructElementAddr(index), &[address], &[Type::Addr(part)], span)[0];
            destroy(module, function, block, inner, span);
        }
    }
}

/// Gives a marker to each owned value that dies without one.
pub(crate) fn mark_last_uses(module: &Module, function: &mut Function) {
    let cfg = Cfg::new(function);
    let liveness = Liveness::new(function, &cfg);
    let is_owned = |function: &Function, value| function.ownership(value) == Ownership::Owned;
    let mut on_edges = Vec::new();
    for &block in &cfg.order {
        let mut live = liveness.live_out(function, block);
        let terminator = function.terminator(block);
        if !function.edges(block).is_empty() {
            live.extend(function.kept_alive_by(terminator));
        }
        for (index, edge) in function.edges(block).iter().enumerate() {
            let nil = function.nil_on_edge(block, index);
            let dies = |&&value: &&Value| {
                !liveness.is_live_in(value, edge.target) && !edge.args.contains(&value) && nil != Some(value)
            };
            let dying =
                live.iter().filter(dies).copied().filter(|&value| is_owned(function, value)).sorted().collect_vec();
            on_edges.extend((!dying.is_empty()).then_some((block, index, dying)));
        }

        let mut reversed = Vec::new();
        for inst in std::mem::take(&mut function.blocks[block].insts).into_iter().rev() {
            let data = &function.insts[inst];
            let ends_itself = |value| {
                let is_consumed = |(index, &arg)| arg == value && module.consumes(function, data.op, index);
                data.op == Op::EndLifetime || data.op.is_terminator() || data.args.iter().enumerate().any(is_consumed)
            };
            let unused: Values = data.results.iter().copied().filter(|result| !live.remove(result)).collect();
            let last_used =
                function.kept_alive_by(inst).into_iter().filter(|&value| live.insert(value) && !ends_itself(value));
            let dying: Values = last_used.chain(unused).filter(|&value| is_owned(function, value)).collect();
            let span = data.span;
            reversed.extend(dying.into_iter().map(|value| function.make_inst(Op::EndLifetime, &[value], &[], span)));
            reversed.push(inst);
        }
        let span = function.insts[reversed[reversed.len() - 1]].span;
        let unused = function.blocks[block]
            .params
            .iter()
            .copied()
            .filter(|&param| is_owned(function, param) && !live.contains(&param));
        reversed.extend(
            unused.collect_vec().into_iter().map(|param| function.make_inst(Op::EndLifetime, &[param], &[], span)),
        );
        reversed.reverse();
        function.blocks[block].insts = reversed;
    }

    for (block, index, dying) in on_edges {
        let span = function.insts[function.terminator(block)].span;
        let markers =
            dying.into_iter().rev().map(|value| function.make_inst(Op::EndLifetime, &[value], &[], span)).collect();
        function.insert_on_edge(&cfg, block, index, markers);
    }
}
