//! Whatever can throw is marked with `try`, and something handles or passes on its error.

use arclight_syntax::{Diagnostic, Span};

use super::{Function, exhaustiveness};
use crate::model::visit::read::{self as visit, Visitor};
use crate::{
    AccessorKind, Argument, Block, Callee, ClosureId, ClosureKind, Expr, ExprKind, FuncKind, Program, Stmt, StmtKind,
    TryKind,
};

pub(super) fn check<'a>(function: &Function<'a>, nested: Option<ClosureId>, block: &'a Block) {
    let handler = match (nested, function.decl.kind) {
        (Some(nested), _) if function.closure_type(nested).is_some_and(|ty| ty.throws) => Handler::Present,
        (Some(_), _) => Handler::Missing(Gap::Function),
        (None, FuncKind::TopLevel) => Handler::Present,
        (None, FuncKind::Value) => Handler::Missing(Gap::InitialValue),
        (None, _) => match function.program.signature(function.id) {
            signature if signature.rethrows => Handler::Rethrows,
            signature if signature.throws => Handler::Present,
            _ => Handler::Missing(Gap::Function),
        },
    };
    Checker { function, context: Context { handler, is_marked: false }, throws_own_error: false }.block(block);
}

/// Whether an error can leave the expression.
pub(crate) fn may_throw(program: &Program, expr: &Expr) -> bool {
    struct Search<'p>(&'p Program, bool);
    impl Visitor<'_> for Search<'_> {
        fn expr(&mut self, expr: &Expr) {
            self.1 |= can_throw(self.0, expr);
            if !matches!(expr.kind, ExprKind::Try(TryKind::Optional | TryKind::Forced, _)) {
                visit::walk_expr(self, expr);
            }
        }
    }
    let mut search = Search(program, false);
    search.expr(expr);
    search.1
}

/// Whether this very operation can throw, whatever its operands do.
pub(super) fn can_throw(program: &Program, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(call) | ExprKind::SuperInit(call) => call.throws,
        ExprKind::Accessor(access) => program
            .accessor(access.storage.var, AccessorKind::Get)
            .is_some_and(|getter| program.signature(getter).throws),
        _ => false,
    }
}

#[derive(Clone, Copy)]
struct Context {
    handler: Handler,
    /// Under a `try`.
    is_marked: bool,
}

/// What becomes of an error thrown here.
#[derive(Clone, Copy)]
enum Handler {
    Present,
    /// It may only come from a function parameter.
    Rethrows,
    Missing(Gap),
}

/// Why an error would go unhandled.
#[derive(Clone, Copy)]
enum Gap {
    Function,
    Closure,
    Autoclosure,
    InitialValue,
    Defer,
    PartialCatch,
}

struct Checker<'f, 'a> {
    function: &'f Function<'a>,
    context: Context,
    /// Whether the `do` block at hand can throw an error that no function parameter threw.
    throws_own_error: bool,
}

impl<'a> Visitor<'a> for Checker<'_, 'a> {
    fn closure(&mut self, id: ClosureId) {
        let closure = &self.function.body.closures[id];
        let throws = self.function.closure_type(id).is_some_and(|ty| ty.throws);
        let (gap, is_marked) = match closure.kind {
            ClosureKind::Auto => (Gap::Autoclosure, self.context.is_marked),
            ClosureKind::Thunk => (Gap::Closure, true),
            ClosureKind::Explicit | ClosureKind::Function(_) => (Gap::Closure, false),
        };
        let handler = if throws { Handler::Present } else { Handler::Missing(gap) };
        let outer = self.throws_own_error;
        self.within(Context { handler, is_marked }, |checker| checker.block(&closure.block));
        self.throws_own_error = outer;
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::DoCatch { body, arms } => {
                let outer = self.context.handler;
                let handler = match outer {
                    _ if exhaustiveness::has_catch_all(self.function.program, arms) => Handler::Present,
                    Handler::Missing(_) => Handler::Missing(Gap::PartialCatch),
                    _ => outer,
                };
                let earlier = std::mem::take(&mut self.throws_own_error);
                self.with_handler(handler, |checker| checker.block(body));
                let is_rethrown = !std::mem::replace(&mut self.throws_own_error, earlier);
                // A `rethrows` function may turn its parameter's error into another.
                let handler = if matches!(outer, Handler::Rethrows) && is_rethrown { Handler::Present } else { outer };
                self.with_handler(handler, |checker| visit::walk_arms(checker, arms));
            }
            StmtKind::Defer(body) => self.with_handler(Handler::Missing(Gap::Defer), |checker| checker.block(body)),
            StmtKind::Throw(error) => {
                self.require_handler(stmt.span, false);
                self.expr(error);
            }
            _ => visit::walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        if let ExprKind::Try(kind, operand) = &expr.kind {
            let handler = if *kind == TryKind::Plain { self.context.handler } else { Handler::Present };
            let earlier = self.throws_own_error;
            self.within(Context { handler, is_marked: true }, |checker| checker.expr(operand));
            self.throws_own_error &= earlier || *kind == TryKind::Plain;
            return;
        }
        if can_throw(self.function.program, expr) {
            if self.context.is_marked {
                let may_be_rethrown = self.may_be_rethrown(expr);
                self.require_handler(expr.span, may_be_rethrown);
            } else {
                let what = if matches!(expr.kind, ExprKind::Accessor(_)) { "property access" } else { "call" };
                let error = Diagnostic::error(expr.span, format!("{what} can throw but is not marked with 'try'"));
                self.function.report(error.with_hint("write 'try', 'try?' to get nil on failure, or 'try!' to trap"));
            }
        }
        visit::walk_expr(self, expr);
    }
}

