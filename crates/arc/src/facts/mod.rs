//! What is true of the whole program. Arclight sees all of it, so none of this is a guess.
//!
//! The facts stay true, if less sharp, when a pass inlines or removes code. They must be gathered again after a pass
//! adds a function or a uniqueness test, or moves a release into a callee.

mod calls;
mod classes;
mod effects;
mod escapes;
mod graph;
mod location;
mod readers;
mod summaries;

use arclight_ir::{ClassId, Function, Module, Value};
pub use calls::CallGraph;
pub use classes::Classes;
pub use effects::Effects;
pub(crate) use effects::relocated_by;
pub use escapes::Escapes;
pub use location::{Location, LocationSet, Root};
pub(crate) use readers::Readers;
pub use summaries::Summaries;

/// The facts about one module.
pub struct Facts {
    /// Which classes have instances, what they can hold, and whose death is silent.
    pub classes: Classes,
    /// Who may call whom.
    pub calls: CallGraph,
    /// What each call and each release may do.
    pub summaries: Summaries,
}

impl Facts {
    /// Gathers the facts, in time close to linear in the module's size.
    pub fn new(module: &Module) -> Self {
        let classes = Classes::new(module);
        let calls = CallGraph::new(module, &classes);
        let summaries = Summaries::new(module, &classes, &calls);
        Self { classes, calls, summaries }
    }

    /// Whether `value` may be, or keep alive, an object of type `class`.
    pub fn may_hold(&self, module: &Module, function: &Function, value: Value, class: ClassId) -> bool {
        function.ty(value).strong_class().is_some_and(|holder| self.classes.may_hold(module, holder, class))
    }

    /// A slot among `writes` that may be what keeps an object of type `class` alive; `Some(None)` if any slot may be.
    pub fn overwritten_holder(
        &self,
        module: &Module,
        writes: &LocationSet,
        class: ClassId,
    ) -> Option<Option<Location>> {
        let may_hold = |slot: &&Location| slot.holds.is_some_and(|holder| self.classes.may_hold(module, holder, class));
        let slot = writes.listed().iter().find(may_hold).copied();
        (slot.is_some() || writes.has_all_shared()).then_some(slot)
    }

    /// Whether nothing can observe when `value` gives up its count.
    pub fn is_silent(&self, function: &Function, value: Value) -> bool {
        function.ty(value).strong_class().is_none_or(|class| self.classes.is_silent(class))
    }
}
