//! Lets a value die at its last use when nothing could tell. That use then takes its count instead of a copy.
//!
//! ```text
//! store [init] %node, %slot         store [init] %node, %slot
//! apply @work()                =>   apply @work()
//! end_lifetime %node
//! ```
//!
//! It is legal in two cases, by the value's [`Death`]:
//!
//! - Nothing at all can observe the death.
//! - Only a weak or unowned read can, and none lies between the last use and the marker. The next such read then finds
//!   what it would have found.

use std::cell::LazyCell;

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Notes;
use crate::evidence::Claim;
use crate::facts::{Death, Facts};
use crate::insert::mark_last_uses;
use crate::rewrite::Rewriter;

const ENDS_SOONER: Elision =
    Elision::unobservable("shorten", "nothing can tell when the object dies, so it need not be kept until here");

/// Removes the markers of values whose death nothing can observe, and of those that hold no count.
pub fn remove_unobservable_markers(function: &mut Function, facts: &Facts, notes: &mut Notes) {
    function.retain_insts(|function, inst| {
        let stays = function.marked_by(inst).is_none_or(|value| facts.must_last(function, value));
        if !stays {
            notes.idle_marker(function, inst, ENDS_SOONER);
        }
        stays
    });
    for block in function.order.clone() {
        let terminator = function.terminator(block);
        if let Op::Trap(..) = function.insts[terminator].op {
            let kept =
                function.insts[terminator].args.iter().copied().filter(|&value| facts.must_last(function, value));
            function.insts[terminator].args = kept.collect();
        }
    }
}

pub(crate) fn shorten(rewriter: &mut Rewriter) {
    let Rewriter { module, facts, .. } = *rewriter;
    remove_unobservable_markers(rewriter.function, facts, rewriter.notes);
    let unwatched = unwatched_markers(module, rewriter.function, facts);
    if !unwatched.is_empty() {
        unwatched.values().flatten().for_each(|&marker| rewriter.notes.elided(rewriter.function, marker, ENDS_SOONER));
        let claims = unwatched.values().flatten().map(|&marker| Claim::NeedlessMarker { marker });
        rewriter.commit(&claims.collect_vec());
        mark_earlier(module, rewriter.function, &unwatched);
    }
}

/// Gives each value new markers at its last uses, with the position of its `old` ones. A trap on a dangling reference
/// says where the object died, and that must be where the source lets go of it.
fn mark_earlier(module: &Module, function: &mut Function, old: &FxHashMap<Value, Vec<Inst>>) {
    let first_new = function.insts.next_key();
    mark_last_uses(module, function);
    // After an assignment to its field, a marker would make the holder outlive the old value for nothing.
    let mut follows_assignment = false;
    let mut moved = Vec::new();
    function.retain_insts(|function, inst| {
        let Some(value) = function.marked_by(inst).filter(|_| inst >= first_new) else {
            follows_assignment = function.insts[inst].op == Op::Assign;
            return true;
        };
        let earlier = old.get(&value).and_then(|markers| markers.last()).filter(|_| !follows_assignment);
        moved.extend(earlier.map(|&marker| (inst, function.insts[marker].span, function.insts[marker].origin)));
        earlier.is_some()
    });
    for (marker, span, origin) in moved {
        (function.insts[marker].span, function.insts[marker].origin) = (span, origin);
    }
}

/// The markers of each value that only weak reads can see die, if none of those can happen after its last use.
fn unwatched_markers(module: &Module, function: &Function, facts: &Facts) -> FxHashMap<Value, Vec<Inst>> {
    let mut markers = FxHashMap::<_, Vec<_>>::default();
    let consumed: LazyCell<FxHashSet<_>, _> =
        LazyCell::new(|| function.body().flat_map(|(_, data)| module.consumed_operands(function, data)).collect());
    for (marker, value) in function.body().filter_map(|(inst, _)| Some((inst, function.marked_by(inst)?))) {
        let may_gain = match function.def_inst(value).map(|data| data.op) {
            _ if facts.death(function, value) != Death::SeenByWeakReads => false,
            // An old value had better wait for the store that replaces it, which needs the slot's holder alive.
            Some(Op::Take) => false,
            // A new object cannot be borrowed, and while it lasts others can borrow from it.
            Some(Op::AllocRef(..)) => consumed.contains(&value),
            _ => true,
        };
        if may_gain {
            markers.entry(value).or_default().push(marker);
        }
    }
    if markers.is_empty() {
        return markers;
    }

    let cfg = Cfg::new(function);
    let with_markers = Liveness::new(function, &cfg);
    let without_markers = Liveness::of_uses(function, &cfg, |inst| function.needed_by(inst));
    for &block in &cfg.order {
        let mut needed = without_markers.live_out(function, block);
        // The values that have nothing but markers ahead.
        let mut lingering = with_markers.live_out(function, block);
        lingering.retain(|value| markers.contains_key(value) && !needed.contains(value));
        for &inst in function.blocks[block].insts.iter().rev() {
            let data = &function.insts[inst];
            data.results.iter().for_each(|result| _ = lingering.remove(result));
            // A callee that is lent the value has it throughout. One that takes its count could let go, and then look.
            if data.op.is_call() {
                module.borrowed_operands(function, data).for_each(|argument| _ = lingering.remove(&argument));
            }
            if !lingering.is_empty() && facts.may_read_weakly(module, function, inst) {
                lingering.drain().for_each(|watched| _ = markers.remove(&watched));
            }
            for used in function.needed_by(inst) {
                needed.insert(used);
                lingering.remove(&used);
            }
            lingering.extend(function.marked_by(inst).filter(|value| !needed.contains(value)));
        }
    }
    markers
}
