//! The events and edges that expressions add to a graph.

use arclight_syntax::Span;

use super::{Builder, Event, Jump, Unit, Use};
use crate::flow::path::{self, Path, Root};
use crate::flow::{exhaustiveness, throwing};
use crate::model::visit::read::{self as visit, Visitor};
use crate::{Argument, Block, Call, Callee, ClosureId, Expr, ExprKind, Pattern, PatternKind, Stmt, TryKind};

impl<'a> Visitor<'a> for Builder<'_, 'a> {
    fn closure(&mut self, id: ClosureId) {
        let closure = &self.function.body.closures[id];
        self.capture(id, closure.span);
        self.inner_units.push((Unit::Closure(id), &closure.block));
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        self.statement(stmt);
    }

    fn block(&mut self, block: &'a Block) {
        let outer = self.deferred.len();
        block.stmts.iter().for_each(|stmt| self.statement(stmt));
        self.run_defers(outer);
        self.deferred.truncate(outer);
    }

    fn pattern(&mut self, pattern: &'a Pattern) {
        match pattern.kind {
            PatternKind::Bind(local) => self.emit(Event::Bind(Root::Local(local)), pattern.span),
            _ => visit::walk_pattern(self, pattern),
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        self.place(expr, Use::Read);
        if exhaustiveness::is_uninhabited(self.function.program, expr.ty) {
            self.diverge();
        }
    }
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn place(&mut self, place: &'a Expr, usage: Use) {
        if let Some(path) = Path::of(self.function, place) {
            return self.emit(Event::Use(usage, path), place.span);
        }
        match path::written_base(self.function, place).filter(|_| usage != Use::Read) {
            Some(base) => {
                self.place(base, Use::Modify);
                if let ExprKind::Accessor(access) = &place.kind {
                    self.arguments(access.indices.iter());
                }
            }
            None => self.evaluate(place),
        }
        if matches!(place.kind, ExprKind::Bind(_)) {
            self.may_jump(Jump::LeaveChain);
        } else if throwing::can_throw(self.function.program, place) {
            self.may_jump(Jump::Throw);
        }
    }

    fn evaluate(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::SuperInit(call) => {
                self.call(call, expr.span);
                self.emit(Event::SuperInit, expr.span);
            }
            ExprKind::SelfInit(value) => {
                self.expr(value);
                self.emit(Event::SelfInit, expr.span);
            }
            ExprKind::Assign { target, value } => self.assign(target, value),
            ExprKind::Consume(local) => self.emit(Event::Use(Use::Consume, Root::Local(*local).into()), expr.span),
            ExprKind::LocalAccessor { getter, .. } => self.capture(*getter, expr.span),
            // An object's class is known before it is initialised.
            ExprKind::TypeOf { value, .. } if self.is_self(value) => {}
            ExprKind::Chain(chain) => self.leavable(Jump::LeaveChain, |builder| builder.expr(chain)),
            ExprKind::Statement(stmt) => self.leavable(Jump::Produce, |builder| builder.statement(stmt)),
            ExprKind::Try(TryKind::Optional, value) => self.leavable(Jump::Throw, |builder| builder.expr(value)),
            ExprKind::Try(TryKind::Forced, value) => {
                let trap = self.new_node();
                self.with_destination(Jump::Throw, trap, |builder| builder.expr(value));
            }
            ExprKind::Ternary { condition, then, otherwise } => self.branch(
                |builder, failure| {
                    builder.test(condition, failure);
                    builder.expr(then);
                },
                |builder| builder.expr(otherwise),
            ),
            _ => visit::walk_expr(self, expr),
        }
    }

    fn is_self(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(local) | ExprKind::ImplicitSelf(local) if Some(local) == self.function.body.self_local)
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr) {
        if matches!(target.kind, ExprKind::Tuple(_)) || Path::of(self.function, target).is_some() {
            self.expr(value);
            self.write(target);
        } else {
            // A nil in the target skips the value.
            self.write(target);
            self.expr(value);
        }
    }

    fn write(&mut self, target: &'a Expr) {
        match &target.kind {
            ExprKind::Tuple(targets) => targets.iter().for_each(|target| self.write(target)),
            _ => self.place(target, Use::Write),
        }
    }

    fn call(&mut self, call: &'a Call, span: Span) {
        if let Callee::Value(callee) = &call.callee {
            self.expr(callee);
        }
        self.arguments(call.operands());
        if let Callee::Nested(nested, ..) = call.callee {
            self.capture(nested, span);
        }
    }

    fn arguments(&mut self, arguments: impl Iterator<Item = &'a Argument>) {
        for argument in arguments {
            match argument {
                Argument::Inout(place) => self.place(place, Use::Modify),
                Argument::Value(value) | Argument::Default(value) => self.expr(value),
            }
        }
    }

    fn capture(&mut self, closure: ClosureId, span: Span) {
        for &local in &self.function.body.closures[closure].captures {
            self.emit(Event::Use(Use::Capture, Root::Local(local).into()), span);
        }
    }
}
