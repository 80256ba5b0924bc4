//! Spells out where each lifetime ends, so that an object can be seen to die only at a marker or an assignment.
//!
//! ```text
//! destroy_addr %slot           =>   %held = load [take] %slot
//!                                   end_lifetime %held
//! ```
//!
//! A value with no marker gets one after its last use.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;

use crate::facts::{Location, Root};

pub(crate) fn mark_lifetimes(module: &Module, function: &mut Function) {
    for block in function.order.clone() {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            match function.insts[inst] {
                InstData { op: Op::DestroyAddr, ref args, span, .. } => destroy(module, function, block, args[0], span),
                _ => function.blocks[block].insts.push(inst),
            }
        }
    }
    mark_last_uses(module, function);
    if forget_borrows(function) {
        mark_last_uses(module, function);
    }
}

/// Makes owned the values that the input calls guaranteed, since it gives no evidence. Tells whether there were any.
fn forget_borrows(function: &mut Function) -> bool {
    function.owners.clear();
    own_results(&mut function.signature);
    let is_borrowed = |&value: &Value| {
        let is_immortal = function.def_inst(value).is_some_and(|data| data.op.is_pure());
        function.ownership(value) == Ownership::Guaranteed && !is_immortal && !function.params().contains(&value)
    };
    let borrowed = function.values.keys().filter(is_borrowed).collect_vec();
    borrowed.iter().for_each(|&value| function.values[value].ownership = Ownership::Owned);
    !borrowed.is_empty()
}

/// Gives each result the usual convention. Only `borrow` can show that one needs no count.
pub(crate) fn own_results(signature: &mut Signature) {
    signature.results.iter_mut().for_each(|result| *result = Param::owned(result.ty));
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

fn destroy(module: &Module, function: &mut Function, block: Block, address: Value, span: Span) {
    let layout = function.ty(address).pointee().expect("an address");
    // The facts count the `take` as the write, and not the `store [init]` that may fill a shared slot again.
    let is_shared =
        matches!(Location::of(module, function, address).root, Root::Param(_) | Root::Global(_) | Root::Field(_));
    let is_taken = |ty: Type| is_shared || ty.is_counted();
    if let Some(ty) = module.slot_type(layout).filter(|&ty| is_taken(ty)) {
        let held = function.append(block, Op::Take, &[address], &[ty], span)[0];
        if ty.is_counted() {
            function.append(block, Op::EndLifetime, &[held], &[], span);
        }
    }
    for (index, &(_, part)) in (0..).zip(module.parts(layout)) {
        if module.leaves(part).into_iter().any(is_taken) {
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
