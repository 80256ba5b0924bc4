//! Each class's destroy function. It does what the runtime would do from the class's description, in the same order.

use arclight_ir::{RefType, Strength};
use arclight_runtime::abi::{ClassInfo, Entry, MAX_CELL, UNOWNED_COUNT, WORD, context, header, side_table};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::memory::Region;
use super::{Emitter, POINTER};
use crate::plan::{Symbol, has_weaker_counts};

impl Emitter<'_> {
    pub(super) fn destroy(&mut self, number: usize, first: Value) {
        let (class, (in_fields, in_element)) = (&self.plan.classes.infos[number], &self.plan.classes.slots[number]);
        // The object goes before its last reference does, so that a chain takes no stack. If unowned references keep
        // its memory, they are likely in what that reference holds.
        let goes_last =
            |last: &RefType| last.strength == Strength::Strong && in_element.is_empty() && !class.has_unowned_count;
        let (last, others) = match in_fields.split_last() {
            Some((last, others)) if goes_last(&last.1) => (Some(*last), others),
            _ => (None, &in_fields[..]),
        };
        if others.iter().chain(in_element).any(|slot| self.may_hold_more(slot.1)) {
            let is_deep = self.is_deeper_than(context::DESTROY_LIMIT);
            self.leave_when(is_deep, |this| this.tail_call(Symbol::DestroyAny, first));
        }
        let again = self.builder.create_block();
        let object = self.builder.append_block_param(again, POINTER);
        self.ins().jump(again, &[first.into()]);
        self.builder.switch_to_block(again);

        self.deinit(number, object);
        self.release_slots(object, others);
        self.release_elements(class, object, in_element);
        let last = last.map(|(offset, ty)| (self.load(Region::References, POINTER, object, offset), ty));
        if class.has_unowned_count {
            let left = self.add_count(object, UNOWNED_COUNT, -1);
            self.leave_when(left, |this| _ = this.ins().return_(&[]));
        }
        self.deallocate(number, object);
        if let Some((next, ty)) = last {
            self.release_last(next, ty, number, again);
        }
        self.ins().return_(&[]);
    }

    /// Whether destroying what the reference points at may destroy yet more.
    fn may_hold_more(&self, reference: RefType) -> bool {
        let holds_strongly = |number: usize| {
            let (in_fields, in_element) = &self.plan.classes.slots[number];
            in_fields.iter().chain(in_element).any(|slot| slot.1.strength == Strength::Strong)
        };
        reference.strength == Strength::Strong && self.plan.mortal_members(reference.class).any(holds_strongly)
    }

    fn deinit(&mut self, number: usize, object: Value) {
        let class = &self.plan.classes.infos[number];
        let deinits = self.plan.deinits(number);
        if !deinits.is_empty() || has_weaker_counts(class) {
            let old = self.load_count(object, 0);
            let uncounted = self.ins().band_imm_s(old, header::ONE - 1);
            let new = self.ins().bor_imm_s(uncounted, header::DEINITING);
            self.store(Region::Counts, new, object, 0);
        }
        if let Some(offset) = class.side_slot {
            let table = self.load_count(object, offset);
            self.when(table, |this| this.store_count(0, table, side_table::OBJECT));
        }
        for &deinit in &deinits {
            self.call(Symbol::Function(deinit), &[object]);
        }
        if !deinits.is_empty() {
            // The runtime sees whether the fields let go of what `deinit` kept, and traps if not.
            let header = self.load_count(object, 0);
            let is_kept = self.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, header, header::ONE);
            self.leave_when(is_kept, |this| this.tail_call(Symbol::DestroyAny, object));
        }
    }

    fn release_slots(&mut self, base: Value, slots: &[(usize, RefType)]) {
        for &(offset, ty) in slots {
            let word = self.load(Region::References, POINTER, base, offset);
            if ty.strength != Strength::Strong {
                self.release(word, ty);
                continue;
            }
            // Unlike elsewhere, the last release is the likely one.
            self.if_object(word, true, |this| {
                let was_last = this.decrement(word, ty.class);
                this.when(was_last, |this| this.call_destroyer(word, ty.class));
            });
        }
    }

    fn release_elements(&mut self, class: &ClassInfo, object: Value, slots: &[(usize, RefType)]) {
        let Some(elements) = class.elements.as_ref().filter(|_| !slots.is_empty()) else { return };
        let count = self.load(Region::Scalars(POINTER), POINTER, object, elements.count_offset);
        let (start, size) =
            (self.offset(object, class.size as i64), self.ins().imul_imm_s(count, elements.stride as i64));
        let end = self.ins().iadd(start, size);
        let (each, done) = (self.builder.create_block(), self.builder.create_block());
        let element = self.builder.append_block_param(each, POINTER);
        self.ins().brif(count, each, &[start.into()], done, &[]);

        self.builder.switch_to_block(each);
        self.release_slots(element, slots);
        let next = self.offset(element, elements.stride as i64);
        let has_more = self.ins().icmp(IntCC::UnsignedLessThan, next, end);
        self.ins().brif(has_more, each, &[next.into()], done, &[]);
        self.builder.switch_to_block(done);
    }

    pub(super) fn deallocate(&mut self, number: usize, object: Value) {
        let class = &self.plan.classes.infos[number];
        let size = match &class.elements {
            None => self.word(class.size as i64),
            Some(elements) => {
                let capacity = self.load(Region::Scalars(POINTER), POINTER, object, elements.count_offset + WORD);
                let tail = self.ins().imul_imm_s(capacity, elements.stride as i64);
                let padded = self.offset(tail, (class.size + WORD - 1) as i64);
                self.ins().band_imm_s(padded, -(WORD as i64))
            }
        };
        let by_runtime = |this: &mut Self| _ = this.call_entry(Entry::Deallocate, &[object]);
        let inline = |this: &mut Self| {
            if let Some(offset) = class.side_slot {
                let table = this.load_count(object, offset);
                this.release_weak(table, this.plan.classes.id(number));
            }
            if this.plan.reach.on_stack.contains(this.plan.classes.id(number)) {
                let header = this.load_count(object, 0);
                let flag = this.ins().band_imm_s(header, header::ON_STACK);
                let is_on_heap = this.is_zero(flag);
                this.when(is_on_heap, |this| this.free_cell(object, size));
            } else {
                this.free_cell(object, size);
            }
        };
        if class.size > MAX_CELL || self.plan.instrumentation.watches_counting() {
            by_runtime(self);
        } else if class.elements.is_some() {
            let is_large = self.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, size, MAX_CELL as i64);
            self.either(is_large, by_runtime, inline);
        } else {
            inline(self);
        }
    }

    /// Goes round again if the last reference held an object of the same class, and tail-calls otherwise.
    fn release_last(&mut self, word: Value, ty: RefType, number: usize, again: Block) {
        self.if_object(word, true, |this| {
            let was_last = this.decrement(word, ty.class);
            let (dead, alive) = (this.builder.create_block(), this.builder.create_block());
            this.ins().brif(was_last, dead, &[], alive, &[]);
            this.builder.switch_to_block(dead);
            if this.plan.sole_destroyer(ty.class) == Some(Symbol::Destroy(number)) {
                this.ins().jump(again, &[word.into()]);
            } else {
                this.tail_call_destroyer(word, ty.class);
            }
            this.builder.switch_to_block(alive);
        });
    }
}
