//! What has happened to the variables on the paths that lead to the code at hand. Back edges are not followed.

use arclight_ir::{Block, Op, Value};
use arclight_sema::LocalId;
use rustc_hash::FxHashMap;

use super::Emitter;
use super::cleanup::Cleanup;

#[derive(Default)]
pub struct Paths {
    here: History,
    /// For each block that is still to be filled, that of the jumps to it so far.
    arriving: FxHashMap<Block, History>,
}

#[derive(Clone, Default)]
struct History {
    /// The slot of each variable that some path has consumed, and whether every path has.
    consumed: FxHashMap<Value, bool>,
    /// The variables that some path has handed to a closure or nested function.
    captured: Vec<LocalId>,
}

impl Paths {
    pub fn note_consumed(&mut self, slot: Value) {
        self.here.consumed.insert(slot, true);
    }

    /// The variable has a value again, or has gone out of scope.
    pub fn forget_consumed(&mut self, slot: Value) {
        self.here.consumed.remove(&slot);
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
        known.consumed.iter_mut().for_each(|(slot, always)| *always &= self.here.consumed.get(slot) == Some(&true));
        self.here.consumed.keys().for_each(|&slot| _ = known.consumed.entry(slot).or_insert(false));
        known.captured.extend(&self.here.captured);
        known.captured.sort_unstable();
        known.captured.dedup();
    }
}

impl Emitter<'_, '_> {
    /// Joins the paths to `block`, which has just been entered. A variable that only some of them have consumed dies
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
        let left: Vec<_> = in_scope.filter(|slot| self.paths.here.consumed.get(slot) == Some(&false)).collect();
        for slot in left {
            let zeros = self.zeros_of(&self.cx.module.leaves(self.layout_at(slot)));
            self.store(Op::Assign, slot, &zeros);
        }
        self.paths.here.consumed.values_mut().for_each(|always| *always = true);
    }
}
