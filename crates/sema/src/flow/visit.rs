//! Walks the typed tree in evaluation order.

use crate::{
    Argument, Arm, Block, Call, Callee, ClosureId, Condition, Expr, ExprKind, Pattern, PatternKind, Stmt, StmtKind,
};

/// Overriding a method, and not calling its `walk_` function, leaves the children unvisited.
pub(super) trait Visitor<'a>: Sized {
    /// Meets a closure expression, whose body lies in `Body::closures`.
    fn closure(&mut self, closure: ClosureId);

    fn stmt(&mut self, stmt: &'a Stmt) {
        walk_stmt(self, stmt);
    }

    fn expr(&mut self, expr: &'a Expr) {
        walk_expr(self, expr);
    }

    fn pattern(&mut self, pattern: &'a Pattern) {
        walk_pattern(self, pattern);
    }

    fn block(&mut self, block: &'a Block) {
        block.stmts.iter().for_each(|stmt| self.stmt(stmt));
    }
}

pub(super) fn walk_stmt<'a>(visitor: &mut impl Visitor<'a>, stmt: &'a Stmt) {
    match &stmt.kind {
        StmtKind::Expr(value)
        | StmtKind::Return(Some(value))
        | StmtKind::Throw(value)
        | StmtKind::Produce(value)
        | StmtKind::Yield(value) => visitor.expr(value),
        StmtKind::Let(pattern, value) => {
            visitor.expr(value);
            visitor.pattern(pattern);
        }
        StmtKind::If { conditions, then, otherwise } => {
            walk_conditions(visitor, conditions);
            visitor.block(then);
            otherwise.iter().for_each(|block| visitor.block(block));
        }
        StmtKind::Guard { conditions, otherwise: body } | StmtKind::While { conditions, body, .. } => {
            walk_conditions(visitor, conditions);
            visitor.block(body);
        }
        StmtKind::Repeat { body, condition, .. } => {
            visitor.block(body);
            visitor.expr(condition);
        }
        StmtKind::For(for_loop) => {
            visitor.expr(&for_loop.make_iterator);
            visitor.pattern(&for_loop.pattern);
            for_loop.filter.iter().for_each(|filter| visitor.expr(filter));
            visitor.block(&for_loop.body);
        }
        StmtKind::Switch { subject, arms, .. } => {
            visitor.expr(subject);
            walk_arms(visitor, arms);
        }
        StmtKind::DoCatch { body, arms } => {
            visitor.block(body);
            walk_arms(visitor, arms);
        }
        StmtKind::Do { body, .. } | StmtKind::Defer(body) => visitor.block(body),
        StmtKind::Declare(_)
        | StmtKind::DeclareGlobal(_)
        | StmtKind::Break(_)
        | StmtKind::Continue(_)
        | StmtKind::Fallthrough
        | StmtKind::Return(None)
        | StmtKind::FailInit => {}
    }
}

fn walk_conditions<'a>(visitor: &mut impl Visitor<'a>, conditions: &'a [Condition]) {
    for condition in conditions {
        let (Condition::Bool(value) | Condition::Match(_, value)) = condition;
        visitor.expr(value);
        if let Condition::Match(pattern, _) = condition {
            visitor.pattern(pattern);
        }
    }
}

pub(super) fn walk_arms<'a>(visitor: &mut impl Visitor<'a>, arms: &'a [Arm]) {
    for arm in arms {
        for (pattern, guard) in &arm.patterns {
            visitor.pattern(pattern);
            guard.iter().for_each(|guard| visitor.expr(guard));
        }
        visitor.block(&arm.body);
    }
}

pub(super) fn walk_pattern<'a>(visitor: &mut impl Visitor<'a>, pattern: &'a Pattern) {
    match &pattern.kind {
        PatternKind::Tuple(parts) | PatternKind::Case(_, parts) => parts.iter().for_each(|part| visitor.pattern(part)),
        PatternKind::Some(inner) | PatternKind::Cast(inner) => visitor.pattern(inner),
        PatternKind::Test(_, test) => visitor.expr(test),
        PatternKind::Wildcard
        | PatternKind::Bind(_)
        | PatternKind::Global(_)
        | PatternKind::Nil
        | PatternKind::Bool(_)
        | PatternKind::Integer(_) => {}
    }
}

pub(super) fn walk_expr<'a>(visitor: &mut impl Visitor<'a>, expr: &'a Expr) {
    match &expr.kind {
        ExprKind::Field(operand, _)
        | ExprKind::TupleElement(operand, _)
        | ExprKind::Force(operand)
        | ExprKind::Bind(operand)
        | ExprKind::Chain(operand)
        | ExprKind::TypeOf(operand)
        | ExprKind::SelfInit(operand)
        | ExprKind::Convert(_, operand)
        | ExprKind::Cast { value: operand, .. }
        | ExprKind::Try(_, operand) => visitor.expr(operand),
        ExprKind::Interpolation(operands)
        | ExprKind::Tuple(operands)
        | ExprKind::Array(operands)
        | ExprKind::Case(_, operands)
        | ExprKind::Pending(_, operands) => operands.iter().for_each(|operand| visitor.expr(operand)),
        ExprKind::Accessor(access) => {
            access
                .base
                .iter()
                .chain(access.indices.iter().map(Argument::expr))
                .for_each(|operand| visitor.expr(operand));
        }
        ExprKind::Closure { closure, capture_list } => {
            capture_list.iter().for_each(|(_, value)| visitor.expr(value));
            visitor.closure(*closure);
        }
        ExprKind::Call(call) | ExprKind::SuperInit(call) => {
            if let Callee::Value(callee) = &call.callee {
                visitor.expr(callee);
            }
            operands(call).for_each(|operand| visitor.expr(operand.expr()));
        }
        ExprKind::Assign { target, value } => [target, value].into_iter().for_each(|operand| visitor.expr(operand)),
        ExprKind::Matches(value, pattern) => {
            visitor.expr(value);
            visitor.pattern(pattern);
        }
        ExprKind::Ternary { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().for_each(|operand| visitor.expr(operand));
        }
        ExprKind::Let { pattern, value, body } => {
            visitor.expr(value);
            visitor.pattern(pattern);
            visitor.expr(body);
        }
        ExprKind::Statement(stmt) => visitor.stmt(stmt),
        ExprKind::Local(_)
        | ExprKind::ImplicitSelf(_)
        | ExprKind::Global(_)
        | ExprKind::LocalAccessor { .. }
        | ExprKind::Integer(_)
        | ExprKind::Float(_)
        | ExprKind::Bool(_)
        | ExprKind::String(_)
        | ExprKind::Nil
        | ExprKind::Metatype
        | ExprKind::InitializedType
        | ExprKind::Discard
        | ExprKind::Consume(_)
        | ExprKind::Error => {}
    }
}

/// A call's receiver, then its arguments.
pub(super) fn operands(call: &Call) -> impl Iterator<Item = &Argument> {
    call.receiver.iter().chain(&call.args)
}
