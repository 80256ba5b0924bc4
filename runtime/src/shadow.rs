//! A number for each word, or each byte, of memory.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::abi::WORD;
use crate::on_huge_pages;

/// How many entries a region has.
pub const REGION_ENTRIES: usize = 1 << 20;
/// A short run touches only its stack and its first cells, and should not pay for clearing huge pages.
const SMALL_REGIONS: usize = 3;

/// One `Entry` for each `GRAIN` bytes. All start as zero.
///
/// They are kept in regions, so that neighbours in memory stay neighbours here and the map stays small. A few entries
/// that stay zero follow each region, so generated code may read a word's worth from any entry.
pub(crate) struct Shadow<Entry = u32, const GRAIN: usize = WORD, const RECENT: usize = 16> {
    /// The address of each region by its number, and its memory, which is only reached through that address.
    regions: FxHashMap<usize, (usize, Vec<Entry>)>,
    /// The number and the address of regions that were used lately, by the number's low bits.
    pub recent: [Cell<[usize; 2]>; RECENT],
}

impl<Entry, const GRAIN: usize, const RECENT: usize> Default for Shadow<Entry, GRAIN, RECENT> {
    fn default() -> Self {
        Self { regions: FxHashMap::default(), recent: [const { Cell::new([usize::MAX, 0]) }; RECENT] }
    }
}

impl<Entry: Copy + Default, const GRAIN: usize, const RECENT: usize> Shadow<Entry, GRAIN, RECENT> {
    #[inline]
    pub fn get(&self, address: usize) -> Entry {
        // SAFETY: see `entry`.
        self.entry(address).map_or(Entry::default(), |entry| unsafe { *entry })
    }

    #[inline]
    pub fn at(&mut self, address: usize) -> &mut Entry {
        &mut self.starting_at(address)[0]
    }

    /// Whether an entry has been written in the region of `address`.
    pub fn has_region(&self, address: usize) -> bool {
        self.entry(address).is_some()
    }

    /// The entries from that of `address` to the end of its region.
    #[inline]
    pub fn starting_at(&mut self, address: usize) -> &mut [Entry] {
        let entry = self.entry(address).unwrap_or_else(|| self.add_region(address));
        // SAFETY: see `entry`; and the result borrows the whole table.
        unsafe { std::slice::from_raw_parts_mut(entry, REGION_ENTRIES - address / GRAIN % REGION_ENTRIES) }
    }

    /// Points into a region, which neither moves nor goes before the table does.
    #[inline]
    fn entry(&self, address: usize) -> Option<*mut Entry> {
        let (number, index) = (address / GRAIN / REGION_ENTRIES, address / GRAIN % REGION_ENTRIES);
        let region = match self.recent[number % RECENT].get() {
            [recent, region] if recent == number => region,
            _ => self.look_up(number)?,
        };
        Some((region as *mut Entry).wrapping_add(index))
    }

    #[cold]
    fn look_up(&self, number: usize) -> Option<usize> {
        let region = self.regions.get(&number)?.0;
        self.recent[number % RECENT].set([number, region]);
        Some(region)
    }

    #[cold]
    fn add_region(&mut self, address: usize) -> *mut Entry {
        let memory = vec![Entry::default(); REGION_ENTRIES + WORD];
        let mut memory = if self.regions.len() < SMALL_REGIONS { memory } else { on_huge_pages(memory) };
        self.regions.insert(address / GRAIN / REGION_ENTRIES, (memory.as_mut_ptr() as usize, memory));
        self.entry(address).expect("its region was just added")
    }

    /// Follows a move of memory between ranges that may overlap.
    pub fn copy(&mut self, target: usize, source: usize, size: usize) {
        let offsets = (0..size / GRAIN).map(|entry| entry * GRAIN);
        let copy = |offset| *self.at(target + offset) = self.get(source + offset);
        if target < source { offsets.for_each(copy) } else { offsets.rev().for_each(copy) }
    }
}
