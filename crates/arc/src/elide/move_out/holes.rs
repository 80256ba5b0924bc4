//! Opens holes: at a load if its slot is dead from there on, or else just before the loaded value is handed on.

use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MoveOut;
use crate::evidence::Claim;
use crate::rewrite::{Rewriter, fill_with_nil};
use crate::slots::{Content, Contents, Holding, Memory, Site, Slot, dead_slots};

#[derive(Clone, Copy, PartialEq)]
enum Take {
    InPlaceOfLoad,
    BeforeUse,
}

impl MoveOut<'_, '_> {
    /// A hole that opens at the load can outlast writes that may be to the same slot.
    pub(super) fn open_holes_at_loads(&mut self) {
        let Rewriter { module, facts, ref function, .. } = *self.rewriter;
        let wanted: FxHashSet<_> = function.body().flat_map(|(_, data)| handed_on(module, function, data)).collect();
        let site = |(load, before): (Inst, Inst)| {
            let value = (function.insts[load].op == Op::Load).then(|| function.result(load))?;
            let slot = wanted.contains(&value).then(|| Slot::accessed_by(module, function, load))??;
            self.locations.contains(&slot.location).then_some(Site { before, slot, value, load })
        };
        let sites = function.successive().filter_map(site).collect();
        let holes = dead_slots(&Memory::new(module, function, facts), &self.cfg, sites);
        self.open(holes, Take::InPlaceOfLoad);
    }

    /// A hole that opens at the use lets other code read the slot until then.
    pub(super) fn open_holes_at_uses(&mut self) {
        let Rewriter { module, facts, ref function, .. } = *self.rewriter;
        let (memory, mut sites) = (Memory::new(module, function, facts), Vec::new());
        Contents::new(&memory, &self.cfg, |location| self.locations.contains(&location)).visit(|before, known| {
            let site = |value, fact: &Holding| {
                let load = fact.witness.filter(|&witness| function.insts[witness].op == Op::Load)?;
                (fact.content == Content::Value(value)).then_some(Site { before, slot: fact.slot, value, load })
            };
            let values = handed_on(module, function, &function.insts[before]).filter(|_| !known.facts.is_empty());
            sites.extend(values.unique().filter_map(|value| known.facts.iter().find_map(|fact| site(value, fact))));
        });
        let holes = dead_slots(&memory, &self.cfg, sites);
        self.open(holes, Take::BeforeUse);
    }

    fn open(&mut self, holes: Vec<Site>, how: Take) {
        let Rewriter { facts, ref mut function, ref mut notes, .. } = *self.rewriter;
        let (mut claims, mut added) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for Site { before, slot, value, load } in holes {
            let (address, span, ty) = (function.insts[load].args[0], function.insts[load].span, function.ty(value));
            let added = added.entry(before).or_default();
            let take = if how == Take::InPlaceOfLoad {
                function.insts[load].op = Op::Take;
                load
            } else {
                *added.push_mut(function.make_inst(Op::Take, &[address], &[ty], span))
            };
            added.extend(fill_with_nil(function, address, ty, span));
            claims.push(Claim::Hole { take, value });
            self.with_holes.insert(slot.location);

            let because = if facts.holds_observable(slot.location) { Elision::anchored } else { Elision::unobservable };
            notes.elided(
                function,
                load,
                because("move-out", "it is overwritten before anything reads it again, so its count moves"),
            );
        }
        function.insert_before(added);
        self.rewriter.commit(&claims);
    }
}

/// The operands that may need a count at this instruction. A direct callee or a block parameter may yet become owned.
fn handed_on<'a>(module: &'a Module, function: &'a Function, data: &'a InstData) -> impl Iterator<Item = Value> {
    let to_callee = data.args.iter().filter(|_| matches!(data.op, Op::Apply(_)));
    let passed = to_callee.chain(data.edges.iter().flat_map(|edge| &edge.args)).copied();
    let is_owned = |&value: &Value| function.ownership(value) == Ownership::Owned;
    passed.chain(module.consumed_operands(function, data)).filter(is_owned)
}
