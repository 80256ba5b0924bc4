//! Walks a typed tree in evaluation order, either to [`read`] it or to [`rewrite`] it.

macro_rules! walker {
    ($Walker:ident $(<$a:lifetime>)?, $iter:ident, $expr:ident $(, $mut:tt)?) => {
        use crate::model::expr::*;
        use crate::model::tree::*;

        /// Each method defaults to visiting the node's children. One that overrides it calls its `walk_` function for that.
        pub trait $Walker$(<$a>)?: Sized {
            /// A closure expression, whose body lies in `Body::closures` and is not among its children.
            fn closure(&mut self, _closure: ClosureId) {}

            /// A local comes into being here.
            fn declare(&mut self, _local: LocalId) {}

            fn block(&mut self, block: &$($a)? $($mut)? Block) {
                block.stmts.$iter().for_each(|stmt| self.stmt(stmt));
            }

            fn stmt(&mut self, stmt: &$($a)? $($mut)? Stmt) {
                walk_stmt(self, stmt);
            }

            fn expr(&mut self, expr: &$($a)? $($mut)? Expr) {
                walk_expr(self, expr);
            }

            fn pattern(&mut self, pattern: &$($a)? $($mut)? Pattern) {
                walk_pattern(self, pattern);
            }
        }

        pub fn walk_stmt$(<$a>)?(v: &mut impl $Walker$(<$a>)?, stmt: &$($a)? $($mut)? Stmt) {
            match &$($mut)? stmt.kind {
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
                    otherwise.$iter().for_each(|block| v.block(block));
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
                    v.expr(&$($mut)? each.make_iterator);
                    v.declare(each.iterator);
                    v.expr(&$($mut)? each.next);
                    v.pattern(&$($mut)? each.pattern);
                    each.filter.$iter().for_each(|filter| v.expr(filter));
                    v.block(&$($mut)? each.body);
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

        pub fn walk_conditions$(<$a>)?(v: &mut impl $Walker$(<$a>)?, conditions: &$($a)? $($mut)? [Condition]) {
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

        pub fn walk_arms$(<$a>)?(v: &mut impl $Walker$(<$a>)?, arms: &$($a)? $($mut)? [Arm]) {
            for arm in arms {
                for (pattern, guard) in &$($mut)? arm.patterns {
                    v.pattern(pattern);
                    guard.$iter().for_each(|guard| v.expr(guard));
                }
                v.block(&$($mut)? arm.body);
            }
        }

        pub fn walk_pattern$(<$a>)?(v: &mut impl $Walker$(<$a>)?, pattern: &$($a)? $($mut)? Pattern) {
            match &$($mut)? pattern.kind {
                PatternKind::Bind(local) => v.declare(*local),
                PatternKind::Tuple(parts) | PatternKind::Case(_, parts) => parts.$iter().for_each(|part| v.pattern(part)),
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

        pub fn walk_expr$(<$a>)?(v: &mut impl $Walker$(<$a>)?, expr: &$($a)? $($mut)? Expr) {
            match &$($mut)? expr.kind {
                ExprKind::Field(inner, _)
                | ExprKind::TupleElement(inner, _)
                | ExprKind::Force(inner)
                | ExprKind::Bind(inner)
                | ExprKind::Chain(inner)
                | ExprKind::TypeOf { value: inner, .. }
                | ExprKind::SelfInit(inner)
                | ExprKind::Convert(_, inner)
                | ExprKind::Cast { value: inner, .. }
                | ExprKind::Try(_, inner) => v.expr(inner),
                ExprKind::Interpolation(operands)
                | ExprKind::Tuple(operands)
                | ExprKind::Array(operands)
                | ExprKind::Case(_, operands) => operands.$iter().for_each(|operand| v.expr(operand)),
                ExprKind::Accessor(access) => {
                    let indices = access.indices.$iter().map(Argument::$expr);
                    access.base.$iter().chain(indices).for_each(|operand| v.expr(operand));
                }
                ExprKind::Closure { closure, capture_list } => {
                    for (local, value) in capture_list {
                        v.expr(value);
                        v.declare(*local);
                    }
                    v.closure(*closure);
                }
                ExprKind::Call(call) | ExprKind::SuperInit(call) => {
                    if let Callee::Value(callee) = &$($mut)? call.callee {
                        v.expr(callee);
                    }
                    call.receiver.$iter().chain(&$($mut)? call.args).for_each(|arg| v.expr(arg.$expr()));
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
                ExprKind::Statement(stmt) => v.stmt(stmt),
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
    };
}

pub mod read {
    walker!(Visitor<'a>, iter, expr);
}

pub(crate) mod rewrite {
    walker!(Rewriter, iter_mut, expr_mut, mut);
}
