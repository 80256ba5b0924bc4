//! What a guarded run knows of each byte of memory.

use std::cell::UnsafeCell;
use std::ops::Range;

use tag::*;

use crate::shadow::Shadow;

/// A byte's tag. Generated code tests [`READABLE`] and [`WRITABLE`] itself, and asks the runtime if one is missing.
pub mod tag {
    /// Set if a load may read the byte.
    pub const READABLE: u8 = 1;
    /// Set if a store may write the byte, and need do nothing more than make it [`FULL`].
    pub const WRITABLE: u8 = 2;

    /// Not the program's: freed memory, the runtime's own words, the host's memory, or none at all.
    pub const FOREIGN: u8 = 0;
    /// Part of a variable, field or element that holds no value.
    pub const EMPTY: u8 = WRITABLE;
    /// Part of one that holds a value.
    pub const FULL: u8 = READABLE | WRITABLE;
    /// Part of a buffer's capacity, which the runtime relies on.
    pub const CAPACITY: u8 = READABLE;
    /// A string byte up to which its storage has been found to be UTF-8.
    pub const TEXT: u8 = READABLE | 1 << 2;
    /// The same, and each byte so far is one character.
    pub const PLAIN_TEXT: u8 = READABLE | 2 << 2;
    /// The first byte of an object. If it has been freed, its memory has not been reused and its header says so.
    pub const OBJECT: u8 = 3 << 2;
    /// The first byte of a side table that its object's memory still holds.
    pub const HELD_TABLE: u8 = 4 << 2;
    /// The first byte of a side table that only weak references hold.
    pub const LOOSE_TABLE: u8 = 5 << 2;

    /// How many bytes' tags lie together in one region.
    pub const REGION_BYTES: usize = crate::shadow::REGION_ENTRIES;
    /// How many regions the cache has. An entry is two words: a region's number, and the address of its tags.
    pub const CACHED_REGIONS: usize = 1024;
}

/// The tags of all addresses.
#[derive(Default)]
pub(crate) struct Tags(UnsafeCell<Shadow<u8, 1, CACHED_REGIONS>>);

// SAFETY: the threads of a guarded run take turns on one system thread.
unsafe impl Sync for Tags {}

impl Tags {
    #[inline(always)]
    fn with<T>(&self, work: impl FnOnce(&mut Shadow<u8, 1, CACHED_REGIONS>) -> T) -> T {
        // SAFETY: one system thread uses the tags, and no `work` in this file comes back here.
        work(unsafe { &mut *self.0.get() })
    }

    /// Where generated code finds the regions that were used lately.
    pub fn cache_address(&self) -> usize {
        self.with(|shadow| shadow.recent.as_ptr() as usize)
    }

    #[inline]
    pub fn get(&self, address: usize) -> u8 {
        self.with(|shadow| shadow.get(address))
    }

    #[inline]
    pub fn set(&self, address: usize, tag: u8) {
        self.with(|shadow| *shadow.at(address) = tag);
    }

    #[inline]
    pub fn fill(&self, mut range: Range<usize>, tag: u8) {
        while !range.is_empty() {
            range.start += self.with(|shadow| {
                let tags = shadow.starting_at(range.start);
                let length = tags.len().min(range.len());
                tags[..length].fill(tag);
                length
            });
        }
    }

    /// Makes a range [`FOREIGN`], without making room for the tags that were never set.
    pub fn clear(&self, range: Range<usize>) {
        for start in (range.start / REGION_BYTES..range.end.div_ceil(REGION_BYTES)).map(|number| number * REGION_BYTES)
        {
            if self.with(|shadow| shadow.has_region(start)) {
                self.fill(start.max(range.start)..(start + REGION_BYTES).min(range.end), FOREIGN);
            }
        }
    }

    /// The first tag of `size` bytes that is not `wanted`. No range of the program's is as long as the address space,
    /// so this ends soon for any size, provided that [`FOREIGN`] is not wanted.
    #[inline]
    pub fn find_other(&self, address: usize, size: usize, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        (0..size).map(|offset| self.get(address.wrapping_add(offset))).find(|&tag| !wanted(tag))
    }

    /// Follows a move of memory between ranges that may overlap.
    pub fn copy(&self, target: usize, source: usize, size: usize) {
        self.with(|shadow| shadow.copy(target, source, size));
    }
}
