//! The tests that go before each instruction of a [guarded](crate::plan::Plan::is_guarded) program.
//!
//! Two things keep a run safe: no word is taken for an object or a side table, and no address is read or written, until
//! its [`tag`] has been seen. Counting needs nothing here, because a guarded run does all of it in the runtime. The
//! tests of classes and indices only make a trap of what would be a wrong answer.

use arclight_ir::{self as ir, BinaryOp, ClassId, InstData, Op, SelectorId, Strength};
use arclight_runtime::abi::{Entry, WORD, context, header, tag};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Type, Value, types};

use super::body::Body;
use super::memory::Region;
use super::{Emitter, POINTER};
use crate::plan::Expectation;

impl Body<'_, '_> {
    pub(super) fn guard_instruction(&mut self, data: &InstData) {
        let args = &data.args;
        for &operand in args {
            match self.function.ty(operand) {
                ir::Type::Addr(_) if !data.op.is_projection() && data.op != Op::EndAccess => {
                    let is_one_slot = matches!(data.op, Op::Load | Op::Take | Op::Init | Op::Assign);
                    self.guard_projection(operand, is_one_slot);
                }
                ty if ty.strong_class().is_some() && matches!(data.op, Op::ApplyExtern(_)) => {
                    let word = self.value(operand);
                    self.out.call_entry(Entry::Touch, &[word]);
                }
                _ => {}
            }
        }
        match data.op {
            Op::Load | Op::IsUnique(_) => self.guard_read(args[0]),
            Op::LoadWeak if self.function.ty(args[0]).pointee().is_some() => self.guard_read(args[0]),
            Op::Take => {
                self.guard_read(args[0]);
                self.guard_write(args[0], tag::EMPTY);
            }
            Op::Init | Op::Assign => self.guard_write(args[1], tag::FULL),
            Op::MoveElements => {
                let shape = &self.out.plan.layouts.shapes[self.pointee(args[0])];
                let mut words = self.values(args);
                words.extend([shape.size as i64, shape.is_counted.into()].map(|word| self.out.word(word)));
                self.out.call_entry(Entry::GuardMove, &words);
            }
            Op::IsInstance(_) => {
                let word = self.value(args[0]);
                self.out.guard_instance(word, Expectation::Class(ClassId::ANY));
            }
            Op::Strengthen if self.reference_type(args[0]).strength == Strength::Weak => {
                let word = self.value(args[0]);
                self.out.call_entry(Entry::GuardSideTable, &[word]);
            }
            Op::Binary(op @ (BinaryOp::Sdiv | BinaryOp::Udiv | BinaryOp::Srem | BinaryOp::Urem)) => {
                let [dividend, divisor] = [args[0], args[1]].map(|operand| self.value(operand));
                self.out.guard_division(op, dividend, divisor);
            }
            Op::Return if self.has_variables => {
                let frame = [self.out.ins().get_stack_pointer(POINTER), self.out.ins().get_frame_pointer(POINTER)];
                self.out.set_tags(frame, tag::FOREIGN);
            }
            _ => {}
        }
    }

    /// Hands a new variable to the program, until its function returns.
    pub(super) fn guard_variable(&mut self, address: ir::Value) {
        let (start, size) = (self.value(address), self.size_at(address));
        let end = self.out.offset(start, size as i64);
        self.out.set_tags([start, end], tag::EMPTY);
    }

    /// Tests the object that an address was made from. This waits for a use of the address, since a pass may move the
    /// projection itself above the program's own test. What is not about `one_slot` may point just past the last
    /// element.
    fn guard_projection(&mut self, mut address: ir::Value, one_slot: bool) {
        let (plan, function) = (self.out.plan, self.function);
        while let Some(InstData { op: Op::StructElementAddr(_), args, .. }) = function.def_inst(address) {
            address = args[0];
        }
        match function.def_inst(address).map(|data| (data.op, &data.args[..])) {
            Some((Op::RefElementAddr(field, _), &[object])) => {
                let object = self.value(object);
                self.out.guard_instance(object, Expectation::Class(plan.module.fields[field].class));
            }
            Some((Op::TailAddr(class, _), &[buffer, index])) => {
                let (buffer, index) = (self.value(buffer), self.value(index));
                self.out.guard_instance(buffer, Expectation::Class(class));
                let offset = plan.layouts.capacity_offset(plan.module, class);
                let capacity = self.out.load(Region::Scalars(POINTER), POINTER, buffer, offset);
                let beyond = if one_slot { IntCC::UnsignedGreaterThanOrEqual } else { IntCC::UnsignedGreaterThan };
                let is_outside = self.out.ins().icmp(beyond, index, capacity);
                self.out.leave_when(is_outside, |out| out.stop(Entry::OutOfBounds, &[index, capacity]));
            }
            _ => {}
        }
    }

    fn size_at(&self, address: ir::Value) -> usize {
        self.out.plan.layouts.shapes[self.pointee(address)].size
    }

