//! Who may look at a slot, or through a weak or unowned reference. Few passes ask, so each answer is found on demand.

use std::sync::OnceLock;

use arclight_ir::*;
use rustc_hash::FxHashMap;

use super::effects::{addressed, synchronises};
use super::summaries::Runners;
use super::{Location, Summaries};

/// The readers in the module as it stood.
pub(crate) struct Readers<'a> {
    summaries: &'a Summaries,
    of_slots: FxHashMap<Location, Group>,
    of_weak_references: Group,
    /// Whoever wakes another thread may have anything read.
    of_everything: Group,
}

/// The functions that do some reading themselves, and all that may run them.
#[derive(Default)]
struct Group {
    functions: Vec<FuncId>,
    runners: OnceLock<Runners>,
}

impl<'a> Readers<'a> {
    pub fn new(module: &Module, summaries: &'a Summaries) -> Self {
        let (of_slots, of_weak_references, of_everything) = Default::default();
        let mut readers = Self { summaries, of_slots, of_weak_references, of_everything };
        for (id, function) in module.functions.iter() {
            for (_, data) in function.body() {
                for slot in read_by(module, function, data).filter(|slot| slot.root.is_shared()) {
                    readers.of_slots.entry(slot).or_default().add(id);
                }
                if data.op == Op::Strengthen {
                    readers.of_weak_references.add(id);
                } else if synchronises(module, data.op) {
                    readers.of_everything.add(id);
                }
            }
        }
        readers
    }

    /// Whether the instruction, or any code that it runs, may look at the strong reference in `slot`.
    pub fn may_read(&self, module: &Module, function: &Function, data: &InstData, slot: Location) -> bool {
        let by_others = || self.may_run(module, function, data, self.of_slots.get(&slot));
        read_by(module, function, data).any(|read| read == slot)
            || (!matches!(slot.root, super::Root::Stack(_)) && by_others())
    }

    /// Whether the instruction, or any code that it runs, may read a weak or unowned reference.
    pub fn may_read_weakly(&self, module: &Module, function: &Function, data: &InstData) -> bool {
        data.op == Op::Strengthen || self.may_run(module, function, data, Some(&self.of_weak_references))
    }

    fn may_run(&self, module: &Module, function: &Function, data: &InstData, group: Option<&Group>) -> bool {
        let runs = |group: &Group| {
            group.runners.get_or_init(|| self.summaries.running(&group.functions)).contains(function, data)
        };
        synchronises(module, data.op) || runs(&self.of_everything) || group.is_some_and(runs)
    }
}

impl Group {
    fn add(&mut self, function: FuncId) {
        if self.functions.last() != Some(&function) {
            self.functions.push(function);
        }
    }
}

/// The strong slots that the instruction itself may look at. An exclusivity check counts, as does passing an address.
fn read_by(module: &Module, function: &Function, data: &InstData) -> impl Iterator<Item = Location> {
    let looks = !data.op.is_pure() && data.op != Op::Init;
    looks.then(|| addressed(module, function, data)).into_iter().flatten().filter(|slot| slot.holds.is_some())
}
