//! The calls that are expanded in place of being made, so that their autoclosures and arrays are never built.

use arclight_ir::{TrapKind, Values};
use arclight_sema::{
    Argument, Body, Call, Callee, ClosureId, ClosureKind, Conversion, Expr, ExprKind, FuncKind, FuncRef,
    Implementation, Program, Stmt, StmtKind, Type,
};

use super::describe::Style;
use super::invoke::Operand;
use super::local::Binding;
use super::{Emitter, Exits};

/// An expression that is still to be evaluated, and its frame.
pub type Unevaluated<'p> = (usize, &'p Expr);

impl<'p> Emitter<'_, 'p> {
    pub fn expand_call(&mut self, call: &'p Call, ty: Type) -> Option<Values> {
        let func = match &call.callee {
            Callee::Func(func, _) => func,
            Callee::Value(callee) => return self.unevaluated_local(callee).map(|body| self.evaluate(body)),
            Callee::Nested(..) => return None,
        };
        let declaration = self.program.func(func.func);
        match self.builtin_name(call) {
            Some("and_then" | "or_else") => self.logical_value(call),
            Some("coalesce") => self.coalesce(&call.args, ty),
            Some("trap") => {
                self.trap_call(&call.args);
                Some(Values::new())
            }
            Some("trap_if") => {
                let (flag, reason) = (self.expr(call.args[0].expr())[0], &call.args[1..]);
                match self.literal_reason(reason) {
                    Some((kind, message)) => self.trap_if(flag, kind, message),
                    None => self.when(flag, |this| this.trap_call(reason)),
                }
                Some(Values::new())
            }
            _ if is_transparent(self.program, call) => Some(self.expand_body(self.concrete_func(func), &call.args)),
            _ if !declaration.in_prelude || call.receiver.is_some() => None,
            _ if declaration.name == "print" => self.print(&call.args, Style::PRINTED),
            _ if declaration.name == "debugPrint" => self.print(&call.args, Style { is_debug: true, ..Style::PRINTED }),
            _ => None,
        }
    }

    pub fn builtin_name(&self, call: &Call) -> Option<&'static str> {
        builtin_name(self.program, call)
    }

    pub fn evaluate(&mut self, (frame, expr): Unevaluated<'p>) -> Values {
        self.in_frame(frame, |this| this.expr(expr))
    }

    /// The expression that an autoclosure argument stands for.
    pub fn autoclosure(&mut self, argument: &'p Expr) -> Option<Unevaluated<'p>> {
        if let Some((_, expr)) = written_autoclosure(self.body(), argument) {
            return Some((self.frame, expr));
        }
        let (frame, value) = self.default_argument(argument)?;
        self.in_frame(frame, |this| this.autoclosure(value))
    }

    /// The expression that computes a default argument.
    fn default_argument(&mut self, argument: &'p Expr) -> Option<Unevaluated<'p>> {
        let ExprKind::Call(call) = &argument.kind else { return None };
        let Callee::Func(func, _) = &call.callee else { return None };
        if self.program.func(func.func).kind != FuncKind::Value {
            return None;
        }
        let value = returned(&self.program.body(func.func)?.block.stmts)?;
        Some((self.add_frame(self.concrete_func(func).into()), value))
    }

    fn unevaluated_local(&self, callee: &Expr) -> Option<Unevaluated<'p>> {
        let ExprKind::Local(local) = callee.kind else { return None };
        if let Binding::Unevaluated(frame, expr) = self.binding(local) { Some((frame, expr)) } else { None }
    }

    /// The text of an expression that comes down to a string literal.
    pub fn literal_text(&mut self, (frame, expr): Unevaluated<'p>) -> Option<&'p str> {
        self.in_frame(frame, |this| match &expr.kind {
            ExprKind::String(text) => Some(&**text),
            ExprKind::Call(call) => {
                let inner = match &call.callee {
                    Callee::Value(callee) => this.unevaluated_local(callee),
                    _ => this.default_argument(expr),
                };
                this.literal_text(inner?)
            }
            _ => None,
        })
    }

    fn coalesce(&mut self, args: &'p [Argument], ty: Type) -> Option<Values> {
        let (optional, fallback) = (args[0].expr(), self.autoclosure(args[1].expr())?);
        let optional_type = self.concrete(optional.ty);
        let present = |this: &mut Self, nil| {
            let values = this.expr(optional);
            let payload = this.unwrap_or_jump(optional_type, &values, nil);
            if ty == optional_type { values } else { payload }
        };
        Some(self.attempt(ty, present, |this| this.evaluate(fallback)))
    }

    /// The kind and the message of a trap, if an instruction can hold them.
    fn literal_reason(&mut self, reason: &'p [Argument]) -> Option<(TrapKind, &'p str)> {
        let kind = self.literal_text((self.frame, reason[0].expr()))?.parse().ok()?;
        Some((kind, self.literal_text((self.frame, reason[1].expr()))?))
    }

    fn trap_call(&mut self, reason: &'p [Argument]) {
        match self.literal_reason(reason) {
            Some((kind, message)) => self.trap(kind, message),
            None => self.scope(|this| {
                let operands = this.operands(reason);
                this.call_prelude("_fail", &operands);
            }),
        }
    }

    /// Emits the body of a `@_transparent` function here, with its autoclosures left as expressions.
    fn expand_body(&mut self, func: FuncRef, args: &'p [Argument]) -> Values {
        let (params, interface) = (&self.program.signature(func.func).params, self.cx.interface(&func));
        let mut lazy = Vec::new();
        for (param, arg) in params.iter().zip(args) {
            lazy.push(if param.is_autoclosure { self.autoclosure(arg.expr()) } else { None });
        }
        let frame = self.add_frame(func.into());
        self.scoped(|this| {
            for (index, arg) in args.iter().enumerate() {
                let local = this.frames[frame].body.params[index];
                let binding = match lazy[index] {
                    Some((frame, expr)) => Binding::Unevaluated(frame, expr),
                    None => {
                        let Operand { values, .. } = this.operand(arg.expr());
                        Binding::Values(values)
                    }
                };
                this.frames[frame].bindings.insert(local, binding);
            }
            let done = this.target_for(interface.result);
            let exits = Exits { returns: Some(done), ..this.exits };
            this.in_frame(frame, |this| this.with_exits(exits, |this| this.block(&this.body().block)));
            if interface.result != Type::VOID {
                this.unreachable();
            }
            this.fall_into(done.block, &[])
        })
    }
}

/// The autoclosures among the arguments of `call` whose expressions are evaluated in place.
pub fn expanded_autoclosures<'b>(program: &Program, body: &'b Body, call: &'b Call) -> impl Iterator<Item = ClosureId> {
    let is_expanded = matches!(builtin_name(program, call), Some("and_then" | "or_else" | "coalesce"))
        || is_transparent(program, call);
    call.args.iter().filter(move |_| is_expanded).filter_map(|arg| Some(written_autoclosure(body, arg.expr())?.0))
}

