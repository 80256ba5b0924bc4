//! Blocks, branches and traps.

use arclight_ir::{self as ir, BinaryOp, Block, Edge, Op, TrapKind, Value, Values};
use arclight_sema::Type;

use super::Emitter;

/// A block to jump to, and how many cleanups are still pending there.
#[derive(Clone, Copy)]
pub struct Target {
    pub block: Block,
    pub depth: usize,
}

impl Emitter<'_, '_> {
    /// A new block with no parameters.
    pub fn label(&mut self) -> Block {
        self.b.block(&[])
    }

    /// A new block in the current scope that takes a value of type `ty`.
    pub fn target_for(&mut self, ty: Type) -> Target {
        let shape = self.cx.shape(ty);
        Target { block: self.b.block(&shape.leaves), depth: self.cleanups.len() }
    }

    /// A new block in the current scope that takes nothing.
    pub fn target(&mut self) -> Target {
        Target { block: self.label(), depth: self.cleanups.len() }
    }

    /// Continues in `block`, which is dead code unless live code has jumped to it, and gives its parameters.
    pub fn enter(&mut self, block: Block) -> Values {
        self.is_live = self.reached.contains(&block);
        let params = self.b.switch_to(block);
        if self.is_live {
            self.placed.push(block);
            self.join_paths(block);
        }
        params
    }

    /// Jumps to `block` and continues there.
    pub fn fall_into(&mut self, block: Block, args: &[Value]) -> Values {
        self.br(block, args);
        self.enter(block)
    }

    pub fn terminate(&mut self, op: Op, args: &[Value], edges: Vec<Edge>) {
        if std::mem::take(&mut self.is_live) {
            self.reached.extend(edges.iter().map(|edge| edge.target));
            edges.iter().for_each(|edge| self.paths.lead_to(edge.target));
            self.b.terminate(op, args, edges);
        }
        self.b.switch_to(self.discarded);
    }

    /// Jumps within the current scope.
    pub fn br(&mut self, block: Block, args: &[Value]) {
        self.terminate(Op::Br, &[], vec![Edge::new(block, args)]);
    }

    pub fn branch(&mut self, flag: Value, then: Block, otherwise: Block) {
        match self.b.function.constant(flag) {
            Some(0) => self.br(otherwise, &[]),
            Some(_) => self.br(then, &[]),
            None => self.terminate(Op::CondBr, &[flag], vec![then.into(), otherwise.into()]),
        }
    }

    /// Continues if `flag` is `expected`, and jumps to `otherwise` with `args` if not.
    pub fn expect(&mut self, flag: Value, expected: bool, otherwise: Target, args: &[Value]) {
        let (passed, failed) = (self.label(), self.label());
        if expected {
            self.branch(flag, passed, failed)
        } else {
            self.branch(flag, failed, passed)
        }
        self.enter(failed);
        self.jump(otherwise, args);
        self.enter(passed);
    }

    /// Runs `emit` only if `flag` is set.
    pub fn when(&mut self, flag: Value, emit: impl FnOnce(&mut Self)) {
        let (then, done) = (self.label(), self.label());
        self.branch(flag, then, done);
        self.enter(then);
        emit(self);
        self.fall_into(done, &[]);
    }

    /// The value of `attempt`, or of `fallback` if `attempt` jumps to the target that it is given.
    pub fn attempt(
        &mut self,
        ty: Type,
        attempt: impl FnOnce(&mut Self, Target) -> Values,
        fallback: impl FnOnce(&mut Self) -> Values,
    ) -> Values {
        let (failed, done) = (self.target(), self.target_for(ty));
        let values = self.scoped(|this| attempt(this, failed));
        self.br(done.block, &values);
        self.enter(failed.block);
        if self.is_live {
            let values = fallback(self);
            self.br(done.block, &values);
        }
        self.enter(done.block)
    }

    /// Gives a loop that may never end an exit that it never takes, as the IR requires.
    pub fn keep_loop_exit(&mut self) {
        let (body, exit, always) = (self.label(), self.label(), self.bool(true));
        self.terminate(Op::CondBr, &[always], vec![body.into(), exit.into()]);
        self.enter(exit);
        self.unreachable();
        self.enter(body);
    }

    pub fn trap(&mut self, kind: TrapKind, message: &str) {
        if self.is_live {
            let (message, kept) = (self.cx.module.intern(message), self.held_values());
            self.terminate(Op::Trap(kind, message), &kept, Vec::new());
        }
    }

    /// Ends a path that cannot be taken.
    pub fn unreachable(&mut self) {
        self.trap(TrapKind::Fatal, "unreachable code");
    }

    pub fn trap_if(&mut self, flag: Value, kind: TrapKind, message: &str) {
        if self.b.function.constant(flag) != Some(0) {
            let message = self.cx.module.intern(message);
            self.b.effect(Op::CondFail(kind, message), &[flag]);
        }
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.b.constant(ir::Type::Bool, value.into())
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.b.constant(ir::Type::I64, value)
    }

    pub fn not(&mut self, flag: Value) -> Value {
        if let Some(known) = self.b.function.constant(flag) {
            return self.bool(known == 0);
        }
        let all = self.bool(true);
        self.b.binary(BinaryOp::Xor, flag, all)
    }

    /// Compares `value` with a constant of its own type.
    pub fn compare_with(&mut self, comparison: ir::Comparison, value: Value, constant: i64) -> Value {
        let constant = self.b.constant(self.b.function.ty(value).or_nil(), constant);
        self.b.compare(comparison, value, constant)
    }
}
