//! Sequences of operands and infix operators, folded by precedence; and prefix operators.

use super::{Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{CastKind, Expr, ExprKind, Fixity, Ident, TryKind};
use crate::operators::{GroupId, Winner};
use crate::token::{Kw, Tok, Token};

/// Where an expression stands, which decides what ends it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    Anywhere,
    /// Before a statement's body, so that `{` starts no trailing closure.
    BeforeBody,
    /// As `BeforeBody`, and `=` ends it too.
    Pattern,
}

/// An operator that has its left operand and waits for its right.
struct Pending {
    left: Expr,
    infix: Infix,
    group: GroupId,
    token: Token,
}

enum Infix {
    Binary(Ident),
    Assign,
    /// `? then :`
    Ternary(Box<Expr>),
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        self.expr_in(Position::Anywhere)
    }

    pub(super) fn expr_in(&mut self, position: Position) -> Parsed<Expr> {
        self.nested(|p| match () {
            () if p.at_keyword(Kw::Try) => p.try_expr(position),
            () if p.at_await() => p.await_expr(position),
            () => p.chain(|p| p.sequence(position)),
        })
    }

    fn try_expr(&mut self, position: Position) -> Parsed<Expr> {
        let start = self.bump().start;
        let kind = if self.eat(Tok::PostfixQuestion) {
            TryKind::Optional
        } else if self.eat(Tok::PostfixBang) {
            TryKind::Forced
        } else {
            TryKind::Propagate
        };
        let value = Box::new(self.expr_in(position)?);
        Ok(self.expr_from(start, ExprKind::Try { kind, value }))
    }

    fn sequence(&mut self, position: Position) -> Parsed<Expr> {
        let mut pending: Vec<Pending> = Vec::new();
        let mut operand = self.prefix_expr(position)?;
        while let Some(group) = self.infix_group(position)? {
            self.add_link()?;
            while let Some(left) = pending.last()
                && self.winner(left, group)? == Winner::Left
                && let Some(left) = pending.pop()
            {
                operand = self.apply(left, operand);
            }
            if matches!(self.token.kind, Tok::Keyword(_)) {
                operand = self.cast(operand)?;
                continue;
            }
            let token = self.token;
            pending.push(Pending { left: operand, infix: self.infix()?, group, token });
            operand = self.right_operand(token, group, position)?;
        }
        Ok(pending.into_iter().rfold(operand, |right, left| self.apply(left, right)))
    }

    /// The precedence group of the current token, if it continues the sequence.
    fn infix_group(&mut self, position: Position) -> Parsed<Option<GroupId>> {
        Ok(match self.token.kind {
            Tok::Equals if position != Position::Pattern => Some(GroupId::ASSIGNMENT),
            Tok::Question => Some(GroupId::TERNARY),
            Tok::Keyword(Kw::Is | Kw::As) => Some(GroupId::CASTING),
            Tok::Operator(Fixity::Infix) => match self.operators.infix(self.ident_of(self.token).name) {
                None => return Err(self.unknown_operator(self.token, Fixity::Infix)),
                group => group,
            },
            _ => None,
        })
    }

    fn winner(&mut self, left: &Pending, right: GroupId) -> Parsed<Winner> {
        self.operators.winner(left.group, right).ok_or_else(|| {
            let (first, second) = (self.text_of(left.token), self.text());
            let reason = if left.group == right { "non-associative" } else { "in unordered precedence groups" };
            let message = format!("adjacent operators '{first}' and '{second}' are {reason}");
            self.report(Diagnostic::error(self.span(), message).with_hint("add parentheses"))
        })
    }

    fn infix(&mut self) -> Parsed<Infix> {
        if self.eat(Tok::Equals) {
            return Ok(Infix::Assign);
        }
        if !self.eat(Tok::Question) {
            return Ok(Infix::Binary(self.bump_ident()));
        }
        let then = self.expr()?;
        self.expect(Tok::Colon, "':' after '? …' in a ternary expression")?;
        Ok(Infix::Ternary(Box::new(then)))
    }

    fn right_operand(&mut self, operator: Token, group: GroupId, position: Position) -> Parsed<Expr> {
        if !self.at_keyword(Kw::Try) && !self.at_await() {
            return self.prefix_expr(position);
        }
        if group != GroupId::TERNARY && !self.operators.group(group).is_assignment {
            let message = format!("'{}' cannot appear to the right of '{}'", self.text(), self.text_of(operator));
            self.report(Diagnostic::error(self.span(), message).with_hint("move it to the start of the expression"));
        }
        self.expr_in(position)
    }

    fn apply(&self, pending: Pending, right: Expr) -> Expr {
        let span = pending.left.span.to(right.span);
        let (left, continues_chain) = match pending.left.kind {
            ExprKind::OptionalChain(chain) if self.operators.group(pending.group).is_assignment => (chain, true),
            _ => (Box::new(pending.left), false),
        };
        let right = Box::new(right);
        let kind = match pending.infix {
            Infix::Binary(operator) => ExprKind::Binary { operator, left, right },
            Infix::Assign => ExprKind::Assign { target: left, value: right },
            Infix::Ternary(then) => ExprKind::Ternary { condition: left, then, otherwise: right },
        };
        let expr = Expr { kind, span };
        if continues_chain { Expr { kind: ExprKind::OptionalChain(Box::new(expr)), span } } else { expr }
    }

    fn cast(&mut self, value: Expr) -> Parsed<Expr> {
        let kind = if self.bump().kind == Tok::Keyword(Kw::Is) {
            CastKind::Is
        } else if self.eat(Tok::PostfixQuestion) {
            CastKind::Conditional
        } else if self.eat(Tok::PostfixBang) {
            CastKind::Forced
        } else {
            CastKind::Coerce
        };
        let ty = Box::new(self.ty()?);
        Ok(self.expr_from(value.span.start, ExprKind::Cast { kind, value: Box::new(value), ty }))
    }

    fn prefix_expr(&mut self, position: Position) -> Parsed<Expr> {
        let start = self.token.start;
        let kind = match self.token.kind {
            Tok::Operator(Fixity::Prefix) if self.text() == "&" => ExprKind::Inout(self.prefixed(position)?),
            Tok::Operator(Fixity::Prefix) => self.prefix_operator(position)?,
            Tok::Ident if self.at_await() => return self.await_expr(position),
            Tok::Ident if self.is_followed_on_line(|next| matches!(next, Tok::Ident | Tok::Keyword(Kw::SelfValue))) => {
                match self.text() {
                    "consume" => ExprKind::Consume(self.prefixed(position)?),
                    "copy" => ExprKind::Copy(self.prefixed(position)?),
                    "any" | "some" => ExprKind::Type(Box::new(self.ty()?)),
                    "each" => return Err(self.unsupported_pack()),
                    _ => return self.postfix_expr(position),
                }
            }
            _ => return self.postfix_expr(position),
        };
        Ok(self.expr_from(start, kind))
    }

    /// The operand of the current token.
    fn prefixed(&mut self, position: Position) -> Parsed<Box<Expr>> {
        self.bump();
        self.nested(|p| p.prefix_expr(position)).map(Box::new)
    }

    fn prefix_operator(&mut self, position: Position) -> Parsed<ExprKind> {
        let operator = self.declared_operator(Fixity::Prefix)?;
        let operand = self.prefixed(position)?;
        Ok(match operand.kind {
            ExprKind::Int(value) if operator.name == "-" => ExprKind::Int(-value),
            ExprKind::Float(double, single) if operator.name == "-" => ExprKind::Float(-double, -single),
            _ => ExprKind::Prefix { operator, operand },
        })
    }

    /// The current token, which must be an operator declared with `fixity`.
    pub(super) fn declared_operator(&mut self, fixity: Fixity) -> Parsed<Ident> {
        let operator = self.ident_of(self.token);
        match self.operators.is_declared(operator.name, fixity) {
            true => Ok(operator),
            false => Err(self.unknown_operator(self.token, fixity)),
        }
    }

    fn unknown_operator(&mut self, token: Token, fixity: Fixity) -> super::Reported {
        let Ident { name, span } = self.ident_of(token);
        if fixity == Fixity::Postfix && self.operators.is_declared(name, Fixity::Infix) {
            return self.lopsided_operator(token);
        }
        let kind = match fixity {
            Fixity::Prefix => "prefix operator",
            Fixity::Infix => "operator",
            Fixity::Postfix => "postfix operator",
        };
        let error = Diagnostic::error(span, format!("cannot find {kind} '{name}' in scope"));
        self.report(match name.as_str() {
            "++" => error.with_hint("write '+= 1'"),
            "--" => error.with_hint("write '-= 1'"),
            ".." => error.with_hint("ranges are written with '..<' or '...'"),
            "**" => error.with_hint("use 'pow'"),
            "<" if self.peek(1).kind == Tok::Pound => Diagnostic::error(span, "editor placeholder in source file"),
            _ => error,
        })
    }

    pub(super) fn expr_from(&self, start: u32, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span_from(start) }
    }
}
