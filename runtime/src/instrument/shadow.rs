//! A number for each word of memory.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::abi::WORD;
use crate::on_huge_pages;

const REGION_WORDS: usize = 1 << 20;

/// Kept in regions, so that neighbours in memory stay neighbours here and the map stays small. All start as zero.
#[derive(Default)]
pub(crate) struct Shadow {
    regions: Vec<Box<[u32; REGION_WORDS]>>,
    /// The position in `regions` of each region number.
    positions: FxHashMap<usize, usize>,
    /// Entries of that map that were used lately, by their low bits.
    recent: [Cell<Option<(usize, usize)>>; 16],
}

impl Shadow {
    #[inline]
    pub fn get(&self, address: usize) -> u32 {
        let word = address / WORD;
        self.position(word / REGION_WORDS).map_or(0, |position| self.regions[position][word % REGION_WORDS])
    }

    #[inline]
    pub fn at(&mut self, address: usize) -> &mut u32 {
        let word = address / WORD;
        let position = self.position(word / REGION_WORDS).unwrap_or_else(|| self.add_region(word / REGION_WORDS));
        &mut self.regions[position][word % REGION_WORDS]
    }

    #[inline]
    fn position(&self, region: usize) -> Option<usize> {
        match self.recent[region % self.recent.len()].get() {
            Some((recent, position)) if recent == region => Some(position),
            _ => self.look_up(region),
        }
    }

    #[cold]
    fn look_up(&self, region: usize) -> Option<usize> {
        let position = *self.positions.get(&region)?;
        self.recent[region % self.recent.len()].set(Some((region, position)));
        Some(position)
    }

    #[cold]
    fn add_region(&mut self, region: usize) -> usize {
        self.positions.insert(region, self.regions.len());
        self.regions.push(on_huge_pages(vec![0; REGION_WORDS]).try_into().expect("the length is right"));
        self.regions.len() - 1
    }

    /// Follows a move of memory between ranges that may overlap.
    pub fn copy(&mut self, target: usize, source: usize, size: usize) {
        let offsets = (0..size / WORD).map(|word| word * WORD);
        let copy = |offset| *self.at(target + offset) = self.get(source + offset);
        if target < source { offsets.for_each(copy) } else { offsets.rev().for_each(copy) }
    }
}
