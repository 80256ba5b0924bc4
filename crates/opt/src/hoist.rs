//! Moves loads that give the same value in every round of a loop, and the computations on them, to before the loop.
//!
//! ```text
//! loop:                                      %slot = ref_element_addr %self, $Grid.width
//!   %slot = ref_element_addr %self, …   =>   %width = load %slot
//!   %width = load %slot                    loop:
//! ```
//!
//! Nothing in the loop may write the location, so a loaded reference stays anchored by its slot. The load must also be
//! safe where the loop would not have reached it: its object must be known to exist and to have that field.

use arclight_arc::facts::{Location, LocationSet, Root};
use arclight_ir::analysis::{Cfg, Dominators, Loop, Loops};
use arclight_ir::*;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body;
use crate::knowledge::Knowledge;
use arclight_arc::slots::Memory;

/// Each hoisted load takes a register throughout the loop.
const MOST_LOADS: usize = 6;

/// Tells whether any load moved.
pub(crate) fn hoist_loads(module: &Module, function: &mut Function, knowledge: &Knowledge) -> bool {
    let cfg = Cfg::new(function);
    if !body::has_loop(&cfg) {
        return false;
    }
    let dominators = Dominators::new(&cfg);
    let mut planner = Planner {
        module,
        function,
        knowledge,
        cfg: &cfg,
        dominators: &dominators,
        memory: Memory::new(module, function, &knowledge.facts),
        homes: function.defining_blocks(),
        readers: readers(module, function),
        moved: FxHashSet::default(),
        speculated: Vec::new(),
    };
    let plans = Loops::new(&cfg, &dominators).all.iter().filter_map(|each| planner.plan(each)).collect_vec();
    let Planner { moved, speculated, .. } = planner;

    // A claim that a load gives an object may rest on a test in the loop.
    speculated.into_iter().for_each(|value| function.values[value].ty = function.ty(value).or_nil());
    function.retain_insts(|_, inst| !moved.contains(&inst));
    for (source, index, insts) in plans {
        function.insert_on_edge(&cfg, source, index, insts);
    }
    !moved.is_empty()
}

/// For each object, the blocks that load a field of it, and the class that declares that field.
fn readers(module: &Module, function: &Function) -> FxHashMap<(Value, ClassId), Vec<Block>> {
    let mut readers = FxHashMap::<_, Vec<_>>::default();
    for &block in &function.order {
        let loads = function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]);
        for address in loads.filter(|data| data.op == Op::Load).map(|data| data.args[0]) {
            if let Root::Field(field) = Location::of(module, function, address).root {
                readers.entry((function.base(address), module.fields[field].class)).or_default().push(block);
            }
        }
    }
    readers
}

struct Planner<'a> {
    module: &'a Module,
    function: &'a Function,
    knowledge: &'a Knowledge,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    memory: Memory<'a>,
    /// The block that will define each value.
    homes: SecondaryMap<Value, Option<Block>>,
    readers: FxHashMap<(Value, ClassId), Vec<Block>>,
    moved: FxHashSet<Inst>,
    /// The results of the loads that the loop might not have reached.
    speculated: Vec<Value>,
}

impl Planner<'_> {
    /// The edge that enters a loop, and the instructions to put there.
    fn plan(&mut self, Loop { header, blocks }: &Loop) -> Option<(Block, usize, Vec<Inst>)> {
        let (function, dominators) = (self.function, self.dominators);
        let sources = self.cfg.predecessors(*header).iter().copied();
        let (latches, entries): (Vec<_>, Vec<_>) = sources.partition(|&source| dominators.dominates(*header, source));
        let [entry] = entries[..] else { return None };
        let insts_of = |block: Block| function.blocks[block].insts.iter().map(|&inst| (inst, &function.insts[inst]));
        let mut writes = LocationSet::default();
        blocks.iter().for_each(|&block| _ = writes.absorb(&self.memory.block_writes(block)));
        let has_calls = blocks.iter().flat_map(|&block| insts_of(block)).any(|(_, data)| data.op.is_call());

        let (mut insts, mut loads, mut is_certain) = (Vec::new(), 0, true);
        let runs_every_round = |&&block: &&Block| latches.iter().all(|&latch| dominators.dominates(block, latch));
        for (inst, data) in blocks.iter().filter(runs_every_round).flat_map(|&block| insts_of(block)) {
            is_certain &= data.op.is_pure() || data.op == Op::Load;
            let is_outside = |&arg: &Value| self.homes[arg].is_some_and(|home| !dominators.dominates(*header, home));
            if self.moved.contains(&inst) || !data.args.iter().all(is_outside) {
                continue;
            }
            if data.op == Op::Load && loads < MOST_LOADS {
                let (address, location) = (data.args[0], Location::of(self.module, function, data.args[0]));
                let is_promised = matches!(location.root, Root::Field(_)) && self.memory.is_promised(address);
                let is_steady = is_promised || self.knowledge.is_steady(location, &writes, has_calls);
                // A loop that never runs reads nothing.
                let may_race =
                    || function.is_counted(data.results[0]) && self.knowledge.may_race(self.module, location);
                // A claim that the object is of a narrower class than its slot may rest on a test in the loop.
                let declared = self.module.type_at(function, address).map(Type::or_nil);
                let narrows = declared != Some(function.ty(data.results[0]).or_nil());
                let may_speculate = || self.is_readable(address, location, entry) && !narrows && !may_race();
                if !(is_steady && (is_certain || may_speculate())) {
                    continue;
                }
                loads += 1;
                self.speculated.extend((!is_certain).then_some(data.results[0]));
            } else if !cannot_fail(data.op) {
                continue;
            }
            self.homes[data.results[0]] = Some(entry);
            insts.push(inst);
        }
        if loads == 0 {
            insts.iter().for_each(|&inst| self.homes[function.result(inst)] = Some(*header));
            return None;
        }
        self.moved.extend(&insts);
        Some((entry, function.edges(entry).iter().position(|edge| edge.target == *header)?, insts))
    }

    /// Whether the slot exists at the end of `block`.
    fn is_readable(&self, address: Value, location: Location, block: Block) -> bool {
        let field = match location.root {
            Root::Field(field) => field,
            Root::Global(_) | Root::Param(_) => return true,
            Root::Stack(_) | Root::Element(_) | Root::Pointer => return false,
        };
        let (object, class) = (self.function.base(address), self.module.fields[field].class);
        let is_typed = self.function.ty(object).reference().is_some_and(|ty| {
            !ty.nullable && !self.speculated.contains(&object) && self.module.ancestry(ty.class).contains(&class)
        });
        let mut readers = self.readers.get(&(object, class)).into_iter().flatten();
        is_typed || readers.any(|&reader| self.dominators.dominates(reader, block))
    }
}

/// Whether an instruction needs no guard, and keeps no object alive but through an address.
fn cannot_fail(op: Op) -> bool {
    use BinaryOp::*;
    match op {
        Op::Binary(op) => !matches!(op, Sdiv | Udiv | Srem | Urem),
        Op::GlobalAddr(_) | Op::RefElementAddr(..) | Op::StructElementAddr(_) => true,
        _ => false,
    }
}
