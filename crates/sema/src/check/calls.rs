//! Calls and subscripts.

use super::arguments::{Arg, Operand, Style};
use super::resolved::{Candidate, Overloads, Resolved, Via};
use super::*;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: &ast::Expr,
        arguments: &[ast::Argument],
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        if let [only] = arguments
            && syntax::is_type_function(callee)
            && only.label.is_some_and(|label| label.name == "of")
        {
            let value = self.infer(&only.value, None);
            let ty = self.program.metatype_of(value.ty);
            let opens = !self.program.is_abstract(self.solver.shallow(value.ty)) || self.solver.is_reference(value.ty);
            return Expr::new(ExprKind::TypeOf { value: Box::new(value), opens }, ty, span);
        }
        let init = syntax::ident("init", callee.span);
        let resolved = match self.resolve_callee(callee, arguments, hint) {
            Resolved::Type(ty) if self.is_literal_of(arguments, ty) => return self.check(&arguments[0].value, ty),
            Resolved::Type(ty) if self.program.is_existential(ty) => {
                let name = self.solver.describe(ty);
                Resolved::Value(
                    self.error(callee.span, format!("'{name}' is not a concrete type, so it has no initialisers")),
                )
            }
            Resolved::Type(ty) => self.member_of(self.metatype(ty, callee.span), init),
            Resolved::DynamicType(value) => self.member_of(value, init),
            other => other,
        };
        let args: Vec<_> = arguments.iter().map(Arg::written).collect();
        let resolved = match resolved {
            Resolved::Overloads(mut overloads) => {
                if self.narrow_to_functions(&mut overloads, &args) {
                    return self.apply(overloads, args, Style::Call, hint, span);
                }
                Resolved::Overloads(overloads)
            }
            other => other,
        };
        let function = self.value_of(resolved, callee, None);
        self.call_value(function, args, hint, span)
    }

    fn resolve_callee(&mut self, callee: &ast::Expr, arguments: &[ast::Argument], hint: Option<Type>) -> Resolved {
        if let ast::ExprKind::Member { base, member } = &callee.kind
            && matches!(base.kind, ast::ExprKind::Array(_))
            && let Some(base) = self.literal_searched_for(base, arguments)
        {
            return self.member_of(base, member.ident);
        }
        self.resolve(callee, hint.filter(|_| syntax::starts_with_dot(callee)))
    }

    /// In `[.a, .b].contains(day)`, `[.a].forEach(send)` and `[.a: 1][day]`, only the argument says what has the dots.
    fn literal_searched_for(&mut self, literal: &ast::Expr, arguments: &[ast::Argument]) -> Option<Expr> {
        let (known, mut args) = match &literal.kind {
            ast::ExprKind::Array(all) if all.iter().all(syntax::starts_with_dot) => (Known::Array, Vec::new()),
            ast::ExprKind::Dictionary(all) if all.iter().all(|(key, _)| syntax::starts_with_dot(key)) => {
                (Known::Dictionary, vec![self.solver.fresh()])
            }
            _ => return None,
        };
        let sought = &arguments.first()?.value;
        if !syntax::needs_context(literal) || syntax::needs_context(sought) || self.retries_left == 0 {
            return None;
        }
        self.retries_left -= 1;
        let checkpoint = self.checkpoint();
        let ty = self.infer(sought, None).ty;
        let taken = self.program.as_function(self.solver.shallow(ty)).and_then(|function| function.params.first());
        args.insert(0, self.solver.resolve(taken.map_or(ty, |param| param.ty)));
        self.roll_back(checkpoint);
        Some(self.check(literal, self.program.known_type(known, &args)))
    }

    /// `UInt8(7)` means `7 as UInt8`.
    fn is_literal_of(&mut self, arguments: &[ast::Argument], ty: Type) -> bool {
        let [ast::Argument { label: None, value, .. }] = arguments else { return false };
        let is_candidate = ty != Type::ERROR && !self.program.contents(ty).variable;
        is_candidate && literals::kind_of(value).is_some_and(|literal| self.solver.accepts(ty, literal))
    }

    /// Keeps the functions that a call may mean. False if it calls the value of a variable instead.
    fn narrow_to_functions(&mut self, overloads: &mut Overloads, args: &[Arg]) -> bool {
        let fits = |this: &Self, overloads: &Overloads| {
            let mut functions = overloads.candidates.iter().filter(|candidate| !this.is_value(candidate.entity));
            functions.any(|candidate| this.match_labels(candidate.entity, args, Style::Call).is_ok())
        };
        let program = self.program;
        let holds_function = |candidate: &Candidate| {
            candidate.entity.as_var().is_some_and(|var| {
                let ty = program.var_type(var);
                program.as_function(program.optional_payload(ty).unwrap_or(ty)).is_some()
            })
        };
        let shadows = |first: &Candidate| {
            !program.head(first.entity).in_prelude && overloads.base.is_none() && holds_function(first)
        };
        if !fits(self, overloads) || overloads.candidates.first().is_some_and(shadows) {
            if overloads.candidates.iter().any(holds_function) {
                return false;
            }
            let globals = self.global_overloads(overloads.name);
            if overloads.via == Via::Name && fits(self, &globals) {
                *overloads = globals;
            } else if overloads.candidates.iter().all(|candidate| self.is_value(candidate.entity)) {
                return false;
            }
        }
        overloads.candidates.retain(|candidate| !self.is_value(candidate.entity));
        true
    }

    fn call_value(&mut self, function: Expr, args: Vec<Arg>, hint: Option<Type>, span: Span) -> Expr {
        let program = self.program;
        let function = self.unwrap_implicitly(function);
        let ty = self.solver.settle(function.ty);
        let Some(signature) = program.as_function(ty) else {
            let name = syntax::ident("callAsFunction", function.span);
            if !self.visible_members(ty, name).is_empty() {
                let method = self.member_of(function, name);
                return self.apply_resolved(method, args, hint, span);
            }
            self.report_uncallable(&function);
            return self.abandon(args, span);
        };
        if let Some(labelled) = args.iter().find(|arg| arg.label.is_some()) {
            self.error(labelled.span, "the arguments of a function value have no labels");
            return self.abandon(args, span);
        }
        if args.len() != signature.params.len() {
            self.error(
                span,
                format!(
                    "this function takes {}, not {}",
                    call_errors::count(signature.params.len(), "argument"),
                    args.len()
                ),
            );
            return self.abandon(args, span);
        }
        let args =
            args.into_iter().zip(&signature.params).map(|(arg, &param)| self.checked_argument(arg, param)).collect();
        let call = Call { callee: Callee::Value(function), receiver: None, args, throws: signature.throws };
        Expr::new(ExprKind::Call(Box::new(call)), signature.result, span)
    }

    fn report_uncallable(&mut self, value: &Expr) {
        if self.is_poisoned(value.ty) {
            return;
        }
        let shown = self.solver.describe(value.ty);
        let diagnostic = Diagnostic::error(value.span, format!("a value of type '{shown}' cannot be called"));
        self.report(match self.solver.kind(value.ty) {
            TypeKind::Metatype(_) => diagnostic.with_hint("write '.init(...)' to make an instance"),
            _ if self.solver.optional_payload(value.ty).is_some() => {
                diagnostic.with_hint("unwrap it first, with '?' or '!'")
            }
            _ => diagnostic,
        });
    }

    pub(super) fn subscript(
        &mut self,
        base: &ast::Expr,
        arguments: &[ast::Argument],
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        if arguments.first().and_then(|first| first.label).is_some_and(|label| label.name == "keyPath") {
            return self
                .report(Diagnostic::unsupported(span, "a key path subscript").with_hint("call a closure instead"));
        }
        let name = syntax::ident("subscript", span);
        let resolved = if matches!(base.kind, ast::ExprKind::Super) {
            self.super_member(name, base.span)
        } else if matches!(base.kind, ast::ExprKind::Dictionary(_))
            && let Some(table) = self.literal_searched_for(base, arguments)
        {
            self.member_of(table, name)
        } else {
            let value = match self.resolve(base, hint.filter(|_| syntax::starts_with_dot(base))) {
                Resolved::Type(ty) => self.metatype(ty, base.span),
                Resolved::DynamicType(value) => value,
                resolved => self.value_of(resolved, base, None),
            };
            self.member_of(value, name)
        };
        self.apply_resolved(resolved, arguments.iter().map(Arg::written).collect(), hint, span)
    }

    fn apply_resolved(&mut self, resolved: Resolved, args: Vec<Arg>, hint: Option<Type>, span: Span) -> Expr {
        match resolved {
            Resolved::Overloads(overloads) => self.apply(overloads, args, Style::Call, hint, span),
            _ => self.abandon(args, span),
        }
    }

    /// Gives up on a call, but still finds the errors inside its arguments.
    pub(super) fn abandon(&mut self, args: Vec<Arg>, span: Span) -> Expr {
        for arg in args {
            match arg.operand {
                Operand::Syntax(syntax) => drop(self.infer(syntax, Some(Type::ERROR))),
                Operand::Typed(value) => drop(self.solver.unify(value.ty, Type::ERROR)),
                Operand::Reference(..) => {}
            }
        }
        Expr::error(span)
    }
}
