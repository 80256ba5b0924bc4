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

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::evidence::Claim;
use crate::facts::{Death, Facts};
use crate::insert::mark_last_uses;
use crate::rewrite::Rewriter;

/// Removes the markers of values whose death nothing can observe, and of those that hold no count.
pub fn remove_unobservable_markers(function: &mut Function, facts: &Facts) {
    function
        .retain_insts(|function, inst| function.marked_by(inst).is_none_or(|value| facts.must_last(function, value)));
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
    remove_unobservable_markers(rewriter.function, facts);
    let unwatched = unwatched_markers(module, rewriter.function, facts);
    if unwatched.is_empty() {
        return;
    }
    let claims = unwatched.values().flatten().map(|&marker| Claim::NeedlessMarker { marker });
    rewriter.commit(&claims.collect_vec());

    let function = &mut *rewriter.function;
    let first_new = function.insts.next_key();
    mark_last_uses(module, function);
    // A trap on a dangling reference says where the object died, which must be where the source lets go of it.
    for marker in function.insts.keys().filter(|&inst| inst >= first_new) {
        if let Some(&old) = function.marked_by(marker).and_then(|value| unwatched.get(&value)?.last()) {
            function.insts[marker].span = function.insts[old].span;
        }
    }
    // A marker would make a holder outlive the old value that an assignment to its field releases.
    let follows_assignment =
        |&(last_use, marker): &(Inst, Inst)| marker >= first_new && function.insts[last_use].op == Op::Assign;
    let is_shortened = |marker: &Inst| function.marked_by(*marker).is_some_and(|value| unwatched.contains_key(&value));
    let needless = function.successive().filter(follows_assignment).map(|pair| pair.1).filter(is_shortened);
    let claims = needless.map(|marker| Claim::NeedlessMarker { marker }).collect_vec();
    rewriter.commit(&claims);
    remove_unobservable_markers(rewriter.function, facts);
}

/// The markers of each value that only weak reads can see die, if none of those can happen after its last use.
fn unwatched_markers(module: &Module, function: &Function, facts: &Facts) -> FxHashMap<Value, Vec<Inst>> {
    let mut markers = FxHashMap::<_, Vec<_>>::default();
    for (inst, _) in function.body() {
        // An old value had better wait for the store that replaces it, which needs the slot's holder alive.
        let is_taken = |value| function.def_inst(value).is_some_and(|data| data.op == Op::Take);
        let is_candidate = |&value: &Value| facts.death(function, value) == Death::SeenByWeakReads && !is_taken(value);
        function.marked_by(inst).filter(is_candidate).inspect(|&value| markers.entry(value).or_default().push(inst));
    }
    if markers.is_empty() {
        return markers;
    }

    let cfg = Cfg::new(function);
    let (marked, needed) =
        (Liveness::new(function, &cfg), Liveness::of_uses(function, &cfg, |inst| function.needed_by(inst)));
    for &block in &cfg.order {
        // The values that have nothing but markers ahead.
        let needed_after = needed.live_out(function, block);
        let (mut needed, mut lingering) = (needed_after, marked.live_out(function, block));
        lingering.retain(|value| markers.contains_key(value) && !needed.contains(value));
        for &inst in function.blocks[block].insts.iter().rev() {
            let data = &function.insts[inst];
            data.results.iter().for_each(|result| _ = lingering.remove(result));
            // A callee that is lent the value has it throughout. One that takes its count could let go, and then look.
            module
                .borrowed_operands(function, data)
                .filter(|_| data.op.is_call())
                .for_each(|lent| _ = lingering.remove(&lent));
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
