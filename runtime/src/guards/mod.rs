//! The guards of a run whose program nobody vouches for.
//!
//! Such a run believes nothing that the program says. A reference or an address is only a word, which may have come
//! from anywhere. What makes it safe to follow is the *tag* of the byte that it points at, which the runtime keeps
//! apart from the program's memory:
//!
//! - a reference must point at the first byte of an object or of a side table;
//! - a load or a store must lie within a variable, a field or an element, and a load must find a value there.
//!
//! No store reaches a header, a count or a capacity, so the runtime can go on relying on those. A guarded run is also
//! [checked](crate::Instrumentation::checked), which catches wrong counting, and its threads take turns, so that
//! nothing changes between a guard and the access that it allows.
//!
//! Generated code adds the tests that need to know the instruction: classes, methods, indices and divisors.

mod memory;
mod references;
mod tags;

use std::ops::Range;

use serde::{Deserialize, Serialize};
pub(crate) use tags::Tags;
pub use tags::tag;

use crate::abi::WORD;
use crate::image::{ClassInfo, Image};
use crate::object::Object;
use crate::{Context, Stop, TrapKind};

/// How much freed memory a guarded run keeps from reuse, unless its environment says. A reference to memory that has
/// been reused is as safe as any other, but its trap may be less clear.
pub(crate) const QUARANTINE: usize = 4 << 20;

/// What the runtime needs to know of a program that was compiled with guards.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guards {
    /// Where the globals are in the program's data.
    pub globals: Range<usize>,
    /// Where each immortal object is in it.
    pub immortals: Vec<usize>,
    /// What generated code may expect of a reference, such as "an instance of `Node`".
    pub expectations: Vec<String>,
    /// Whether the host asked for a checked run, which reuses no memory.
    pub keeps_freed_memory: bool,
}

impl Tags {
    /// The tags of a run that starts with its data at this address, if the program has guards.
    pub(crate) fn of(image: &Image, data: usize) -> Option<Box<Self>> {
        let (guards, tags) = (image.guards.as_ref()?, Box::<Self>::default());
        tags.fill(data + guards.globals.start..data + guards.globals.end, tag::FULL);
        // SAFETY: the data lasts as long as the run, and has an object at each of these offsets.
        for object in guards.immortals.iter().filter_map(|offset| unsafe { Object::new(data + offset) }) {
            tags.add_object(object, &image.classes[object.class_number()], tag::FULL);
        }
        Some(tags)
    }

    /// Hands an object's fields and elements to the program, each with the tag `contents`.
    fn add_object(&self, object: Object, class: &ClassInfo, contents: u8) {
        let start = object.address();
        let counts = WORD * (1 + usize::from(class.has_unowned_count) + usize::from(class.side_slot.is_some()));
        self.set(start, tag::OBJECT);
        self.fill(start + counts..start + object.size(class), contents);
        if let Some(count) = class.elements.as_ref().map(|elements| start + elements.count_offset) {
            self.fill(count..count + WORD, tag::FULL);
            self.fill(count + WORD..count + 2 * WORD, tag::CAPACITY);
        }
    }
}

impl Context {
    /// The tags, if the run is guarded.
    #[inline]
    pub(crate) fn tags(&self) -> Option<&'static Tags> {
        if self.is_guarded() { self.run().tags.as_deref() } else { None }
    }

    #[inline]
    pub(crate) fn is_guarded(&self) -> bool {
        self.tag_cache != 0
    }
}

/// The trap for a mistake that a guard has caught.
#[cold]
pub(crate) fn mistake(message: impl Into<String>) -> Stop {
    Stop::trap(TrapKind::Guard, message)
}

pub(crate) fn invalid_text() -> Stop {
    mistake("expected a string, found bytes that are not UTF-8")
}
