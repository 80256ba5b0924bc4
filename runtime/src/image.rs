//! What a code generator tells the runtime about a program.

use serde::{Deserialize, Serialize};

use crate::abi::{Guards, WORD};

/// A compiled program.
#[derive(Default, Serialize, Deserialize)]
pub struct Image {
    /// The classes, by their numbers in object headers.
    pub classes: Vec<ClassInfo>,
    /// The words that the program's data starts as: the stop flag, globals, immortal objects and dispatch tables.
    pub data: Vec<u64>,
    /// The references among the globals, by their offsets in the data.
    pub roots: Vec<Slot>,
    /// One more than the greatest [`Site`].
    pub site_count: usize,
    /// The most stack that generated code uses between two checks of the limit.
    pub unchecked_stack: usize,
    /// Whether the program may start a thread.
    pub threaded: bool,
    /// What the code was compiled to watch.
    pub instrumentation: Instrumentation,
    /// Present if the code was compiled with guards. It is then `checked` too.
    pub guards: Option<Guards>,
}

/// An [`Image`] whose code has no addresses yet. The JIT and a built executable both start from one.
#[derive(Serialize, Deserialize)]
pub struct Blueprint {
    /// Wherever it will hold the address of a function, it holds that function's number.
    pub image: Image,
    /// The index of each word of the data that is such a number.
    pub code_words: Vec<usize>,
    /// The name of each extern that the code calls, and the index of the word that the code passes to it.
    pub externs: Vec<(String, usize)>,
}

impl Blueprint {
    /// Fills in the address of each function, by its number, and the word for each extern, by its name.
    pub fn link(self, addresses: &[usize], extern_state: impl Fn(&str) -> usize) -> Image {
        let Self { mut image, code_words, externs } = self;
        for class in &mut image.classes {
            class.deinits.iter_mut().chain(&mut class.destroy).for_each(|code| *code = addresses[*code]);
        }
        for index in code_words {
            image.data[index] = addresses[image.data[index] as usize] as u64;
        }
        for (name, index) in externs {
            image.data[index] = extern_state(&name) as u64;
        }
        image
    }
}

/// What a run watches. It is chosen when compiling, so a plain run pays for none of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instrumentation {
    /// Never reuse freed memory, and trap on any touch of it and on an over-release.
    pub checked: bool,
    /// Fill in [`Outcome::counts`](crate::Outcome::counts).
    pub counts: bool,
    /// Fill in [`Outcome::snapshot`](crate::Outcome::snapshot), with the sites that made each object and edge.
    pub snapshot: bool,
    /// Send events to [`Environment::observer`](crate::Environment::observer).
    pub events: bool,
}

impl Instrumentation {
    /// Whether anything is watched. The runtime then hears of every allocation.
    pub fn any(self) -> bool {
        self != Self::default()
    }

    /// Whether all counting and destruction goes through the runtime too. A snapshot has no need of that.
    pub fn watches_counting(self) -> bool {
        self.checked || self.counts || self.events
    }

    /// Whether the runtime must hear of each store of a reference.
    pub fn watches_stores(self) -> bool {
        self.snapshot || self.events
    }
}

/// An instruction of the program, numbered by the code generator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Site(pub u32);

impl Site {
    /// No instruction.
    pub const NONE: Self = Self(0);
}

/// Which of an object's counts a reference holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::FromRepr, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Strength {
    Strong,
    Unowned,
    Weak,
}

/// A counted reference within an object, an element or the program's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    /// In bytes.
    pub offset: usize,
    /// Which count it holds.
    pub strength: Strength,
}

/// The layout of a class's objects, and how they die.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ClassInfo {
    /// The front end's number for the class, which reports use.
    pub id: u32,
    /// Its name, for trap messages.
    pub name: String,
    /// The size of an object, without elements: a multiple of [`WORD`].
    pub size: usize,
    /// Whether an object has an unowned count.
    pub has_unowned_count: bool,
    /// Where an object keeps the address of its side table, if it may have one.
    pub side_slot: Option<usize>,
    /// The references among the fields, in the order in which they are released.
    pub slots: Vec<Slot>,
    /// For a buffer, what follows the fields.
    pub elements: Option<Elements>,
    /// The addresses of the `deinit` bodies, in the order in which they run.
    pub deinits: Vec<usize>,
    /// The address of generated code that destroys an object faster than the runtime does.
    pub destroy: Option<usize>,
}

/// The elements of a buffer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Elements {
    /// Where the buffer keeps its count. The capacity is the next word.
    pub count_offset: usize,
    /// The distance between two elements.
    pub stride: usize,
    /// The references within one element, in the order in which they are released.
    pub slots: Vec<Slot>,
}

impl ClassInfo {
    /// The size of an object with room for `capacity` elements, unless that overflows.
    #[inline]
    pub fn size_with(&self, capacity: usize) -> Option<usize> {
        let stride = self.elements.as_ref().map_or(0, |elements| elements.stride);
        stride.checked_mul(capacity)?.checked_add(self.size)?.checked_next_multiple_of(WORD)
    }
}
