//! Takes a value's count out of its slot, and leaves nil, when nothing will look there before it is overwritten.
//!
//! ```text
//! %head = load %slot                 %head = load [take] %slot
//!                                    store [init] nil, %slot
//! %sorted = apply @sort(%head)  =>   %sorted = apply @sort(%head)
//! %old = load [take] %slot
//! store [init] %sorted, %slot        store [init] %sorted, %slot
//! ```
//!
//! Unlike `move-out` it sees past calls, past writes that may be to the same slot, and round loops: in
//! `tail.next = a; tail = a; rest = a.next`, the next trip overwrites `a.next`.
//!
//! **Silent**, or else **anchored:** the value itself holds the object for as long as the slot would have.

mod search;

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use self::search::{Point, Search};
use super::look_back::still_holds;
use super::rename::{Handovers, rename_after_handovers};
use crate::Notes;
use crate::facts::{Facts, Location, Readers, Root};
use crate::notes::describe;

/// Empties each slot whose value is about to be handed on, if it is dead by then.
pub(crate) fn vacate_dead_slots(
    module: &Module,
    function: &mut Function,
    facts: &Facts,
    readers: &Readers,
    notes: &mut Notes,
) {
    let discards = discards(function);
    let slot_of = |function: &Function, inst: Inst| Location::of(module, function, function.insts[inst].args[0]);
    // Another thread could find the nil on this one's way to a trap.
    let is_private = |slot: &Location| !slot.root.is_shared() || !module.is_threaded();
    let slots = discards.iter().map(|&discard| slot_of(function, discard));
    let slots: FxHashSet<_> = slots.filter(|slot| !matches!(slot.root, Root::Element(_)) && is_private(slot)).collect();
    if slots.is_empty() {
        return;
    }

    let cfg = Cfg::new(function);
    let liveness = Liveness::new(function, &cfg);
    let (mut handovers, mut vacated) = (Handovers::default(), FxHashSet::default());
    for (home, load, takers) in handed_on(module, function, &cfg, |load| slots.contains(&slot_of(function, load))) {
        let InstData { ref args, span, .. } = function.insts[load];
        let (address, value) = (args[0], function.result(load));
        let search = Search { module, function, facts, readers, cfg: &cfg, liveness: &liveness, discards: &discards };
        let after_load = Point::before(function, home, load).next();
        let before_takers = takers.into_iter().map(|(block, taker)| Point::before(function, block, taker));
        // In `let v = make().b; …; use(v); exit(0)` a take would bring the holder back to life.
        let holder = Some(function.base(address)).filter(|&base| function.ownership(base) == Ownership::Owned);
        let has_holder = |point: &Point| holder.is_none_or(|holder| search.is_live(holder, *point));
        let is_dead = |&point: &Point| {
            still_holds(module, function, facts, &cfg, point.block, point.position, value)
                && search.is_dead(point, address, value)
        };
        let Some(point) = [after_load].into_iter().chain(before_takers.filter(has_holder)).find(is_dead) else {
            continue;
        };

        vacated.insert(slot_of(function, load));
        let mut insts = Vec::new();
        if point == after_load {
            function.insts[load].op = Op::Take;
        } else {
            insts.push(function.make_inst(Op::Take, &[address], &[function.ty(value)], span));
            handovers.insert(insts[0], value);
        }
        insts.extend(fill_with_nil(function, address, function.ty(value), span));
        function.blocks[point.block].insts.splice(point.position..point.position, insts);
        let reason =
            || format!("nothing reads `{}` again, so it gives up its count", describe(module, function, address));
        notes.elided(span, "vacate", Argument::Anchored, reason);
    }

    // Releasing a nil costs little, but `borrow` would have to assume that it frees something.
    let search = Search { module, function, facts, readers, cfg: &cfg, liveness: &liveness, discards: &discards };
    let mut nils = FxHashSet::default();
    for &block in cfg.order.iter().filter(|_| !vacated.is_empty()) {
        for (position, &inst) in function.blocks[block].insts.iter().enumerate() {
            let may_be_nil = discards.contains(&inst) && vacated.contains(&slot_of(function, inst));
            if may_be_nil && search.holds_nil(Point { block, position }, function.insts[inst].args[0]) {
                nils.insert(function.result(inst));
            }
        }
    }
    function.remove_mentions(|value| nils.contains(&value));
    rename_after_handovers(function, &handovers);
}

/// The instructions that store nil in the empty slot at `address`.
pub(super) fn fill_with_nil(function: &mut Function, address: Value, ty: Type, span: Span) -> [Inst; 2] {
    let nil = function.make_inst(Op::Const(0), &[], &[ty.or_nil()], span);
    [nil, function.make_inst(Op::Init, &[function.result(nil), address], &[], span)]
}

/// The `take`s whose strong reference is only released at once, and may as well be nil.
pub(super) fn discards(function: &Function) -> FxHashSet<Inst> {
    let is_nullable = |ty: Type| ty.strong_class().is_some() && ty == ty.or_nil();
    let takes = function.body().filter(|(_, data)| data.op == Op::Take && is_nullable(function.ty(data.results[0])));
    let mut unused: FxHashMap<_, _> = takes.map(|(inst, data)| (data.results[0], inst)).collect();
    let mut marked = FxHashSet::default();
    for (_, data) in function.body() {
        // A second marker is a variable's, which `move-out` has pointed here.
        if data.op != Op::EndLifetime || !marked.insert(data.args[0]) {
            data.operands().for_each(|operand| _ = unused.remove(&operand));
        }
    }
    unused.into_values().collect()
}

/// An instruction, with its block.
type Placed = (Block, Inst);

/// The chosen loads whose values may need a count somewhere, each with those places.
fn handed_on(
    module: &Module,
    function: &Function,
    cfg: &Cfg,
    is_chosen: impl Fn(Inst) -> bool,
) -> Vec<(Block, Inst, Vec<Placed>)> {
    let mut loads = FxHashMap::<Value, (Block, Inst, Vec<Placed>)>::default();
    for &block in &cfg.order {
        for &inst in &function.blocks[block].insts {
            let data = &function.insts[inst];
            if data.op == Op::Load && function.ownership(data.results[0]) == Ownership::Owned && is_chosen(inst) {
                loads.insert(data.results[0], (block, inst, Vec::new()));
            }
            // A direct callee may yet be given the count.
            let passed = data.args.iter().filter(|_| matches!(data.op, Op::Apply(_)));
            let passed = passed.chain(data.edges.iter().flat_map(|edge| &edge.args)).copied();
            for value in passed.chain(module.consumed_operands(function, data)) {
                loads.entry(value).and_modify(|(.., takers)| takers.push((block, inst)));
            }
        }
    }
    loads.into_values().filter(|(.., takers)| !takers.is_empty()).sorted_by_key(|&(_, load, _)| load).collect()
}
