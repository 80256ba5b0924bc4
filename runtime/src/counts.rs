//! The three counts, and the orderings that keep them right between threads.
//!
//! This file touches no memory but the counts themselves, so that loom can model it as it stands.

use super::sync::{AcqRel, Acquire, AtomicBool, AtomicI64, AtomicUsize, Relaxed, Release, yield_now};

/// The bits of an object's header: flags, then the class, then the strong count less one.
///
/// The count has 37 bits. The references that would wrap it take a terabyte, so only manual retains are checked.
pub mod header {
    /// Always set, which tells an object from a free cell or a side table.
    pub const OBJECT: i64 = 1;
    /// The last strong reference has gone. Whoever destroys the object holds its count at one.
    pub const DEINITING: i64 = 1 << 1;
    /// Its fields have been released.
    pub const DEINITED: i64 = 1 << 2;
    /// Its memory has been given back. Only a checked run, which never reuses memory, sets this.
    pub const FREED: i64 = 1 << 3;
    /// It is part of the program's data.
    pub const IMMORTAL: i64 = 1 << 4;
    /// It is in a frame.
    pub const ON_STACK: i64 = 1 << 5;
    /// Where the class's number starts.
    pub const CLASS_SHIFT: u32 = 6;
    /// How many classes a program may have.
    pub const MAX_CLASSES: usize = 1 << 20;
    /// One strong reference. A header below this belongs to an object that has only one.
    pub const ONE: i64 = (MAX_CLASSES as i64) << CLASS_SHIFT;
    /// The bits of the class's number.
    pub const CLASS_MASK: i64 = ONE - (1 << CLASS_SHIFT);
    /// The count of an immortal object, which is far from both ends of the range. Manual retains stop here.
    pub const HALF_RANGE: i64 = 1 << 62;

    /// The header of a new object.
    pub const fn new(class: usize) -> i64 {
        OBJECT | (class as i64) << CLASS_SHIFT
    }

    /// The header of an immortal object.
    pub const fn immortal(class: usize) -> i64 {
        new(class) | IMMORTAL | HALF_RANGE
    }

    /// The number of the class.
    pub const fn class(header: i64) -> usize {
        ((header & CLASS_MASK) >> CLASS_SHIFT) as usize
    }

    /// The strong count.
    pub const fn strong_count(header: i64) -> u64 {
        (header.div_euclid(ONE) + 1) as u64
    }

    /// Whether the object still has a strong reference.
    pub const fn is_live(header: i64) -> bool {
        header >= 0 && header & DEINITING == 0
    }
}

/// Whether other threads may change a count at the same time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    OneThread,
    Threads,
}

/// A word that counts. Each change gives the word as it was before.
#[repr(transparent)]
pub struct Count(AtomicI64);

impl Count {
    pub fn new(word: i64) -> Self {
        Self(AtomicI64::new(word))
    }

    /// Acquires, so that whoever sees itself as the only owner also sees all that the others wrote.
    pub fn get(&self) -> i64 {
        self.0.load(Acquire)
    }

    /// For the only owner.
    pub fn set(&self, word: i64) {
        self.0.store(word, Relaxed);
    }

    /// The caller already holds a reference, so nothing needs ordering.
    pub fn increment(&self, step: i64, sharing: Sharing) -> i64 {
        match sharing {
            Sharing::OneThread => self.add_alone(step),
            Sharing::Threads => self.0.fetch_add(step, Relaxed),
        }
    }

    /// Every owner's use of the object happens before the last owner destroys it.
    pub fn decrement(&self, step: i64, sharing: Sharing) -> i64 {
        match sharing {
            Sharing::OneThread => self.add_alone(-step),
            Sharing::Threads => self.0.fetch_sub(step, AcqRel),
        }
    }

    /// Marks a header whose last strong reference has gone, and holds its count at one.
    pub fn begin_deinit(&self) {
        self.set(self.0.load(Relaxed) & (header::ONE - 1) | header::DEINITING);
    }

    /// Adds a strong reference to a header, unless the last one has gone.
    pub fn retain_if_live(&self, sharing: Sharing) -> Option<i64> {
        match sharing {
            Sharing::OneThread => header::is_live(self.get()).then(|| self.add_alone(header::ONE)),
            Sharing::Threads => {
                self.0.fetch_update(Acquire, Relaxed, |word| header::is_live(word).then_some(word + header::ONE)).ok()
            }
        }
    }

    fn add_alone(&self, step: i64) -> i64 {
        let old = self.0.load(Relaxed);
        self.set(old + step);
        old
    }
}

/// What a weak reference points at. It outlives its object, so the object's memory can go back at once.
#[repr(C)]
pub struct SideTable {
    pub object: AtomicUsize,
    pub weak: Count,
    /// Held while a thread follows `object`, so that the object's memory cannot be freed under it.
    locked: AtomicBool,
}

impl SideTable {
    pub fn new(object: usize) -> Self {
        Self { object: AtomicUsize::new(object), weak: Count::new(1), locked: AtomicBool::new(false) }
    }

    /// Calls `visit` with the object's address, or zero. Its memory stays allocated during the call.
    pub fn with_object<T>(&self, sharing: Sharing, visit: impl FnOnce(usize) -> T) -> T {
        if sharing == Sharing::OneThread {
            return visit(self.object.load(Relaxed));
        }
        while self.locked.compare_exchange(false, true, Acquire, Relaxed).is_err() {
            yield_now();
        }
        let result = visit(self.object.load(Relaxed));
        self.locked.store(false, Release);
        result
    }

    /// Makes every weak reference nil. Afterwards no thread reaches the object from here.
    pub fn clear(&self, sharing: Sharing) {
        self.with_object(sharing, |_| self.object.store(0, Relaxed));
    }
}

/// The word of an object that holds the address of its side table, or zero.
#[repr(transparent)]
pub struct SideSlot(pub AtomicUsize);

impl SideSlot {
    pub fn get(&self) -> usize {
        self.0.load(Acquire)
    }

    /// Publishes a new side table, or gives the one that another thread published first.
    pub fn install(&self, table: usize) -> Result<(), usize> {
        self.0.compare_exchange(0, table, AcqRel, Acquire).map(drop)
    }
}
