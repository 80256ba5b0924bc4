//! Reuses what an earlier load or store has shown a slot to hold.
//!
//! ```text
//! store [assign] %new, %count        store [assign] %new, %count
//! apply @log()                  =>   apply @log()
//! %again = load %count               return %new
//! return %again
//! ```
//!
//! Nothing on any path between the two may write that location: no store, no uniqueness test, no callee, and no deinit
//! that a marker may run. A reference then lives longer only while the slot holds it too.

use arclight_arc::facts::{Facts, Location, LocationSet};
use arclight_ir::analysis::{Cfg, Dominators};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body;
use crate::knowledge::exact_class;
use crate::memory::Memory;

/// The most slots that are remembered at once. With the next limit, it keeps the time linear.
const MOST_SLOTS: usize = 48;
/// The most blocks between a merge and its dominator that are searched for writes.
const LARGEST_REGION: usize = 300;

/// What a slot is known to hold.
#[derive(Clone, Copy)]
struct Known {
    slot: Slot,
    value: Value,
    /// The location whose writes end this knowledge, unless the slot cannot change.
    location: Option<Location>,
}

/// A slot: its location, with the object and the index that single it out.
#[derive(Clone, Copy, PartialEq)]
struct Slot {
    location: Location,
    object: Option<Value>,
    index: Option<Value>,
}

/// Tells whether any load was removed.
pub(crate) fn forward_loads(module: &Module, function: &mut Function, facts: &Facts) -> bool {
    if !body::contains(function, |op| op == Op::Load) {
        return false;
    }
    let mut forwarder = Forwarder {
        module,
        function,
        memory: Memory::new(module, function, facts),
        block_writes: SecondaryMap::new(),
        replacements: FxHashMap::default(),
    };
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let mut at_exits: Vec<Vec<Known>> = Vec::new();
    for (block, depth) in body::dominator_preorder(&cfg, &dominators) {
        at_exits.truncate(depth);
        let mut known = at_exits.last().cloned().unwrap_or_default();
        if let Some(dominator) = dominators.parent(block).filter(|_| cfg.predecessors(block).len() > 1) {
            forwarder.forget_writes_between(&cfg, dominator, block, &mut known);
        }
        function.blocks[block].insts.iter().for_each(|&inst| forwarder.visit(inst, &mut known));
        at_exits.push(known);
    }

    let replacements = forwarder.replacements;
    function.retain_insts(|function, inst| {
        let data = &function.insts[inst];
        data.results.first().is_none_or(|result| !replacements.contains_key(result))
    });
    function.replace_values(&replacements);
    !replacements.is_empty()
}

struct Forwarder<'a> {
    module: &'a Module,
    function: &'a Function,
    memory: Memory<'a>,
    block_writes: SecondaryMap<Block, Option<LocationSet>>,
    replacements: FxHashMap<Value, Value>,
}

impl Forwarder<'_> {
    fn visit(&mut self, inst: Inst, known: &mut Vec<Known>) {
        let data = &self.function.insts[inst];
        if !known.is_empty() {
            forget(known, &self.memory.writes(inst));
        }
        let (address, value) = match (data.op, &data.args[..]) {
            (Op::Load, &[address]) => (address, data.results[0]),
            (Op::Init | Op::Assign, &[value, address]) if self.is_worth_forwarding(value) => (address, value),
            _ => return,
        };
        let slot = self.slot(address);
        if !self.memory.is_tracked(slot.location) {
            return;
        }
        let earlier = known.iter().position(|entry| entry.slot == slot).map(|index| known.remove(index));
        let value = match earlier.filter(|_| data.op == Op::Load) {
            Some(earlier) => *self.replacements.entry(value).or_insert(earlier.value),
            None => self.resolve(value),
        };
        if known.len() == MOST_SLOTS {
            known.remove(0);
        }
        let is_fixed = data.op != Op::Assign && self.memory.is_fixed(address, slot.location);
        known.push(Known { slot, value, location: (!is_fixed).then_some(slot.location) });
    }

    /// A stored reference hands its count to the slot, and a later load can borrow from there. Using the reference
    /// itself would cost a retain, which only knowing a closure's class makes up for.
    fn is_worth_forwarding(&self, stored: Value) -> bool {
        let is_closure = |class: ClassId| self.module.classes[class].kind == ClassKind::Closure;
        !self.function.is_counted(stored) || exact_class(self.function, stored).is_some_and(is_closure)
    }

    fn slot(&self, address: Value) -> Slot {
        let location = Location::of(self.module, self.function, address);
        let mut outermost = self.function.def_inst(address);
        while let Some(part) = outermost.filter(|data| matches!(data.op, Op::StructElementAddr(_))) {
            outermost = self.function.def_inst(part.args[0]);
        }
        let operand = |index: usize| Some(self.resolve(*outermost?.args.get(index)?));
        Slot { location, object: operand(0), index: operand(1) }
    }

    fn resolve(&self, value: Value) -> Value {
        self.replacements.get(&value).copied().unwrap_or(value)
    }

    /// Forgets what any path from the end of `dominator` to the start of `merge` may overwrite.
    fn forget_writes_between(&mut self, cfg: &Cfg, dominator: Block, merge: Block, known: &mut Vec<Known>) {
        let mut seen = FxHashSet::from_iter([dominator]);
        let mut pending = cfg.predecessors(merge).to_vec();
        while let Some(block) = pending.pop().filter(|_| known.iter().any(|entry| entry.location.is_some())) {
            if seen.len() > LARGEST_REGION {
                known.retain(|entry| entry.location.is_none());
            } else if seen.insert(block) {
                forget(known, self.block_writes[block].get_or_insert_with(|| self.memory.block_writes(block)));
                pending.extend(cfg.predecessors(block));
            }
        }
    }
}

fn forget(known: &mut Vec<Known>, writes: &LocationSet) {
    if !writes.is_empty() {
        known.retain(|entry| entry.location.is_none_or(|location| !writes.contains(location)));
    }
}