fn builtin_name(program: &Program, call: &Call) -> Option<&'static str> {
    let Callee::Func(func, _) = &call.callee else { return None };
    if let Implementation::Builtin(name) = program.func(func.func).implementation { Some(name.as_str()) } else { None }
}

/// Whether `call` is of one of the prelude's free functions that are marked `@_transparent`.
fn is_transparent(program: &Program, call: &Call) -> bool {
    let Callee::Func(func, _) = &call.callee else { return false };
    let declaration = program.func(func.func);
    declaration.in_prelude
        && call.receiver.is_none()
        && declaration.attributes.iter().any(|name| *name == "_transparent")
}

/// The autoclosure that `argument` is, and its expression.
fn written_autoclosure<'b>(body: &'b Body, argument: &Expr) -> Option<(ClosureId, &'b Expr)> {
    match &argument.kind {
        &ExprKind::Closure { closure, .. } if body.closures[closure].kind == ClosureKind::Auto => {
            Some((closure, returned(&body.closures[closure].block.stmts)?))
        }
        ExprKind::Convert(Conversion::Reinterpret, inner) => written_autoclosure(body, inner),
        _ => None,
    }
}

/// The expression, if all that `stmts` do is return one.
pub fn returned(stmts: &[Stmt]) -> Option<&Expr> {
    if let [Stmt { kind: StmtKind::Return(Some(value)), .. }] = stmts { Some(value) } else { None }
}
