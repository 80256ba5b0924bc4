//! A value for each word of memory.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::abi::WORD;

const PAGE_WORDS: usize = 2048;

/// Kept in pages, so that neighbours in memory stay neighbours here and the map stays small.
#[derive(Default)]
pub(crate) struct Shadow<T> {
    pages: Vec<Box<[T; PAGE_WORDS]>>,
    /// The position in `pages` of each page number.
    positions: FxHashMap<usize, usize>,
    /// Entries of that map that were used lately, by their low bits.
    recent: [Cell<Option<(usize, usize)>>; 16],
}

impl<T: Copy + Default> Shadow<T> {
    #[inline]
    pub fn get(&self, address: usize) -> T {
        let word = address / WORD;
        self.position(word / PAGE_WORDS).map_or(T::default(), |position| self.pages[position][word % PAGE_WORDS])
    }

    #[inline]
    pub fn set(&mut self, address: usize, value: T) {
        self.replace(address, value);
    }

    #[inline]
    pub fn replace(&mut self, address: usize, value: T) -> T {
        let word = address / WORD;
        let position = self.position(word / PAGE_WORDS).unwrap_or_else(|| self.add_page(word / PAGE_WORDS));
        std::mem::replace(&mut self.pages[position][word % PAGE_WORDS], value)
    }

    #[inline]
    fn position(&self, page: usize) -> Option<usize> {
        match self.recent[page % self.recent.len()].get() {
            Some((recent, position)) if recent == page => Some(position),
            _ => self.look_up(page),
        }
    }

    #[cold]
    fn look_up(&self, page: usize) -> Option<usize> {
        let position = *self.positions.get(&page)?;
        self.recent[page % self.recent.len()].set(Some((page, position)));
        Some(position)
    }

    #[cold]
    fn add_page(&mut self, page: usize) -> usize {
        self.positions.insert(page, self.pages.len());
        self.pages.push(Box::new([T::default(); PAGE_WORDS]));
        self.pages.len() - 1
    }

    /// Follows a move of memory between ranges that may overlap.
    pub fn copy(&mut self, target: usize, source: usize, size: usize) {
        let offsets = (0..size / WORD).map(|word| word * WORD);
        let copy = |offset| self.set(target + offset, self.get(source + offset));
        if target < source { offsets.for_each(copy) } else { offsets.rev().for_each(copy) }
    }
}
