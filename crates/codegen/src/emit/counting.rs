//! Retains, releases and uniqueness.

use arclight_ir::analysis::Shared;
use arclight_ir::{ClassId, RefType, Strength};
use arclight_runtime::abi::{Entry, header};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, Value};

use super::memory::Region;
use super::{Emitter, POINTER};
use crate::plan::Symbol;

impl Emitter<'_> {
    pub(super) fn retain(&mut self, word: Value, ty: RefType) {
        match ty.strength {
            Strength::Strong if self.plan.instrumentation.watches_counting() => {
                _ = self.call_entry(Entry::Retain, &[word])
            }
            Strength::Strong if ty.nullable && !self.is_hot => _ = self.call(Symbol::Retain, &[word]),
            Strength::Strong => self.if_object(word, ty.nullable, |this| this.increment(word, ty.class)),
            Strength::Unowned => self.retain_unowned(word, ty),
            Strength::Weak => self.retain_weak(word, ty.class),
            Strength::Unmanaged => {}
        }
    }

    pub(super) fn release(&mut self, word: Value, ty: RefType) {
        match ty.strength {
            Strength::Strong if self.plan.instrumentation.watches_counting() => {
                let site = self.site();
                self.call(Symbol::Release, &[word, site]);
            }
            Strength::Strong if !self.is_hot => _ = self.call(Symbol::Release, &[word]),
            Strength::Strong => self.if_object(word, ty.nullable, |this| {
                let was_last = this.decrement(word, ty.class);
                this.when_rare(was_last, |this| this.call_destroyer(word, ty.class));
            }),
            Strength::Unowned => self.release_unowned(word, ty),
            Strength::Weak => self.release_weak(word, ty.class),
            Strength::Unmanaged => {}
        }
    }

    pub(super) fn increment(&mut self, object: Value, class: ClassId) {
        self.add_references(object, class, 1);
    }

    /// Says whether that was the last reference. The header's count is then unspecified.
    pub(super) fn decrement(&mut self, object: Value, class: ClassId) -> Value {
        let new = self.add_references(object, class, -1);
        self.ins().icmp_imm_s(IntCC::SignedLessThan, new, 0)
    }

    /// Gives the new header.
    fn add_references(&mut self, object: Value, class: ClassId, count: i64) -> Value {
        let step = count * header::ONE;
        if self.plan.sharing(class) == Shared::None {
            return self.add_count(object, 0, step);
        }
        // Like the runtime, threaded code leaves the counts of immortals alone.
        let (mortal, done) = (self.builder.create_block(), self.builder.create_block());
        let new = self.builder.append_block_param(done, POINTER);
        let seen = self.load_count(object, 0);
        let is_immortal = self.ins().band_imm_s(seen, header::IMMORTAL);
        self.ins().brif(is_immortal, done, &[seen.into()], mortal, &[]);

        self.builder.switch_to_block(mortal);
        let sum = match self.plan.sharing(class) {
            Shared::Any => self.add_atomically(object, step),
            _ => self.add_count(object, 0, step),
        };
        self.ins().jump(done, &[sum.into()]);
        self.builder.switch_to_block(done);
        new
    }

    fn add_atomically(&mut self, object: Value, step: i64) -> Value {
        let (flags, step) = (self.flags(Region::Counts), self.word(step));
        let old = self.ins().atomic_rmw(POINTER, flags, AtomicRmwOp::Add, object, step);
        self.ins().iadd(old, step)
    }

    pub(super) fn is_unique(&mut self, word: Value, nullable: bool) -> Value {
        if self.plan.is_guarded {
            self.if_object(word, nullable, |this| this.guard_header(word));
        }
        if self.plan.instrumentation.counts {
            self.call_entry(Entry::Shared, &[word]);
        }
        // The comparison comes after the paths have met, so that it fuses with the branch that follows.
        let done = self.builder.create_block();
        let header = self.builder.append_block_param(done, POINTER);
        if nullable {
            let is_missing = self.ins().icmp_imm_s(IntCC::SignedLessThanOrEqual, word, 0);
            self.leave_when(is_missing, |this| {
                let shared = this.word(header::ONE);
                this.ins().jump(done, &[shared.into()]);
            });
        }
        let found = if self.plan.threaded {
            // Acquires what the threads that let go of the object did with it.
            let flags = self.flags(Region::Counts);
            self.ins().atomic_load(POINTER, flags, word)
        } else {
            self.load_count(word, 0)
        };
        self.ins().jump(done, &[found.into()]);
        self.builder.switch_to_block(done);
        self.ins().icmp_imm_s(IntCC::SignedLessThan, header, header::ONE)
    }

    pub(super) fn call_destroyer(&mut self, object: Value, class: ClassId) {
        if let Some(destroyer) = self.plan.sole_destroyer(class) {
            self.call(destroyer, &[object]);
        } else {
            let destroyer = self.look_up(self.plan.data.destroyers as i64, object);
            let signature = self.signature_like(Symbol::DestroyAny);
            self.ins().call_indirect(signature, destroyer, &[object]);
        }
    }

    /// Ends the block, and the function, by destroying the object.
    pub(super) fn tail_call_destroyer(&mut self, object: Value, class: ClassId) {
        if let Some(destroyer) = self.plan.sole_destroyer(class) {
            self.tail_call(destroyer, object);
        } else {
            let destroyer = self.look_up(self.plan.data.destroyers as i64, object);
            let signature = self.signature_like(Symbol::DestroyAny);
            self.ins().return_call_indirect(signature, destroyer, &[object]);
        }
    }

    pub(super) fn tail_call(&mut self, destroyer: Symbol, object: Value) {
        let destroyer = self.import(destroyer);
        self.ins().return_call(destroyer, &[object]);
    }
}
