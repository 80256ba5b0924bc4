//! What other threads can do to this one: nothing to the objects and globals that they cannot reach.

use arclight_ir::analysis::{Shared, Sharing};
use arclight_ir::*;
use rustc_hash::FxHashSet;

use super::{Effects, Location, LocationSet, Root};

/// The facts about a module's threads.
pub struct Threads {
    /// `None` if the module starts no thread. It may still wait for threads of its host's, of which nothing is known.
    sharing: Option<Sharing>,
}

impl Threads {
    pub(super) fn new(module: &Module) -> Self {
        Self { sharing: module.is_threaded().then(|| Sharing::new(module, module.functions.keys())) }
    }

    /// Whether another thread may free an object of this type at any moment.
    pub fn may_free(&self, class: ClassId) -> bool {
        self.sharing.as_ref().is_some_and(|sharing| sharing.of_type(class) == Shared::Any)
    }

    /// Whether another thread that the program starts may use a slot at this location, by that name.
    pub fn may_use(&self, module: &Module, location: Location) -> bool {
        self.sharing.as_ref().is_some_and(|sharing| match location.root {
            Root::Global(global) => sharing.has_global(global),
            Root::Field(field) => sharing.of_type(module.fields[field].class) != Shared::None,
            Root::Element(class) => sharing.of_type(class) != Shared::None,
            Root::Pointer => true,
            Root::Param(_) | Root::Stack(_) => false,
        })
    }

    /// Whether a thread that this one waits for may use a slot at this location. What an address parameter points at
    /// counts: a mutating method may wait for a thread that changes the very variable that it was called on.
    pub(super) fn may_use_while_waiting(&self, module: &Module, location: Location) -> bool {
        self.sharing.is_none() || location.root.param().is_some() || self.may_use(module, location)
    }

    /// What other threads may do while this one waits, given all that the program ever `writes`.
    pub(super) fn effects_of_waiting(&self, module: &Module, writes: &FxHashSet<Location>) -> Effects {
        let mut effects = Effects::default();
        effects.drops.insert(ClassId::ANY);
        effects.writes = match self.sharing {
            None => LocationSet::all_but_the_frame(),
            Some(_) => LocationSet::from_iter(writes.iter().copied().filter(|&slot| self.may_use(module, slot)))
                .with_all_params(),
        };
        effects
    }
}
