//! Makes use of knowing what an overwrite finds in its slot.

use arclight_ir::analysis::Liveness;
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MoveOut;
use crate::evidence::Claim;
use crate::insert::split_assignment;
use crate::rewrite::Rewriter;
use crate::slots::{Content, Contents, Holding, Memory};

impl MoveOut<'_, '_> {
    /// In `a.x = b.x; b.x = nil`, the value that was read ends before `b.x` lets go of it, and so cannot be its heir. But
    /// if `b.x` still holds it then, nothing changes when the value is made to last until just after that.
    pub(super) fn prolong_stored_values(&mut self) {
        let Rewriter { module, facts, ref mut function, .. } = *self.rewriter;
        let stores = function.body().filter(|(_, data)| matches!(data.op, Op::Init | Op::Assign));
        let is_loaded = |&value: &Value| function.def_inst(value).is_some_and(|data| data.op == Op::Load);
        let stored = stores.map(|(_, data)| data.args[0]).filter(is_loaded);
        let stored: FxHashSet<_> = stored.filter(|&value| facts.must_last(function, value)).collect();
        if stored.is_empty() {
            return;
        }
        let (memory, mut old_values) = (Memory::new(module, function, facts), FxHashMap::default());
        Contents::new(&memory, &self.cfg, |location| self.locations.contains(&location)).visit(|inst, known| {
            if function.insts[inst].op == Op::Assign {
                old_values.extend(known.values().find(|value| stored.contains(value)).map(|value| (inst, value)));
            }
        });

        // Reading a slot just before its assignment, and ending that value just after, changes nothing by definition.
        let (mut claims, mut added) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for (assign, next) in function.successive().filter(|pair| old_values.contains_key(&pair.0)).collect_vec() {
            let (value, address, span) =
                (old_values[&assign], function.insts[assign].args[1], function.insts[assign].span);
            let load = function.make_inst(Op::Load, &[address], &[function.ty(value)], span);
            let marker = function.make_inst(Op::EndLifetime, &[function.result(load)], &[], span);
            added.entry(assign).or_default().push(load);
            added.entry(next).or_default().push(marker);
            claims.push(Claim::Redundant { inst: load, value });
        }
        function.insert_before(added);
        self.rewriter.commit(&claims);
    }

    /// An overwrite that closes a hole has nothing to release. One that finds a value which is still in use hands that
    /// value its count, so that until then the value can be borrowed.
    pub(super) fn settle_overwrites(&mut self) {
        let Rewriter { module, facts, ref function, ref mut notes, .. } = *self.rewriter;
        let (memory, mut findings) = (Memory::new(module, function, facts), FxHashMap::default());
        let contents = Contents::new(&memory, &self.cfg, |location| self.locations.contains(&location));
        contents.visit_across_trips(|inst, known| {
            if matches!(function.insts[inst].op, Op::Assign | Op::Take) && known.in_slot().next().is_some() {
                findings.insert(inst, known.in_slot().copied().collect_vec());
            }
        });
        if findings.is_empty() {
            return;
        }

        // A store to a new object does not count as a write, so such a store must remain the first to its slot.
        let is_new = |holder| function.exact_class(holder).is_some();
        let closes_hole = |fact: &Holding| {
            fact.content == Content::Nil
                && self.with_holes.contains(&fact.slot.location)
                && !fact.slot.holder.is_some_and(is_new)
        };
        let (mut claims, mut handovers) = (Vec::new(), FxHashMap::default());
        Liveness::walk_back(function, &self.cfg, |overwrite, live| {
            let Some(found) = findings.get(&overwrite) else { return };
            let is_in_use = |value| function.ownership(value) == Ownership::Owned && live.contains(&value);
            if found.iter().any(closes_hole) && !function.insts[overwrite].results.iter().copied().any(is_in_use) {
                notes.elided(
                    function,
                    overwrite,
                    Elision::anchored("move-out", "its count has already moved to where it was read"),
                );
                claims.push(Claim::OverwritesNil { overwrite });
            } else if let Some(&fact) = found.iter().find(|fact| fact.content.value().is_some_and(is_in_use)) {
                handovers.insert(overwrite, fact);
            }
        });
        claims.extend(self.hand_over(&handovers));
        self.rewriter.commit(&claims);
    }

    /// Lets what each overwrite takes out stand for the value that it is known to be.
    fn hand_over(&mut self, overwrites: &FxHashMap<Inst, Holding>) -> Vec<Claim> {
        let Rewriter { module, facts, ref mut function, ref mut notes, .. } = *self.rewriter;
        let (mut claims, mut added) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for (overwrite, next) in function.successive().filter(|pair| overwrites.contains_key(&pair.0)).collect_vec() {
            let Holding { slot, content, witness, .. } = overwrites[&overwrite];
            let mut take = overwrite;
            if function.insts[overwrite].op == Op::Assign {
                let marker;
                [take, marker] = split_assignment(module, function, overwrite, Op::EndLifetime);
                added.entry(overwrite).or_default().push(take);
                added.entry(next).or_default().extend(facts.holds_observable(slot.location).then_some(marker));
            }
            claims.extend(content.value().map(|value| Claim::Handover { inst: take, value }));

            let elision =
                Elision::anchored("move-out", "it is overwritten while still in use, and hands over its count");
            let read = witness.filter(|&witness| function.insts[witness].op == Op::Load);
            read.into_iter().chain([overwrite]).for_each(|inst| notes.elided(function, inst, elision));
        }
        function.insert_before(added);
        claims
    }
}
