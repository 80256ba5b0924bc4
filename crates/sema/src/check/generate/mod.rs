//! Turns an expression into a [`Term`] and the constraints on its types.
//!
//! Names are resolved here, as far as scopes decide them. All that depends on a type is left to the search.

mod calls;
mod closures;
mod literals;
mod members;
mod names;
mod tables;
mod term;

pub(super) use self::term::{ClosureBody, Operation, Term, TermKind};
use self::term::{Named, Reference};
use super::search::*;
use super::*;
use crate::solve::Literal;

impl Checker<'_> {
    pub fn term(&mut self, expr: &ast::Expr) -> Term {
        use ast::ExprKind as Syntax;
        let span = expr.span;
        match &expr.kind {
            Syntax::Int(_) | Syntax::Float(..) | Syntax::Bool(_) | Syntax::Nil | Syntax::String(_) => {
                self.literal(expr)
            }
            Syntax::Interpolation(parts) => self.interpolation(parts, span),
            Syntax::Magic(magic) => self.term(&self.magic(*magic, span)),
            Syntax::Array(elements) => self.array(elements, span),
            Syntax::Dictionary(entries) => self.dictionary(entries, span),
            Syntax::Tuple(elements) => self.tuple(elements, span, Self::term),
            Syntax::Paren(inner) => self.term(inner),
            Syntax::Name(name) if syntax::is_operator(name.ident.name) => self.operator_value(name.ident),
            Syntax::Name(_)
            | Syntax::Member { .. }
            | Syntax::ImplicitMember(_)
            | Syntax::TupleIndex { .. }
            | Syntax::Type(_)
            | Syntax::Call { .. }
            | Syntax::Subscript { .. }
            | Syntax::ForceUnwrap(_)
            | Syntax::OptionalChain(_) => self.chain(expr),
            Syntax::SelfValue => match self.current_self() {
                Some(this) => self.local_term(this, span),
                None => self.error_term(span, "there is no 'self' here"),
            },
            Syntax::Super => self.error_term(span, "'super' must be followed by a member"),
            Syntax::Discard => self.error_term(span, "'_' can only be assigned to, or used in a pattern"),
            Syntax::Inout(_) => self.error_term(span, "'&' may only stand before an argument of a call"),
            Syntax::BindOptional(_) => self.link(expr),
            Syntax::Prefix { operator, operand } => self.operator(*operator, ast::Fixity::Prefix, &[operand], span),
            Syntax::Postfix { operator, operand } => self.operator(*operator, ast::Fixity::Postfix, &[operand], span),
            Syntax::Binary { operator, left, right } => {
                self.operator(*operator, ast::Fixity::Infix, &[left, right], span)
            }
            Syntax::Assign { target, value } => self.assignment(target, value, span),
            Syntax::Ternary { condition, then, otherwise } => self.ternary(condition, [then, otherwise], span),
            Syntax::Cast { kind, value, ty } => self.cast(*kind, value, ty, span),
            Syntax::Try { kind, value } => self.try_term(*kind, value, span),
            Syntax::Copy(operand) => self.term(operand).keeping_type(Operation::Copy, span),
            Syntax::Consume(operand) => self.term(operand).keeping_type(Operation::Consume, span),
            Syntax::Closure(closure) => self.closure(closure, ClosureKind::Explicit, None, span),
            Syntax::KeyPath { root, path } => self.key_path(root.as_deref(), path, span),
            Syntax::If(branch) => self.branches_term(ast::StmtKind::If(branch.clone()), span),
            Syntax::Switch(switch) => self.branches_term(ast::StmtKind::Switch(switch.clone()), span),
            Syntax::Error => self.done(Expr::error(span)),
        }
    }

    /// The term for an expression that is typed already.
    pub fn done(&mut self, expr: Expr) -> Term {
        self.system.is_poisoned |= self.program.contents(expr.ty).error;
        Term { kind: TermKind::Done(expr.kind), ty: expr.ty, span: expr.span }
    }

    fn error_term(&mut self, span: Span, message: impl Into<String>) -> Term {
        self.reported(Diagnostic::error(span, message))
    }

    fn reported(&mut self, diagnostic: Diagnostic) -> Term {
        let error = self.report(diagnostic);
        self.done(error)
    }

    fn local_term(&mut self, id: LocalId, span: Span) -> Term {
        let term = self.done(self.read_local(id, span));
        if !self.local(id).is_implicitly_unwrapped {
            return term;
        }
        let result = self.solver.fresh();
        self.system.post(Constraint::Unwrappable { optional: term.ty, result, span });
        term.with(Operation::Unwrappable, result, span)
    }

    /// A written type, in which `_` and left-out generic arguments are to be inferred.
    fn type_in_expression(&mut self, ty: Type, span: Span) -> Type {
        self.system.is_poisoned |= self.program.contents(ty).error;
        self.require_decided(ty, span);
        ty
    }

    pub fn require_conversion(&mut self, term: &Term, to: Type) {
        self.system.is_poisoned |= self.program.contents(to).error;
        let blame = Blame::new(term.ty, to, term.span);
        self.system.post(Constraint::Convert { from: term.ty, to, blame });
    }

    /// The term as a value of type `ty`.
    pub fn coerced(&mut self, term: Term, ty: Type) -> Term {
        self.require_conversion(&term, ty);
        let span = term.span;
        term.with(Operation::Convert, ty, span)
    }

    /// Makes the term the result of a body that consists of nothing else.
    pub fn require_result(&mut self, term: &Term, syntax: &ast::Expr, to: Type, in_closure: bool) {
        let is_call = syntax::is_call(syntax);
        self.system.is_poisoned |= self.program.contents(to).error;
        self.system.post(Constraint::Returns { from: term.ty, to, span: term.span, is_call, in_closure });
    }

    /// What the term's optional type wraps.
    pub fn payload(&mut self, term: &Term, by: Unwrapping) -> Type {
        if let Some(known) = self.solver.optional_payload(term.ty) {
            return known;
        }
        let payload = self.solver.fresh();
        if by == Unwrapping::Flattening {
            self.system.flattened.insert(payload, term.ty);
        }
        self.system.post(Constraint::Payload { optional: term.ty, payload, by, span: term.span });
        payload
    }

    /// The type of the term if that is optional, and otherwise an optional of it.
    fn flattened(&mut self, term: &Term) -> Type {
        let payload = self.payload(term, Unwrapping::Flattening);
        self.program.optional_of(payload)
    }

    fn tuple(&mut self, elements: &[ast::Argument], span: Span, part: fn(&mut Self, &ast::Expr) -> Term) -> Term {
        let mut parts: Vec<_> = elements.iter().map(|element| part(self, &element.value)).collect();
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let element =
            |(it, part): (&ast::Argument, &Term)| TupleElement { label: it.label.map(|it| it.name), ty: part.ty };
        let ty = self.program.intern(TypeKind::Tuple(elements.iter().zip(&parts).map(element).collect()));
        Term { kind: TermKind::Tuple(parts), ty, span }
    }

    fn assignment(&mut self, target: &ast::Expr, value: &ast::Expr, span: Span) -> Term {
        let (mut target, value) = (self.assignment_target(target), self.term(value));
        match target.kind {
            TermKind::Done(ExprKind::Discard) => target.ty = value.ty,
            _ => self.require_conversion(&value, target.ty),
        }
        Term { kind: TermKind::Assign(Box::new([target, value])), ty: Type::VOID, span }
    }

    fn assignment_target(&mut self, target: &ast::Expr) -> Term {
        match &syntax::without_parentheses(target).kind {
            ast::ExprKind::Discard => {
                Term { kind: TermKind::Done(ExprKind::Discard), ty: self.solver.fresh(), span: target.span }
            }
            ast::ExprKind::Tuple(elements) => self.tuple(elements, target.span, Self::assignment_target),
            _ => {
                let place = self.term(target);
                if let TermKind::Use { site, .. } = place.kind {
                    std::rc::Rc::make_mut(&mut self.system.sites[site]).is_assigned = true;
                }
                place
            }
        }
    }

    fn ternary(&mut self, condition: &ast::Expr, branches: [&ast::Expr; 2], span: Span) -> Term {
        let condition = self.term(condition);
        self.require_conversion(&condition, self.program.bool_type());
        let [then, otherwise] = branches.map(|branch| self.term(branch));
        let (ty, reason) = (self.solver.fresh(), Reason::Branch(then.ty, otherwise.ty));
        for branch in [&then, &otherwise] {
            let blame = Blame { reason, ..Blame::new(branch.ty, ty, branch.span) };
            self.system.post(Constraint::Convert { from: branch.ty, to: ty, blame });
        }
        Term { kind: TermKind::Ternary(Box::new([condition, then, otherwise])), ty, span }
    }

    fn cast(&mut self, kind: ast::CastKind, operand: &ast::Expr, target: &ast::TypeExpr, span: Span) -> Term {
        validate::check_any(self.program, self.context, target);
        let (value, written) = (self.term(operand), self.written_type(target));
        let ty = self.type_in_expression(written, target.span);
        let result = match kind {
            ast::CastKind::Coerce | ast::CastKind::Forced => ty,
            ast::CastKind::Conditional => self.program.optional_of(ty),
            ast::CastKind::Is => self.program.bool_type(),
        };
        match kind {
            // `x as AnyObject` takes any value.
            ast::CastKind::Coerce if ty == Type::ANY_OBJECT => {}
            ast::CastKind::Coerce => {
                let blame = Blame::new(value.ty, ty, value.span);
                self.system.post(Constraint::Coerce { from: value.ty, to: ty, blame });
            }
            // In `node as? Leaf`, the generic arguments are those of the value's own class.
            _ if !self.solver.is_decided(ty) => {
                self.system.post(Constraint::Convert { from: ty, to: value.ty, blame: Blame::new(value.ty, ty, span) });
            }
            _ => {}
        }
        if let ast::TypeKind::Named { base: None, name, .. } = target.kind
            && name.name == "Self"
            && kind != ast::CastKind::Coerce
            && let Named::DynamicType(dynamic) = self.dynamic_self(&name.into())
        {
            return Term { kind: TermKind::CastToSelf(kind, Box::new(value), ty, Box::new(dynamic)), ty: result, span };
        }
        value.with(Operation::Cast(kind, ty), result, span)
    }

    fn try_term(&mut self, kind: ast::TryKind, operand: &ast::Expr, span: Span) -> Term {
        let value = self.term(operand);
        let is_optional = kind == ast::TryKind::Optional && !self.is_delegation(&value);
        let ty = if is_optional { self.flattened(&value) } else { value.ty };
        value.with(Operation::Try(kind), ty, span)
    }

    /// Whether it is a call of `self.init` or `super.init`.
    fn is_delegation(&self, term: &Term) -> bool {
        matches!(term.kind, TermKind::Use { site, .. } if matches!(self.system.sites[site].via, Via::SelfInit | Via::SuperInit))
    }
}
