//! What lives only as long as a call must not escape it: non-escaping function parameters, `inout`
//! parameters, and the `self` of a value type while it is being changed.

use arclight_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Function;
use crate::model::visit::read::{self as visit, Visitor};
use crate::{
    Block, Call, Callee, ClosureId, ClosureKind, Convention, Conversion, Expr, ExprKind, LocalId, PatternKind, Stmt,
    StmtKind,
};

pub(super) fn check<'a>(function: &Function<'a>, block: &'a Block) {
    Checker { function, aliases: FxHashMap::default() }.block(block);
}

/// Whether a call may keep its argument number `index`. A function value is trusted, unless the
/// declaration that it is read from says `@escaping`.
pub(super) fn keeps_argument(function: &Function<'_>, call: &Call, index: usize) -> bool {
    match &call.callee {
        Callee::Func(callee, _) => {
            let is_lending = function.program.func(callee.func).name == "withoutActuallyEscaping";
            !is_lending
                && function.program.signature(callee.func).params.get(index).is_some_and(|param| !param.is_non_escaping)
        }
        Callee::Nested(nested, ..) => {
            let param = function.body.closures[*nested].params.get(index);
            param.is_some_and(|&param| !function.body.locals[param].is_non_escaping)
        }
        Callee::Value(callee) => escaping_params(function, callee).get(index) == Some(&true),
    }
}

fn escaping_params(function: &Function<'_>, callee: &Expr) -> Vec<bool> {
    let var = match &callee.kind {
        ExprKind::Local(local) => return function.body.locals[*local].escaping_params.clone(),
        ExprKind::Force(optional) | ExprKind::Bind(optional) => return escaping_params(function, optional),
        ExprKind::Global(var) | ExprKind::Field(_, var) => function.program.var(*var),
        ExprKind::Accessor(access) => function.program.var(access.storage.var),
        _ => return Vec::new(),
    };
    let written = var.binding().and_then(|binding| binding.ty.as_ref());
    written.map(|ty| function.program.escaping_params(var.detail.context, ty)).unwrap_or_default()
}

struct Checker<'f, 'a> {
    function: &'f Function<'a>,
    /// Locals that were initialised from a non-escaping parameter, and that parameter.
    aliases: FxHashMap<LocalId, LocalId>,
}

impl<'a> Visitor<'a> for Checker<'_, 'a> {
    fn closure(&mut self, id: ClosureId) {
        let closure = &self.function.body.closures[id];
        if closure.is_escaping
            && let Some(error) = closure.captures.iter().find_map(|&local| self.capture_error(local, closure.span))
        {
            return self.function.report(error);
        }
        self.block(&closure.block);
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        if let StmtKind::Let(pattern, value) = &stmt.kind
            && let (PatternKind::Bind(alias), ExprKind::Local(local)) = (&pattern.kind, &value.kind)
            && let Some(param) = self.non_escaping_param(*local)
        {
            self.aliases.insert(*alias, param);
        } else {
            visit::walk_stmt(self, stmt);
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Local(local) => {
                let Some(param) = self.non_escaping_param(*local) else { return };
                let name = self.function.body.locals[param].name;
                let message = format!("non-escaping parameter '{name}' is used where it could outlive the call");
                self.function.report(self.suggest_escaping(Diagnostic::error(expr.span, message), param));
            }
            ExprKind::Call(call) | ExprKind::SuperInit(call) => {
                if let Callee::Value(callee) = &call.callee {
                    self.lent(callee);
                }
                call.receiver.iter().for_each(|receiver| self.expr(receiver.expr()));
                for (index, argument) in call.args.iter().enumerate() {
                    if keeps_argument(self.function, call, index) {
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
            ExprKind::TypeOf { value, .. } => self.lent(value),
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
                let closure = &self.function.body.closures[*closure];
                let is_conversion = closure.kind == ClosureKind::Thunk;
                capture_list
                    .iter()
                    .for_each(|(_, value)| if is_conversion { self.lent(value) } else { self.expr(value) });
                self.block(&closure.block);
            }
            _ => self.expr(expr),
        }
    }

    /// The non-escaping parameter that `local` is or stands for.
    fn non_escaping_param(&self, local: LocalId) -> Option<LocalId> {
        if self.function.body.locals[local].is_non_escaping { Some(local) } else { self.aliases.get(&local).copied() }
    }

    fn capture_error(&self, id: LocalId, span: Span) -> Option<Diagnostic> {
        let local = &self.function.body.locals[id];
        let name = local.name;
        let error = |what: String| Diagnostic::error(span, format!("escaping closure captures {what}"));
        if let Some(param) = self.non_escaping_param(id) {
            return Some(self.suggest_escaping(error(format!("non-escaping parameter '{name}'")), param));
        }
        let is_value_being_built =
            self.function.self_being_initialized() == Some(id) && !self.function.program.is_reference(local.ty);
        if local.convention != Some(Convention::Inout) && !is_value_being_built {
            return None;
        }
        let what = if name == "self" { "mutating 'self'".into() } else { format!("'inout' parameter '{name}'") };
        Some(error(what).with_hint(format!("it is lent only for the call; capture a copy with '[{name}]'")))
    }

    fn suggest_escaping(&self, error: Diagnostic, param: LocalId) -> Diagnostic {
        let error =
            error.with_note(self.function.body.locals[param].span, "function parameters are non-escaping by default");
        error.with_hint("write '@escaping' before the parameter's type")
    }
}
