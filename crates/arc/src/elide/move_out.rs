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
use rustc_hash::FxHashMap;

use super::look_back::look_back;
use super::rename::{Handovers, rename_after_handovers};
use crate::Notes;
use crate::facts::{Facts, Location};
use crate::notes::describe;

/// Lets each `take` stand for the value that its slot is known to hold.
pub(crate) fn move_out_of_slots(module: &Module, function: &mut Function, facts: &Facts, notes: &mut Notes) {
    let cfg = Cfg::new(function);
    let mut handovers = Handovers::default();
    let mut homes = FxHashMap::default();
    for &block in &cfg.order {
        homes.extend(function.blocks[block].insts.iter().map(|&inst| (inst, block)));
        let mut position = 0;
        while let Some(&take) = function.blocks[block].insts.get(position) {
            position += 1;
            let Some(Content { value, address, span }) = content(module, function, facts, &cfg, block, position - 1)
            else {
                continue;
            };
            handovers.insert(take, value);
            let emptying = Emptying { module, function, facts, cfg: &cfg, homes: &homes, take };
            if let Some(consumer) = emptying.earlier_consumer(position - 1, value) {
                let home = homes[&consumer];
                function.insts[take].args[0] = address;
                function.blocks[block].insts.remove(position - 1);
                let insts = &mut function.blocks[home].insts;
                insts.insert(insts.iter().take_while(|&&inst| inst != consumer).count(), take);
                homes.insert(take, home);
                position -= usize::from(home != block);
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

pub(super) fn is_same_address(function: &Function, a: Value, b: Value) -> bool {
    a == b
        || function.def_inst(a).zip(function.def_inst(b)).is_some_and(|(a, b)| {
            a.op == b.op && a.op.is_pure() && a.args.iter().zip(&b.args).all(|(&a, &b)| is_same_address(function, a, b))
        })
}

/// A `take` that might empty its slot sooner.
struct Emptying<'a> {
    module: &'a Module,
    function: &'a Function,
    facts: &'a Facts,
    cfg: &'a Cfg,
    homes: &'a FxHashMap<Inst, Block>,
    take: Inst,
}

impl Emptying<'_> {
    /// The instruction that consumes `value` before the `take` at `position`, if the `take` can move above it.
    fn earlier_consumer(&self, position: usize, value: Value) -> Option<Inst> {
        let Self { module, function, homes, .. } = *self;
        let end = homes[&self.take];
        let consumes = |data: &InstData| module.consumed_operands(function, data).any(|operand| operand == value);
        let behind = look_back(function, self.cfg, end, position, consumes)?;
        let &[consumer] = &behind.found[..] else { return None };
        let start = *homes.get(&consumer)?;

        // The slot is empty from there on, so every path must come here to fill it, and nothing may look at it first.
        let stays_on_way = |edge: &Edge| {
            let is_passed = || behind.between.contains(&function.terminator(edge.target));
            edge.target != start && (edge.target == end || is_passed())
        };
        let is_passable =
            |&inst: &Inst| function.insts[inst].edges.iter().all(stays_on_way) && !self.may_see_slot(inst, value);
        behind.between.iter().chain([&consumer]).all(is_passable).then_some(consumer)
    }

    fn may_see_slot(&self, inst: Inst, value: Value) -> bool {
        let Self { module, function, facts, .. } = *self;
        let data = &function.insts[inst];
        let slot = Location::of(module, function, function.insts[self.take].args[0]);
        let covers_slot = |&arg: &Value| {
            function.ty(arg).pointee().is_some() && Location::all_of(module, function, arg).any(|other| other == slot)
        };
        let runs_code = match data.op {
            // The marker of `value` itself releases nothing, since the slot's count is still there.
            Op::EndLifetime => {
                data.args[0] != value
                    && function.ty(data.args[0]).strong_class().is_some_and(|class| facts.classes.may_run_deinit(class))
            }
            op => op.is_call() || op == Op::ManualRelease,
        };
        !data.op.is_pure() && (data.args.iter().any(covers_slot) || (runs_code && slot.root.is_shared()))
    }
}
