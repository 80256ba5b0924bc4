//! Infers the type of an expression, given a hint of the type that is wanted.

use super::places::Change;
use super::*;

pub(super) const UNWRAP_HINT: &str =
    "unwrap the optional with 'if let', give it a default with '??', or force it with '!'";

impl Checker<'_> {
    /// An expression that is a unit of inference by itself.
    pub(super) fn solved(&mut self, expr: &ast::Expr) -> Expr {
        self.solve(expr.span, |this| this.infer(expr, None))
    }

    pub(super) fn solved_check(&mut self, expr: &ast::Expr, ty: Type) -> Expr {
        self.solve(expr.span, |this| this.check(expr, ty))
    }

    /// The expression as a value of type `ty`.
    pub(super) fn check(&mut self, expr: &ast::Expr, ty: Type) -> Expr {
        let value = self.collection_of_type(expr, ty).unwrap_or_else(|| self.infer(expr, Some(ty)));
        self.coerce(value, ty)
    }

    /// [`Self::check`] for the initial value of a variable, or the result of a function.
    pub(super) fn check_declared(&mut self, expr: &ast::Expr, ty: Type) -> Expr {
        let value = self.check(expr, ty);
        self.declared_values.insert(value.span);
        value
    }

    pub(super) fn coerce(&mut self, value: Expr, ty: Type) -> Expr {
        self.solver.unmet = None;
        if self.solver.coerce(value.ty, ty) {
            return value.converted(ty);
        }
        if self.is_implicitly_unwrapped(&value) {
            let value = self.unwrap_implicitly(value);
            return self.coerce(value, ty);
        }
        if !self.is_poisoned(value.ty) && !self.is_poisoned(ty) {
            let diagnostic = self.mismatch(&value, ty);
            self.report(diagnostic);
        }
        Expr::new(ExprKind::Error, ty, value.span)
    }

    pub(super) fn mismatch(&mut self, value: &Expr, ty: Type) -> Diagnostic {
        let program = self.program;
        let is_abstract_target =
            self.solver.is_unknown(ty) || program.is_existential(self.solver.strip_optionals(ty).0);
        let unmet = self.solver.describe_unmet().filter(|_| is_abstract_target);
        let (found, wanted) = (self.solver.describe(value.ty), self.solver.describe(ty));
        let error = |message| Diagnostic::error(value.span, message);
        let is_number = |ty| program.scalar_name(self.solver.shallow(ty)).is_some_and(|name| name != "bool");
        let are_numbers = is_number(value.ty) && is_number(ty);
        match (self.solver.optional_payload(value.ty), unmet) {
            _ if matches!(value.kind, ExprKind::Nil) => {
                error(format!("'nil' is not a value of type '{wanted}', which is not optional"))
            }
            (Some(payload), _) if self.solver.probe(|solver| solver.coerce(payload, ty)) => {
                error(format!("a value of optional type '{found}' must be unwrapped to be used as '{wanted}'"))
                    .with_hint(UNWRAP_HINT)
            }
            (_, Some(reason)) => error(reason),
            _ => {
                let diagnostic = error(format!("a value of type '{found}' cannot be used as '{wanted}'"));
                if are_numbers { diagnostic.with_hint(format!("convert it with '{wanted}(...)'")) } else { diagnostic }
            }
        }
    }

    /// The hint guides inference, but the result need not have that type.
    pub(super) fn infer(&mut self, expr: &ast::Expr, hint: Option<Type>) -> Expr {
        use ast::ExprKind as Syntax;
        let span = expr.span;
        match &expr.kind {
            Syntax::Int(_) | Syntax::Float(_) | Syntax::Bool(_) | Syntax::Nil | Syntax::String(_) => {
                self.literal(expr, hint)
            }
            Syntax::Interpolation(parts) => self.interpolation(parts, hint, span),
            Syntax::Magic(magic) => self.magic(*magic, span),
            Syntax::Array(elements) => self.array(elements, hint, span),
            Syntax::Dictionary(entries) => self.dictionary(entries, hint, span),
            Syntax::Tuple(elements) => self.tuple(elements, hint, span),
            Syntax::Paren(inner) => self.infer(inner, hint),
            Syntax::Copy(inner) => {
                let value = self.infer(inner, hint);
                self.explicit_copies.insert(value.span);
                value
            }
            Syntax::Name(name) if syntax::is_operator(name.ident.name) => self.operator_reference(name.ident, hint),
            Syntax::Name(_) | Syntax::Member { .. } | Syntax::ImplicitMember(_) | Syntax::Type(_) => {
                let resolved = self.resolve(expr, hint);
                self.value_of(resolved, expr, hint)
            }
            Syntax::SelfValue => match self.current_self() {
                Some(this) => self.read_local(this, span),
                None => self.error(span, "there is no 'self' here"),
            },
            Syntax::Super => self.error(span, "'super' must be followed by a member"),
            Syntax::Discard => self.error(span, "'_' can only be assigned to, or used in a pattern"),
            Syntax::Inout(_) => self.error(span, "'&' may only stand before an argument of a call"),
            Syntax::TupleIndex { base, index } => self.tuple_element(base, *index as usize, span),
            Syntax::Call { callee, arguments } => self.call(callee, arguments, hint, span),
            Syntax::Subscript { base, arguments } => self.subscript(base, arguments, hint, span),
            Syntax::ForceUnwrap(inner) => self.unwrap(inner, hint, ExprKind::Force, span),
            Syntax::BindOptional(inner) => {
                self.unwrap(inner, hint.filter(|_| syntax::starts_with_dot(inner)), ExprKind::Bind, span)
            }
            Syntax::OptionalChain(inner) if !self.unwraps_value(inner) => self.infer(inner, hint),
            Syntax::OptionalChain(inner) => {
                let value = self.infer(inner, hint);
                let value = self.made_optional(value);
                let ty = value.ty;
                Expr::new(ExprKind::Chain(Box::new(value)), ty, span)
            }
            Syntax::Prefix { operator, operand } => self.unary(*operator, ast::Fixity::Prefix, operand, hint, span),
            Syntax::Postfix { operator, operand } => self.unary(*operator, ast::Fixity::Postfix, operand, hint, span),
            Syntax::Binary { operator, left, right } => self.binary(*operator, left, right, hint, span),
            Syntax::Assign { target, value } => self.assignment(target, value),
            Syntax::Ternary { condition, then, otherwise } => self.ternary(condition, [then, otherwise], hint, span),
            Syntax::Cast { kind, value, ty } => self.cast(*kind, value, ty, span),
            Syntax::Try { kind, value } => self.try_expression(*kind, value, hint, span),
            Syntax::Consume(operand) => match self.infer(operand, hint) {
                Expr { kind: ExprKind::Local(local), ty, .. } => {
                    self.local_mut(local).is_consumed = true;
                    Expr::new(ExprKind::Consume(local), ty, span)
                }
                Expr { ty: Type::ERROR, .. } => Expr::error(span),
                _ => self.error(span, "'consume' applies only to a local variable or a parameter"),
            },
            Syntax::Closure(closure) => self.closure(closure, ClosureKind::Explicit, hint, span),
            Syntax::KeyPath { root, path } => self.key_path(root.as_deref(), path, hint, span),
            Syntax::If(branch) => self.branches(hint, span, |this, tail| this.if_statement(branch, tail, span)),
            Syntax::Switch(switch) => self.branches(hint, span, |this, tail| this.switch(switch, None, tail)),
            Syntax::Error => Expr::error(span),
        }
    }

    /// `Int?.self` and `Int?.none` only look like optional chains.
    fn unwraps_value(&mut self, chain: &ast::Expr) -> bool {
        use ast::ExprKind::*;
        match &chain.kind {
            BindOptional(base) => !self.spells_type(base),
            Member { base, .. } | Call { callee: base, .. } => self.unwraps_value(base),
            _ => true,
        }
    }

    fn tuple(&mut self, elements: &[ast::Argument], hint: Option<Type>, span: Span) -> Expr {
        let hints = match hint.map(|hint| self.solver.kind(self.solver.strip_optionals(hint).0)) {
            Some(TypeKind::Error) => vec![Type::ERROR; elements.len()],
            Some(kind @ TypeKind::Tuple(_)) => kind.parts(),
            _ => Vec::new(),
        };
        let mut values: Vec<_> =
            elements.iter().enumerate().map(|(index, it)| self.element(&it.value, hints.get(index).copied())).collect();
        if values.len() == 1 {
            return values.remove(0);
        }
        let types = elements
            .iter()
            .zip(&values)
            .map(|(it, value)| TupleElement { label: it.label.map(|label| label.name), ty: value.ty });
        let ty = self.program.intern(TypeKind::Tuple(types.collect()));
        Expr::new(ExprKind::Tuple(values), ty, span)
    }

    /// A part of a larger value, which converts with it, but must be unwrapped here if it is to be unwrapped at all.
    pub(super) fn element(&mut self, expr: &ast::Expr, hint: Option<Type>) -> Expr {
        let value = self.infer(expr, hint);
        let needs_value = self.is_implicitly_unwrapped(&value)
            && hint.is_some_and(|it| !self.solver.probe(|solver| solver.coerce(value.ty, it)));
        if needs_value { self.unwrap_implicitly(value) } else { value }
    }

    fn tuple_element(&mut self, base: &ast::Expr, index: usize, span: Span) -> Expr {
        let base = self.infer(base, None);
        let base = self.unwrap_implicitly(base);
        match self.solver.kind(base.ty) {
            TypeKind::Tuple(elements) if index < elements.len() => {
                Expr::new(ExprKind::TupleElement(Box::new(base), index), elements[index].ty, span)
            }
            TypeKind::Error => Expr::error(span),
            _ => {
                let shown = self.solver.describe(base.ty);
                self.error(span, format!("a value of type '{shown}' has no element {index}"))
            }
        }
    }

    fn unwrap(&mut self, operand: &ast::Expr, hint: Option<Type>, node: fn(Box<Expr>) -> ExprKind, span: Span) -> Expr {
        let mut value = self.infer(operand, hint.map(|hint| self.program.optional_of(hint)));
        if self.is_failable_super_init(&value) {
            return Expr::new(ExprKind::Force(Box::new(value)), Type::VOID, span);
        }
        if let ExprKind::SelfInit(made) = &mut value.kind {
            let this = self.solver.optional_payload(made.ty).unwrap_or(made.ty);
            **made = made.take().wrap(this, ExprKind::Force);
            return value;
        }
        match self.payload_of(value.ty) {
            Some(payload) => Expr::new(node(Box::new(value)), payload, span),
            None => {
                let shown = self.solver.describe(value.ty);
                self.error(span, format!("a value of type '{shown}' is not optional, so it cannot be unwrapped"))
            }
        }
    }

    /// What an optional type wraps. A type that is still unknown becomes an optional.
    pub(super) fn payload_of(&mut self, ty: Type) -> Option<Type> {
        match self.solver.kind(ty) {
            TypeKind::Error => Some(Type::ERROR),
            TypeKind::Variable(_) => {
                let payload = self.solver.fresh();
                self.solver.unify(ty, self.program.optional_of(payload)).then_some(payload)
            }
            _ => self.solver.optional_payload(ty),
        }
    }

    /// The value itself if it is optional, and otherwise wrapped.
    pub(super) fn made_optional(&mut self, value: Expr) -> Expr {
        if self.solver.optional_payload(value.ty).is_some() {
            return value;
        }
        let ty = self.program.optional_of(value.ty);
        value.wrap(ty, |inner| ExprKind::Convert(Conversion::Wrap, inner))
    }

    fn assignment(&mut self, target: &ast::Expr, value: &ast::Expr) -> Expr {
        let place = self.assignment_target(target);
        if let Some(initialization) = self.initialize_wrapper(&place, value) {
            return initialization;
        }
        let value = self.check(value, place.ty);
        place.assign(value)
    }

    fn assignment_target(&mut self, target: &ast::Expr) -> Expr {
        match &syntax::without_parentheses(target).kind {
            ast::ExprKind::Discard => Expr::new(ExprKind::Discard, self.solver.fresh(), target.span),
            ast::ExprKind::Tuple(elements) => {
                let parts: Vec<_> = elements.iter().map(|element| self.assignment_target(&element.value)).collect();
                let ty = self.program.tuple_of(&parts.iter().map(|part| part.ty).collect::<Vec<_>>());
                Expr::new(ExprKind::Tuple(parts), ty, target.span)
            }
            _ => {
                let place = self.infer(target, None);
                self.require_mutable(&place, Change::Assign);
                place
            }
        }
    }

    fn try_expression(&mut self, kind: ast::TryKind, operand: &ast::Expr, hint: Option<Type>, span: Span) -> Expr {
        let catches = u32::from(kind != ast::TryKind::Propagate);
        self.frame.catchers += catches;
        self.frame.throws |= self.frame.catchers == 0;
        let hint = if kind == ast::TryKind::Optional {
            hint.map(|it| self.solver.optional_payload(it).unwrap_or(it))
        } else {
            hint
        };
        let mut value = self.infer(operand, hint);
        self.frame.catchers -= catches;
        // `try? self.init(...)` delegates to something that may fail.
        if let (ExprKind::SelfInit(made), ast::TryKind::Optional) = (&mut value.kind, kind) {
            if !self.func.is_failable() {
                return self.error(span, "an initialiser that cannot fail cannot delegate with 'try?'");
            }
            let optional = self.made_optional(made.take());
            let ty = optional.ty;
            **made = optional.wrap(ty, |inner| ExprKind::Try(TryKind::Optional, inner));
            return value;
        }
        let (kind, value) = match kind {
            ast::TryKind::Propagate => (TryKind::Plain, value),
            ast::TryKind::Forced => (TryKind::Forced, value),
            ast::TryKind::Optional => (TryKind::Optional, self.made_optional(value)),
        };
        let ty = value.ty;
        Expr::new(ExprKind::Try(kind, Box::new(value)), ty, span)
    }
}
