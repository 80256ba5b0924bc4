//! The instructions on objects, addresses and memory.

use arclight_ir::{self as ir, ClassId, InstData, LayoutId, Op, Placement, RefType, Strength};
use arclight_runtime::abi::{Entry, WORD, tag};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::body::{Base, Body, Operand};
use super::memory::Region;
use super::{Emitter, machine_type};
use crate::plan::Membership;

impl Body<'_, '_> {
    pub(super) fn object_instruction(&mut self, data: &InstData) {
        let (plan, args) = (self.out.plan, &data.args);
        let in_data = |offset: usize| Operand::At(Base::Data, offset as i64);
        let result = match data.op {
            Op::AllocRef(class, placement) => self.allocate(class, placement, args.first().copied()).into(),
            Op::StaticRef(class) => in_data(plan.data.statics[&class]),
            Op::StringLiteral(text) => in_data(plan.data.strings[&text]),
            Op::GlobalAddr(global) => in_data(plan.data.globals[global]),
            Op::AllocStack => {
                let slot = self.out.stack_slot(plan.layouts.shapes[self.pointee(data.results[0])].size);
                self.define(data.results[0], Operand::At(Base::Stack(slot), 0));
                if plan.is_guarded {
                    self.guard_variable(data.results[0]);
                }
                return self.watch_variable(data.results[0]);
            }
            Op::RefElementAddr(field, _) => self.displaced(args[0], plan.layouts.fields[field]),
            Op::StructElementAddr(part) => {
                self.displaced(args[0], plan.layouts.shapes[self.pointee(args[0])].parts[part as usize])
            }
            Op::TailAddr(class, _) => self.element(class, args[0], args[1], self.pointee(data.results[0])),
            Op::PointerToAddress | Op::AddressToPointer => self.value(args[0]).into(),
            Op::Load => self.load(args[0]).into(),
            Op::Take => {
                let value = self.load(args[0]);
                self.watch_store(args[0], None);
                value.into()
            }
            Op::IsUnique(_) => {
                let word = self.load(args[0]);
                self.out.is_unique(word, true).into()
            }
            Op::LoadWeak => {
                let is_slot = self.function.ty(args[0]).pointee().is_some();
                let word = if is_slot { self.load(args[0]) } else { self.value(args[0]) };
                self.out.load_weak(word, self.reference_type(data.results[0]).class).into()
            }
            // The optimiser has answered this test.
            Op::BeginCow(_) if !self.used.contains(data.results[0]) && !plan.is_guarded => {
                return self.define(data.results[1], self.operand(args[0]));
            }
            Op::IsObject
            | Op::IsInstance(_)
            | Op::BeginCow(_)
            | Op::Weaken
            | Op::Strengthen
            | Op::StrongRetainUnowned => self.read_reference(data).into(),
            _ => return self.effect(data),
        };
        self.define(data.results[0], result);
    }

    /// The instructions that give one value from one reference.
    fn read_reference(&mut self, data: &InstData) -> Value {
        let (word, ty) = (self.value(data.args[0]), self.reference_type(data.args[0]));
        match (data.op, ty.strength) {
            (Op::IsObject, _) => self.out.is_object(word),
            (Op::IsInstance(class), _) => self.out.is_member(word, self.out.plan.data.memberships[&class]),
            (Op::BeginCow(_), _) => {
                self.define(data.results[1], word);
                self.out.is_unique(word, ty.nullable)
            }
            (Op::Weaken, _) if self.reference_type(data.results[0]).strength == Strength::Weak => {
                self.out.side_table(word, ty)
            }
            (Op::Strengthen, Strength::Weak) => self.out.peek_weak(word),
            (Op::Strengthen, Strength::Unowned) => {
                self.out.check_unowned(word, ty.nullable);
                word
            }
            (Op::StrongRetainUnowned, _) => {
                self.out.retain_from_unowned(word, ty);
                word
            }
            _ => word,
        }
    }

    /// The instructions that give nothing.
    fn effect(&mut self, data: &InstData) {
        let args = &data.args;
        match data.op {
            Op::Init | Op::Assign => {
                let value = self.value(args[0]);
                self.store(value, args[1]);
            }
            Op::StoreWeak => {
                let (word, ty) = (self.value(args[0]), self.reference_type(args[0]));
                let table = self.out.side_table(word, ty);
                self.out.retain_weak(table, ty.class);
                if self.out.plan.is_guarded {
                    self.guard_write(args[1], tag::FULL);
                }
                self.store(table, args[1]);
            }
            Op::MoveElements => {
                let [target, source, count] = [0, 1, 2].map(|index| self.value(args[index]));
                let stride = self.out.plan.layouts.shapes[self.pointee(args[0])].size;
                let size = self.out.ins().imul_imm_s(count, stride as i64);
                self.out.call_entry(Entry::Move, &[target, source, size]);
                self.watch_move(args[0], [target, source, count]);
            }
            Op::CheckAccess(_) | Op::BeginAccess(_) | Op::EndAccess => {
                let address = self.value(args[0]);
                match data.op {
                    Op::CheckAccess(kind) => self.out.check_access(address, kind),
                    Op::BeginAccess(kind) => self.out.begin_access(address, kind),
                    _ => self.out.end_access(address),
                }
            }
            Op::DeallocRef(class) => {
                let (word, ty) = (self.value(args[0]), self.reference_type(args[0]));
                if let Some(number) = self.out.plan.classes.number(class) {
                    self.out.if_object(word, ty.nullable, |out| {
                        if out.plan.is_guarded {
                            out.guard_header(word);
                            let number = out.word(number as i64);
                            out.call_entry(Entry::GuardDeallocate, &[word, number]);
                        }
                        out.deallocate(number, word)
                    });
                }
            }
            Op::Retain | Op::Release | Op::ManualRetain | Op::ManualRelease => self.count(data.op, args[0]),
            op => unreachable!("the lowered form has no {op:?}"),
        }
    }

