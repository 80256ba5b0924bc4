//! A number for each word of memory.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::abi::WORD;
use crate::on_huge_pages;

const REGION_WORDS: usize = 1 << 20;
/// A short run touches only its stack and its first cells, and should not pay for clearing huge pages.
const SMALL_REGIONS: usize = 3;

/// Kept in regions, so that neighbours in memory stay neighbours here and the map stays small. All start as zero.
pub(crate) struct Shadow {
    /// The address of each region by its number, and its memory, which is only reached through that address.
    regions: FxHashMap<usize, (usize, Vec<u32>)>,
    /// The number and the address of regions that were used lately, by the number's low bits.
    recent: [Cell<(usize, usize)>; 16],
}

impl Default for Shadow {
    fn default() -> Self {
        Self { regions: FxHashMap::default(), recent: [const { Cell::new((usize::MAX, 0)) }; 16] }
    }
}

impl Shadow {
    #[inline]
    pub fn get(&self, address: usize) -> u32 {
        // SAFETY: see `entry`.
        self.entry(address).map_or(0, |entry| unsafe { *entry })
    }

    #[inline]
    pub fn at(&mut self, address: usize) -> &mut u32 {
        let entry = self.entry(address).unwrap_or_else(|| self.add_region(address));
        // SAFETY: see `entry`; and the result borrows the whole table.
        unsafe { &mut *entry }
    }

    /// Points into a region, which neither moves nor goes before the table does.
    #[inline]
    fn entry(&self, address: usize) -> Option<*mut u32> {
        let (number, index) = (address / WORD / REGION_WORDS, address / WORD % REGION_WORDS);
        let region = match self.recent[number % self.recent.len()].get() {
            (recent, region) if recent == number => region,
            _ => self.look_up(number)?,
        };
        Some((region as *mut u32).wrapping_add(index))
    }

    #[cold]
    fn look_up(&self, number: usize) -> Option<usize> {
        let region = self.regions.get(&number)?.0;
        self.recent[number % self.recent.len()].set((number, region));
        Some(region)
    }

    #[cold]
    fn add_region(&mut self, address: usize) -> *mut u32 {
        let memory = vec![0; REGION_WORDS];
        let mut memory = if self.regions.len() < SMALL_REGIONS { memory } else { on_huge_pages(memory) };
        self.regions.insert(address / WORD / REGION_WORDS, (memory.as_mut_ptr() as usize, memory));
        self.entry(address).expect("its region was just added")
    }

    /// Follows a move of memory between ranges that may overlap.
    pub fn copy(&mut self, target: usize, source: usize, size: usize) {
        let offsets = (0..size / WORD).map(|word| word * WORD);
        let copy = |offset| *self.at(target + offset) = self.get(source + offset);
        if target < source { offsets.for_each(copy) } else { offsets.rev().for_each(copy) }
    }
}
