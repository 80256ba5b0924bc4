//! What has happened to the variables on the paths that lead to the code at hand. Back edges are not followed.

use arclight_ir::{Block, Op, Value};
use arclight_sema::{LocalId, Type};
use rustc_hash::FxHashMap;

use super::Emitter;
use super::cleanup::Cleanup;
use super::local::Binding;
use super::place::Place;

#[derive(Default)]
pub struct Paths {
    here: History,
    /// For each block that is still to be filled, that of the jumps to it so far.
    arriving: FxHashMap<Block, History>,
}

/// A variable, or a stored part of one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Storage {
    slot: Value,
    /// Each struct or tuple on the way, outermost first, and which of its parts is taken.
    steps: Vec<(Type, usize)>,
}

impl Storage {
    fn whole(slot: Value) -> Self {
        Self { slot, steps: Vec::new() }
    }

    fn is_within(&self, other: &Self) -> bool {
        self.slot == other.slot && self.steps.starts_with(&other.steps)
    }
}

#[derive(Clone, Default)]
struct History {
    /// What some path has consumed, and whether every path has.
    consumed: FxHashMap<Storage, bool>,
    /// The variables that some path has handed to a closure or nested function.
    captured: Vec<LocalId>,
}

impl Paths {
    /// The variable is in use, so it has a value, though a part of it may not.
    pub fn note_used(&mut self, slot: Value) {
        self.here.consumed.remove(&Storage::whole(slot));
    }

    pub fn note_out_of_scope(&mut self, slot: Value) {
        self.here.consumed.retain(|storage, _| storage.slot != slot);
    }

    pub fn note_captured(&mut self, local: LocalId) {
        if !self.may_be_captured(local) {
            self.here.captured.push(local);
        }
    }

    pub fn may_be_captured(&self, local: LocalId) -> bool {
        self.here.captured.contains(&local)
    }

    pub fn lead_to(&mut self, block: Block) {
        let Some(known) = self.arriving.get_mut(&block) else {
            self.arriving.insert(block, self.here.clone());
            return;
        };
        known.consumed.iter_mut().for_each(|(it, always)| *always &= self.here.consumed.get(it) == Some(&true));
        self.here.consumed.keys().for_each(|it| _ = known.consumed.entry(it.clone()).or_insert(false));
        known.captured.extend(&self.here.captured);
        known.captured.sort_unstable();
        known.captured.dedup();
    }
}

impl Emitter<'_, '_> {
    fn storage(&self, place: &Place) -> Option<Storage> {
        match *place {
            Place::Local(local) if let Binding::Address(slot) = self.binding(local) => Some(Storage::whole(slot)),
            Place::Part(ref base, whole, index) => {
                let mut storage = self.storage(base)?;
                storage.steps.push((whole, index));
                Some(storage)
            }
            _ => None,
        }
    }

    pub fn note_consumed(&mut self, place: &Place) {
        let storage = self.storage(place);
        self.paths.here.consumed.extend(storage.map(|storage| (storage, true)));
    }

    pub fn note_assigned(&mut self, place: &Place) {
        if !self.paths.here.consumed.is_empty()
            && let Some(assigned) = self.storage(place)
        {
            self.paths.here.consumed.retain(|storage, _| !storage.is_within(&assigned));
        }
    }

    /// Joins the paths to `block`, which has just been entered. What only some of them have consumed dies
    /// here, as it does under swiftc.
    pub fn join_paths(&mut self, block: Block) {
        self.paths.here = self.paths.arriving.remove(&block).unwrap_or_default();
        if self.paths.here.consumed.values().all(|&always| always) {
            return;
        }
        let in_scope = self.cleanups.iter().rev().filter_map(|pending| match pending.cleanup {
            Cleanup::Destroy(slot) => Some(slot),
            _ => None,
        });
        let inout = self.params().into_iter().rev();
        let mut left: Vec<Storage> = Vec::new();
        for slot in in_scope.chain(inout) {
            let first = left.len();
            let consumed = self.paths.here.consumed.iter();
            left.extend(consumed.filter(|&(it, &always)| it.slot == slot && !always).map(|(it, _)| it.clone()));
            left[first..].sort_by_cached_key(|it| it.steps.iter().map(|step| step.1).collect::<Vec<_>>());
        }
        for Storage { slot, steps } in left {
            let slot = steps.into_iter().fold(slot, |address, (whole, index)| self.part_addr(address, whole, index));
            let zeros = self.zeros_of(&self.cx.module.leaves(self.layout_at(slot)));
            self.store(Op::Assign, slot, &zeros);
        }
        self.paths.here.consumed.values_mut().for_each(|always| *always = true);
    }
}
