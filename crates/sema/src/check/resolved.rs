//! What an expression names before it is called or read, and its use as a value.

use super::arguments::Style;
use super::*;

/// What a name, a member or any other expression stands for.
#[derive(Clone)]
pub(super) enum Resolved {
    Value(Expr),
    Type(Type),
    /// `Self` in a class: written as a type, but a value at run time.
    DynamicType(Expr),
    Module(ModuleId),
    Overloads(Overloads),
    /// An instance method named through its type.
    Unapplied(Type, ast::Ident),
}

#[derive(Clone)]
pub(super) struct Overloads {
    pub name: ast::Ident,
    pub candidates: Vec<Candidate>,
    pub base: Option<Expr>,
    pub via: Via,
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub entity: Entity,
    /// The generic arguments that the base decides.
    pub outer: Vec<Type>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Via {
    /// A bare name, behind which there may be globals.
    Name,
    Member,
    Super,
    SuperInit,
    SelfInit,
}

impl Resolved {
    pub fn via(self, via: Via) -> Resolved {
        match self {
            Resolved::Overloads(overloads) => Resolved::Overloads(Overloads { via, ..overloads }),
            other => other,
        }
    }
}

impl Checker<'_> {
    pub(super) fn resolve(&mut self, expr: &ast::Expr, hint: Option<Type>) -> Resolved {
        match &expr.kind {
            ast::ExprKind::Name(name) if !syntax::is_operator(name.ident.name) => self.resolve_name(name),
            ast::ExprKind::Member { base, member } => self.resolve_member(base, member, hint),
            ast::ExprKind::ImplicitMember(name) => self.resolve_implicit_member(name.ident, hint),
            _ => match self.spells_type(expr).then(|| expr.to_type()).flatten() {
                Some(ty) => Resolved::Type(self.written_type(&ty)),
                None => Resolved::Value(self.infer(expr, hint)),
            },
        }
    }

    /// Whether an expression such as `[Int]` or `(A, B)?` is made of the names of types.
    pub(super) fn spells_type(&mut self, expr: &ast::Expr) -> bool {
        use ast::ExprKind::*;
        match &expr.kind {
            Type(_) => true,
            Name(name) => self.scopes.get(name.ident.name).is_none() && self.with_resolver(|it| it.knows(name.ident)),
            Member { base, .. } => {
                let (program, context) = (self.program, self.context);
                let mut hole = |_| crate::Type::ANY;
                let resolve = |ty| TypeResolver::new(program, context).with_holes(&mut hole).quietly().resolve(&ty);
                let spelled = self.spells_type(base).then(|| expr.to_type()).flatten().map(resolve);
                spelled.is_some_and(|ty| self.solver.reduce(ty) != crate::Type::ERROR)
            }
            Paren(inner) | OptionalChain(inner) | BindOptional(inner) => self.spells_type(inner),
            Array(elements) => elements.len() == 1 && self.spells_type(&elements[0]),
            Dictionary(entries) => entries.len() == 1 && self.spells_type(&entries[0].0),
            Tuple(elements) => elements.first().is_some_and(|first| self.spells_type(&first.value)),
            Binary { operator, left, .. } => operator.name == "&" && self.spells_type(left),
            _ => false,
        }
    }

    /// Whether naming the entity, with no arguments, reads a value.
    pub(super) fn is_value(&self, entity: Entity) -> bool {
        match entity {
            Entity::Var(_) => true,
            Entity::Case(case) => self.program.payload(case).is_empty(),
            Entity::Func(_) => false,
        }
    }

    pub(super) fn value_of(&mut self, resolved: Resolved, syntax: &ast::Expr, hint: Option<Type>) -> Expr {
        let span = syntax.span;
        let labels = match &syntax.kind {
            ast::ExprKind::Name(name)
            | ast::ExprKind::Member { member: name, .. }
            | ast::ExprKind::ImplicitMember(name) => name.labels.as_deref(),
            _ => None,
        };
        match resolved {
            Resolved::Value(value) => value,
            Resolved::Type(Type::ERROR) => Expr::error(span),
            Resolved::Type(_) | Resolved::DynamicType(_) => {
                let diagnostic = Diagnostic::error(span, "a type is not a value by itself");
                self.report(diagnostic.with_hint("add '()' to make an instance, or '.self' to refer to the type"))
            }
            Resolved::Module(_) => self.error(span, "a module is not a value"),
            Resolved::Unapplied(ty, name) => self.unapplied_method(ty, name, syntax),
            Resolved::Overloads(mut overloads) => {
                if labels.is_some() || !overloads.candidates.iter().any(|candidate| self.is_value(candidate.entity)) {
                    return self.function_reference(overloads, labels, hint, span);
                }
                overloads.candidates.retain(|candidate| self.is_value(candidate.entity));
                self.apply(overloads, Vec::new(), Style::Call, hint, span)
            }
        }
    }
}
