//! Whatever can suspend is marked with `await` and stands in `async` code, and an actor's state changes only on it.

use arclight_syntax::{Diagnostic, Span};

use super::Function;
use crate::declare::{Entity, FuncSource};
use crate::model::visit::read::{self as visit, Visitor};
use crate::*;

pub(super) fn check(function: &Function) {
    let Function { program, id, body, .. } = *function;
    let is_unwritten = matches!(function.decl.detail.source, FuncSource::Forward(_))
        || program.main_type_at(function.decl.span).is_some();
    if program.main_actor().is_none() || is_unwritten {
        return;
    }
    let isolations = Isolations::new(program, id, body);
    let obstacle = match function.decl.kind {
        FuncKind::Value => Obstacle::InitialValue,
        FuncKind::Deinitializer => Obstacle::Deinitializer,
        _ => Obstacle::Function,
    };
    let obstacle = (!program.signature(id).is_async).then_some(obstacle);
    let context = Context { closure: None, scope: body.block.span, obstacle };
    let mut checker = Checker { function, isolations, context };
    checker.block(&body.block);
    for (nested, _) in function.roots() {
        nested.into_iter().for_each(|nested| checker.closure(nested));
    }
}

#[derive(Clone, Copy)]
struct Context {
    closure: Option<ClosureId>,
    /// An `await` outside this does not count.
    scope: Span,
    obstacle: Option<Obstacle>,
}

/// Why the code at hand cannot suspend.
#[derive(Clone, Copy)]
enum Obstacle {
    Function,
    Closure,
    Autoclosure,
    InitialValue,
    Deinitializer,
    Defer,
}

struct Checker<'f, 'a> {
    function: &'f Function<'a>,
    isolations: Isolations<'a>,
    context: Context,
}

impl<'a> Visitor<'a> for Checker<'_, 'a> {
    fn closure(&mut self, id: ClosureId) {
        let closure = &self.function.body.closures[id];
        let (obstacle, scope) = match closure.kind {
            ClosureKind::Thunk => return,
            ClosureKind::Auto => (Obstacle::Autoclosure, self.context.scope),
            ClosureKind::Explicit => (Obstacle::Closure, closure.span),
            ClosureKind::Function(_) => (Obstacle::Function, closure.block.span),
        };
        let is_async = self.function.closure_type(id).is_some_and(|ty| ty.is_async);
        self.within(Context { closure: Some(id), scope, obstacle: (!is_async).then_some(obstacle) }, &closure.block);
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Defer(body) if stmt.span.is_prelude() => self.block(body),
            StmtKind::Defer(body) => self.within(Context { obstacle: Some(Obstacle::Defer), ..self.context }, body),
            // The `await` of `for await` stands for both of the loop's calls.
            StmtKind::For(each) if self.is_async(&each.next) => {
                self.require_async(stmt.span, "'for await'");
                visit::walk_expr(self, &each.make_iterator);
                self.pattern(&each.pattern);
                each.filter.iter().for_each(|filter| self.expr(filter));
                self.block(&each.body);
            }
            _ => visit::walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Assign { target, .. } => self.check_write(target, false),
            ExprKind::Closure { closure, capture_list } => self.check_reference(*closure, capture_list),
            ExprKind::Call(call) | ExprKind::SuperInit(call) => {
                if let Callee::Nested(nested, ..) = call.callee {
                    self.check_async_let(nested, expr.span);
                }
                for operand in call.operands().filter(|operand| matches!(operand, Argument::Inout(_))) {
                    self.check_write(operand.expr(), self.is_async(expr));
                }
            }
            _ => {}
        }
        let is_call = matches!(expr.kind, ExprKind::Call(_) | ExprKind::SuperInit(_));
        if self.is_async(expr) && !matches!(expr.kind, ExprKind::Try(..)) {
            self.require_async(expr.span, if is_call { "an 'async' call" } else { "an 'async' access" });
            self.require_mark(expr, "this is 'async'");
        } else if let Some(subject) = self.crossing(expr) {
            if self.context.obstacle.is_some() {
                let message = format!("{subject}, so synchronous code outside that actor cannot use it");
                let hint = "use it with 'await' in an 'async' function or a 'Task', or isolate this code to the actor";
                self.function.report(Diagnostic::error(expr.span, message).with_hint(hint));
            }
            self.require_mark(expr, &subject);
        }
        visit::walk_expr(self, expr);
    }
}

