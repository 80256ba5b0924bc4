//! What lives only as long as a call must not escape it: non-escaping function parameters, `inout`
//! parameters, and the `self` of a value type while it is being changed.

use arclight_syntax::{Diagnostic, Span};

use super::Function;
use super::visit::{self, Visitor};
use crate::{Block, Call, Callee, ClosureId, ClosureKind, Convention, Conversion, Expr, ExprKind, LocalId};

pub(super) fn check<'a>(function: &Function<'a>, block: &'a Block) {
    Checker(function).block(block);
}

/// Whether a call may keep its argument number `index`. A function type does not say, so calls of
/// function values are trusted.
pub(super) fn keeps_argument(function: &Function<'_>, call: &Call, index: usize) -> bool {
    match &call.callee {
        Callee::Func(callee, _) => {
            let is_lending = function.program.func(callee.func).name == "withoutActuallyEscaping";
            !is_lending
                && function.program.signature(callee.func).params.get(index).is_some_and(|param| !param.is_non_escaping)
        }
        Callee::Nested(nested, _) => {
            let param = function.body.closures[*nested].params.get(index);
            param.is_some_and(|&param| !function.body.locals[param].is_non_escaping)
        }
        Callee::Value(_) => false,
    }
}

struct Checker<'f, 'a>(&'f Function<'a>);

impl<'a> Visitor<'a> for Checker<'_, 'a> {
    fn closure(&mut self, id: ClosureId) {
        let closure = &self.0.body.closures[id];
        if closure.is_escaping
            && let Some(error) = closure.captures.iter().find_map(|&local| self.capture_error(local, closure.span))
        {
            return self.0.report(error);
        }
        self.block(&closure.block);
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Local(local) if self.0.body.locals[*local].is_non_escaping => {
                let name = self.0.body.locals[*local].name;
                let message = format!("non-escaping parameter '{name}' is used where it could outlive the call");
                self.0.report(self.suggest_escaping(Diagnostic::error(expr.span, message), *local));
            }
            ExprKind::Call(call) | ExprKind::SuperInit(call) => {
                if let Callee::Value(callee) = &call.callee {
                    self.lent(callee);
                }
                call.receiver.iter().for_each(|receiver| self.expr(receiver.expr()));
                for (index, argument) in call.args.iter().enumerate() {
                    if keeps_argument(self.0, call, index) {
                        self.expr(argument.expr())
                    } else {
                        self.lent(argument.expr())
                    }
                }
            }
            ExprKind::Accessor(access) => {
                access.base.iter().for_each(|base| self.expr(base));
                access.indices.iter().for_each(|index| self.lent(index.expr()));
            }
            ExprKind::Assign { target, value } if matches!(target.kind, ExprKind::Discard) => self.lent(value),
            ExprKind::TypeOf(value) => self.lent(value),
            _ => visit::walk_expr(self, expr),
        }
    }
}

impl<'a> Checker<'_, 'a> {
    /// Visits an expression whose value is only called or passed down.
    fn lent(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Local(_) => {}
            ExprKind::Convert(Conversion::Reinterpret, value) => self.lent(value),
            ExprKind::Ternary { condition, then, otherwise } => {
                self.expr(condition);
                self.lent(then);
                self.lent(otherwise);
            }
            ExprKind::Closure { closure, capture_list } => {
                let closure = &self.0.body.closures[*closure];
                let is_conversion = closure.kind == ClosureKind::Thunk;
                capture_list
                    .iter()
                    .for_each(|(_, value)| if is_conversion { self.lent(value) } else { self.expr(value) });
                self.block(&closure.block);
            }
            _ => self.expr(expr),
        }
    }

    fn capture_error(&self, id: LocalId, span: Span) -> Option<Diagnostic> {
        let local = &self.0.body.locals[id];
        let name = local.name;
        let error = |what: String| Diagnostic::error(span, format!("escaping closure captures {what}"));
        if local.is_non_escaping {
            return Some(self.suggest_escaping(error(format!("non-escaping parameter '{name}'")), id));
        }
        let is_value_being_built =
            self.0.self_being_initialized() == Some(id) && !self.0.program.is_reference(local.ty);
        if local.convention != Some(Convention::Inout) && !is_value_being_built {
            return None;
        }
        let what = if name == "self" { "mutating 'self'".into() } else { format!("'inout' parameter '{name}'") };
        Some(error(what).with_hint(format!("it is lent only for the call; capture a copy with '[{name}]'")))
    }

    fn suggest_escaping(&self, error: Diagnostic, param: LocalId) -> Diagnostic {
        let error = error.with_note(self.0.body.locals[param].span, "function parameters are non-escaping by default");
        error.with_hint("write '@escaping' before the parameter's type")
    }
}
