//! When a slot is read and then overwritten, gives the reader the slot's count: rotations, splices and swaps.
//!
//! ```text
//! %pivot = load %right              %pivot = load %right
//! %old = load [take] %right         %old = load [take] %right
//! store [init] %inner, %right  =>   store [init] %inner, %right
//! end_lifetime %old                 end_lifetime %old
//! return %pivot                     return %old
//! ```
//!
//! `%pivot` now ends where the slot is emptied, so it can be borrowed. If the value is stored elsewhere first, as in
//! `right = pivot.left; pivot.left = self`, the `take` moves up to that store.
//!
//! **Anchored:** nothing may write the slot between the two, so both are one object.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;

use super::look_back::look_back;
use super::rename::{Handovers, rename_after_handovers};
use crate::Notes;
use crate::facts::{Facts, Location};
use crate::notes::describe;

/// Lets each `take` stand for the value that its slot is known to hold.
pub fn move_out_of_slots(module: &Module, function: &mut Function, facts: &Facts, notes: &mut Notes) {
    let cfg = Cfg::new(function);
    let mut handovers = Handovers::default();
    for &block in &cfg.order {
        for position in 0..function.blocks[block].insts.len() {
            let take = function.blocks[block].insts[position];
            let Some(Content { value, address, span }) = content(module, function, facts, &cfg, block, position) else {
                continue;
            };
            handovers.insert(take, value);
            let earlier = earliest_handover(module, function, facts, block, position, value);
            if let Some(earlier) = earlier {
                function.insts[take].args[0] = address;
                function.blocks[block].insts[earlier..=position].rotate_right(1);
            }
            let reason =
                || format!("`{}` is overwritten next, and hands over its count", describe(module, function, address));
            notes.elided(span, "move-out", Argument::Anchored, reason);
        }
    }
    rename_after_handovers(function, &handovers);
}

/// What a slot holds, with the address and position of the load or store that shows it.
struct Content {
    value: Value,
    address: Value,
    span: Span,
}

/// What the instruction at `position` takes out of its slot, if it is a `take` and that is known.
fn content(
    module: &Module,
    function: &Function,
    facts: &Facts,
    cfg: &Cfg,
    block: Block,
    position: usize,
) -> Option<Content> {
    let take = &function.insts[function.blocks[block].insts[position]];
    if take.op != Op::Take || !function.is_counted(take.results[0]) {
        return None;
    }
    let slot_of = |data: &InstData| data.args.last().copied().filter(|_| matches!(data.op, Op::Load | Op::Init));
    let is_same_slot =
        |data: &InstData| slot_of(data).is_some_and(|slot| is_same_address(function, slot, take.args[0]));
    let behind = look_back(function, cfg, block, position, is_same_slot)?;
    let &[source] = &behind.found[..] else { return None };

    // `target` may be `source`: in `let page = source.page; target.page = blank; source.page = nil`, `page` is not
    // what the last statement takes out.
    let location = Location::of(module, function, take.args[0]);
    if behind.between.iter().any(|&inst| facts.summaries.of(module, function, inst).writes.contains(location)) {
        return None;
    }
    let source = &function.insts[source];
    let value = if source.op == Op::Load { source.results[0] } else { source.args[0] };
    (function.ownership(value) == Ownership::Owned).then_some(Content {
        value,
        address: slot_of(source)?,
        span: source.span,
    })
}

fn is_same_address(function: &Function, a: Value, b: Value) -> bool {
    a == b
        || function.def_inst(a).zip(function.def_inst(b)).is_some_and(|(a, b)| {
            a.op == b.op && a.op.is_pure() && a.args.iter().zip(&b.args).all(|(&a, &b)| is_same_address(function, a, b))
        })
}

/// The position of the first consumer of `value` that the `take` at `position` can move above. The slot is empty from
/// there on, so nothing in between may read it.
fn earliest_handover(
    module: &Module,
    function: &Function,
    facts: &Facts,
    block: Block,
    position: usize,
    value: Value,
) -> Option<usize> {
    let insts = &function.blocks[block].insts;
    let slot = function.insts[insts[position]].args[0];
    let location = Location::of(module, function, slot);
    let cannot_see_slot = |data: &InstData| {
        let touches = |&arg: &Value| {
            function.ty(arg).pointee().is_some()
                && Location::all_of(module, function, arg).any(|other| other == location)
        };
        // The marker of `value` itself releases nothing, since the slot still holds it.
        let may_run_deinit =
            data.op == Op::EndLifetime && data.args[0] != value && !facts.is_silent(function, data.args[0]);
        let runs_code = data.op.is_call() || data.op == Op::ManualRelease || may_run_deinit;
        data.op.is_pure() || !(data.args.iter().any(touches) || (runs_code && location.root.is_shared()))
    };
    let passable = (0..position).rev().take_while(|&index| cannot_see_slot(&function.insts[insts[index]]));
    passable
        .filter(|&index| {
            module.consumed_operands(function, &function.insts[insts[index]]).any(|operand| operand == value)
        })
        .last()
}
