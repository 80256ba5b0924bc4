//! The library as one holder.
//!
//! A task or a queue passes a closure through several slots of its own. A textbook counts them all as one reference,
//! which lasts from the first store to the last release.

use super::*;
use crate::names::Slot;

/// The library's references of one strength to one object.
pub(super) struct LibraryHold {
    references: i64,
    /// What took the first of them, and on which line.
    holder: Holder,
    line: u32,
}

impl<Sink: FnMut(Step) -> ControlFlow<()>> Tracer<'_, Sink> {
    /// What to call the holder, if a reference from `place` to `target` is the library's own business. That includes
    /// the one by which a timer keeps itself alive.
    pub(super) fn library_holder(&self, place: Place, target: ObjectId) -> Option<Holder> {
        match place.owner {
            _ if self.options.detail != Detail::Textbook => None,
            Owner::Object(owner) if self.names.role(owner.class) == Role::Plumbing => Some(Holder::Slot(place)),
            Owner::Object(owner) if owner == target && self.is_library_instance(owner.class) => Some(Holder::Library),
            _ => None,
        }
    }

    pub(super) fn hold_in_library(&mut self, object: ObjectId, count: Count, holder: Holder, net: i64) {
        let first = LibraryHold { references: 0, holder, line: self.now.line };
        let hold = self.library.entry((object, count)).or_insert(first);
        hold.references += net;
        let LibraryHold { references, holder, line } = *hold;
        let content = match (references, net) {
            (1, 1) => Content::Object(object),
            (0, _) => Content::Ended,
            _ => return,
        };
        if content == Content::Ended {
            self.library.remove(&(object, count));
        }
        self.hold(object, count, holder, net);
        self.pending.library.push(SlotChange {
            scope: Scope::Library,
            key: Some((Owner::Object(object), count as usize)),
            name: self.label(holder, line),
            count,
            content,
            is_private: true,
            vacancy: "",
        });
    }

    /// `queued block`, or `kept since line 16`
    fn label(&self, holder: Holder, line: u32) -> String {
        match holder {
            Holder::Slot(Place { owner: Owner::Object(owner), .. })
                if let Some(purpose) = self.names.purpose(owner.class) =>
            {
                purpose.to_owned()
            }
            _ if line == 0 => "for its own work".to_owned(),
            _ => format!("kept since {}", self.names.module.sources.label(line)),
        }
    }

    /// Whether it is a hidden field of a library class, or a static of one, such as `DispatchQueue.main`.
    pub(super) fn is_private(&self, place: Place, slot: &Slot) -> bool {
        match place.owner {
            Owner::Object(owner) => slot.name.starts_with('_') && self.is_library_instance(owner.class),
            Owner::Globals => slot.class.map(|class| class.as_u32()).is_some_and(|class| {
                self.is_library_instance(class) && slot.name.split('.').next() == Some(self.names.class(class))
            }),
            Owner::Variable { .. } => false,
        }
    }

    fn is_library_instance(&self, class: u32) -> bool {
        self.names.role(class) == Role::Instance && !self.names.is_own(class)
    }
}
