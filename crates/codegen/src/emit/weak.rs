//! Unowned and weak references. Those that threads may share are left to the runtime, whose orderings are modelled.

use arclight_ir::analysis::Shared;
use arclight_ir::{ClassId, RefType};
use arclight_runtime::abi::{Entry, UNOWNED_COUNT, header, side_table};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::memory::Region;
use super::{Emitter, POINTER};

impl Emitter<'_> {
    fn inlines_weaker(&self, class: ClassId) -> bool {
        self.inlines() && self.plan.sharing(class) == Shared::None
    }

    pub(super) fn retain_unowned(&mut self, word: Value, ty: RefType) {
        if self.inlines_weaker(ty.class) {
            self.if_object(word, ty.nullable, |this| _ = this.add_count(word, UNOWNED_COUNT, 1));
        } else {
            self.call_entry(Entry::RetainUnowned, &[word]);
        }
    }

    pub(super) fn release_unowned(&mut self, word: Value, ty: RefType) {
        if !self.inlines_weaker(ty.class) {
            self.call_entry(Entry::ReleaseUnowned, &[word]);
            return;
        }
        self.if_object(word, ty.nullable, |this| {
            let left = this.add_count(word, UNOWNED_COUNT, -1);
            let was_last = this.is_zero(left);
            this.when_rare(was_last, |this| _ = this.call_entry(Entry::Deallocate, &[word]));
        });
    }

    /// Traps if the object of an unowned reference has died.
    pub(super) fn check_unowned(&mut self, word: Value, nullable: bool) {
        self.if_object(word, nullable, |this| {
            this.guard_header(word);
            let header = this.load_count(word, 0);
            let has_died = this.ins().band_imm_s(header, header::DEINITING);
            this.leave_when(has_died, |this| this.stop(Entry::Dangling, &[word]));
        });
    }

    pub(super) fn retain_from_unowned(&mut self, word: Value, ty: RefType) {
        if !self.inlines_weaker(ty.class) {
            self.call_entry(Entry::RetainFromUnowned, &[word]);
            return;
        }
        self.if_object(word, ty.nullable, |this| {
            this.check_unowned(word, false);
            this.increment(word, ty.class);
        });
    }

    /// The weak form of a strong reference: its object's side table, or nil if the object is dying.
    pub(super) fn side_table(&mut self, word: Value, ty: RefType) -> Value {
        let classes = &self.plan.classes;
        let mut offsets = classes.members(ty.class).iter().map(|&number| classes.infos[number].side_slot);
        let offset = offsets.next().flatten().filter(|&first| offsets.all(|other| other == Some(first)));
        self.map_object(word, ty.nullable, word, |this| match offset {
            Some(offset) if this.inlines_weaker(ty.class) => this.side_table_at(word, offset),
            _ => this.call_entry(Entry::SideTable, &[word]),
        })
    }

    /// The side table of a dying object points at nothing, so it is as good as nil.
    fn side_table_at(&mut self, object: Value, offset: usize) -> Value {
        let [missing, make, done] = [(); 3].map(|()| self.builder.create_block());
        let result = self.builder.append_block_param(done, POINTER);
        let existing = self.load_count(object, offset);
        self.ins().brif(existing, done, &[existing.into()], missing, &[]);

        self.builder.switch_to_block(missing);
        let header = self.load_count(object, 0);
        let is_dying = self.ins().band_imm_s(header, header::DEINITING);
        self.ins().brif(is_dying, done, &[existing.into()], make, &[]);

        self.builder.switch_to_block(make);
        let table = self.take_cell(side_table::SIZE);
        self.store(Region::Counts, object, table, side_table::OBJECT);
        self.store_count(1, table, side_table::WEAK_COUNT);
        self.store(Region::Counts, table, object, offset);
        self.ins().jump(done, &[table.into()]);

        self.builder.switch_to_block(done);
        result
    }

    pub(super) fn retain_weak(&mut self, word: Value, class: ClassId) {
        if self.inlines_weaker(class) {
            self.if_object(word, true, |this| _ = this.add_count(word, side_table::WEAK_COUNT, 1));
        } else {
            self.call_entry(Entry::RetainWeak, &[word]);
        }
    }

    pub(super) fn release_weak(&mut self, word: Value, class: ClassId) {
        if !self.inlines_weaker(class) {
            self.call_entry(Entry::ReleaseWeak, &[word]);
            return;
        }
        self.if_object(word, true, |this| {
            let left = this.add_count(word, side_table::WEAK_COUNT, -1);
            let was_last = this.is_zero(left);
            this.when(was_last, |this| {
                let size = this.word(side_table::SIZE as i64);
                this.free_cell(word, size);
            });
        });
    }

    /// The object of a weak reference, or nil, without counting it.
    pub(super) fn peek_weak(&mut self, word: Value) -> Value {
        self.map_object(word, true, word, |this| this.peek_table(word))
    }

    pub(super) fn load_weak(&mut self, word: Value, class: ClassId) -> Value {
        if !self.inlines_weaker(class) {
            let loaded = self.call_entry(Entry::LoadWeak, &[word]);
            let is_table = self.is_object(word);
            return self.ins().select(is_table, loaded, word);
        }
        self.map_object(word, true, word, |this| {
            let object = this.peek_table(word);
            this.when(object, |this| this.increment(object, class));
            object
        })
    }

    fn peek_table(&mut self, table: Value) -> Value {
        self.load_count(table, side_table::OBJECT)
    }
}
