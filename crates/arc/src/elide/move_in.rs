//! Lets a store take a value's count even though the value's death is observable.
//!
//! ```text
//! store [init] %left, %slot         store [init] %left, %slot
//! end_lifetime %left           =>
//! ```
//!
//! **Anchored:** the slot still holds the object where the value's lifetime would have ended, so that release was never
//! the last.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use rustc_hash::FxHashSet;

use super::look_back::{Behind, look_back};
use crate::Notes;
use crate::facts::{Facts, Location};
use crate::notes::describe;

/// Removes the markers that release nothing, and those of values that a slot is known to hold.
pub(crate) fn move_into_slots(module: &Module, function: &mut Function, facts: &Facts, notes: &mut Notes) {
    // `borrow` has counted on a silent lender lasting until its borrower's marker.
    let releases = |function: &Function, value| {
        let mut lenders = function.lenders.get(&value).into_iter().flatten();
        function.ownership(value) == Ownership::Owned || lenders.any(|&lender| facts.is_silent(function, lender))
    };
    function.retain_insts(|function, inst| function.marked_by(inst).is_none_or(|value| releases(function, value)));
    if !function.body().any(|(_, data)| data.op == Op::EndLifetime) {
        return;
    }
    let cfg = Cfg::new(function);
    let stored = function.body().filter(|(_, data)| data.op == Op::Init).map(|(_, data)| data.args[0]);
    let stored: FxHashSet<_> = stored.filter(|&value| function.ownership(value) == Ownership::Owned).collect();
    // Markers are left out, since a holder's own marker may go too.
    let real_uses = |inst: Inst| function.needed_by(inst);
    let liveness = Liveness::of_uses(function, &cfg, real_uses);

    for &block in &cfg.order {
        let mut position = 0;
        while let Some(&inst) = function.blocks[block].insts.get(position) {
            let data = &function.insts[inst];
            let marker = Marker { module, function, facts, liveness: &liveness, block, position };
            let store =
                (data.op == Op::EndLifetime && stored.contains(&data.args[0])).then(|| marker.anchoring_store(&cfg));
            match store.flatten().map(|store| &function.insts[store]) {
                Some(store) => {
                    let reason = || format!("`{}` takes over its count", describe(module, function, store.args[1]));
                    notes.elided(store.span, "move-in", Argument::Anchored, reason);
                    function.blocks[block].insts.remove(position);
                }
                None => position += 1,
            }
        }
    }
}

/// An `end_lifetime`, by its place.
struct Marker<'a> {
    module: &'a Module,
    function: &'a Function,
    facts: &'a Facts,
    liveness: &'a Liveness,
    block: Block,
    position: usize,
}

impl Marker<'_> {
    /// A store of the marked value whose slot still holds it here, if there is one on every path.
    fn anchoring_store(&self, cfg: &Cfg) -> Option<Inst> {
        let function = self.function;
        let value = function.insts[function.blocks[self.block].insts[self.position]].args[0];
        let stores_value = |data: &InstData| data.op == Op::Init && data.args[0] == value;
        let behind = look_back(function, cfg, self.block, self.position, stores_value)?;
        let is_held =
            self.nothing_lets_go(value, &behind) || behind.found.iter().all(|&store| self.slot_lasts(store, &behind));
        is_held.then(|| behind.found[0])
    }

    /// Whether no reference that could keep the object alive is given up after the store, whoever holds the slot.
    fn nothing_lets_go(&self, value: Value, behind: &Behind) -> bool {
        let Self { module, function, facts, .. } = *self;
        let Some(class) = function.ty(value).strong_class() else { return false };
        behind.between.iter().all(|&inst| {
            let data = &function.insts[inst];
            let releases = match data.op {
                Op::EndLifetime => data.args.iter().copied().filter(|&other| other != value).collect(),
                op if op.is_call() => module.consumed_operands(function, data).collect(),
                _ => Values::new(),
            };
            // In `box.letter = letter; box.letter = nil`, the local is the last owner again.
            !releases.iter().any(|&other| facts.may_hold(module, function, other, class))
                && facts.overwritten_holder(module, &facts.summaries.of(module, function, inst).writes, class).is_none()
        })
    }

    /// Whether the very slot that `store` filled is intact here, in an object that is still alive.
    fn slot_lasts(&self, store: Inst, behind: &Behind) -> bool {
        let Self { module, function, facts, .. } = *self;
        let address = function.insts[store].args[1];
        let (location, holder) = (Location::of(module, function, address), function.base(address));
        let is_used_later = || {
            self.liveness.is_live_at(function, holder, self.block, self.position, |inst| function.needed_by(inst))
                && !behind.redefines(function, holder)
        };
        (function.is_lent_parameter(holder) || !function.is_counted(holder) || is_used_later())
            && !behind.between.iter().any(|&inst| facts.summaries.of(module, function, inst).writes.contains(location))
    }
}
