//! Integer arithmetic on constants that is sure to trap, which swiftc refuses to compile.

use arclight_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Function;
use crate::model::visit::read::{self as visit, Visitor};
use crate::{
    Argument, Block, Call, Callee, ClosureId, Condition, Conversion, Expr, ExprKind, FuncId, Implementation, LocalId,
    PatternKind, Stmt, StmtKind, Type,
};

pub(super) fn check<'a>(function: &Function<'a>, block: &'a Block) {
    Folder { function, known: FxHashMap::default(), may_be_dead: false }.block(block);
}

struct Folder<'f, 'a> {
    function: &'f Function<'a>,
    /// The locals whose values are constants here.
    known: FxHashMap<LocalId, i128>,
    /// Set after a test that may be constant, since swiftc says nothing about code that such a test cuts off.
    may_be_dead: bool,
}

impl<'a> Visitor<'a> for Folder<'_, 'a> {
    fn closure(&mut self, closure: ClosureId) {
        let mut inner = Folder { known: FxHashMap::default(), ..*self };
        inner.block(&self.function.body.closures[closure].block);
    }

    fn block(&mut self, block: &'a Block) {
        let ends = |stmt: &Stmt| {
            use StmtKind::*;
            matches!(&stmt.kind, Return(_) | Throw(_) | Break(_) | Continue(_))
                || matches!(&stmt.kind, Expr(expr) if expr.ty == Type::NEVER)
        };
        let last = block.stmts.iter().position(ends).unwrap_or(block.stmts.len());
        self.forget_variables();
        block.stmts.iter().take(last + 1).for_each(|stmt| self.stmt(stmt));
        self.forget_variables();
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Let(pattern, value) if let PatternKind::Bind(local) = pattern.kind => {
                let value = self.fold(value).filter(|_| !self.function.body.locals[local].is_captured);
                return self.known.extend(value.map(|value| (local, value)));
            }
            StmtKind::If { conditions, .. }
            | StmtKind::Guard { conditions, .. }
            | StmtKind::While { conditions, .. } => {
                for Condition::Bool(tested) | Condition::Match(_, tested) in conditions {
                    self.note_test(tested);
                }
            }
            StmtKind::Switch { subject: tested, .. } | StmtKind::Repeat { condition: tested, .. } => {
                self.note_test(tested)
            }
            _ => {}
        }
        if !matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::Let(..) | StmtKind::Return(_)) {
            self.forget_variables();
        }
        visit::walk_stmt(self, stmt);
    }

    fn expr(&mut self, expr: &'a Expr) {
        self.fold(expr);
    }
}

impl<'a> Folder<'_, 'a> {
    /// Checks `expr`, and gives its value if that is a constant integer.
    fn fold(&mut self, expr: &'a Expr) -> Option<i128> {
        match &expr.kind {
            ExprKind::Integer(value) => return Some(*value),
            ExprKind::Local(local) => return self.known.get(local).copied(),
            ExprKind::Convert(Conversion::Reinterpret, inner) => return self.fold(inner),
            ExprKind::Accessor(access) if let Some(range) = self.function.program.integer_range(expr.ty) => {
                let getter = self.function.program.accessor(access.storage.var, crate::AccessorKind::Get);
                match getter.and_then(|getter| self.builtin(getter)) {
                    Some("int.min") => return Some(*range.start()),
                    Some("int.max") => return Some(*range.end()),
                    _ => {}
                }
            }
            ExprKind::Call(call) => return self.fold_call(call, expr.span),
            ExprKind::Ternary { condition, .. } => self.note_test(condition),
            ExprKind::Assign { .. } => self.forget_variables(),
            _ => {}
        }
        visit::walk_expr(self, expr);
        None
    }

    fn fold_call(&mut self, call: &'a Call, span: Span) -> Option<i128> {
        let name = match &call.callee {
            Callee::Func(callee, _) => self.builtin(callee.func),
            Callee::Nested(..) => None,
            Callee::Value(callee) => self.fold(callee).and(None),
        };
        if let (Some("and_then" | "or_else"), Some(left)) = (name, call.args.first()) {
            self.note_test(left.expr());
        }
        let values: Vec<_> = call.operands().map(|operand| self.fold(operand.expr())).collect();
        if call.operands().any(|operand| matches!(operand, Argument::Inout(_))) {
            self.forget_variables();
        }
        let ([left, _], &[.., a, b]) = (&call.args[..], &values[..]) else { return None };
        let (ty, name) = (left.expr().ty, name?.trim_end_matches('='));
        let range = self.function.program.integer_range(ty)?;
        if matches!(name, "div" | "rem") && b == Some(0) {
            return self.refuse(span, "division by zero".into());
        }
        let (a, b) = a.zip(b)?;
        let (symbol, result) = match name {
            "add" => ('+', a.checked_add(b)),
            "sub" => ('-', a.checked_sub(b)),
            "mul" => ('*', a.checked_mul(b)),
            "div" => ('/', Some(a / b)),
            "rem" => ('%', range.contains(&(a / b)).then_some(a % b)),
            _ => return None,
        };
        result.filter(|result| range.contains(result)).or_else(|| {
            self.refuse(span, format!("'{a} {symbol} {b}' overflows '{}'", self.function.program.display_type(ty)))
        })
    }

    fn refuse(&self, span: Span, message: String) -> Option<i128> {
        if !self.may_be_dead {
            self.function.report(Diagnostic::error(span, message).with_label("this would always trap"));
        }
        None
    }

    fn builtin(&self, func: FuncId) -> Option<&'static str> {
        if let Implementation::Builtin(name) = self.function.program.func(func).implementation {
            Some(name.as_str())
        } else {
            None
        }
    }

    /// A variable's value is followed only through straight-line code that changes none.
    fn forget_variables(&mut self) {
        let locals = &self.function.body.locals;
        self.known.retain(|&local, _| !locals[local].is_mutable);
    }

    fn note_test(&mut self, tested: &Expr) {
        self.may_be_dead |= self.may_be_constant(tested);
    }

    /// False only if the value surely depends on something that is known at run time alone.
    fn may_be_constant(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Local(local) | ExprKind::ImplicitSelf(local) => {
                self.function.body.locals[*local].convention.is_none()
            }
            ExprKind::Global(_) => false,
            ExprKind::Field(inner, _) | ExprKind::Convert(_, inner) => self.may_be_constant(inner),
            ExprKind::Accessor(access) => access.base.iter().all(|base| self.may_be_constant(base)),
            ExprKind::Call(call) => match &call.callee {
                Callee::Func(callee, _) if matches!(self.builtin(callee.func), Some("and_then" | "or_else")) => true,
                Callee::Func(callee, _) if self.function.program.func(callee.func).in_prelude => {
                    call.operands().all(|operand| self.may_be_constant(operand.expr()))
                }
                _ => false,
            },
            _ => true,
        }
    }
}