    fn count(&mut self, op: Op, reference: ir::Value) {
        let is_watched = self.out.plan.instrumentation.any();
        if matches!(self.operand(reference), Operand::Constant(_)) && !is_watched {
            return;
        }
        let (word, ty) = (self.value(reference), self.reference_type(reference));
        match op {
            Op::Retain => self.out.retain(word, ty),
            Op::Release => self.out.release(word, ty),
            Op::ManualRetain => _ = self.out.call_entry(Entry::ManualRetain, &[word]),
            _ => {
                if is_watched {
                    self.out.call_entry(Entry::Balance, &[word]);
                }
                self.out.release(word, RefType { strength: Strength::Strong, ..ty });
            }
        }
    }

    fn allocate(&mut self, class: ClassId, placement: Placement, capacity: Option<ir::Value>) -> Value {
        let number = self.out.plan.classes.number(class).expect("it is instantiated");
        // A side table, or another thread, could go on using an object whose frame has ended.
        let may_use_stack = placement == Placement::Stack && !self.out.plan.is_guarded;
        match capacity.map(|capacity| self.function.constant(capacity).ok_or(capacity)).unwrap_or(Ok(0)) {
            Ok(capacity) => self.out.allocate_fixed(number, capacity, may_use_stack),
            Err(capacity) => {
                let capacity = self.value(capacity);
                self.out.allocate(number, capacity)
            }
        }
    }

    fn displaced(&mut self, address: ir::Value, distance: usize) -> Operand {
        match self.operand(address) {
            Operand::At(base, offset) => Operand::At(base, offset + distance as i64),
            Operand::Constant(word) => Operand::Constant(word.wrapping_add(distance as i64)),
        }
    }

    fn element(&mut self, class: ClassId, buffer: ir::Value, index: ir::Value, element: LayoutId) -> Operand {
        let layouts = &self.out.plan.layouts;
        let (start, stride) = (layouts.objects[class].size(), layouts.shapes[element].size);
        let known =
            self.function.constant(index).and_then(|index| u16::try_from(index.checked_mul(stride as i64)?).ok());
        if let Some(distance) = known {
            return self.displaced(buffer, start + usize::from(distance));
        }
        let (buffer, index) = (self.value(buffer), self.value(index));
        let distance = self.out.ins().imul_imm_s(index, stride as i64);
        Operand::At(Base::Value(self.out.ins().iadd(buffer, distance)), start as i64)
    }

    pub(super) fn pointee(&self, address: ir::Value) -> LayoutId {
        self.function.ty(address).pointee().expect("the verifier checks operand types")
    }

    pub(super) fn slot_type(&self, address: ir::Value) -> ir::Type {
        self.out.plan.module.slot_type(self.pointee(address)).expect("the verifier checks operand types")
    }

    /// Whether this is a one-byte global that other threads may watch; see [`Op::GlobalAddr`].
    fn is_shared_flag(&self, address: ir::Value) -> bool {
        self.out.plan.threaded
            && machine_type(self.slot_type(address)) == types::I8
            && self.function.def_inst(address).is_some_and(|def| matches!(def.op, Op::GlobalAddr(_)))
    }

    fn load(&mut self, address: ir::Value) -> Value {
        if self.is_shared_flag(address) {
            let (flags, address) = (self.out.flags(Region::Scalars(types::I8)), self.value(address));
            return self.out.ins().atomic_load(types::I8, flags, address);
        }
        let (ty, (base, offset)) = (self.slot_type(address), self.address(address));
        self.out.load(Region::of(ty), machine_type(ty), base, offset)
    }

    fn store(&mut self, value: Value, address: ir::Value) {
        if self.is_shared_flag(address) {
            let (flags, address) = (self.out.flags(Region::Scalars(types::I8)), self.value(address));
            self.out.ins().atomic_store(flags, value, address);
            return;
        }
        let (ty, (base, offset)) = (self.slot_type(address), self.address(address));
        self.out.store(Region::of(ty), value, base, offset);
        self.watch_store(address, Some(value));
    }
}

impl Emitter<'_> {
    pub(super) fn is_member(&mut self, object: Value, membership: Membership) -> Value {
        let number = self.class_number(object);
        match membership {
            Membership::Range { first, count: 1 } => self.ins().icmp_imm_s(IntCC::Equal, number, first as i64),
            Membership::Range { first, count } => {
                let distance = self.offset(number, -(first as i64));
                self.ins().icmp_imm_u(IntCC::UnsignedLessThan, distance, count as i64)
            }
            Membership::Bits(table) => {
                let index = self.ins().ushr_imm_u(number, i64::from(u64::BITS.ilog2()));
                let offset = self.ins().imul_imm_s(index, WORD as i64);
                let bits = self.load_table(table as i64, offset);
                let shifted = self.ins().ushr(bits, number);
                let bit = self.ins().band_imm_u(shifted, 1);
                self.ins().ireduce(types::I8, bit)
            }
        }
    }
}
