//! The edges that statements add to a graph.

use arclight_syntax::Span;
use rustc_hash::FxHashSet;

use super::{Builder, Event, Jump, NodeId, Unit, Use};
use crate::flow::Function;
use crate::flow::path::Root;
use crate::model::visit::read::{self as visit, Visitor};
use crate::{
    AccessorKind, Arm, Block, ClosureId, Condition, Convention, Expr, ExprKind, ForLoop, FuncKind, JumpTarget, LocalId,
    Stmt, StmtKind,
};

impl<'a> Builder<'_, 'a> {
    pub(super) fn statement(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Expr(_) | StmtKind::Let(..) => visit::walk_stmt(self, stmt),
            StmtKind::Yield(place) => {
                let is_read = matches!(self.function.decl.kind, FuncKind::Accessor(_, AccessorKind::Get));
                self.place(place, if is_read { Use::Read } else { Use::Modify });
                self.emit(Event::Yield, stmt.span);
            }
            StmtKind::Declare(local) => self.emit(Event::Declare(Root::Local(*local)), stmt.span),
            StmtKind::DeclareGlobal(var) => self.emit(Event::Declare(Root::Global(*var)), stmt.span),
            StmtKind::If { conditions, then, otherwise } => self.branch(
                |builder, failure| {
                    builder.conditions(conditions, failure);
                    builder.block(then);
                },
                |builder| otherwise.iter().for_each(|block| builder.block(block)),
            ),
            StmtKind::Guard { conditions, otherwise } => self.branch(
                |builder, failure| builder.conditions(conditions, failure),
                |builder| {
                    builder.block(otherwise);
                    builder.graph.guard_ends.push((builder.current, otherwise.span));
                    builder.diverge();
                },
            ),
            StmtKind::While { target, conditions, body } => self.repeatedly(|builder, exit| {
                builder.conditions(conditions, exit);
                builder.loop_body(*target, body, exit);
            }),
            StmtKind::Repeat { target, body, condition } => self.repeatedly(|builder, exit| {
                builder.loop_body(*target, body, exit);
                builder.test(condition, exit);
            }),
            StmtKind::For(for_loop) => self.for_loop(for_loop),
            StmtKind::Switch { target, subject, arms } => {
                self.expr(subject);
                // That some arm matches is for `exhaustiveness` to check.
                self.leavable(Jump::Break(*target), |builder| builder.arms(arms, true, Self::diverge));
            }
            StmtKind::Do { target, body } => self.leavable(Jump::Break(*target), |builder| builder.block(body)),
            StmtKind::DoCatch { body, arms } => self.branch(
                |builder, handler| builder.with_destination(Jump::Throw, handler, |builder| builder.block(body)),
                |builder| builder.arms(arms, false, |builder| builder.jump(Jump::Throw)),
            ),
            StmtKind::Defer(body) => self.defer(body),
            StmtKind::Break(target) => self.jump(Jump::Break(*target)),
            StmtKind::Continue(target) => self.jump(Jump::Continue(*target)),
            StmtKind::Fallthrough => self.jump(Jump::Fallthrough),
            StmtKind::Throw(error) => {
                self.expr(error);
                self.jump(Jump::Throw);
            }
            StmtKind::Produce(value) => {
                self.expr(value);
                self.jump(Jump::Produce);
            }
            StmtKind::Return(_) | StmtKind::FailInit => {
                visit::walk_stmt(self, stmt);
                self.run_defers(0);
                if !matches!(stmt.kind, StmtKind::FailInit) {
                    self.emit(Event::Return, stmt.span);
                }
                self.diverge();
            }
        }
    }

    /// `first` gets the node where `second` starts. Both then go on to the code after them.
    pub(super) fn branch(&mut self, first: impl FnOnce(&mut Self, NodeId), second: impl FnOnce(&mut Self)) {
        let (alternative, after) = (self.new_node(), self.new_node());
        first(self, alternative);
        self.go_to(after);
        self.current = alternative;
        second(self);
        self.enter(after);
    }

    /// `iteration` gets the node that leaves the loop.
    fn repeatedly(&mut self, iteration: impl FnOnce(&mut Self, NodeId)) {
        let (head, exit) = (self.new_node(), self.new_node());
        self.enter(head);
        iteration(self, exit);
        self.go_to(head);
        self.current = exit;
    }

    fn loop_body(&mut self, target: JumpTarget, body: &'a Block, exit: NodeId) {
        self.with_destination(Jump::Break(target), exit, |builder| {
            builder.leavable(Jump::Continue(target), |builder| builder.block(body));
        });
    }

    fn for_loop(&mut self, for_loop: &'a ForLoop) {
        self.expr(&for_loop.make_iterator);
        self.repeatedly(|builder, exit| {
            builder.may_go_to(exit);
            builder.pattern(&for_loop.pattern);
            for_loop.filter.iter().for_each(|filter| builder.expr(filter));
            builder.loop_body(for_loop.target, &for_loop.body, exit);
        });
    }

    fn conditions(&mut self, conditions: &'a [Condition], failure: NodeId) {
        for condition in conditions {
            match condition {
                Condition::Bool(test) => self.test(test, failure),
                Condition::Match(pattern, value) => {
                    self.expr(value);
                    self.may_go_to(failure);
                    self.pattern(pattern);
                }
            }
        }
    }

    /// Literals are followed, so that nothing comes after `while true`.
    pub(super) fn test(&mut self, test: &'a Expr, failure: NodeId) {
        self.expr(test);
        match test.kind {
            ExprKind::Bool(true) => {}
            ExprKind::Bool(false) => self.go_to(failure),
            _ => self.may_go_to(failure),
        }
    }

    fn arms(&mut self, arms: &'a [Arm], may_fall_through: bool, unmatched: impl FnOnce(&mut Self)) {
        let after = self.new_node();
        let mut body = self.new_node();
        for arm in arms {
            for (pattern, guard) in &arm.patterns {
                self.pattern(pattern);
                guard.iter().for_each(|guard| self.expr(guard));
                self.may_go_to(body);
            }
            let next_test = std::mem::replace(&mut self.current, body);
            body = self.new_node();
            if may_fall_through {
                self.with_destination(Jump::Fallthrough, body, |builder| builder.block(&arm.body));
            } else {
                self.block(&arm.body);
            }
            self.go_to(after);
            self.current = next_test;
        }
        unmatched(self);
        self.current = after;
    }

    fn defer(&mut self, body: &'a Block) {
        let mut outer = OuterLocals { function: self.function, within: body.span, found: FxHashSet::default() };
        outer.block(body);
        self.deferred.extend(outer.found.into_iter().map(|local| (Root::Local(local), body.span)));
        self.inner_units.push((Unit::Defer, body));
    }
}

/// Finds the locals that a block uses from outside, and that may have no value when it runs.
struct OuterLocals<'f, 'a> {
    function: &'f Function<'a>,
    within: Span,
    found: FxHashSet<LocalId>,
}

impl OuterLocals<'_, '_> {
    fn note(&mut self, id: LocalId) {
        let local = &self.function.body.locals[id];
        let may_lack_value = local.is_deferred
            || local.is_consumed
            || local.convention == Some(Convention::Consuming)
            || self.function.self_being_initialized() == Some(id);
        if may_lack_value && !self.within.contains(local.span) {
            self.found.insert(id);
        }
    }
}

impl<'a> Visitor<'a> for OuterLocals<'_, 'a> {
    fn closure(&mut self, closure: ClosureId) {
        self.function.body.closures[closure].captures.iter().for_each(|&local| self.note(local));
    }

    fn expr(&mut self, expr: &'a Expr) {
        match expr.kind {
            ExprKind::Local(local) | ExprKind::ImplicitSelf(local) | ExprKind::Consume(local) => self.note(local),
            _ => visit::walk_expr(self, expr),
        }
    }
}