impl Checker<'_, '_> {
    fn within(&mut self, context: Context, inner: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        inner(self);
        self.context = outer;
    }

    fn with_handler(&mut self, handler: Handler, inner: impl FnOnce(&mut Self)) {
        self.within(Context { handler, ..self.context }, inner);
    }

    /// Whether the error of a throwing operation may be one that a function parameter threw.
    fn may_be_rethrown(&self, expr: &Expr) -> bool {
        let (ExprKind::Call(call) | ExprKind::SuperInit(call)) = &expr.kind else { return false };
        match &call.callee {
            Callee::Func(callee, _) => {
                let program = self.function.program;
                let can_throw =
                    |ty| program.as_function(program.optional_payload(ty).unwrap_or(ty)).is_some_and(|it| it.throws);
                let mut functions = call.args.iter().map(Argument::expr).filter(|arg| can_throw(arg.ty));
                let is_from_sequence =
                    program.func(callee.func).name == "next" && program.is_generic_over_iteration(self.function.id);
                is_from_sequence
                    || program.signature(callee.func).rethrows
                        && functions.all(|function| self.may_only_rethrow(function))
            }
            Callee::Value(callee) => self.may_only_rethrow(callee),
            Callee::Nested(..) => true,
        }
    }

    /// Whether a function value may be a parameter, or a closure around one.
    fn may_only_rethrow(&self, function: &Expr) -> bool {
        let body = self.function.body;
        match &function.kind {
            ExprKind::Local(local) => body.locals[*local].convention.is_some(),
            ExprKind::Force(inner) | ExprKind::Bind(inner) | ExprKind::Convert(_, inner) => {
                self.may_only_rethrow(inner)
            }
            ExprKind::Closure { closure, capture_list }
                if body.closures[*closure].kind == ClosureKind::Thunk && capture_list.is_empty() =>
            {
                match body.closures[*closure].block.stmts.first().map(|stmt| &stmt.kind) {
                    Some(StmtKind::Return(Some(Expr { kind: ExprKind::Try(_, call), .. }))) => {
                        !can_throw(self.function.program, call) || self.may_be_rethrown(call)
                    }
                    _ => true,
                }
            }
            ExprKind::Global(_) | ExprKind::Field(..) => false,
            _ => true,
        }
    }

    fn require_handler(&mut self, span: Span, may_be_rethrown: bool) {
        self.throws_own_error |= !may_be_rethrown;
        let (reason, hint) = match self.context.handler {
            Handler::Present => return,
            Handler::Rethrows if may_be_rethrown => return,
            Handler::Rethrows => {
                ("a 'rethrows' function may only pass on its parameters' errors", "declare it 'throws'")
            }
            Handler::Missing(gap) => match gap {
                Gap::Function => {
                    ("the enclosing function is not declared 'throws'", "add 'throws', or use 'do' and 'catch'")
                }
                Gap::Closure => ("this closure is not allowed to throw", "use 'do' and 'catch' inside it, or 'try?'"),
                Gap::Autoclosure => ("this argument is not allowed to throw", "compute it into a constant first"),
                Gap::InitialValue => ("an initial or default value cannot throw", "use 'try?' or 'try!'"),
                Gap::Defer => ("they cannot leave a 'defer'", "use 'do' and 'catch' inside it, or 'try?'"),
                Gap::PartialCatch => ("the enclosing 'catch' is not exhaustive", "add a final 'catch' with no pattern"),
            },
        };
        let error = Diagnostic::error(span, format!("errors thrown from here are not handled: {reason}"));
        self.function.report(error.with_hint(hint));
    }
}
