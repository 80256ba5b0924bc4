//! What is true of the whole program. Arclight sees all of it, so none of this is a guess.
//!
//! The facts stay true, if less sharp, when a pass inlines or removes code. They must be gathered again after a pass
//! adds a function, a write or a uniqueness test, or moves a release into a callee.

mod calls;
mod classes;
mod digest;
mod effects;
mod escapes;
mod graph;
mod location;
mod readers;
mod summaries;
mod threads;

use arclight_ir::*;
pub use calls::CallGraph;
pub use classes::{Classes, Death};
use digest::Digest;
pub use effects::Effects;
pub(crate) use effects::relocated_by;
pub use escapes::Escapes;
pub use location::{Location, LocationSet, Root};
use readers::Readers;
use smallvec::SmallVec;
pub use summaries::Summaries;
pub use threads::Threads;

/// The facts about one module.
pub struct Facts {
    /// Which classes have instances, what they can hold, and whose death can be observed.
    pub classes: Classes,
    /// Who may call whom.
    pub calls: CallGraph,
    /// What each call and each release may do.
    pub summaries: Summaries,
    /// What other threads can reach.
    pub threads: Threads,
    readers: Readers,
    held_to_end: Vec<SmallVec<[usize; 2]>>,
}

impl Facts {
    /// Gathers the facts, in time close to linear in the module's size.
    pub fn new(module: &Module) -> Self {
        let classes = Classes::new(module);
        let calls = CallGraph::new(module, &classes);
        let digests = module.map_functions(|_, function| Digest::of(module, function));
        let threads = Threads::new(module);
        let summaries = Summaries::new(module, &classes, &calls, &threads, &digests);
        let held_to_end = module.functions.values().map(parameters_held_to_end).collect();
        let readers = Readers::new(module, &digests);
        Self { classes, calls, summaries, threads, readers, held_to_end }
    }

    /// What could tell that `value` has given up its count.
    pub fn death(&self, function: &Function, value: Value) -> Death {
        function.ty(value).strong_class().map_or(Death::Unobservable, |class| self.classes.death(class))
    }

    /// Whether anything could tell that `value` has given up its count.
    pub fn is_observable(&self, function: &Function, value: Value) -> bool {
        self.death(function, value) != Death::Unobservable
    }

    /// Whether anything could tell that a slot at `location` has given up its count.
    pub(crate) fn holds_observable(&self, location: Location) -> bool {
        location.holds.is_some_and(|class| self.classes.death(class) != Death::Unobservable)
    }

    /// Whether `value` has a count whose end the program can observe, so that its markers must stay.
    pub fn must_last(&self, function: &Function, value: Value) -> bool {
        function.ownership(value) == Ownership::Owned && self.is_observable(function, value)
    }

    /// Whether `value` may be, or keep alive, an object of type `class`.
    pub fn may_hold(&self, module: &Module, function: &Function, value: Value, class: ClassId) -> bool {
        function.ty(value).strong_class().is_some_and(|holder| self.classes.may_hold(module, holder, class))
    }

    /// A slot that code with these effects may empty so as to free an object of type `class`, or `Some(None)` if that
    /// may be any slot. Code that only moves references from slot to slot frees nothing.
    pub(crate) fn may_free(&self, module: &Module, effects: &Effects, class: ClassId) -> Option<Option<Location>> {
        let may_hold = |holder| self.classes.may_hold(module, holder, class);
        if !effects.drops.any(may_hold) {
            return None;
        }
        let slot = effects.writes.listed().iter().find(|slot| slot.holds.is_some_and(may_hold)).copied();
        (slot.is_some() || effects.writes.has_all_shared()).then_some(slot)
    }

    /// The indices of the owned parameters whose release is the very last thing that `function` does, in ascending
    /// order. The first of them is released last.
    pub(crate) fn held_to_end(&self, function: FuncId) -> &[usize] {
        &self.held_to_end[function.as_u32() as usize]
    }
}

fn parameters_held_to_end(function: &Function) -> SmallVec<[usize; 2]> {
    let params = function.params();
    let mut held: SmallVec<[usize; 2]> =
        (0..params.len()).filter(|&index| function.ownership(params[index]) == Ownership::Owned).collect();
    for &block in &function.order {
        let Some((&exit, before)) = function.blocks[block].insts.split_last().filter(|_| !held.is_empty()) else {
            break;
        };
        match function.insts[exit].op {
            Op::Trap(..) => held.retain(|index| function.insts[exit].args.contains(&params[*index])),
            Op::Return => {
                let mut ended = before.iter().rev().map_while(|&inst| function.marked_by(inst)).peekable();
                held.retain(|index| ended.next_if_eq(&params[*index]).is_some());
            }
            _ => {}
        }
    }
    held
}