impl<'a> Checker<'_, 'a> {
    fn within(&mut self, context: Context, block: &'a Block) {
        let outer = std::mem::replace(&mut self.context, context);
        self.block(block);
        self.context = outer;
    }

    fn is_async(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Try(_, inner) => self.is_async(inner),
            _ => self.function.program.is_async_operation(self.function.body, expr),
        }
    }

    /// "'count' is isolated to the main actor", if the operation leaves the actor at hand and Swift 5 mode minds.
    fn crossing(&self, expr: &Expr) -> Option<String> {
        let (program, decl) = (self.function.program, self.function.decl);
        let destination = self.isolations.crossing(self.context.closure, expr)?;
        let entity = match &expr.kind {
            ExprKind::Global(var) if program.var(*var).storage == Storage::TopLevel => return None,
            ExprKind::Global(var) | ExprKind::Field(_, var) => Some(Entity::Var(*var)),
            ExprKind::Accessor(access) => Some(Entity::Var(access.storage.var)),
            ExprKind::Call(call) if let Callee::Func(callee, _) = &call.callee => Some(Entity::Func(callee.func)),
            _ => None,
        };
        // Nobody else has an object while it is made or destroyed, and an initial value takes the actor that it needs.
        let is_own = entity.is_some_and(|entity| program.head(entity).owner == decl.owner);
        let is_exempt = match decl.kind {
            FuncKind::Initializer { .. } => is_own,
            FuncKind::Deinitializer => is_own && !matches!(expr.kind, ExprKind::Call(_)),
            FuncKind::Value => true,
            _ => false,
        };
        let actor = match destination {
            _ if is_exempt => return None,
            Destination::Global(actor) if Some(actor) == program.main_actor() => "the main actor".to_owned(),
            Destination::Global(actor) => format!("the global actor '{}'", program.nominal(actor).name),
            Destination::Operand(_) => "its actor".to_owned(),
        };
        let name = entity.map_or("this function".to_owned(), |entity| format!("'{}'", program.full_name(entity)));
        Some(format!("{name} is isolated to {actor}"))
    }

    /// A method or a key path that is used as a function cannot wait for another actor.
    fn check_reference(&self, id: ClosureId, capture_list: &[(LocalId, Expr)]) {
        let thunk = &self.function.body.closures[id];
        let is_own = capture_list.iter().any(|(_, receiver)| self.isolations.runs_on(self.context.closure, receiver));
        if thunk.kind != ClosureKind::Thunk || is_own || self.function.closure_type(id).is_some_and(|ty| ty.is_async) {
            return;
        }
        let Some(StmtKind::Return(Some(value)) | StmtKind::Expr(value)) = thunk.block.stmts.first().map(|it| &it.kind)
        else {
            return;
        };
        let mut value = value;
        while let ExprKind::Convert(_, inner) | ExprKind::Try(_, inner) = &value.kind {
            value = inner;
        }
        let is_member = matches!(self.isolations.crossing(Some(id), value), Some(Destination::Operand(_)));
        if let Some(subject) = self.crossing(value).filter(|_| is_member && !self.is_async(value)) {
            let error = Diagnostic::error(thunk.span, format!("{subject}, so it cannot be used as a function value"));
            self.function.report(error.with_hint("write a closure that awaits it"));
        }
    }

    /// The child of an `async let` ends with its scope, which a closure might outlive.
    fn check_async_let(&self, nested: ClosureId, span: Span) {
        let (body, reader) = (self.function.body, &self.function.body.closures[nested]);
        let is_outer = |&child: &LocalId| body.locals[child].owner != self.context.closure;
        let is_in_autoclosure = matches!(self.context.obstacle, Some(Obstacle::Autoclosure));
        if reader.attributes.reads_async_let && reader.captures.iter().any(is_outer) && !is_in_autoclosure {
            let error = Diagnostic::error(span, "a closure cannot capture an 'async let'");
            self.function.report(error.with_hint("await it into a constant first"));
        }
    }

    /// Checks a place that is changed, and those that it is part of.
    fn check_write(&self, place: &Expr, lasts_over_await: bool) {
        let program = self.function.program;
        if let Some(subject) = self.crossing(place) {
            let error = Diagnostic::error(place.span, format!("{subject}, so it cannot be changed from outside"));
            return self.function.report(error.with_hint("change it in a function of that actor, and await that"));
        }
        let (var, base) = match &place.kind {
            ExprKind::Field(base, var) => (Some(*var), Some(&**base)),
            ExprKind::Accessor(access) => (Some(access.storage.var), access.base.as_ref()),
            ExprKind::Global(var) => (Some(*var), None),
            ExprKind::TupleElement(base, _) | ExprKind::Force(base) | ExprKind::Bind(base) => (None, Some(&**base)),
            ExprKind::Tuple(parts) => return parts.iter().for_each(|part| self.check_write(part, lasts_over_await)),
            _ => (None, None),
        };
        if let Some(var) = var.filter(|&var| lasts_over_await && program.var_actor(var).is_some()) {
            let message =
                format!("'{}' is isolated to an actor, so an 'async' call cannot change it", program.var(var).name);
            self.function
                .report(Diagnostic::error(place.span, message).with_hint("change a local copy, and store that"));
        }
        let is_value = |base: &&Expr| !program.solver_in(self.function.decl.detail.context).is_reference(base.ty);
        base.filter(is_value).into_iter().for_each(|base| self.check_write(base, lasts_over_await));
    }

    fn require_mark(&self, expr: &Expr, reason: &str) {
        if !self.function.program.is_awaited(expr.span, self.context.scope) {
            let error = Diagnostic::error(expr.span, format!("{reason}, but is not marked with 'await'"));
            self.function.report(error.with_hint("write 'await' before it"));
        }
    }

    fn require_async(&self, span: Span, what: &str) {
        let in_task = "do it in a 'Task { }'";
        let (place, hint) = match self.context.obstacle {
            None => return,
            Some(Obstacle::Function) => ("a function that is not 'async'", "add 'async' after its parameters"),
            Some(Obstacle::Closure) => ("a closure that is not 'async'", in_task),
            Some(Obstacle::Autoclosure) => {
                ("an argument that is evaluated on demand", "compute it into a constant first")
            }
            Some(Obstacle::InitialValue) => ("an initial or default value", "compute it in an 'async' initialiser"),
            Some(Obstacle::Deinitializer) => ("a 'deinit'", in_task),
            Some(Obstacle::Defer) => ("a 'defer'", in_task),
        };
        self.function.report(Diagnostic::error(span, format!("{what} cannot stand in {place}")).with_hint(hint));
    }
}
