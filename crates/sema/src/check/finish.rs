//! Makes a checked body final: fills in its types, and spells out what waited for them.

use cranelift_entity::PrimaryMap;

use super::apply::Use;
use super::arguments::Arg;
use super::*;
use crate::model::visit::rewrite::{Rewriter, walk_expr, walk_pattern};

struct Finisher<'c, 'p> {
    checker: &'c mut Checker<'p>,
    /// The first place whose type nothing decided.
    undecided: Option<Span>,
}

impl Checker<'_> {
    pub(super) fn finish(&mut self, params: Vec<LocalId>, mut block: Block) -> Body {
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            let mut finisher = Finisher { checker: self, undecided: None };
            finisher.block(&mut block);
            finisher.closures();
            if let Some(span) = finisher.undecided.filter(|_| self.func.in_prelude || !self.program.has_errors()) {
                self.report(
                    Diagnostic::error(span, "the type of this expression cannot be inferred")
                        .with_hint("add a type annotation"),
                );
            }
        }
        let mut locals = std::mem::take(&mut self.locals);
        locals.iter_mut().for_each(|local| local.ty = self.solver.resolve(local.ty));
        let closures = PrimaryMap::from_iter(std::mem::take(&mut self.closures));
        let mut body =
            Body { locals: PrimaryMap::from_iter(locals), closures, self_local: self.self_local, params, block };
        let early_uses = captures::find_captures(&mut body);
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            for (span, local) in early_uses {
                let local = &body.locals[local];
                let diagnostic = Diagnostic::error(span, format!("this uses '{}' before its declaration", local.name));
                self.report(diagnostic.with_note(local.span, "declared here"));
            }
            self.find_moves(&mut body);
        }
        body
    }
}

impl Finisher<'_, '_> {
    /// Conversions add closures on the way, which are finished too.
    fn closures(&mut self) {
        let mut index = 0;
        while let Some(closure) = self.checker.closures.get_mut(index) {
            let (span, ty) = (closure.span, closure.ty);
            let mut block = std::mem::replace(&mut closure.block, Block::of([], span));
            self.block(&mut block);
            let ty = self.ty(self.checker.closures.get(index).map_or(ty, |closure| closure.ty), span);
            let closure = &mut self.checker.closures[index];
            (closure.block, closure.ty) = (block, ty);
            index += 1;
        }
    }

    fn ty(&mut self, ty: Type, span: Span) -> Type {
        let ty = self.checker.program.bounded_type(self.checker.solver.resolve(ty), span);
        let ty = ty.unwrap_or_else(|diagnostic| self.checker.report(*diagnostic).ty);
        if self.checker.program.contents(ty).variable {
            self.undecided.get_or_insert(span);
            return Type::ERROR;
        }
        ty
    }

    /// An empty literal that nothing else describes holds `Any`.
    fn default_elements(&mut self, expr: &Expr) {
        let solver = &mut self.checker.solver;
        if matches!(&expr.kind, ExprKind::Array(elements) if elements.is_empty()) {
            for element in solver.kind(expr.ty).parts() {
                if solver.is_unknown(element) && !solver.unify(element, Type::ANY) {
                    solver.unify(element, solver.program.known_type(Known::AnyHashable, &[]));
                }
            }
        }
    }

    fn choose_pending(&mut self, expr: &mut Expr) {
        let ExprKind::Pending(name, operands) = &mut expr.kind else { return };
        let (name, span, ty) = (ast::Ident { name: *name, span: expr.span }, expr.span, expr.ty);
        if operands.iter().any(|operand| self.ty(operand.ty, span) == Type::ERROR) {
            return expr.kind = ExprKind::Error;
        }
        let fixity = if operands.len() == 1 { ast::Fixity::Prefix } else { ast::Fixity::Infix };
        let args = std::mem::take(operands).into_iter().map(Arg::typed).collect();
        let value = self.checker.choose_operator(name, fixity, args, Some(ty), span);
        *expr = self.checker.coerce(value, ty);
    }

