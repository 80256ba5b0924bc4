//! Walks a typed tree in evaluation order, free to change it. A closure's body is not among its expression's children.

use super::tree::*;

/// Each method defaults to visiting the node's children.
pub(crate) trait Rewriter: Sized {
    fn expr(&mut self, expr: &mut Expr) {
        walk_expr(self, expr);
    }

    fn pattern(&mut self, pattern: &mut Pattern) {
        walk_pattern(self, pattern);
    }

    /// A local comes into being here.
    fn declare(&mut self, _local: LocalId) {}

    fn block(&mut self, block: &mut Block) {
        for stmt in &mut block.stmts {
            walk_stmt(self, stmt);
        }
    }
}

fn walk_stmt(v: &mut impl Rewriter, stmt: &mut Stmt) {
    match &mut stmt.kind {
        StmtKind::Expr(expr)
        | StmtKind::Return(Some(expr))
        | StmtKind::Throw(expr)
        | StmtKind::Produce(expr)
        | StmtKind::Yield(expr) => v.expr(expr),
        StmtKind::Let(pattern, value) => {
            v.expr(value);
            v.pattern(pattern);
        }
        StmtKind::Declare(local) => v.declare(*local),
        StmtKind::If { conditions, then, otherwise } => {
            walk_conditions(v, conditions);
            v.block(then);
            otherwise.iter_mut().for_each(|block| v.block(block));
        }
        StmtKind::Guard { conditions, otherwise: body } | StmtKind::While { conditions, body, .. } => {
            walk_conditions(v, conditions);
            v.block(body);
        }
        StmtKind::Repeat { body, condition, .. } => {
            v.block(body);
            v.expr(condition);
        }
        StmtKind::For(each) => {
            v.expr(&mut each.make_iterator);
            v.declare(each.iterator);
            v.expr(&mut each.next);
            v.pattern(&mut each.pattern);
            each.filter.iter_mut().for_each(|filter| v.expr(filter));
            v.block(&mut each.body);
        }
        StmtKind::Switch { subject, arms, .. } => {
            v.expr(subject);
            walk_arms(v, arms);
        }
        StmtKind::Do { body, .. } | StmtKind::Defer(body) => v.block(body),
        StmtKind::DoCatch { body, arms } => {
            v.block(body);
            walk_arms(v, arms);
        }
        StmtKind::DeclareGlobal(_)
        | StmtKind::Break(_)
        | StmtKind::Continue(_)
        | StmtKind::Fallthrough
        | StmtKind::Return(None)
        | StmtKind::FailInit => {}
    }
}

fn walk_conditions(v: &mut impl Rewriter, conditions: &mut [Condition]) {
    for condition in conditions {
        match condition {
            Condition::Bool(expr) => v.expr(expr),
            Condition::Match(pattern, value) => {
                v.expr(value);
                v.pattern(pattern);
            }
        }
    }
}

fn walk_arms(v: &mut impl Rewriter, arms: &mut [Arm]) {
    for arm in arms {
        for (pattern, guard) in &mut arm.patterns {
            v.pattern(pattern);
            guard.iter_mut().for_each(|guard| v.expr(guard));
        }
        v.block(&mut arm.body);
    }
}

pub(crate) fn walk_pattern(v: &mut impl Rewriter, pattern: &mut Pattern) {
    match &mut pattern.kind {
        PatternKind::Bind(local) => v.declare(*local),
        PatternKind::Tuple(parts) | PatternKind::Case(_, parts) => parts.iter_mut().for_each(|part| v.pattern(part)),
        PatternKind::Some(inner) | PatternKind::Cast(inner) => v.pattern(inner),
        PatternKind::Test(local, test) => {
            v.declare(*local);
            v.expr(test);
        }
        PatternKind::Wildcard
        | PatternKind::Global(_)
        | PatternKind::Nil
        | PatternKind::Bool(_)
        | PatternKind::Integer(_) => {}
    }
}

pub(crate) fn walk_expr(v: &mut impl Rewriter, expr: &mut Expr) {
    match &mut expr.kind {
        ExprKind::Field(inner, _)
        | ExprKind::TupleElement(inner, _)
        | ExprKind::Force(inner)
        | ExprKind::Bind(inner)
        | ExprKind::Chain(inner)
        | ExprKind::TypeOf(inner)
        | ExprKind::SelfInit(inner)
        | ExprKind::Convert(_, inner)
        | ExprKind::Cast { value: inner, .. }
        | ExprKind::Try(_, inner) => v.expr(inner),
        ExprKind::Interpolation(operands)
        | ExprKind::Tuple(operands)
        | ExprKind::Array(operands)
        | ExprKind::Case(_, operands)
        | ExprKind::Pending(_, operands) => operands.iter_mut().for_each(|operand| v.expr(operand)),
        ExprKind::Accessor(access) => {
            let indices = access.indices.iter_mut().map(Argument::expr_mut);
            access.base.iter_mut().chain(indices).for_each(|operand| v.expr(operand));
        }
        ExprKind::Closure { capture_list, .. } => {
            for (local, value) in capture_list {
                v.expr(value);
                v.declare(*local);
            }
        }
        ExprKind::Call(call) | ExprKind::SuperInit(call) => {
            if let Callee::Value(callee) = &mut call.callee {
                v.expr(callee);
            }
            call.receiver.iter_mut().chain(&mut call.args).for_each(|arg| v.expr(arg.expr_mut()));
        }
        ExprKind::Assign { target, value } => {
            v.expr(target);
            v.expr(value);
        }
        ExprKind::Matches(value, pattern) => {
            v.expr(value);
            v.pattern(pattern);
        }
        ExprKind::Ternary { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().for_each(|operand| v.expr(operand));
        }
        ExprKind::Let { pattern, value, body } => {
            v.expr(value);
            v.pattern(pattern);
            v.expr(body);
        }
        ExprKind::Statement(stmt) => walk_stmt(v, stmt),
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
