//! Statements.

use arclight_sema::{Arm, Block, Condition, Expr, JumpTarget, Stmt, StmtKind};

use super::cleanup::Cleanup;
use super::control::Target;
use super::{Emitter, Exits};

impl<'p> Emitter<'_, 'p> {
    /// Emits a block, whose locals die at its closing brace.
    pub fn block(&mut self, block: &'p Block) {
        self.scope(|this| {
            this.stmts(&block.stmts);
            this.move_to(block.span.last_byte());
        });
    }

    pub fn stmts(&mut self, stmts: &'p [Stmt]) {
        stmts.iter().for_each(|stmt| self.stmt(stmt));
    }

    /// Emits a statement, unless it can never run.
    pub fn stmt(&mut self, stmt: &'p Stmt) {
        if self.is_live {
            self.stmt_even_if_dead(stmt);
        }
    }

    pub fn stmt_even_if_dead(&mut self, stmt: &'p Stmt) {
        self.move_to(stmt.span);
        match &stmt.kind {
            StmtKind::Expr(expr) => self.discard(expr),
            StmtKind::Let(pattern, value) => {
                let values = self.expr(value);
                self.destructure(pattern, &values, None);
            }
            StmtKind::Declare(local) => self.declare_empty(*local),
            StmtKind::DeclareGlobal(var) => {
                self.cx.globals.deferred.insert(*var);
            }
            StmtKind::If { conditions, then, otherwise } => self.if_stmt(conditions, then, otherwise.as_ref()),
            StmtKind::Guard { conditions, otherwise } => self.guard(conditions, otherwise),
            StmtKind::While { target, conditions, body } => self.while_loop(*target, conditions, body),
            StmtKind::Repeat { target, body, condition } => self.repeat_loop(*target, body, condition),
            StmtKind::For(for_loop) => self.for_loop(for_loop),
            StmtKind::Switch { target, subject, arms } => self.switch(*target, subject, arms),
            StmtKind::Do { target, body } => self.do_block(*target, body),
            StmtKind::DoCatch { body, arms } => self.do_catch(body, arms),
            StmtKind::Defer(block) => self.push_cleanup(Cleanup::Defer(self.frame, block)),
            StmtKind::Break(target) => self.jump(self.frame().breaks[target], &[]),
            StmtKind::Continue(target) => self.jump(self.frame().continues[target], &[]),
            StmtKind::Fallthrough => self.leave(self.exits.falls_through, None),
            StmtKind::Return(value) => self.leave(self.exits.returns, value.as_ref()),
            StmtKind::FailInit => self.leave(self.exits.fails, None),
            StmtKind::Produce(value) => self.leave(self.exits.produces, Some(value)),
            StmtKind::Throw(error) => {
                let error = self.expr(error);
                self.throw(&error);
            }
            StmtKind::Yield(yielded) => self.yield_stmt(yielded),
        }
    }

    fn leave(&mut self, exit: Option<Target>, value: Option<&'p Expr>) {
        let values = value.map(|value| self.expr(value)).unwrap_or_default();
        self.jump(exit.expect("the checker allows this statement here"), &values);
    }

    fn if_stmt(&mut self, conditions: &'p [Condition], then: &'p Block, otherwise: Option<&'p Block>) {
        let (failed, done) = (self.target(), self.label());
        self.scope(|this| {
            this.conditions(conditions, failed);
            this.block(then);
        });
        self.br(done, &[]);
        self.enter(failed.block);
        if let Some(otherwise) = otherwise {
            self.block(otherwise);
        }
        self.fall_into(done, &[]);
    }

    fn guard(&mut self, conditions: &'p [Condition], otherwise: &'p Block) {
        let (failed, passed) = (self.target(), self.label());
        self.conditions(conditions, failed);
        self.br(passed, &[]);
        let bindings = self.cleanups.split_off(failed.depth);
        self.enter(failed.block);
        self.block(otherwise);
        self.unreachable();
        self.cleanups.extend(bindings);
        self.enter(passed);
    }

    fn do_block(&mut self, target: JumpTarget, body: &'p Block) {
        let done = self.target();
        self.frame_mut().breaks.insert(target, done);
        self.block(body);
        self.fall_into(done.block, &[]);
    }

    fn do_catch(&mut self, body: &'p Block, arms: &'p [Arm]) {
        let (handler, done) = (self.target_for(self.cx.error_type()), self.target());
        self.with_exits(Exits { throws: Some(handler), ..self.exits }, |this| this.block(body));
        self.br(done.block, &[]);
        let error = self.enter(handler.block);
        if self.is_live {
            self.catch(&error, arms, done);
        }
        self.enter(done.block);
    }
}