    fn generic_args(&mut self, expr: &mut Expr) {
        let args = match &mut expr.kind {
            ExprKind::Call(call) | ExprKind::SuperInit(call) => match &mut call.callee {
                Callee::Func(FuncRef { args, .. }, _) | Callee::Nested(_, args, _) => args,
                Callee::Value(_) => return,
            },
            ExprKind::Accessor(access) => &mut access.storage.args,
            _ => return,
        };
        args.iter_mut().for_each(|arg| *arg = self.ty(*arg, expr.span));
    }

    /// A closure that goes straight to a non-escaping parameter, or is called on the spot, cannot outlive the call.
    fn mark_non_escaping(&mut self, expr: &Expr) {
        let checker = &mut *self.checker;
        let (entity, args) = match &expr.kind {
            ExprKind::Call(call) | ExprKind::SuperInit(call) => match &call.callee {
                Callee::Func(callee, _) => (Entity::Func(callee.func), &call.args),
                Callee::Nested(closure, ..) => match checker.nested_by_closure.get(closure) {
                    Some(&func) => (Entity::Func(func), &call.args),
                    None => return,
                },
                Callee::Value(callee) => return checker.stays_in_call(callee),
            },
            ExprKind::Accessor(access) => (Entity::Var(access.storage.var), &access.indices),
            _ => return,
        };
        for (param, arg) in checker.program.entity_signature(entity).params.iter().zip(args) {
            if param.is_non_escaping {
                checker.stays_in_call(arg.expr());
            }
        }
    }

    fn adapt_opened(&mut self, expr: &mut Expr) {
        let (entity, dispatch) = match &expr.kind {
            ExprKind::Call(call) => match &call.callee {
                Callee::Func(callee, dispatch) => (Entity::Func(callee.func), *dispatch),
                _ => return,
            },
            ExprKind::Accessor(access) => (Entity::Var(access.storage.var), access.dispatch),
            _ => return,
        };
        if self.undecided.is_some() || !self.checker.program.depends_on_opened(entity, dispatch) {
            return;
        }
        let (program, Expr { kind, ty, span }) = (self.checker.program, expr.take());
        let (generic_args, receiver, args, throws) = match kind {
            ExprKind::Call(call) => match *call {
                Call { callee: Callee::Func(callee, _), receiver, args, throws } => {
                    (callee.args, receiver, args, throws)
                }
                _ => return,
            },
            ExprKind::Accessor(access) => {
                let pass = if program.mutates_receiver(entity) { Argument::Inout } else { Argument::Value };
                (access.storage.args, access.base.map(pass), access.indices, program.entity_signature(entity).throws)
            }
            _ => return,
        };
        *expr =
            self.checker.call_through_adapter(Use { entity, generic_args, dispatch, receiver, args, throws }, ty, span);
    }
}

impl Checker<'_> {
    fn stays_in_call(&mut self, value: &Expr) {
        if let ExprKind::Closure { closure, .. } = value.kind {
            self.closures[closure.index()].is_escaping = false;
        }
    }
}

impl Rewriter for Finisher<'_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        self.choose_pending(expr);
        self.default_elements(expr);
        let is_open = self.checker.program.contents(self.checker.solver.resolve(expr.ty)).variable;
        if !is_open {
            expr.ty = self.checker.solver.resolve(expr.ty);
            self.checker.finish_literal(expr);
        }
        if let ExprKind::Convert(Conversion::Reinterpret, inner) = &mut expr.kind
            && matches!(inner.kind, ExprKind::Nil)
            && self.checker.solver.optional_payload(inner.ty).is_some()
            && self.checker.solver.optional_payload(expr.ty).is_some()
        {
            expr.kind = ExprKind::Nil;
        }
        walk_expr(self, expr);
        expr.ty = self.ty(expr.ty, expr.span);
        self.generic_args(expr);
        self.mark_non_escaping(expr);
        self.adapt_opened(expr);
        if let ExprKind::Convert(Conversion::Reinterpret, inner) = &mut expr.kind {
            *expr = Expr { span: expr.span, ..self.checker.convert(inner.take(), expr.ty) };
        }
    }

    fn pattern(&mut self, pattern: &mut Pattern) {
        pattern.ty = self.ty(pattern.ty, pattern.span);
        walk_pattern(self, pattern);
    }
}
