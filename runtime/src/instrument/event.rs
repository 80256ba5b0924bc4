//! The stream of events that an observer hears.

use std::ops::ControlFlow;

use crate::{Site, Strength};

/// Hears a run's events, one at a time and in order, on the thread where each happens.
pub trait Observer: Send {
    /// Breaking ends the run as [`Ending::Cancelled`](crate::Ending::Cancelled).
    fn observe(&mut self, event: Event) -> ControlFlow<()>;
}

impl<F: FnMut(Event) -> ControlFlow<()> + Send> Observer for F {
    fn observe(&mut self, event: Event) -> ControlFlow<()> {
        self(event)
    }
}

/// Something that happened. Immortal objects, nil and immediates cause none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The instruction that did it. While an object is destroyed, the release that began the destruction.
    pub site: Site,
    /// That instruction if it is the user's, and otherwise the user's instruction that called into the library.
    pub user_site: Site,
    /// The thread; the first is 0.
    pub thread: u32,
}

/// What an [`Event`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum EventKind {
    /// An object is live, with one strong reference.
    Allocate { object: ObjectId, size: usize, on_stack: bool },
    /// The number of references of one strength changed. When a dying object lets go of one, `holder` is its slot.
    Count { object: ObjectId, strength: Strength, old: u64, new: u64, holder: Option<Place> },
    /// The first weak reference gave an object its side table.
    SideTable { object: ObjectId },
    /// The weak reference in a slot is read or copied.
    WeakRead { place: Place },
    /// A weak reference was read, and gave the object if it was live.
    WeakLoad { object: ObjectId, live: bool },
    /// A uniqueness check found the object shared, so a write will copy it first.
    Shared { object: ObjectId },
    /// An object changed state. It skips `Deinited` if it has no unowned references, and `Freed` if it has no weak ones.
    State { object: ObjectId, state: State },
    /// A slot now refers to `target`, or was emptied.
    Store { place: Place, strength: Strength, target: Option<ObjectId> },
    /// The `alloc_stack` at the site made a variable that can hold references.
    Variable { address: usize },
    /// The function that holds the site starts.
    Enter,
    /// The function that holds the site returns, and its variables go.
    Leave,
    /// The user's line that holds the site starts or resumes. One line may be announced twice in a row.
    Line,
    /// The program wrote this.
    Output(Vec<u8>),
}

/// A name for an object that no other object of the run shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId {
    /// The front end's number for its class.
    pub class: u32,
    /// Its place among the objects of that class, from 1.
    pub number: u64,
}

/// The stages of an object's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::FromRepr, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum State {
    /// It has strong references.
    Live,
    /// Its `deinit` runs and its fields are released.
    Deiniting,
    /// Only unowned references keep its memory.
    Deinited,
    /// Only weak references keep its side table.
    Freed,
    /// Nothing is left.
    Dead,
}

/// A slot in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// What it is part of.
    pub owner: Owner,
    /// Its distance in bytes from the start of that.
    pub offset: usize,
}

/// What holds a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// An object.
    Object(ObjectId),
    /// The program's globals.
    Globals,
    /// A variable in a frame.
    Variable {
        /// The `alloc_stack` that made it.
        site: Site,
        /// Tells apart the variables of a recursive function's frames.
        address: usize,
    },
}
