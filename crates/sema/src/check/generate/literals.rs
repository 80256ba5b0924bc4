//! Literals, whose types stay open until the search decides them.

use unicode_segmentation::UnicodeSegmentation;

use super::*;

/// For a literal that has no parts.
pub(super) fn kind_of(expr: &ast::Expr) -> Option<Literal> {
    Some(match &expr.kind {
        ast::ExprKind::Int(_) => Literal::Integer,
        ast::ExprKind::Float(..) => Literal::Float,
        ast::ExprKind::Bool(_) => Literal::Bool,
        ast::ExprKind::Nil => Literal::Nil,
        ast::ExprKind::String(text) if text.chars().take(2).count() == 1 => Literal::Scalar,
        ast::ExprKind::String(text) if text.graphemes(true).take(2).count() == 1 => Literal::Character,
        ast::ExprKind::String(_) => Literal::String,
        _ => return None,
    })
}

impl Checker<'_> {
    fn literal_type(&mut self, kind: Literal, span: Span) -> Type {
        let ty = self.solver.fresh_literal(kind);
        self.system.post(Constraint::Literal { ty, kind, span });
        ty
    }

    pub(super) fn literal(&mut self, expr: &ast::Expr) -> Term {
        let ty = self.literal_type(kind_of(expr).unwrap_or(Literal::Nil), expr.span);
        Term { kind: TermKind::Literal(expr.kind.clone()), ty, span: expr.span }
    }

    /// A literal that can have the known type `ty` needs no search.
    pub fn literal_of_type(&mut self, expr: &ast::Expr, ty: Type) -> Option<Expr> {
        let contents = self.program.contents(ty);
        let kind = kind_of(expr).filter(|_| !contents.variable && !contents.error)?;
        self.solver.accepts(ty, kind).then(|| self.write_constant(&expr.kind, ty, expr.span))
    }

    pub(super) fn interpolation(&mut self, parts: &[ast::StringPart], span: Span) -> Term {
        let (ty, string) = (self.literal_type(Literal::Interpolation, span), self.program.string_type());
        let is_plain = |part: &ast::StringPart| !matches!(part, ast::StringPart::Arguments(..));
        let is_customised =
            !span.is_prelude() && !self.program.user_members(Name::new("appendInterpolation")).is_empty();
        if is_customised || !parts.iter().all(is_plain) {
            let body = self.defer(BodyKind::Interpolation, interpolations::appending_block(parts, span), ty);
            self.system.bodies[body].inputs.push(ty);
            return Term { kind: TermKind::Branches(body), ty, span };
        }
        let part = |part: &ast::StringPart| match part {
            ast::StringPart::Text(text) => {
                Some(self.done(Expr::new(ExprKind::String(text.as_str().into()), string, span)))
            }
            ast::StringPart::Value(value) => Some(self.term(value)),
            ast::StringPart::Arguments(..) => None,
        };
        Term { kind: TermKind::Interpolation(parts.iter().filter_map(part).collect()), ty, span }
    }

    /// The value that `#line` or one of its kin stands for.
    pub(super) fn magic(&self, magic: ast::Magic, span: Span) -> ast::Expr {
        let place = self.program.source_location(span);
        let kind = match magic {
            ast::Magic::Function => ast::ExprKind::String(self.function_name()),
            ast::Magic::File => ast::ExprKind::String(place.path),
            ast::Magic::FileId => ast::ExprKind::String(place.file_id),
            ast::Magic::Line => ast::ExprKind::Int(place.line),
            ast::Magic::Column => ast::ExprKind::Int(place.column),
            ast::Magic::SourceLocation => {
                let parts = [ast::Magic::FileId, ast::Magic::File, ast::Magic::Line, ast::Magic::Column];
                let part = |it| ast::Argument { label: None, value: self.magic(it, span), is_trailing: false };
                let name = ast::Ident { name: Name::new("_at"), span: Span { file: span.file.generated(), ..span } };
                let callee = Box::new(ast::Expr { kind: ast::ExprKind::ImplicitMember(name.into()), span });
                ast::ExprKind::Call { callee, arguments: parts.map(part).into() }
            }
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
        Term { kind: TermKind::Array(self.elements(elements.iter(), element)), ty, span }
    }

    pub(super) fn dictionary(&mut self, entries: &[(ast::Expr, ast::Expr)], span: Span) -> Term {
        let ty = self.literal_type(Literal::Dictionary, span);
        let (key, value) = self.solver.dictionary_literal_entry(ty);
        for (ty, default) in [(key, self.program.known_type(Known::AnyHashable, &[])), (value, Type::ANY)] {
            self.system.post(Constraint::Decide { ty, default: Some(default), span });
        }
        let keys = self.elements(entries.iter().map(|entry| &entry.0), key);
        let values = self.elements(entries.iter().map(|entry| &entry.1), value);
        let entries = keys.into_iter().zip(values).map(<[Term; 2]>::from);
        Term { kind: TermKind::Dictionary(entries.collect()), ty, span }
    }
}
