//! Views of an object's memory and of a side table's.

use crate::abi::{UNOWNED_COUNT, WORD, header};
use crate::counts::{Count, SideSlot, SideTable};
use crate::image::{ClassInfo, Elements, Slot};

/// The address of an object whose memory is allocated. Its methods take the object's own class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Object(usize);

impl Object {
    /// The object that a strong or unowned reference points at, if any.
    ///
    /// # Safety
    ///
    /// If `word` is positive, it is the address of an object whose memory stays allocated while the result is used. In
    /// a guarded run it may be any word, and the result goes to a guard before anything looks at it.
    #[inline]
    pub unsafe fn new(word: usize) -> Option<Self> {
        (word as isize > 0).then_some(Self(word))
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0
    }

    #[inline]
    pub fn header<'a>(self) -> &'a Count {
        self.part(0)
    }

    #[inline]
    pub fn has_flag(self, flags: i64) -> bool {
        self.header().get() & flags != 0
    }

    /// The caller has seen that the class has one, or holds an unowned reference.
    #[inline]
    pub fn unowned_count<'a>(self) -> &'a Count {
        self.part(UNOWNED_COUNT)
    }

    #[inline]
    pub fn side_slot<'a>(self, class: &ClassInfo) -> Option<&'a SideSlot> {
        class.side_slot.map(|offset| self.part(offset))
    }

    #[inline]
    pub fn side_table(self, class: &ClassInfo) -> Option<Side> {
        // SAFETY: the object's memory holds a count of its side table.
        unsafe { Side::new(self.side_slot(class)?.get()) }
    }

    #[inline]
    pub fn class_number(self) -> usize {
        header::class(self.header().get())
    }

    /// The word at an offset that the class gives.
    #[inline]
    pub fn word(self, offset: usize) -> usize {
        *self.part(offset)
    }

    /// Writes the header, the other counts, and a buffer's count and capacity.
    #[inline]
    pub fn initialize(self, header: i64, class: &ClassInfo, capacity: usize) {
        // SAFETY: each offset is that of an aligned word within the object, which no one else knows yet.
        let write = |offset: usize, word: usize| unsafe { *((self.0 + offset) as *mut usize) = word };
        write(0, header as usize);
        if class.has_unowned_count {
            write(UNOWNED_COUNT, 1);
        }
        if let Some(offset) = class.side_slot {
            write(offset, 0);
        }
        if let Some(elements) = &class.elements {
            write(elements.count_offset, 0);
            write(elements.count_offset + WORD, capacity);
        }
    }

    /// The bytes that it takes.
    #[inline]
    pub fn size(self, class: &ClassInfo) -> usize {
        class.size_with(self.capacity(class)).expect("it was allocated at this size")
    }

    /// How many elements it has room for.
    #[inline]
    pub fn capacity(self, class: &ClassInfo) -> usize {
        class.elements.as_ref().map_or(0, |elements| self.word(elements.count_offset + WORD))
    }

    /// How many counted references it holds, those in its elements included. The program writes the count, so that is
    /// not believed beyond the capacity.
    #[inline]
    pub fn slot_count(self, class: &ClassInfo) -> usize {
        let count = |elements: &Elements| self.word(elements.count_offset).min(self.capacity(class));
        let in_elements = class.elements.as_ref().map(|elements| count(elements) * elements.slots.len());
        class.slots.len() + in_elements.unwrap_or(0)
    }

    #[inline]
    fn part<'a, T>(self, offset: usize) -> &'a T {
        // SAFETY: the memory is allocated, as `new` requires, and its class puts a `T` at this offset.
        unsafe { &*((self.0 + offset) as *const T) }
    }
}

impl ClassInfo {
    /// The reference that is released `index`th, counting those in the elements after those in the fields.
    #[inline]
    pub(crate) fn slot(&self, index: usize) -> Slot {
        match (index.checked_sub(self.slots.len()), &self.elements) {
            (Some(index), Some(elements)) => {
                let slot = elements.slots[index % elements.slots.len()];
                Slot { offset: self.size + index / elements.slots.len() * elements.stride + slot.offset, ..slot }
            }
            _ => self.slots[index],
        }
    }
}

/// The address of a side table whose memory is allocated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side(usize);

impl Side {
    /// The side table that a weak reference points at, if any.
    ///
    /// # Safety
    ///
    /// If `word` is positive, it is the address of a side table that stays allocated while the result is used. In a
    /// guarded run, as for [`Object::new`].
    #[inline]
    pub unsafe fn new(word: usize) -> Option<Self> {
        (word as isize > 0).then_some(Self(word))
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0
    }

    #[inline]
    pub fn table<'a>(self) -> &'a SideTable {
        // SAFETY: the memory is allocated, as `new` requires.
        unsafe { &*(self.0 as *const SideTable) }
    }
}
