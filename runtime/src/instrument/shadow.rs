//! A value for each word of memory.

use rustc_hash::FxHashMap;

use crate::abi::WORD;

const PAGE_WORDS: usize = 2048;

/// Kept in pages, so that neighbours in memory stay neighbours here and the map stays small.
#[derive(Default)]
pub(crate) struct Shadow<T>(FxHashMap<usize, Box<[T; PAGE_WORDS]>>);

impl<T: Copy + Default> Shadow<T> {
    pub fn get(&self, address: usize) -> T {
        let word = address / WORD;
        self.0.get(&(word / PAGE_WORDS)).map_or(T::default(), |page| page[word % PAGE_WORDS])
    }

    pub fn set(&mut self, address: usize, value: T) {
        let word = address / WORD;
        self.0.entry(word / PAGE_WORDS).or_insert_with(|| Box::new([T::default(); PAGE_WORDS]))[word % PAGE_WORDS] =
            value;
    }

    /// Follows a move of memory between ranges that may overlap.
    pub fn copy(&mut self, target: usize, source: usize, size: usize) {
        let offsets = (0..size / WORD).map(|word| word * WORD);
        let copy = |offset| self.set(target + offset, self.get(source + offset));
        if target < source { offsets.for_each(copy) } else { offsets.rev().for_each(copy) }
    }
}
