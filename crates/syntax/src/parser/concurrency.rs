//! `await`, `async` and the attributes that name global actors.

use super::expr::Position;
use super::{Parsed, Parser};
use crate::ast::{DeclKind, Expr, Ident, Modifiers, Mutability};
use crate::token::{Kw, Tok};
use crate::{Name, Span};

impl Parser<'_> {
    /// Whether the token is the operator `await`, and not a name that is spelled so.
    pub(super) fn at_await(&self) -> bool {
        self.at_word("await") && self.is_followed_on_line(starts_operand)
    }

    /// `await` and everything to its right.
    pub(super) fn await_expr(&mut self, position: Position) -> Parsed<Expr> {
        let start = self.bump().start;
        let value = self.expr_in(position)?;
        self.note_await(self.span_from(start));
        Ok(value)
    }

    pub(super) fn note_await(&mut self, covered: Span) {
        self.awaited.push(covered);
        self.has_awaited = true;
    }

    /// Runs the rule for a body, and also says whether that body awaits.
    pub(super) fn noting_awaits<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = std::mem::take(&mut self.has_awaited);
        let parsed = rule(self);
        (parsed, std::mem::replace(&mut self.has_awaited, outer))
    }

    /// The `async` of a signature.
    pub(super) fn eat_async(&mut self) -> bool {
        let is_let = self.peek(1).kind == Tok::Keyword(Kw::Let) && self.token.starts_line();
        !is_let && self.eat_word("async")
    }

    /// The values of an `async let` are awaited without the word.
    pub(super) fn finish_async_let(&mut self, modifiers: &Modifiers, kind: &DeclKind, span: Span) {
        match kind {
            _ if !modifiers.is_async => {}
            DeclKind::Var(var) if var.mutability == Mutability::Let => {
                if let Some(binding) = var.bindings.iter().find(|binding| binding.value.is_none()) {
                    self.error(binding.span, "an 'async let' needs a value");
                }
                self.note_await(span);
            }
            _ => _ = self.error(span, "'async' goes before 'let', or after a function's parameters"),
        }
    }

    pub(super) fn is_global_actor(&self, attribute: Ident) -> bool {
        attribute.name == "MainActor" || self.operators.global_actors.contains(&attribute.name)
    }

    /// Just after an `@`: the name of the type that follows, if the attribute is `@globalActor`.
    pub(super) fn declared_global_actor(&mut self) -> Option<Name> {
        self.eat_word("globalActor").then_some(())?;
        self.attributes().ok()?;
        self.modifiers().ok()?;
        self.bump();
        Some(self.ident("a type name").ok()?.name)
    }
}

fn starts_operand(token: Tok) -> bool {
    match token {
        Tok::Keyword(keyword) => !matches!(keyword, Kw::In | Kw::Is | Kw::As | Kw::Else | Kw::Where),
        Tok::Operator(fixity) => fixity == crate::ast::Fixity::Prefix,
        Tok::RParen | Tok::RBracket | Tok::RBrace | Tok::Comma | Tok::Colon | Tok::Semicolon => false,
        Tok::Equals | Tok::Question | Tok::PostfixQuestion | Tok::PostfixBang | Tok::Eof => false,
        _ => true,
    }
}
