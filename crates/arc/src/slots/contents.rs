//! The forward analysis: which value each slot is known to hold.
//!
//! A load or a store shows what its slot holds, until something may write that location.
//!
//! The analysis makes one sweep over the blocks. A loop's header keeps the facts about locations that the loop does not
//! write. Each fact that a sweep finds is true, so a second sweep may use the first one's for the back edges, and then
//! finds the facts that each trip sets up for the next.

use std::cell::LazyCell;

use arclight_ir::analysis::{Cfg, Dominators, Loops};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::{Memory, Renaming, Slot};
use crate::facts::{Location, LocationSet};

/// The most facts that are kept at one point.
const MOST_FACTS: usize = 48;

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The same as this value.
    Value(Value),
    /// Nil, whichever constant each path stored.
    Nil,
}

impl Content {
    /// The value, unless all that is known is that it is nil.
    pub fn value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

/// One fact.
#[derive(Clone, Copy, Debug)]
pub struct Holding {
    /// The slot.
    pub slot: Slot,
    /// What it holds.
    pub content: Content,
    /// The load or store that shows it, if that is the same on every path and no name has changed since.
    pub witness: Option<Inst>,
    /// Whether no write can change it, as for a `let` field. Only the search for redundant loads makes use of that.
    is_fixed: bool,
}

impl Holding {
    fn mentions(&self, values: &[Value]) -> bool {
        self.slot.mentions(values) || self.content.value().is_some_and(|value| values.contains(&value))
    }
}

/// What is known at one point, oldest first.
#[derive(Clone, Default)]
struct State(Vec<Holding>);

type AtExits = SecondaryMap<Block, State>;

impl State {
    fn learn(&mut self, fact: Holding) {
        self.0.retain(|old| (old.slot, old.content) != (fact.slot, fact.content));
        if self.0.len() == MOST_FACTS {
            self.0.remove(0);
        }
        self.0.push(fact);
    }

    fn forget(&mut self, writes: &LocationSet) {
        if !writes.is_empty() {
            self.0.retain(|fact| fact.is_fixed || !writes.contains(fact.slot.location));
        }
    }

    /// Keeps what `other` knows too.
    fn meet(mut self, other: Self) -> Self {
        self.0.retain_mut(|fact| {
            let same = other.0.iter().find(|same| (same.slot, same.content) == (fact.slot, fact.content));
            same.inspect(|same| {
                fact.witness = fact.witness.filter(|_| fact.witness == same.witness);
                fact.is_fixed &= same.is_fixed;
            })
            .is_some()
        });
        self
    }

    /// The same facts, under each of the names that their values have after an edge.
    fn renamed(&self, renaming: Renaming) -> Self {
        if renaming.params.is_empty() {
            return self.clone();
        }
        let names = |value: Option<Value>| {
            let renamed = value.into_iter().flat_map(move |value| renaming.after(value));
            renamed.map(Some).chain(value.is_none().then_some(None))
        };
        let mut renamed = Vec::with_capacity(self.0.len());
        for &fact in &self.0 {
            if !fact.mentions(renaming.args) && !fact.mentions(renaming.params) {
                renamed.push(fact);
                continue;
            }
            let Slot { holder, index, .. } = fact.slot;
            for (holder, index, value) in iproduct!(names(holder), names(index), names(fact.content.value())) {
                let (slot, content) = (Slot { holder, index, ..fact.slot }, value.map_or(Content::Nil, Content::Value));
                let anew = Holding { slot, content, witness: None, is_fixed: false };
                renamed.push(if anew.mentions(renaming.params) { anew } else { fact });
            }
        }
        renamed.drain(..renamed.len().saturating_sub(MOST_FACTS));
        Self(renamed)
    }
}

/// What is known before an instruction.
pub struct Known<'a> {
    /// The slot that the instruction loads, takes or stores to, if it is one that is wanted.
    pub slot: Option<Slot>,
    /// All the facts.
    pub facts: &'a [Holding],
}

impl Known<'_> {
    /// The facts about the instruction's own slot.
    pub fn in_slot(&self) -> impl Iterator<Item = &Holding> {
        self.facts.iter().filter(|fact| Some(fact.slot) == self.slot)
    }

    /// Whether `slot` is known to hold `value`.
    pub fn holds(&self, slot: Slot, value: Value) -> bool {
        self.facts.iter().any(|fact| (fact.slot, fact.content) == (slot, Content::Value(value)))
    }

    /// The values that are the same as what the instruction's own slot holds.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.in_slot().filter_map(|fact| fact.content.value())
    }
}

/// The analysis of one function, for the locations that are wanted.
pub struct Contents<'a> {
    memory: &'a Memory<'a>,
    cfg: &'a Cfg,
    wanted: Box<dyn Fn(Location) -> bool + 'a>,
    /// The value that stands for each load that was found redundant.
    stand_ins: FxHashMap<Value, Value>,
    finds_fixed_slots: bool,
}

impl<'a> Contents<'a> {
    /// Nothing is worked out until a visit.
    pub fn new(memory: &'a Memory<'a>, cfg: &'a Cfg, wanted: impl Fn(Location) -> bool + 'a) -> Self {
        Self { memory, cfg, wanted: Box::new(wanted), stand_ins: FxHashMap::default(), finds_fixed_slots: false }
    }

    /// Shows `visit` each instruction, with what is known before it.
    pub(crate) fn visit(mut self, visit: impl FnMut(Inst, &Known)) {
        self.sweep(None, without_stand_ins(visit));
    }

