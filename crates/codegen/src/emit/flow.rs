//! Small pieces of control flow, and the ways out of a run.

use arclight_runtime::abi::{Entry, STOP_FLAG, context};
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, InstructionData, TrapCode, Value, types};

use super::memory::Region;
use super::{Emitter, POINTER, SiteOperand};

/// Marks the point after a call that never returns.
const UNREACHABLE: TrapCode = TrapCode::unwrap_user(1);

/// A block, and its arguments.
type Destination<'a> = (Block, &'a [BlockArg]);

impl Emitter<'_> {
    /// Goes to `then` if `condition` is not zero, and has it laid out next. Cranelift does that for the second target.
    pub(super) fn branch(&mut self, condition: Value, then: Destination<'_>, otherwise: Destination<'_>) {
        let dfg = &self.builder.func.dfg;
        let opposite = match dfg.value_def(condition).inst().map(|inst| dfg.insts[inst]) {
            Some(InstructionData::IntCompare { cond, args: [a, b], .. }) => self.ins().icmp(cond.complement(), a, b),
            _ => self.is_zero(condition),
        };
        self.ins().brif(opposite, otherwise.0, otherwise.1, then.0, then.1);
    }

    /// Emits `then` for when `condition` is not zero.
    pub(super) fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let block = self.builder.create_block();
        self.branch_through(condition, block, then);
    }

    /// Like [`Emitter::when`], but out of the way of the usual path.
    pub(super) fn when_rare(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let block = self.cold_block();
        self.branch_through(condition, block, then);
    }

    fn branch_through(&mut self, condition: Value, block: Block, then: impl FnOnce(&mut Self)) {
        let next = self.builder.create_block();
        self.branch(condition, (block, &[]), (next, &[]));
        self.builder.switch_to_block(block);
        then(self);
        self.ins().jump(next, &[]);
        self.builder.switch_to_block(next);
    }

    /// Emits `leave`, which must end its block, for when `condition` is not zero.
    pub(super) fn leave_when(&mut self, condition: Value, leave: impl FnOnce(&mut Self)) {
        let (block, next) = (self.cold_block(), self.builder.create_block());
        self.ins().brif(condition, block, &[], next, &[]);
        self.builder.switch_to_block(block);
        leave(self);
        self.builder.switch_to_block(next);
    }

    /// Emits `rare` for when `condition` is not zero, and `usual` for when it is.
    pub(super) fn either(&mut self, condition: Value, rare: impl FnOnce(&mut Self), usual: impl FnOnce(&mut Self)) {
        let next = self.builder.create_block();
        self.leave_when(condition, |this| {
            rare(this);
            this.ins().jump(next, &[]);
        });
        usual(self);
        self.ins().jump(next, &[]);
        self.builder.switch_to_block(next);
    }

    pub(super) fn is_object(&mut self, word: Value) -> Value {
        self.ins().icmp_imm_s(IntCC::SignedGreaterThan, word, 0)
    }

    pub(super) fn is_zero(&mut self, word: Value) -> Value {
        self.ins().icmp_imm_s(IntCC::Equal, word, 0)
    }

    /// Emits `then` for when `word` is neither nil nor an immediate.
    pub(super) fn if_object(&mut self, word: Value, nullable: bool, then: impl FnOnce(&mut Self)) {
        if nullable {
            let is_object = self.is_object(word);
            self.when(is_object, then);
        } else {
            then(self);
        }
    }

    /// What `then` gives if `word` is an object, and `otherwise` if it is nil or an immediate.
    pub(super) fn map_object(
        &mut self,
        word: Value,
        nullable: bool,
        otherwise: Value,
        then: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if !nullable {
            return then(self);
        }
        let (block, next) = (self.builder.create_block(), self.builder.create_block());
        let merged = self.builder.append_block_param(next, self.builder.func.dfg.value_type(otherwise));
        let is_object = self.is_object(word);
        self.branch(is_object, (block, &[]), (next, &[otherwise.into()]));
        self.builder.switch_to_block(block);
        let result = then(self);
        self.ins().jump(next, &[result.into()]);
        self.builder.switch_to_block(next);
        merged
    }

    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Ends the block with a call of an entry point that ends the run.
    pub(super) fn stop(&mut self, entry: Entry, args: &[Value]) {
        self.call_entry(entry, args);
        self.ins().trap(UNREACHABLE);
    }

    /// Ends the block with the trap that the current instruction describes. All share one call, and so cost little.
    pub(super) fn fail(&mut self) {
        let failure = self.failure.unwrap_or_else(|| self.cold_block());
        self.failure = Some(failure);
        let site = self.site();
        self.ins().jump(failure, &[site.into()]);
    }

    pub(super) fn finish_failures(&mut self) {
        if let Some(failure) = self.failure {
            self.site = SiteOperand::Passed(self.builder.append_block_param(failure, types::I32));
            self.builder.switch_to_block(failure);
            self.stop(Entry::Trap, &[]);
        }
    }

    /// Whether the stack has grown past the limit at this offset of the context. The stack pointer is fixed from the
    /// prologue on, so Cranelift may read it anywhere.
    pub(super) fn is_deeper_than(&mut self, limit: usize) -> Value {
        let pointer = self.ins().get_stack_pointer(POINTER);
        let limit = self.load_context(POINTER, limit);
        self.ins().icmp(IntCC::UnsignedLessThan, pointer, limit)
    }

    pub(super) fn check_stack(&mut self) {
        let overflows = self.is_deeper_than(context::STACK_LIMIT);
        self.leave_when(overflows, |this| this.stop(Entry::StackOverflow, &[]));
        self.poll();
    }

    /// Stops this thread if another has ended the run, or its time is up. Every loop and recursion of a threaded,
    /// guarded or checked program has one.
    pub(super) fn poll(&mut self) {
        if self.plan.threaded && self.plan.is_guarded {
            self.call_entry(Entry::Tick, &[]);
        }
        if self.plan.threaded || self.plan.is_guarded || self.plan.instrumentation.checked {
            let flag = self.data_address(STOP_FLAG as i64);
            let flags = self.flags(Region::Context);
            let has_ended = self.ins().atomic_load(POINTER, flags, flag);
            self.leave_when(has_ended, |this| this.stop(Entry::Follow, &[]));
        }
    }
}
