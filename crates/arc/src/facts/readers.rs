//! Who may look at a slot, or through a weak or unowned reference. Few passes ask, so each answer is found on demand.

use std::sync::OnceLock;

use arclight_ir::*;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::digest::Digest;
use super::effects::{synchronises, touched};
use super::{Facts, Location, Root};

#[derive(Default)]
pub(super) struct Readers {
    touches: Vec<(Location, FuncId)>,
    of_slots: OnceLock<FxHashMap<Location, Group>>,
    of_weak_references: Group,
    /// Whoever wakes or waits for another thread lets that thread read.
    waiters: Group,
}

/// The functions that do some reading themselves, and the calls and releases that may run them.
#[derive(Default)]
struct Group {
    functions: Vec<FuncId>,
    runners: OnceLock<FixedBitSet>,
}

impl Readers {
    pub fn new(module: &Module, digests: &[Digest]) -> Self {
        let mut readers = Self::default();
        for (id, digest) in module.functions.keys().zip(digests) {
            readers.touches.extend(digest.touched.iter().map(|&location| (location, id)));
            readers.of_weak_references.functions.extend(digest.reads_weakly.then_some(id));
            readers.waiters.functions.extend(digest.synchronises.then_some(id));
        }
        readers
    }

    fn of_slot(&self, location: Location) -> Option<&Group> {
        let by_location = || {
            let mut groups = FxHashMap::<_, Group>::default();
            self.touches.iter().for_each(|&(location, id)| groups.entry(location).or_default().functions.push(id));
            groups
        };
        self.of_slots.get_or_init(by_location).get(&location)
    }
}

impl Facts {
    /// Whether the instruction itself may look at, move or replace the strong reference in a slot at `location`.
    pub fn touches(&self, module: &Module, function: &Function, inst: Inst, location: Location) -> bool {
        touched(module, function, &function.insts[inst]).contains(&location)
    }

    /// Whether other code may do so during the instruction: a callee, a deinit or another thread.
    pub fn others_may_touch(&self, module: &Module, function: &Function, inst: Inst, location: Location) -> bool {
        let data = &function.insts[inst];
        // A slot that this thread is about to overwrite is its own, unless it stops on the way and never does.
        let goes_on =
            data.op.is_pure() || matches!(data.op, Op::Load | Op::Take | Op::Init | Op::Assign | Op::EndLifetime);
        let by_thread = || {
            (!goes_on && self.threads.may_use(module, location))
                || (self.threads.may_use_while_waiting(module, location) && self.may_wait(module, function, data))
        };
        let by_callee =
            || self.readers.of_slot(location).is_some_and(|group| self.may_run(module, function, data, group));
        !matches!(location.root, Root::Stack(_)) && !data.op.is_pure() && (by_callee() || by_thread())
    }

    /// Whether the instruction, or any code that it runs, may read a weak or unowned reference.
    pub(crate) fn may_read_weakly(&self, module: &Module, function: &Function, inst: Inst) -> bool {
        let data = &function.insts[inst];
        data.op == Op::Strengthen
            || self.may_run(module, function, data, &self.readers.of_weak_references)
            || self.may_wait(module, function, data)
    }

    fn may_wait(&self, module: &Module, function: &Function, data: &InstData) -> bool {
        synchronises(module, data.op) || self.may_run(module, function, data, &self.readers.waiters)
    }

    fn may_run(&self, module: &Module, function: &Function, data: &InstData, group: &Group) -> bool {
        let runners = || group.runners.get_or_init(|| self.summaries.running(&group.functions));
        self.summaries.nodes.run_by(module, function, data).is_some_and(|node| runners().contains(node))
    }
}
