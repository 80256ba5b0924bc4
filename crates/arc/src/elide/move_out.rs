//! When a slot is read and then overwritten, gives the reader the slot's own count: rotations, splices and swaps.
//!
//! ```text
//! %head = load %slot                  %head = load [take] %slot
//!                                     store [init] nil, %slot
//! %sorted = apply @sort(%head)   =>   %sorted = apply @sort(%head)
//! store [assign] %sorted, %slot       store [init] %sorted, %slot
//! ```
//!
//! From the `take` to the overwrite the slot is a *hole*: it holds nil, where the program believes that it holds
//! `%head`. That is legal if
//!
//! - the slot holds the value where the hole opens;
//! - every path overwrites the slot before anything may read it;
//! - the object's death cannot be observed, or the value lasts for as long as the slot would have held it.
//!
//! The two analyses in [`slots`](crate::slots) answer all three. This pass only chooses where to ask.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evidence::Claim;
use crate::facts::Location;
use crate::insert::split_assignment;
use crate::notes::describe;
use crate::rewrite::{Rewriter, fill_with_nil};
use crate::slots::{Content, Contents, Memory, Site, Slot, dead_slots};

pub(crate) fn move_out(rewriter: &mut Rewriter) {
    let locations = read_and_overwritten(rewriter.module, rewriter.function);
    if locations.is_empty() {
        return;
    }
    let cfg = Cfg::new(rewriter.function);
    let mut pass = MoveOut { rewriter, cfg, locations, with_holes: FxHashSet::default() };
    pass.open_holes_at_loads();
    pass.prolong_stored_values();
    pass.open_holes_at_uses();
    pass.settle_overwrites();
}

/// The locations of strong references that the function both looks into and empties.
fn read_and_overwritten(module: &Module, function: &Function) -> FxHashSet<Location> {
    let accessed_by = |ops: [Op; 2]| {
        let accesses = function.body().filter(move |(_, data)| {
            ops.contains(&data.op)
                && data
                    .args
                    .iter()
                    .chain(&data.results)
                    .any(|&value| function.is_counted(value) || function.constant(value) == Some(0))
        });
        accesses.filter_map(|(inst, _)| Some(Slot::accessed_by(module, function, inst)?.location))
    };
    let emptied: FxHashSet<_> =
        accessed_by([Op::Assign, Op::Take]).filter(|location| location.holds.is_some()).collect();
    if emptied.is_empty() {
        return emptied;
    }
    accessed_by([Op::Load, Op::Init]).filter(|location| emptied.contains(location)).collect()
}

/// The operands that may need a count at this instruction. A direct callee or a block parameter may yet become owned.
fn handed_on<'a>(module: &'a Module, function: &'a Function, data: &'a InstData) -> impl Iterator<Item = Value> {
    let passed = data.args.iter().filter(|_| matches!(data.op, Op::Apply(_)));
    let passed = passed.chain(data.edges.iter().flat_map(|edge| &edge.args)).copied();
    passed
        .chain(module.consumed_operands(function, data))
        .filter(|&value| function.ownership(value) == Ownership::Owned)
}

struct MoveOut<'a, 'r> {
    rewriter: &'a mut Rewriter<'r>,
    cfg: Cfg,
    locations: FxHashSet<Location>,
    with_holes: FxHashSet<Location>,
}

impl MoveOut<'_, '_> {
    /// The earliest place is the load itself. A hole that opens there can outlast writes that may be to the same slot.
    fn open_holes_at_loads(&mut self) {
        let Rewriter { module, facts, ref function, .. } = *self.rewriter;
        let wanted: FxHashSet<_> = function.body().flat_map(|(_, data)| handed_on(module, function, data)).collect();
        let site = |(load, before): (Inst, Inst)| {
            let data =
                Some(&function.insts[load]).filter(|data| data.op == Op::Load && wanted.contains(&data.results[0]))?;
            let slot =
                Slot::accessed_by(module, function, load).filter(|slot| self.locations.contains(&slot.location))?;
            Some(Site { before, slot, value: data.results[0], load })
        };
        let sites = function.successive().filter_map(site).collect();
        let holes = dead_slots(&Memory::new(module, function, facts), &self.cfg, sites);
        self.open_holes(holes, |function, load| {
            function.insts[load].op = Op::Take;
            (load, None)
        });
    }

    /// If something reads the slot after the load, a hole may still open just before the value is handed on.
    fn open_holes_at_uses(&mut self) {
        let Rewriter { module, facts, ref function, .. } = *self.rewriter;
        let (memory, mut sites) = (Memory::new(module, function, facts), Vec::new());
        Contents::sweep(
            &memory,
            &self.cfg,
            |location| self.locations.contains(&location),
            |before, known| {
                for value in
                    handed_on(module, function, &function.insts[before]).filter(|_| !known.facts.is_empty()).unique()
                {
                    let mut holders = known.facts.iter().filter(|fact| fact.content == Content::Value(value));
                    let loaded = holders.find_map(|fact| {
                        let load = fact.witness.filter(|&witness| function.insts[witness].op == Op::Load)?;
                        Some(Site { before, slot: fact.slot, value, load })
                    });
                    sites.extend(loaded);
                }
                None
            },
        );
        let holes = dead_slots(&memory, &self.cfg, sites);
        self.open_holes(holes, |function, load| {
            let InstData { ref args, span, .. } = function.insts[load];
            let take = function.make_inst(Op::Take, &[args[0]], &[function.ty(function.result(load))], span);
            (take, Some(take))
        });
    }

