//! Names for objects that mean the same in two runs of a program, as addresses do not.

use rustc_hash::FxHashMap;

use crate::object::Object;
use crate::{Context, Reference, Site};

/// What a checked run knows of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The front end's number for its class.
    pub class: u32,
    /// How many other objects had been identified before this one first was.
    pub label: u64,
    /// The user's site that made it.
    pub origin: Site,
}

#[derive(Default)]
pub(super) struct Labels {
    by_address: FxHashMap<usize, u64>,
    given: u64,
}

impl Labels {
    fn of(&mut self, object: Object) -> u64 {
        *self.by_address.entry(object.address()).or_insert_with(|| {
            self.given += 1;
            self.given - 1
        })
    }

    /// Even in a checked run, an object in a frame leaves its address to the next.
    #[inline]
    pub fn forget(&mut self, object: Object) {
        if !self.by_address.is_empty() {
            self.by_address.remove(&object.address());
        }
    }
}

impl Context {
    /// The object that a reference points at, if any. The answer holds only in a checked run.
    ///
    /// # Safety
    ///
    /// The reference is a strong argument of the running extern.
    pub unsafe fn identify(&self, reference: Reference) -> Option<Identity> {
        // SAFETY: the caller of the extern keeps its arguments alive.
        let object = unsafe { Object::new(reference.0 as usize) }?;
        let mut recorder = self.run().recorder.lock();
        let origin = Site(recorder.origins.get(object.address()));
        Some(Identity { class: self.class_of(object).id, label: recorder.labels.of(object), origin })
    }
}
