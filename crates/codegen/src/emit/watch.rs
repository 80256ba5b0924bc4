//! What instrumented code tells the runtime, besides its counting. A plain run gets none of it.

use arclight_ir::{self as ir, InstData, Op, Strength, Type};
use arclight_runtime::abi::{Entry, context, header};
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::body::Body;

#[derive(Default)]
pub(super) struct Watch {
    /// The user's site that the caller was working for, if this function changes it.
    callers_site: Option<Value>,
    /// The line last announced in this block.
    line: Option<u32>,
}

impl Body<'_, '_> {
    pub(super) fn watch_entry(&mut self) {
        if self.out.plan.instrumentation.any() && self.function.body().any(|(_, data)| data.span.is_user()) {
            self.watch.callers_site = Some(self.out.load_context(types::I32, context::USER_SITE));
        }
        self.announce_function(Entry::Enter);
    }

    pub(super) fn watch_return(&mut self) {
        self.announce_function(Entry::Leave);
        if let Some(site) = self.watch.callers_site {
            self.out.store_context(site, context::USER_SITE);
        }
    }

    fn announce_function(&mut self, entry: Entry) {
        if self.out.plan.instrumentation.events && self.function.span.is_user() {
            self.out.call_entry(entry, &[]);
        }
    }

    pub(super) fn watch_block(&mut self) {
        self.watch.line = None;
    }

    pub(super) fn watch_instruction(&mut self, data: &InstData) {
        let instrumentation = self.out.plan.instrumentation;
        if !instrumentation.any() {
            return;
        }
        if instrumentation.checked && !self.out.plan.is_guarded {
            self.check_operands(data);
        }
        let is_silent = data.op.is_pure() || matches!(data.op, Op::Br | Op::EndAccess);
        let stays_inline = matches!(data.op, Op::Load | Op::Checked(_) | Op::CondFail(..) | Op::CondBr | Op::Switch);
        let starts_line = instrumentation.events && self.watch.line != Some(data.span.line);
        if data.span.is_user() && !is_silent && (starts_line || !stays_inline) {
            let site = self.out.site();
            self.out.store_context(site, context::USER_SITE);
            if starts_line {
                self.out.call_entry(Entry::Line, &[]);
                self.watch.line = Some(data.span.line);
            }
        }
        if instrumentation.events && matches!(data.op, Op::Load | Op::LoadWeak) {
            self.watch_read(data.args[0]);
        }
        // These may run other lines.
        if data.op.is_call() || matches!(data.op, Op::Release | Op::ManualRelease) {
            self.watch.line = None;
        }
    }

    /// Traps if the instruction would touch a destroyed object. Counting instructions check for themselves, and so do
    /// guards.
    fn check_operands(&mut self, data: &InstData) {
        for (index, &operand) in data.args.iter().enumerate() {
            let is_touched = match (self.function.ty(operand), data.op) {
                (Type::Addr(_), op) => !op.is_projection() && op != Op::EndAccess,
                (Type::Ref(_), Op::ClassMethod(_)) => index == 0,
                (Type::Ref(_), op) => matches!(op, Op::ApplyExtern(_) | Op::IsInstance(_) | Op::BeginCow(_)),
                _ => false,
            };
            let base = self.function.base(operand);
            let is_strong = |ty: &ir::RefType| ty.strength == Strength::Strong;
            if let Some(ty) = self.function.ty(base).reference().filter(|ty| is_touched && is_strong(ty)) {
                let object = self.value(base);
                self.out.if_object(object, ty.nullable, |out| {
                    let word = out.load_count(object, 0);
                    let is_destroyed = out.ins().band_imm_s(word, header::DEINITED);
                    out.leave_when(is_destroyed, |out| out.stop(Entry::Touch, &[object]));
                });
            }
        }
    }

    /// Before a load from `source`, which may be a weak slot.
    fn watch_read(&mut self, source: ir::Value) {
        let is_weak = |ty: ir::RefType| ty.strength == Strength::Weak;
        if self.function.ty(source).pointee().is_some() && self.slot_type(source).reference().is_some_and(is_weak) {
            let address = self.value(source);
            self.out.call_entry(Entry::ReadWeak, &[address]);
        }
    }

    /// After `value` was stored to a slot, or the slot was emptied.
    pub(super) fn watch_store(&mut self, address: ir::Value, value: Option<Value>) {
        let instrumentation = self.out.plan.instrumentation;
        let is_in_frame =
            self.function.def_inst(self.function.base(address)).is_some_and(|def| def.op == Op::AllocStack);
        if !(instrumentation.events || instrumentation.snapshot && value.is_some() && !is_in_frame) {
            return;
        }
        let entry = match self.slot_type(address).reference().map(|ty| ty.strength) {
            Some(Strength::Strong) => Entry::StoredStrong,
            Some(Strength::Unowned) => Entry::StoredUnowned,
            Some(Strength::Weak) => Entry::StoredWeak,
            Some(Strength::Unmanaged) | None => return,
        };
        let args = [self.value(address), value.unwrap_or_else(|| self.out.word(0))];
        if instrumentation.events {
            self.out.call_entry(entry, &args);
        } else {
            self.out.if_object(args[1], true, |out| _ = out.call_entry(entry, &args));
        }
    }

    /// After elements were moved to `address`; `operands` are those of the instruction.
    pub(super) fn watch_move(&mut self, address: ir::Value, [target, source, count]: [Value; 3]) {
        let plan = self.out.plan;
        if plan.instrumentation.watches_stores()
            && plan.layouts.shapes[self.pointee(address)].is_counted
            && let Some(&InstData { op: Op::TailAddr(class, _), .. }) = self.function.def_inst(address)
            && let Some(number) = plan.classes.number(class)
        {
            let number = self.out.word(number as i64);
            self.out.call_entry(Entry::Moved, &[number, target, source, count]);
        }
    }

    pub(super) fn watch_variable(&mut self, address: ir::Value) {
        let shape = &self.out.plan.layouts.shapes[self.pointee(address)];
        if self.out.plan.instrumentation.events && shape.is_counted {
            let args = [self.value(address), self.out.word(shape.size as i64)];
            self.out.call_entry(Entry::Variable, &args);
        }
    }
}