    fn guard_read(&mut self, address: ir::Value) {
        let (size, address) = (self.size_at(address), self.value(address));
        let ask = |out: &mut Emitter<'_>| {
            let size = out.word(size as i64);
            out.call_entry(Entry::GuardRead, &[address, size]);
        };
        if !self.out.is_hot {
            return ask(self.out);
        }
        let tags = self.out.tag_address(address);
        let is_in_doubt = self.out.lacks(tags, size, tag::READABLE);
        self.out.when_rare(is_in_doubt, ask);
    }

    /// Before a store or a take, after which the slot has the tag `leaves`.
    pub(super) fn guard_write(&mut self, address: ir::Value, leaves: u8) {
        let (size, address) = (self.size_at(address), self.value(address));
        let ask = |out: &mut Emitter<'_>| {
            let [size, leaves] = [size as i64, leaves.into()].map(|word| out.word(word));
            out.call_entry(Entry::GuardWrite, &[address, size, leaves]);
        };
        if !self.out.is_hot {
            return ask(self.out);
        }
        let tags = self.out.tag_address(address);
        let is_in_doubt = self.out.lacks(tags, size, tag::WRITABLE);
        self.out.either(is_in_doubt, ask, |out| {
            let new = out.repeated(leaves, size);
            out.store(Region::Tags, new, tags, 0);
        });
    }
}

impl Emitter<'_> {
    /// Goes before a look at the header of `word`, which must be an object, though perhaps a dead one.
    pub(super) fn guard_header(&mut self, word: Value) {
        if !self.plan.is_guarded {
            return;
        }
        if !self.is_hot {
            self.call_entry(Entry::GuardObject, &[word]);
            return;
        }
        let place = self.tag_address(word);
        let found = self.load(Region::Tags, types::I8, place, 0);
        let is_in_doubt = self.ins().icmp_imm_u(IntCC::NotEqual, found, i64::from(tag::OBJECT));
        self.when_rare(is_in_doubt, |this| this.call_rarely(Entry::GuardObject, word));
    }

    pub(super) fn guard_receiver(&mut self, word: Value, selector: SelectorId) {
        if self.plan.is_guarded {
            self.guard_instance(word, Expectation::Method(selector));
        }
    }

    /// Traps unless `word` is an object that has not been destroyed, and that meets the expectation.
    fn guard_instance(&mut self, word: Value, expectation: Expectation) {
        let (index, _, &membership) = self.plan.data.expectations.get_full(&expectation).expect("all are planned");
        let refuse = |this: &mut Self| {
            let index = this.word(index as i64);
            this.stop(Entry::Unexpected, &[word, index]);
        };
        let is_missing = self.ins().icmp_imm_s(IntCC::SignedLessThanOrEqual, word, 0);
        self.leave_when(is_missing, refuse);
        self.guard_header(word);
        let header = self.load_count(word, 0);
        let is_destroyed = self.ins().band_imm_s(header, header::DEINITED);
        self.leave_when(is_destroyed, |this| this.stop(Entry::Touch, &[word]));
        let is_member = self.is_member(word, membership);
        let is_other = self.is_zero(is_member);
        self.leave_when(is_other, refuse);
    }

    /// Each of these would be a signal.
    fn guard_division(&mut self, op: BinaryOp, dividend: Value, divisor: Value) {
        let ty = self.builder.func.dfg.value_type(divisor);
        let is_zero = self.is_zero(divisor);
        let refuse = |this: &mut Self, divisor| {
            let divisor = this.word(divisor);
            this.stop(Entry::BadDivision, &[divisor]);
        };
        self.leave_when(is_zero, |this| refuse(this, 0));
        if op == BinaryOp::Sdiv {
            let is_least = self.ins().icmp_imm_s(IntCC::Equal, dividend, i64::MIN >> (64 - ty.bits()));
            let negates = self.ins().icmp_imm_s(IntCC::Equal, divisor, -1);
            let overflows = self.ins().band(is_least, negates);
            self.leave_when(overflows, |this| refuse(this, -1));
        }
    }

    fn set_tags(&mut self, [start, end]: [Value; 2], tag: u8) {
        let tag = self.word(tag.into());
        self.call_entry(Entry::Tag, &[start, end, tag]);
    }

    /// Where the tags of the bytes at `address` are. If their region is not in the cache, it gives tags that allow
    /// nothing.
    fn tag_address(&mut self, address: Value) -> Value {
        let number = self.ins().ushr_imm_u(address, i64::from(tag::REGION_BYTES.ilog2()));
        let line = self.ins().band_imm_s(number, tag::CACHED_REGIONS as i64 - 1);
        let (cache, distance) =
            (self.load_context(POINTER, context::TAG_CACHE), self.ins().imul_imm_s(line, 2 * WORD as i64));
        let entry = self.ins().iadd(cache, distance);
        let [cached, region] = [0, WORD].map(|offset| self.load(Region::Context, POINTER, entry, offset));
        let within = self.ins().band_imm_s(address, tag::REGION_BYTES as i64 - 1);
        let (tags, is_cached) = (self.ins().iadd(region, within), self.ins().icmp(IntCC::Equal, cached, number));
        let context = self.context();
        let foreign = self.offset(context, context::FOREIGN_TAGS as i64);
        self.ins().select(is_cached, tags, foreign)
    }

    /// Not zero if one of the `size` tags at `tags` is without this bit.
    fn lacks(&mut self, tags: Value, size: usize, bit: u8) -> Value {
        let (found, wanted) = (self.load(Region::Tags, integer(size), tags, 0), self.repeated(bit, size));
        self.ins().band_not(wanted, found)
    }

    fn repeated(&mut self, byte: u8, size: usize) -> Value {
        self.ins().iconst(integer(size), i64::from_ne_bytes([byte; WORD]) >> (8 * (WORD - size)))
    }
}

fn integer(size: usize) -> Type {
    Type::int_with_byte_size(size as u16).expect("a slot is a scalar")
}
