//! Allocation and freeing, inline over the thread's free lists.

use arclight_runtime::abi::{DONATION_BYTES, Entry, MAX_CELL, UNOWNED_COUNT, WORD, context, header};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, StackSlot, StackSlotData, StackSlotKind, Value};

use super::memory::Region;
use super::{Emitter, POINTER};

/// A larger object goes to the heap even if it could be in the frame.
const MAX_ON_STACK: usize = 1024;

impl Emitter<'_> {
    /// A new object whose capacity, if it is a buffer, is known.
    pub(super) fn allocate_fixed(&mut self, number: usize, capacity: i64, may_use_stack: bool) -> Value {
        let size =
            usize::try_from(capacity).ok().and_then(|capacity| self.plan.classes.infos[number].size_with(capacity));
        let (object, flags) = match size {
            Some(size) if may_use_stack && size <= MAX_ON_STACK => {
                let slot = self.stack_slot(size);
                (self.ins().stack_addr(POINTER, slot, 0), header::ON_STACK)
            }
            Some(size) if self.inlines() && size <= MAX_CELL => (self.take_cell(size), 0),
            _ => {
                let capacity = self.word(capacity);
                return self.allocate(number, capacity);
            }
        };
        self.initialize(object, number, flags, capacity);
        if self.plan.instrumentation.any() {
            self.call_entry(Entry::Allocated, &[object]);
        }
        object
    }

    pub(super) fn allocate(&mut self, number: usize, capacity: Value) -> Value {
        let number = self.word(number as i64);
        self.call_entry(Entry::Allocate, &[number, capacity])
    }

    pub(super) fn stack_slot(&mut self, size: usize) -> StackSlot {
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size.max(1) as u32, WORD.ilog2() as u8);
        self.builder.create_sized_stack_slot(slot)
    }

    fn initialize(&mut self, object: Value, number: usize, flags: i64, capacity: i64) {
        let class = &self.plan.classes.infos[number];
        self.store_count(header::new(number) | flags, object, 0);
        if class.has_unowned_count {
            self.store_count(1, object, UNOWNED_COUNT);
        }
        if let Some(offset) = class.side_slot {
            self.store_count(0, object, offset);
        }
        if let Some(elements) = &class.elements {
            for (word, offset) in [(0, elements.count_offset), (capacity, elements.count_offset + WORD)] {
                let word = self.word(word);
                self.store(Region::Scalars(POINTER), word, object, offset);
            }
        }
    }

    pub(super) fn take_cell(&mut self, size: usize) -> Value {
        let list = context::FREE_LISTS + size;
        let (refill, take) = (self.cold_block(), self.builder.create_block());
        let cell = self.builder.append_block_param(take, POINTER);
        let first = self.load_context(POINTER, list);
        self.ins().brif(first, take, &[first.into()], refill, &[]);

        self.builder.switch_to_block(refill);
        let size = self.word(size as i64);
        self.call_rarely(Entry::Refill, size);
        let first = self.load_context(POINTER, list);
        self.ins().jump(take, &[first.into()]);

        self.builder.switch_to_block(take);
        let next = self.load_count(cell, 0);
        self.store_context(next, list);
        cell
    }

    /// Puts a cell on the free list of its size. Cranelift folds a constant size into the list's address.
    pub(super) fn free_cell(&mut self, cell: Value, size: Value) {
        let context = self.context();
        let list = self.ins().iadd(context, size);
        let next = self.load(Region::Context, POINTER, list, context::FREE_LISTS);
        self.store(Region::Counts, next, cell, 0);
        self.store(Region::Context, cell, list, context::FREE_LISTS);
        if self.plan.threaded {
            let before = self.load(Region::Context, POINTER, context, context::FREED_BYTES);
            let freed = self.ins().iadd(before, size);
            self.store(Region::Context, freed, context, context::FREED_BYTES);
            let is_plenty = self.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, freed, DONATION_BYTES as i64);
            self.when_rare(is_plenty, |this| this.call_rarely(Entry::Donate, freed));
        }
    }
}
