//! Closures: capture lists, signatures and `$0`.

use super::decl::Container;
use super::postfix::name_expr;
use super::{Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{Block, Capture, Closure, ClosureParam, Effect, Expr, ExprKind, Ident};
use crate::token::{Kw, Tok};

/// More than any function takes; it keeps `$4000000000` from asking for that many parameters.
const MAX_ANONYMOUS_PARAMS: u32 = 1_000;

/// What `$0` means at the current place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AnonymousParams {
    OutsideClosure,
    /// The closure names its parameters.
    Named,
    /// How many the closure has used so far.
    Used(u32),
}

impl Parser<'_> {
    pub(super) fn closure(&mut self) -> Parsed<Expr> {
        let opener = self.bump();
        let mut closure = Closure::default();
        if self.at_closure_signature() {
            self.closure_signature(&mut closure)?;
        }
        let initial = if closure.params.is_some() { AnonymousParams::Named } else { AnonymousParams::Used(0) };
        let (body, awaits) =
            self.noting_awaits(|p| p.with_anonymous_params(initial, |p| Ok(p.statements(Container::Block))));
        let (statements, used) = body?;
        closure.is_async |= awaits;
        self.close(opener, Tok::RBrace)?;
        closure.body = Block { statements, span: self.span_from(opener.start) };
        closure.anonymous_params = used;
        Ok(self.expr_from(opener.start, ExprKind::Closure(Box::new(closure))))
    }

    /// Runs `rule` with its own meaning of `$0`, and also returns how many such names it used.
    pub(super) fn with_anonymous_params<T>(
        &mut self,
        initial: AnonymousParams,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<(T, u32)> {
        let outer = std::mem::replace(&mut self.anonymous_params, initial);
        let result = rule(self);
        match std::mem::replace(&mut self.anonymous_params, outer) {
            AnonymousParams::Used(count) => Ok((result?, count)),
            _ => Ok((result?, 0)),
        }
    }

    /// Counts the current token if it is `$n`.
    pub(super) fn note_anonymous_param(&mut self) {
        let text = self.text();
        let Some(index) = text.strip_prefix('$').and_then(|digits| digits.parse::<u32>().ok()) else { return };
        let problem = match &mut self.anonymous_params {
            AnonymousParams::Used(count) if index < MAX_ANONYMOUS_PARAMS => return *count = (*count).max(index + 1),
            AnonymousParams::Used(_) => "is past the last parameter that a closure may have",
            AnonymousParams::Named => "cannot be used inside a closure that has explicit parameters",
            AnonymousParams::OutsideClosure => "is not inside a closure",
        };
        self.error(self.span(), format!("anonymous closure argument '{text}' {problem}"));
    }

    fn at_closure_signature(&self) -> bool {
        let mut ahead = self.past_attributes(0);
        if self.peek(ahead).kind == Tok::LBracket {
            ahead = self.past_group(ahead);
        }
        let is_name =
            |ahead| matches!(self.peek(ahead).kind, Tok::Ident | Tok::Underscore | Tok::Keyword(Kw::SelfValue));
        if self.peek(ahead).kind == Tok::LParen {
            ahead = self.past_group(ahead);
        } else if is_name(ahead) {
            ahead += 1;
            // No statement starts with `name,`.
            if self.peek(ahead).kind == Tok::Comma {
                return true;
            }
        }
        let next = self.peek(ahead);
        matches!(next.kind, Tok::Keyword(Kw::In | Kw::Throws) | Tok::Arrow)
            || (self.text_of(next) == "async" && ahead > 0 && self.peek(ahead + 1).kind != Tok::Keyword(Kw::Let))
    }

    fn closure_signature(&mut self, closure: &mut Closure) -> Parsed<()> {
        let attributes = self.type_attributes()?;
        (closure.global_actor, closure.is_sendable) = (attributes.global_actor, attributes.is_sendable);
        if self.at(Tok::LBracket) {
            closure.captures = self.list(Tok::RBracket, Self::capture)?;
        }
        closure.params = match self.token.kind {
            Tok::LParen => Some(self.list(Tok::RParen, Self::typed_closure_param)?),
            Tok::Ident | Tok::Underscore | Tok::Keyword(Kw::SelfValue) => {
                Some(self.separated_by_commas(|p| Ok(ClosureParam { name: p.closure_param_name()?, ty: None }))?)
            }
            _ => None,
        };
        closure.is_async = self.eat_async();
        closure.throws = self.effect()? != Effect::None;
        closure.result = self.after(Tok::Arrow, Self::ty)?;
        self.expect(Tok::Keyword(Kw::In), "'in' after the closure's signature")
    }

    fn typed_closure_param(&mut self) -> Parsed<ClosureParam> {
        self.bump_if(self.at(Tok::Underscore) && self.peek(1).kind == Tok::Ident);
        Ok(ClosureParam { name: self.closure_param_name()?, ty: self.after(Tok::Colon, Self::param_type)? })
    }

    fn closure_param_name(&mut self) -> Parsed<Ident> {
        if self.at(Tok::LParen) {
            let error = Diagnostic::error(self.span(), "a closure parameter cannot be destructured");
            return Err(self.report(error.with_hint("name the tuple, and write 'let (a, b) = tuple' in the body")));
        }
        if self.at_keyword(Kw::SelfValue) { Ok(self.bump_ident()) } else { self.param_name() }
    }

    fn capture(&mut self) -> Parsed<Capture> {
        let has_ownership = matches!(self.peek(1).kind, Tok::Ident | Tok::Keyword(Kw::SelfValue) | Tok::LParen);
        let ownership = if has_ownership { self.ownership()? } else { None }.unwrap_or_default();
        let (name, itself) = self.rebound_name("a name to capture")?;
        if self.at(Tok::Dot) {
            let error = Diagnostic::error(self.span(), "a member can be captured only under a new name");
            return Err(self.report(error.with_hint("write '[name = value.member]'")));
        }
        let value = self.after(Tok::Equals, Self::expr)?.unwrap_or(itself);
        Ok(Capture { ownership, name, value })
    }

    /// A name or `self` that is being bound again, and the value that it has so far.
    pub(super) fn rebound_name(&mut self, what: &str) -> Parsed<(Ident, Expr)> {
        if self.at_keyword(Kw::SelfValue) {
            let name = self.bump_ident();
            return Ok((name, Expr { kind: ExprKind::SelfValue, span: name.span }));
        }
        let name = self.ident(what)?;
        Ok((name, name_expr(name)))
    }
}