    /// `make_take` is given the load that read each hole's slot. It gives the `take`, and the same again if that is new.
    fn open_holes(&mut self, holes: Vec<Site>, make_take: impl Fn(&mut Function, Inst) -> (Inst, Option<Inst>)) {
        let Rewriter { module, facts, ref mut function, ref mut notes, .. } = *self.rewriter;
        let (mut claims, mut added) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for Site { before, slot, value, load } in holes {
            let (take, new) = make_take(function, load);
            let (address, span) = (function.insts[take].args[0], function.insts[take].span);
            let nil = fill_with_nil(function, address, function.ty(value), span);
            added.entry(before).or_default().extend(new.into_iter().chain(nil));
            claims.push(Claim::Hole { take, value });
            self.with_holes.insert(slot.location);

            let argument =
                if facts.holds_observable(slot.location) { Argument::Anchored } else { Argument::Unobservable };
            let reason =
                || format!("nothing reads `{}` again, so it gives up its count", describe(module, function, address));
            notes.elided(span, "move-out", argument, reason);
        }
        function.insert_before(added);
        self.rewriter.commit(&claims);
    }

    /// In `a.x = b.x; b.x = nil`, the value that was read ends before `b.x` lets go of it, and so cannot be its heir. But
    /// if `b.x` still holds it then, nothing changes when the value is made to last until just after that.
    fn prolong_stored_values(&mut self) {
        let Rewriter { module, facts, ref mut function, .. } = *self.rewriter;
        let stores = function.body().filter(|(_, data)| matches!(data.op, Op::Init | Op::Assign));
        let is_loaded = |value| function.def_inst(value).is_some_and(|data| data.op == Op::Load);
        let stored =
            stores.map(|(_, data)| data.args[0]).filter(|&value| is_loaded(value) && facts.must_last(function, value));
        let stored: FxHashSet<_> = stored.collect();
        if stored.is_empty() {
            return;
        }
        let mut overwritten = FxHashMap::default();
        Contents::sweep(
            &Memory::new(module, function, facts),
            &self.cfg,
            |location| self.locations.contains(&location),
            |inst, known| {
                let held = known
                    .values()
                    .filter(|_| function.insts[inst].op == Op::Assign)
                    .find(|value| stored.contains(value));
                overwritten.extend(held.map(|value| (inst, value)));
                None
            },
        );

        let (mut claims, mut added) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for (assign, next) in function.successive().filter(|pair| overwritten.contains_key(&pair.0)).collect_vec() {
            let (value, InstData { ref args, span, .. }) = (overwritten[&assign], function.insts[assign].clone());
            let load = function.make_inst(Op::Load, &[args[1]], &[function.ty(value)], span);
            added.entry(assign).or_default().push(load);
            added.entry(next).or_default().push(function.make_inst(
                Op::EndLifetime,
                &[function.result(load)],
                &[],
                span,
            ));
            claims.push(Claim::Redundant { inst: load, value });
        }
        function.insert_before(added);
        self.rewriter.commit(&claims);
    }

    /// An overwrite that closes a hole has nothing to release. One that finds a value which is still in use hands that
    /// value its count, so that until then it can be borrowed.
    fn settle_overwrites(&mut self) {
        let Rewriter { module, facts, ref mut function, ref mut notes, .. } = *self.rewriter;
        let mut findings = FxHashMap::default();
        Contents::sweep_twice(
            &Memory::new(module, function, facts),
            &self.cfg,
            |location| self.locations.contains(&location),
            |inst, known| {
                if matches!(function.insts[inst].op, Op::Assign | Op::Take) {
                    findings.insert(inst, known.in_slot().copied().collect_vec());
                }
            },
        );

        let liveness = Liveness::new(function, &self.cfg);
        let (mut claims, mut handovers) = (Vec::new(), FxHashMap::default());
        for &block in &self.cfg.order {
            liveness.walk_back(
                function,
                block,
                |inst| function.kept_alive_by(inst),
                |overwrite, live| {
                    let (data, Some(found)) = (&function.insts[overwrite], findings.get(&overwrite)) else { return };
                    // A store to a new object is not counted as a write, so it must remain the first.
                    let closes_hole = |slot: Slot| {
                        self.with_holes.contains(&slot.location)
                            && slot.holder.is_none_or(|holder| function.exact_class(holder).is_none())
                    };
                    if found.iter().any(|fact| fact.content == Content::Nil && closes_hole(fact.slot)) {
                        claims.extend(
                            data.results
                                .iter()
                                .all(|old| !live.contains(old))
                                .then_some(Claim::OverwritesNil { overwrite }),
                        );
                        return;
                    }
                    let in_use = |value| function.ownership(value) == Ownership::Owned && live.contains(&value);
                    if let Some(fact) = found.iter().find(|fact| fact.content.value().is_some_and(in_use)) {
                        handovers.insert(overwrite, *fact);
                    }
                },
            );
        }

        let mut added = FxHashMap::<_, Vec<_>>::default();
        for (overwrite, next) in function.successive().filter(|pair| handovers.contains_key(&pair.0)).collect_vec() {
            let fact = handovers[&overwrite];
            let mut take = overwrite;
            if function.insts[overwrite].op == Op::Assign {
                let [old, marker] = split_assignment(module, function, overwrite, Op::EndLifetime);
                added.entry(overwrite).or_default().push(old);
                added.entry(next).or_default().extend(facts.holds_observable(fact.slot.location).then_some(marker));
                take = old;
            }
            claims.extend(fact.content.value().map(|value| Claim::Handover { inst: take, value }));
            let InstData { ref args, span, .. } = function.insts[take];
            let reason =
                || format!("`{}` is overwritten next, and hands over its count", describe(module, function, args[0]));
            notes.elided(
                fact.witness.map_or(span, |witness| function.insts[witness].span),
                "move-out",
                Argument::Anchored,
                reason,
            );
        }
        function.insert_before(added);
        self.rewriter.commit(&claims);
    }
}
