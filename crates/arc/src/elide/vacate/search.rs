//! Follows one slot of one object along every path, under whichever names the block parameters give that object.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::elide::look_back::BUDGET;
use crate::facts::{Facts, Location, Readers, Root};

/// The place before an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub block: Block,
    pub position: usize,
}

impl Point {
    pub fn before(function: &Function, block: Block, inst: Inst) -> Self {
        Self { block, position: function.blocks[block].insts.iter().take_while(|&&other| other != inst).count() }
    }

    pub fn next(self) -> Self {
        Self { position: self.position + 1, ..self }
    }
}

pub(super) struct Search<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub facts: &'a Facts,
    pub readers: &'a Readers<'a>,
    pub cfg: &'a Cfg,
    pub liveness: &'a Liveness,
    /// The `take`s that do not care what they take.
    pub discards: &'a FxHashSet<Inst>,
}

/// How far one path has come.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Trail {
    point: Point,
    /// The values that are the slot's object here...
    holders: Values,
    /// ...and those that are what the slot held.
    copies: Values,
}

impl Search<'_> {
    /// Whether every path from `start` overwrites the slot at `address`, which holds `value`, before anything reads it.
    pub fn is_dead(&self, start: Point, address: Value, value: Value) -> bool {
        let Self { module, function, facts, readers, .. } = *self;
        let (slot, is_silent) = (Location::of(module, function, address), facts.is_silent(function, value));
        let (holders, copies) = ([function.base(address)][..].into(), [value][..].into());
        let mut pending = vec![Trail { point: start, holders, copies }];
        let (mut seen, mut steps) = (FxHashSet::default(), 0..BUDGET);
        'paths: while let Some(mut trail) = pending.pop() {
            let block = trail.point.block;
            for (position, &inst) in function.blocks[block].insts.iter().enumerate().skip(trail.point.position) {
                let data = &function.insts[inst];
                let is_discard = self.discards.contains(&inst);
                if is_discard && self.is_slot(data.args[0], slot, &trail.holders) {
                    if is_silent || self.dies_on_time(Point { block, position }, &trail.copies) {
                        continue 'paths;
                    }
                    return false;
                }
                // The slot would have kept the object from its deinit until the trap.
                let ends = data.op == Op::Return || (matches!(data.op, Op::Trap(..)) && !is_silent);
                let is_access = matches!(data.op, Op::BeginAccess(_) | Op::CheckAccess(_) | Op::EndAccess);
                // A swap also takes a value that it only releases, but much later.
                let is_blind = is_discard && (is_silent || self.assignment_at(Point { block, position }).is_some());
                let reads = || !is_blind && !is_access && readers.may_read(module, function, data, slot);
                // In `let v = a.b; for … { use(v) }` the next trip would take from the slot again.
                let is_back = start == Point { block, position } && steps.start > 0;
                if ends || is_back || reads() || steps.next().is_none() {
                    return false;
                }
                trail.holders.retain(|holder| !data.results.contains(holder));
                trail.copies.retain(|copy| !data.results.contains(copy));
            }
            for edge in function.edges(block) {
                let (holders, copies) = (self.across(edge, &trail.holders), self.across(edge, &trail.copies));
                let onward = Trail { point: Point { block: edge.target, position: 0 }, holders, copies };
                pending.extend(seen.insert(onward.clone()).then_some(onward));
            }
        }
        true
    }

    /// Whether every path to `end` has stored nil in the slot at `address`, and left it alone since.
    pub fn holds_nil(&self, end: Point, address: Value) -> bool {
        let Self { module, function, facts, readers, cfg, .. } = *self;
        let slot = Location::of(module, function, address);
        let mut pending = vec![(end, function.base(address))];
        let (mut seen, mut steps) = (FxHashSet::default(), 0..BUDGET);
        'paths: while let Some((Point { block, position }, holder)) = pending.pop() {
            for &inst in function.blocks[block].insts[..position].iter().rev() {
                let data = &function.insts[inst];
                if data.op == Op::Init && self.is_slot(data.args[1], slot, &[holder]) {
                    if function.constant(data.args[0]) == Some(0) {
                        continue 'paths;
                    }
                    return false;
                }
                let touches = || {
                    readers.may_read(module, function, data, slot)
                        || facts.summaries.of(module, function, inst).writes.contains(slot)
                };
                let is_new = matches!(slot.root, Root::Field(_)) && data.results.contains(&holder);
                if is_new || touches() || steps.next().is_none() {
                    return false;
                }
            }
            if block == function.entry() {
                return false;
            }
            let index = function.blocks[block].params.iter().position(|&param| param == holder);
            for (block, edge) in cfg.incoming(function, block) {
                let end = Point { block, position: function.blocks[block].insts.len() };
                let earlier = (end, index.map_or(holder, |index| edge.args[index]));
                pending.extend(seen.insert(earlier).then_some(earlier));
            }
        }
        true
    }

    pub fn is_live(&self, value: Value, point: Point) -> bool {
        let uses = |inst| self.function.kept_alive_by(inst);
        self.liveness.is_live_at(self.function, value, point.block, point.position, uses)
    }

    /// Whether `address` is surely `slot`, of the object that `holders` all are if it is a field.
    fn is_slot(&self, address: Value, slot: Location, holders: &[Value]) -> bool {
        Location::of(self.module, self.function, address) == slot
            && (!matches!(slot.root, Root::Field(_)) || holders.contains(&self.function.base(address)))
    }

    /// The names that one object has after `edge`, given those before it.
    fn across(&self, edge: &Edge, names: &[Value]) -> Values {
        let params = &self.function.blocks[edge.target].params;
        let passed = edge.args.iter().zip(params).filter(|(arg, _)| names.contains(arg)).map(|(_, param)| param);
        names.iter().filter(|name| !params.contains(name)).chain(passed).copied().sorted().collect()
    }

    /// The marker that ends the assignment which begins with the `take` at `point`, if one does.
    fn assignment_at(&self, point: Point) -> Option<Inst> {
        let function = self.function;
        let from = &function.blocks[point.block].insts[point.position..];
        let (&store, &marker) = from[1..].iter().filter(|&&inst| !function.insts[inst].op.is_pure()).next_tuple()?;
        let (take, store) = (&function.insts[from[0]], &function.insts[store]);
        let refills = store.op == Op::Init && store.args[1] == take.args[0];
        (refills && function.marked_by(marker) == Some(take.results[0])).then_some(marker)
    }

    /// Whether the object dies as it would have, now that the discard at `point` takes nil: one of its `copies` outlives
    /// the overwrite, or ends just before it.
    fn dies_on_time(&self, point: Point, copies: &[Value]) -> bool {
        let function = self.function;
        let before = &function.blocks[point.block].insts[..point.position];
        let acts = |inst: &&Inst| !function.insts[**inst].op.is_pure();
        let Some(marker) = self.assignment_at(point) else { return false };
        let past_marker = Point::before(function, point.block, marker).next();
        let outlives = |copy: &Value| self.is_live(*copy, past_marker);
        let last_ended = before.iter().rfind(acts).and_then(|&inst| function.marked_by(inst));
        copies.iter().any(|copy| outlives(copy) || last_ended == Some(*copy))
    }
}
