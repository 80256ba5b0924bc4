//! What follows a primary expression: members, calls, subscripts, `?`, `!` and trailing closures.

use super::expr::Position;
use super::{Parsed, Parser};
use crate::Name;
use crate::ast::{Argument, Expr, ExprKind, Fixity, Ident, NameRef, TypeExpr};
use crate::token::{Kw, Tok};

impl Parser<'_> {
    pub(super) fn postfix_expr(&mut self, position: Position) -> Parsed<Expr> {
        self.chain(|p| {
            let primary = p.primary()?;
            p.suffixes(primary, position)
        })
    }

    pub(super) fn suffixes(&mut self, mut expr: Expr, position: Position) -> Parsed<Expr> {
        let start = expr.span.start;
        let mut is_optional_chain = false;
        loop {
            let kind = match self.token.kind {
                Tok::Dot => self.member(expr)?,
                Tok::LParen if !self.token.starts_line() => {
                    ExprKind::Call { callee: Box::new(expr), arguments: self.call_arguments(Tok::RParen, position)? }
                }
                Tok::LBracket if !self.token.starts_line() => {
                    let arguments = self.call_arguments(Tok::RBracket, position)?;
                    ExprKind::Subscript { base: Box::new(expr), arguments }
                }
                Tok::LBrace if is_callable(&expr) && self.at_trailing_closure(position) => {
                    ExprKind::Call { callee: Box::new(expr), arguments: self.trailing_closures()? }
                }
                Tok::PostfixQuestion => {
                    self.bump();
                    is_optional_chain = true;
                    ExprKind::BindOptional(Box::new(expr))
                }
                Tok::PostfixBang => {
                    self.bump();
                    ExprKind::ForceUnwrap(Box::new(expr))
                }
                Tok::Operator(Fixity::Postfix) => {
                    let operator = self.declared_operator(Fixity::Postfix)?;
                    self.bump();
                    ExprKind::Postfix { operator, operand: Box::new(expr) }
                }
                _ if is_optional_chain => return Ok(self.expr_from(start, ExprKind::OptionalChain(Box::new(expr)))),
                _ => return Ok(expr),
            };
            self.add_link()?;
            expr = self.expr_from(start, kind);
        }
    }

    fn member(&mut self, base: Expr) -> Parsed<ExprKind> {
        let base = Box::new(base);
        self.bump();
        if self.at(Tok::Int) {
            let index = self.text().parse().map_err(|_| self.expected("a tuple index"))?;
            self.bump();
            return Ok(ExprKind::TupleIndex { base, index });
        }
        Ok(ExprKind::Member { base, member: self.member_name()? })
    }

    /// The name after a dot, which may be a keyword.
    pub(super) fn member_name(&mut self) -> Parsed<NameRef> {
        if matches!(self.token.kind, Tok::Ident | Tok::Keyword(_)) && !self.token.starts_line() {
            return Ok(self.name_ref());
        }
        Err(self.expected("a member name after '.'"))
    }

    pub(super) fn name_ref(&mut self) -> NameRef {
        let ident = self.bump_ident();
        let generic_arguments = self.generic_arguments_in_expr().unwrap_or_default();
        NameRef { ident, generic_arguments, labels: self.compound_name_labels() }
    }

    /// A `<` opens generic arguments if they parse, and what follows could not be an operand.
    pub(super) fn generic_arguments_in_expr(&mut self) -> Option<Vec<TypeExpr>> {
        if !self.token.is_joined() || !self.at_operator("<") {
            return None;
        }
        self.attempt(|p| {
            let arguments = p.generic_arguments().ok()?;
            let ends_name = match p.token.kind {
                Tok::LParen | Tok::LBrace | Tok::Dot | Tok::Comma | Tok::Colon | Tok::Semicolon | Tok::Eof => true,
                Tok::Operator(_) => p.at_operator("&") || p.at_operator("==") || p.at_operator("!="),
                kind => kind.closes_group() || p.token.starts_line(),
            };
            if p.token.is_joined() && p.at_operator("?") {
                p.token.kind = Tok::PostfixQuestion;
            }
            (ends_name || p.at(Tok::PostfixQuestion)).then_some(arguments)
        })
    }

    /// The `(from:to:)` of `move(from:to:)`.
    fn compound_name_labels(&mut self) -> Option<Box<[Option<Name>]>> {
        if !self.at_on_line(Tok::LParen) {
            return None;
        }
        let is_label =
            |pair: &usize| self.peek(2 * pair + 1).kind.is_label() && self.peek(2 * pair + 2).kind == Tok::Colon;
        let count = (0..).take_while(is_label).count();
        if count == 0 || self.peek(2 * count + 1).kind != Tok::RParen {
            return None;
        }
        self.bump();
        let labels = (0..count).map(|_| self.label().map(|label| label.name)).collect();
        self.bump();
        Some(labels)
    }

    pub(super) fn call_arguments(&mut self, closer: Tok, position: Position) -> Parsed<Vec<Argument>> {
        let mut arguments = self.arguments(closer)?;
        if closer == Tok::RParen && self.at_trailing_closure(position) {
            arguments.append(&mut self.trailing_closures()?);
        }
        Ok(arguments)
    }

    /// A bracketed list of optionally labelled values.
    pub(super) fn arguments(&mut self, closer: Tok) -> Parsed<Vec<Argument>> {
        self.list(closer, |p| Ok(Argument { label: p.label(), value: p.list_element()?, is_trailing: false }))
    }

    /// An expression, or an operator standing alone as a function.
    pub(super) fn list_element(&mut self) -> Parsed<Expr> {
        let is_last = matches!(self.peek(1).kind, Tok::Comma | Tok::RParen | Tok::RBracket);
        if is_last && matches!(self.token.kind, Tok::Operator(_)) {
            return Ok(name_expr(self.bump_ident()));
        }
        self.expr()
    }

    fn at_trailing_closure(&self, position: Position) -> bool {
        if !self.at(Tok::LBrace) || self.at_observers() {
            return false;
        }
        if position == Position::Anywhere {
            return true;
        }
        // Before a body, braces are a closure only if what follows them cannot follow the body.
        if self.peek(1).starts_line() {
            return false;
        }
        let next = self.peek(self.past_group(0));
        match next.kind {
            Tok::Comma | Tok::Keyword(Kw::Where) => true,
            Tok::LBrace
            | Tok::Dot
            | Tok::LParen
            | Tok::LBracket
            | Tok::Keyword(Kw::Is | Kw::As)
            | Tok::Question
            | Tok::PostfixQuestion
            | Tok::PostfixBang
            | Tok::Operator(Fixity::Infix | Fixity::Postfix) => !next.starts_line(),
            _ => false,
        }
    }

    pub(super) fn trailing_closures(&mut self) -> Parsed<Vec<Argument>> {
        let mut closures = vec![Argument { label: None, value: self.closure()?, is_trailing: true }];
        while self.token.kind.is_label()
            && !self.at_keyword(Kw::Default)
            && self.peek(1).kind == Tok::Colon
            && self.peek(2).kind == Tok::LBrace
        {
            closures.push(Argument { label: self.label(), value: self.closure()?, is_trailing: true });
        }
        Ok(closures)
    }
}

pub(super) fn name_expr(ident: Ident) -> Expr {
    Expr { kind: ExprKind::Name(ident.into()), span: ident.span }
}

/// Simple literals take no trailing closure.
fn is_callable(expr: &Expr) -> bool {
    use ExprKind::*;
    !matches!(expr.kind, Int(_) | Float(..) | Bool(_) | Nil | String(_) | Interpolation(_) | If(_) | Switch(_))
}
