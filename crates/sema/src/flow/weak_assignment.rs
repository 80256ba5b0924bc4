//! Warns when a new object's only reference is weak or unowned, so that it dies at once.

use arclight_syntax::{Diagnostic, Name};

use super::Function;
use crate::declare::FuncSource;
use crate::model::visit::read::{self as visit, Visitor};
use crate::{
    Block, Callee, ClosureId, Expr, ExprKind, FuncKind, LocalId, PatternKind, Stmt, StmtKind, Strength, VarId,
};

pub(super) fn check<'a>(function: &Function<'a>, block: &'a Block) {
    Checker(function).block(block);
}

/// The name and strength of a variable that is given a value.
type Holder = (Name, Strength);

struct Checker<'f, 'a>(&'f Function<'a>);

impl<'a> Visitor<'a> for Checker<'_, 'a> {
    fn closure(&mut self, closure: ClosureId) {
        self.block(&self.0.body.closures[closure].block);
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Let(pattern, value) => match pattern.kind {
                PatternKind::Bind(local) => self.check(self.local(local), value),
                PatternKind::Global(var) => self.check(self.var(var), value),
                _ => {}
            },
            StmtKind::Return(Some(value)) => {
                if let FuncSource::InitialValue(var) = self.0.decl.detail.source
                    && self.0.body.block.stmts.first().is_some_and(|own| std::ptr::eq(own, stmt))
                {
                    self.check(self.var(var), value);
                }
            }
            _ => {}
        }
        visit::walk_stmt(self, stmt);
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Assign { target, value } => match &target.kind {
                ExprKind::Local(local) => self.check(self.local(*local), value),
                ExprKind::Global(var) | ExprKind::Field(_, var) => self.check(self.var(*var), value),
                ExprKind::Accessor(access) => self.check(self.var(access.storage.var), value),
                _ => {}
            },
            ExprKind::Closure { capture_list, .. } => {
                capture_list.iter().for_each(|(local, value)| self.check(self.local(*local), value));
            }
            _ => {}
        }
        visit::walk_expr(self, expr);
    }
}

impl Checker<'_, '_> {
    fn check(&self, (name, strength): Holder, value: &Expr) {
        if strength != Strength::Strong && self.is_new_object(value) {
            let keyword = if strength == Strength::Weak { "weak" } else { "unowned" };
            let message = format!("instance will be immediately deallocated because '{name}' is '{keyword}'");
            let hint = "keep the object in a strong variable or property for as long as it is needed";
            self.0.report(Diagnostic::warning(value.span, message).with_hint(hint));
        }
    }

    fn is_new_object(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Convert(_, value) | ExprKind::Try(_, value) => self.is_new_object(value),
            ExprKind::Call(call) => matches!(
                &call.callee,
                Callee::Func(callee, _) if matches!(self.0.program.func(callee.func).kind, FuncKind::Initializer { .. })
            ),
            _ => false,
        }
    }

    fn local(&self, local: LocalId) -> Holder {
        let local = &self.0.body.locals[local];
        (local.name, local.strength)
    }

    fn var(&self, var: VarId) -> Holder {
        let var = self.0.program.var(var);
        (var.name, var.strength)
    }
}