    /// Like [`Contents::visit`], but also knows what one trip of a loop leaves for the next.
    pub(crate) fn visit_across_trips(mut self, visit: impl FnMut(Inst, &Known)) {
        let first = self.sweep(None, |_, _| None);
        self.sweep(Some(&first), without_stand_ins(visit));
    }

    /// Asks `choose` of each load for a value that can stand for its result, and gives the answers. They count from then
    /// on: after two loads of `a.b` have been found equal, two loads of `a.b.c` are too.
    pub fn redundant_loads(mut self, choose: impl Fn(&Known) -> Option<Value>) -> FxHashMap<Value, Value> {
        let function = self.memory.function;
        self.finds_fixed_slots = true;
        self.sweep(None, |inst, known| (function.insts[inst].op == Op::Load).then(|| choose(known))?);
        self.stand_ins
    }

    fn sweep(&mut self, earlier: Option<&AtExits>, mut visit: impl FnMut(Inst, &Known) -> Option<Value>) -> AtExits {
        let (memory, cfg) = (self.memory, self.cfg);
        let loop_writes = LazyCell::new(|| loop_writes(memory, cfg));
        let mut at_exits = AtExits::with_capacity(memory.function.blocks.len());
        for &block in &cfg.order {
            let is_back = |source: Block| cfg.rank(source) >= cfg.rank(block);
            let mut state = self.arriving(block, |source| (!is_back(source)).then(|| &at_exits[source]));
            if !state.0.is_empty() && cfg.predecessors(block).iter().any(|&source| is_back(source)) {
                let carried = earlier.map(|earlier| {
                    state.clone().meet(self.arriving(block, |source| is_back(source).then(|| &earlier[source])))
                });
                match loop_writes.get(&block) {
                    Some(writes) => state.forget(writes),
                    None => state.0.clear(),
                }
                state.0.retain(|fact| !fact.mentions(&memory.function.blocks[block].params));
                carried.into_iter().flat_map(|carried| carried.0).for_each(|fact| state.learn(fact));
            }
            for &inst in &memory.function.blocks[block].insts {
                self.step(inst, &mut state, &mut visit);
            }
            at_exits[block] = state;
        }
        at_exits
    }

    /// What all the edges into `block` agree on, among those whose source has facts `at_exit`.
    fn arriving<'c>(&self, block: Block, at_exit: impl Fn(Block) -> Option<&'c State>) -> State {
        let function = self.memory.function;
        let arrivals = self.cfg.incoming(function, block).filter_map(|(source, edge)| {
            let args: Values = edge.args.iter().map(|&arg| self.stand_in(arg)).collect();
            Some(at_exit(source)?.renamed(Renaming { args: &args, ..Renaming::along(function, edge) }))
        });
        arrivals.reduce(State::meet).unwrap_or_default()
    }

    fn step(&mut self, inst: Inst, state: &mut State, visit: &mut impl FnMut(Inst, &Known) -> Option<Value>) {
        let Memory { module, function, .. } = *self.memory;
        let data = &function.insts[inst];
        let slot = Slot::accessed_by(module, function, inst).filter(|slot| (self.wanted)(slot.location));
        let slot = slot.map(|slot| slot.renamed(|value| self.stand_in(value)));
        if let Some(stand_in) = visit(inst, &Known { slot, facts: &state.0 }) {
            self.stand_ins.insert(data.results[0], stand_in);
            return;
        }
        if !state.0.is_empty() {
            state.forget(&self.memory.writes(inst));
        }
        let Some(slot) = slot else { return };
        let (value, address) = match data.op {
            Op::Load => (data.results[0], data.args[0]),
            Op::Init | Op::Assign if self.memory.store_lasts(inst, slot.location) => {
                (self.stand_in(data.args[0]), data.args[1])
            }
            _ => return,
        };
        if data.op != Op::Load {
            state.0.retain(|fact| fact.slot != slot);
        }
        let is_fixed = self.finds_fixed_slots && data.op != Op::Assign && self.memory.is_fixed(address, slot.location);
        let fact = Holding { slot, content: Content::Value(value), witness: Some(inst), is_fixed };
        state.learn(fact);
        if slot.location.holds.is_some() && function.constant(value) == Some(0) {
            state.learn(Holding { content: Content::Nil, ..fact });
        }
    }

    fn stand_in(&self, value: Value) -> Value {
        self.stand_ins.get(&value).copied().unwrap_or(value)
    }
}

fn without_stand_ins(mut visit: impl FnMut(Inst, &Known)) -> impl FnMut(Inst, &Known) -> Option<Value> {
    move |inst, known| {
        visit(inst, known);
        None
    }
}

/// What each loop may write, by its header. A cycle that can be entered in the middle has no entry here.
fn loop_writes(memory: &Memory, cfg: &Cfg) -> FxHashMap<Block, LocationSet> {
    let dominators = Dominators::new(cfg);
    let mut of_blocks = SecondaryMap::<Block, Option<LocationSet>>::new();
    let mut of_loops = FxHashMap::default();
    for found in Loops::new(cfg, &dominators).all {
        let is_orderly =
            |&source: &Block| cfg.rank(source) < cfg.rank(found.header) || dominators.dominates(found.header, source);
        if cfg.predecessors(found.header).iter().all(is_orderly) {
            let writes: &mut LocationSet = of_loops.entry(found.header).or_default();
            for block in found.blocks {
                writes.absorb(of_blocks[block].get_or_insert_with(|| memory.block_writes(block)));
            }
        }
    }
    of_loops
}
