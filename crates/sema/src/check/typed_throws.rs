//! `throws(E)`. An error still travels as an `any Error`. Its type is checked where it is thrown, and a `catch` casts
//! it back.

use itertools::Itertools;

use super::*;
use crate::model::visit::read::{Visitor, walk_arms, walk_expr, walk_stmt};

/// Gathers the places from which an error can leave a block, each with the error's type.
struct Throwers<'c, 'p> {
    checker: &'c mut Checker<'p>,
    found: Vec<(Type, Span)>,
}

impl Visitor<'_> for Throwers<'_, '_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::DoCatch { arms, .. } if arms.iter().flat_map(|arm| &arm.patterns).any(takes_all) => {
                walk_arms(self, arms)
            }
            StmtKind::Throw(error) => {
                self.found.push((self.checker.typed_throws.get(&stmt.span).copied().unwrap_or(error.ty), stmt.span));
                self.expr(error);
            }
            _ => walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Try(TryKind::Optional | TryKind::Forced, _) => return,
            ExprKind::Call(call) | ExprKind::SuperInit(call) if call.throws => {
                self.found.push((self.checker.thrown_by(&call.callee), expr.span));
            }
            ExprKind::Accessor(access)
                if self.checker.program.entity_signature(Entity::Var(access.storage.var)).throws =>
            {
                self.found.push((self.checker.any_error(), expr.span));
            }
            _ => {}
        }
        walk_expr(self, expr);
    }
}

fn takes_all((pattern, guard): &(Pattern, Option<Expr>)) -> bool {
    guard.is_none() && matches!(pattern.kind, PatternKind::Wildcard | PatternKind::Bind(_))
}

impl Checker<'_> {
    fn any_error(&self) -> Type {
        self.program.known_type(Known::Error, &[])
    }

    /// The `E` of a function's `throws(E)`, in terms of its generic parameters.
    fn declared_error(&self, id: FuncId) -> Option<Type> {
        let func = self.program.func(id);
        Some(self.program.resolve_type(func.detail.context, func.syntax()?.thrown.as_ref()?))
    }

    fn thrown_by(&mut self, callee: &Callee) -> Type {
        let (func, args) = match callee {
            Callee::Func(FuncRef { func, args }, _) => (*func, args),
            Callee::Nested(closure, args, _) if let Some(&func) = self.nested_by_closure.get(closure) => (func, args),
            _ => return self.any_error(),
        };
        let Some(declared) = self.declared_error(func) else { return self.any_error() };
        let params = self.program.func_params(func);
        self.solver.substitute(declared, &Substitution::new(&params[params.len() - args.len()..], args))
    }

    fn throwers(&mut self, block: &Block) -> Vec<(Type, Span)> {
        let mut throwers = Throwers { checker: self, found: Vec::new() };
        throwers.block(block);
        throwers.found
    }

    /// Checks a function's body, which may throw only what the function declares.
    pub(super) fn with_declared_error(&mut self, id: FuncId, check: impl FnOnce(&mut Self) -> Block) -> Block {
        let declared = self.declared_error(id).map(|ty| self.solver.reduce(ty));
        self.throwing_only(declared, check)
    }

    fn throwing_only(&mut self, allowed: Option<Type>, check: impl FnOnce(&mut Self) -> Block) -> Block {
        let outer = std::mem::replace(&mut self.frame.thrown, allowed);
        let block = check(self);
        self.frame.thrown = outer;
        let Some(allowed) = allowed else { return block };
        for (ty, span) in self.throwers(&block) {
            if !self.solver.coerce(ty, allowed) {
                let (ty, allowed) = (self.solver.describe(ty), self.solver.describe(allowed));
                self.error(span, format!("this can throw '{ty}', but only '{allowed}' may be thrown here"));
            }
        }
        block
    }

    pub(super) fn throw_statement(&mut self, syntax: &ast::Expr, span: Span) -> StmtKind {
        let Some(ty) = self.frame.thrown else { return StmtKind::Throw(self.check(syntax, self.any_error())) };
        self.typed_throws.insert(span, ty);
        let error = self.check(syntax, ty);
        StmtKind::Throw(self.coerce(error, self.any_error()))
    }

    /// The caught error has the type that is written after `do`, or else the one type that all in the body throw.
    pub(super) fn do_catch(
        &mut self,
        written: Option<&ast::TypeExpr>,
        body: &ast::Block,
        catches: &[ast::Catch],
    ) -> StmtKind {
        let written = written.map(|ty| self.written_type(ty));
        let body = self.throwing_only(written, |this| this.block(body, statements::Tail::Discard));
        let inferred = || self.throwers(&body).into_iter().map(|(ty, _)| ty).all_equal_value().ok();
        let caught = written.or_else(inferred).filter(|&ty| ty != Type::NEVER).unwrap_or(self.any_error());
        let arm = |catch: &ast::Catch| {
            let mut arm = self.arm(&catch.items, &catch.body, caught, statements::Tail::Discard);
            if caught != self.any_error() {
                self.cast_caught_error(&mut arm);
            }
            arm
        };
        StmtKind::DoCatch { body, arms: catches.iter().map(arm).collect() }
    }

    /// Makes an arm that matches an `E` match the `any Error` that holds it.
    fn cast_caught_error(&mut self, arm: &mut Arm) {
        let (ty, is_alone) = (self.any_error(), arm.patterns.len() == 1);
        for item in &mut arm.patterns {
            let (is_total, span) = (is_alone && takes_all(item), item.0.span);
            let typed = std::mem::replace(&mut item.0, Pattern { kind: PatternKind::Wildcard, ty, span });
            if is_total {
                // It must still be plain that this arm takes every error.
                let boxed = self.temporary(ty, span);
                let error = self.read_local(boxed, span).wrap(typed.ty, |value| ExprKind::Cast { value, forced: true });
                arm.body.stmts.insert(0, Stmt { kind: StmtKind::Let(typed, error), span });
                item.0.kind = PatternKind::Bind(boxed);
            } else {
                item.0.kind = PatternKind::Cast(Box::new(typed));
            }
        }
    }
}
