//! Patterns: those that declare names, and those that match values.

use super::expr::Position;
use super::{Parsed, Parser};
use crate::ast::{CastKind, Expr, ExprKind, Mutability, Pattern, PatternElement, PatternKind, TypeExpr, TypeKind};
use crate::token::{Kw, Tok};

impl Parser<'_> {
    /// A name, `_`, or a tuple of them.
    pub(super) fn binding_pattern(&mut self, mutability: Mutability) -> Parsed<Pattern> {
        let start = self.token.start;
        let kind = if self.eat(Tok::Underscore) {
            PatternKind::Wildcard
        } else if self.at(Tok::LParen) {
            self.tuple_pattern(|p| {
                let mutability = p.mutability().unwrap_or(mutability);
                p.binding_pattern(mutability)
            })?
        } else {
            PatternKind::Binding { name: self.ident("a variable name")?, mutability }
        };
        Ok(self.pattern_from(start, kind))
    }

    /// Takes `let` or `var`, if it is here.
    pub(super) fn mutability(&mut self) -> Option<Mutability> {
        if self.eat_keyword(Kw::Let) {
            Some(Mutability::Let)
        } else {
            self.eat_keyword(Kw::Var).then_some(Mutability::Var)
        }
    }

    /// A pattern after `case` or `catch`.
    pub(super) fn matching_pattern(&mut self) -> Parsed<Pattern> {
        self.pattern_under(None)
    }

    /// Under a `let` or `var` a name is a new variable; elsewhere it is a value to compare with.
    fn pattern_under(&mut self, binder: Option<Mutability>) -> Parsed<Pattern> {
        let start = self.token.start;
        let own_binder = self.mutability();
        if binder.is_some() && own_binder.is_some() {
            self.error(self.span_from(start), "'let' or 'var' cannot appear inside another 'let' or 'var' pattern");
        }
        self.chain(|p| {
            let mut kind = p.primary_pattern(own_binder.or(binder))?;
            loop {
                let pattern = p.pattern_from(start, kind);
                kind = if p.eat(Tok::PostfixQuestion) {
                    PatternKind::Optional(Box::new(pattern))
                } else if p.eat_keyword(Kw::As) {
                    PatternKind::As(Box::new(pattern), p.ty()?)
                } else {
                    return Ok(pattern);
                };
                p.add_link()?;
            }
        })
    }

    fn primary_pattern(&mut self, binder: Option<Mutability>) -> Parsed<PatternKind> {
        if self.eat(Tok::Underscore) {
            return Ok(PatternKind::Wildcard);
        }
        if self.eat_keyword(Kw::Is) {
            return Ok(PatternKind::Is(self.ty()?));
        }
        if self.at(Tok::LParen) && self.ends_pattern(self.past_group(0)) {
            return self.tuple_pattern(|p| p.pattern_under(binder));
        }
        if let Some(mutability) = binder
            && matches!(self.token.kind, Tok::Ident | Tok::Keyword(Kw::SelfValue))
            && self.ends_pattern(1)
        {
            return Ok(PatternKind::Binding { name: self.bump_ident(), mutability });
        }
        if let Some(ty) = self.attempt(|p| p.case_qualifier(binder.is_some())) {
            self.bump();
            let name = self.bump_ident();
            let has_payload = self.at_on_line(Tok::LParen);
            let payload = has_payload.then(|| self.pattern_elements(|p| p.pattern_under(binder))).transpose()?;
            return Ok(PatternKind::Case { ty, name, payload });
        }
        Ok(value_pattern(self.expr_in(Position::Pattern)?).kind)
    }

    /// Whether the token `ahead` ends a pattern, rather than going on with an expression.
    fn ends_pattern(&self, ahead: usize) -> bool {
        !matches!(self.peek(ahead).kind, Tok::Operator(_) | Tok::Dot | Tok::LParen | Tok::LBracket | Tok::PostfixBang)
    }

    /// If an enum case pattern is here, moves to the dot before its name and gives the type before that.
    fn case_qualifier(&mut self, is_under_binder: bool) -> Option<Option<TypeExpr>> {
        let start = self.token.start;
        let looks_like_type = !self.text().starts_with(char::is_lowercase);
        let mut ty = None;
        if !self.at(Tok::Dot) {
            loop {
                let name = self.at(Tok::Ident).then(|| self.bump_ident())?;
                let arguments = self.generic_arguments_in_expr().unwrap_or_default();
                ty = Some(self.type_from(start, TypeKind::Named { base: ty.map(Box::new), name, arguments }));
                self.add_link().ok()?;
                if self.peek(2).kind == Tok::LParen || !self.eat(Tok::Dot) {
                    break;
                }
            }
        }
        let has_name = self.at(Tok::Dot) && self.peek(1).kind.is_label() && self.peek(1).kind != Tok::Keyword(Kw::Init);
        let end = if self.peek(2).kind == Tok::LParen { self.past_group(2) } else { 2 };
        // `limits.upper(for: key)` is a call; only its spelling can tell it from a case.
        let binds = |ahead| matches!(self.peek(ahead).kind, Tok::Underscore | Tok::Keyword(Kw::Let | Kw::Var));
        let is_case = looks_like_type || is_under_binder || (2..end).any(binds);
        (has_name && is_case && self.ends_pattern(end)).then_some(ty)
    }

    fn tuple_pattern(&mut self, element: impl Fn(&mut Self) -> Parsed<Pattern>) -> Parsed<PatternKind> {
        let mut elements = self.pattern_elements(element)?;
        Ok(if elements.len() == 1 { elements.remove(0).pattern.kind } else { PatternKind::Tuple(elements) })
    }

    fn pattern_elements(&mut self, element: impl Fn(&mut Self) -> Parsed<Pattern>) -> Parsed<Vec<PatternElement>> {
        self.nested(|p| p.list(Tok::RParen, |p| Ok(PatternElement { label: p.label(), pattern: element(p)? })))
    }

    pub(super) fn pattern_from(&self, start: u32, kind: PatternKind) -> Pattern {
        Pattern { kind, span: self.span_from(start) }
    }
}

/// Reads a final `?` or `as Type`, which the expression parser has taken, as part of the pattern.
fn value_pattern(expr: Expr) -> Pattern {
    let span = expr.span;
    let kind = match expr.kind {
        ExprKind::OptionalChain(chain) if matches!(chain.kind, ExprKind::BindOptional(_)) => {
            return value_pattern(*chain);
        }
        ExprKind::BindOptional(value) => PatternKind::Optional(Box::new(value_pattern(*value))),
        ExprKind::Cast { kind: CastKind::Coerce, value, ty } => PatternKind::As(Box::new(value_pattern(*value)), *ty),
        _ => PatternKind::Expr(Box::new(expr)),
    };
    Pattern { kind, span }
}
