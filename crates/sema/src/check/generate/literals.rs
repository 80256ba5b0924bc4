//! Literals, whose types stay open until the search decides them.

use unicode_segmentation::UnicodeSegmentation;

use super::*;

/// For a literal that has no parts.
pub(super) fn kind_of(expr: &ast::Expr) -> Option<Literal> {
    Some(match &expr.kind {
        ast::ExprKind::Int(_) => Literal::Integer,
        ast::ExprKind::Float(_) => Literal::Float,
        ast::ExprKind::Bool(_) => Literal::Bool,
        ast::ExprKind::Nil => Literal::Nil,
        ast::ExprKind::String(text) if text.chars().take(2).count() == 1 => Literal::Scalar,
        ast::ExprKind::String(text) if text.graphemes(true).take(2).count() == 1 => Literal::Character,
        ast::ExprKind::String(_) => Literal::String,
        _ => return None,
    })
}

fn constant(expr: &ast::Expr) -> ExprKind {
    match &expr.kind {
        ast::ExprKind::Int(value) => ExprKind::Integer(*value),
        ast::ExprKind::Float(value) => ExprKind::Float(*value),
        ast::ExprKind::String(text) => ExprKind::String(text.as_str().into()),
        ast::ExprKind::Bool(value) => ExprKind::Bool(*value),
        _ => ExprKind::Nil,
    }
}

impl Checker<'_> {
    fn literal_type(&mut self, kind: Literal, span: Span) -> Type {
        let ty = self.solver.fresh_literal(kind);
        self.system.post(Constraint::Literal { ty, kind, span });
        ty
    }

    pub(super) fn literal(&mut self, expr: &ast::Expr) -> Term {
        let ty = self.literal_type(kind_of(expr).unwrap_or(Literal::Nil), expr.span);
        Term { kind: TermKind::Literal(constant(expr)), ty, span: expr.span }
    }

    /// A literal that can have the known type `ty` needs no search.
    pub fn literal_of_type(&mut self, expr: &ast::Expr, ty: Type) -> Option<Expr> {
        let contents = self.program.contents(ty);
        let kind = kind_of(expr).filter(|_| !contents.variable && !contents.error)?;
        self.solver.accepts(ty, kind).then(|| self.write_literal(Expr::new(constant(expr), ty, expr.span)))
    }

    pub(super) fn interpolation(&mut self, parts: &[ast::StringPart], span: Span) -> Term {
        let (ty, string) = (self.literal_type(Literal::Interpolation, span), self.program.string_type());
        let part = |part: &ast::StringPart| match part {
            ast::StringPart::Text(text) => self.done(Expr::new(ExprKind::String(text.as_str().into()), string, span)),
            ast::StringPart::Value(value) => self.term(value),
        };
        Term { kind: TermKind::Interpolation(parts.iter().map(part).collect()), ty, span }
    }

    /// The literal that `#line` or one of its kin stands for.
    pub(super) fn magic(&self, magic: ast::Magic, span: Span) -> ast::Expr {
        let place = self.program.source_location(span);
        let kind = match magic {
            ast::Magic::Function => ast::ExprKind::String(self.function_name()),
            ast::Magic::File => ast::ExprKind::String(place.path),
            ast::Magic::FileId => ast::ExprKind::String(place.file_id),
            ast::Magic::Line => ast::ExprKind::Int(place.line),
            ast::Magic::Column => ast::ExprKind::Int(place.column),
        };
        ast::Expr { kind, span }
    }

    fn function_name(&self) -> String {
        match self.program.func(self.named_function).kind {
            FuncKind::Accessor(var, _) => self.program.full_name(Entity::Var(var)),
            _ => self.program.full_name(Entity::Func(self.named_function)),
        }
    }

    pub(super) fn array(&mut self, elements: &[ast::Expr], span: Span) -> Term {
        let ty = self.literal_type(Literal::Array, span);
        let element = self.solver.array_literal_element(ty);
        self.system.post(Constraint::Decide { ty: element, default: Some(Type::ANY), span });
        Term { kind: TermKind::Array(elements.iter().map(|it| self.element(it, element)).collect()), ty, span }
    }

    pub(super) fn dictionary(&mut self, entries: &[(ast::Expr, ast::Expr)], span: Span) -> Term {
        let ty = self.literal_type(Literal::Dictionary, span);
        let (key, value) = self.solver.dictionary_literal_entry(ty);
        for (ty, default) in [(key, self.program.known_type(Known::AnyHashable, &[])), (value, Type::ANY)] {
            self.system.post(Constraint::Decide { ty, default: Some(default), span });
        }
        let entries = entries.iter().map(|entry| [self.element(&entry.0, key), self.element(&entry.1, value)]);
        Term { kind: TermKind::Dictionary(entries.collect()), ty, span }
    }

    fn element(&mut self, expr: &ast::Expr, ty: Type) -> Term {
        let term = self.term(expr);
        self.require_conversion(&term, ty);
        term
    }
}
