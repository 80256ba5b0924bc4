//! Swift Testing's `#expect` and `#require`, which become calls of the library's functions of those names.
//!
//! ```text
//! #expect(cart.total == 3, "why")
//! #expect(_source: "cart.total == 3", _site: 120, _operand(cart.total, "cart.total", 120) == 3, "why")
//! ```
//!
//! `_operand` gives back its value and remembers it for the message. The operator stays where it was written, so the
//! condition means what it would mean anywhere else.

use super::expr::Position;
use super::postfix::name_expr;
use super::{Parsed, Parser};
use crate::ast::{Argument, Expr, ExprKind, Ident};
use crate::token::Tok;
use crate::{Name, Span};

const COMPARISONS: &[&str] = &["==", "!=", "<", "<=", ">", ">=", "===", "!=="];

impl Parser<'_> {
    pub(super) fn at_test_macro(&self) -> bool {
        self.at(Tok::Pound) && matches!(self.text(), "#expect" | "#require")
    }

    pub(super) fn test_macro(&mut self) -> Parsed<ExprKind> {
        let follows_await = self.text_of(self.previous) == "await";
        let name = self.bump_ident();
        let mut arguments = match self.at_on_line(Tok::LParen) {
            true => self.call_arguments(Tok::RParen, Position::Anywhere)?,
            false => self.trailing_closures()?,
        };
        let span = Span { file: name.span.file.generated(), ..name.span };
        let labelled = |label, kind| Argument {
            label: Some(Ident { name: Name::new(label), span }),
            value: Expr { kind, span },
            is_trailing: false,
        };
        let awaits = |argument: &Argument| matches!(&argument.value.kind, ExprKind::Closure(it) if it.is_async);
        let is_async = follows_await || arguments.iter().any(awaits);
        let added = match arguments.first_mut().filter(|first| first.label.is_none() && !first.is_trailing) {
            Some(Argument { value: condition, .. }) => {
                let source = self.lexer.source[condition.span.range()].to_owned();
                self.note_operands(condition, span);
                vec![labelled("_source", ExprKind::String(source)), labelled("_site", ExprKind::Int(span.start.into()))]
            }
            // Among overloads, async code would prefer the async one and have to await it, whatever its closure does.
            None if is_async => vec![labelled("_awaiting", ExprKind::Tuple(Vec::new()))],
            None => Vec::new(),
        };
        arguments.splice(0..0, added);
        Ok(ExprKind::Call { callee: Box::new(name_expr(name)), arguments })
    }

    /// Passes the sides of a comparison through `_operand`, unless the source already shows their values.
    fn note_operands(&self, condition: &mut Expr, site: Span) {
        let operands = match &mut condition.kind {
            ExprKind::Try { value, .. } | ExprKind::Paren(value) => return self.note_operands(value, site),
            ExprKind::Binary { operator, left, right } if COMPARISONS.contains(&operator.name.as_str()) => {
                [left, right]
            }
            _ => return,
        };
        for operand in operands.into_iter().filter(|operand| has_own_type(operand)) {
            let constant = |kind| Expr { kind, span: site };
            let source = ExprKind::String(self.lexer.source[operand.span.range()].to_owned());
            let values = [(**operand).clone(), constant(source), constant(ExprKind::Int(site.start.into()))];
            operand.kind = ExprKind::Call {
                callee: Box::new(name_expr(Ident { name: Name::new("_operand"), span: site })),
                arguments: values.map(|value| Argument { label: None, value, is_trailing: false }).into(),
            };
        }
    }
}

/// Whether it is a name, or a chain that starts from one. Literals and `.member`s take their type from the other side.
fn has_own_type(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(_) | ExprKind::SelfValue => true,
        ExprKind::Member { member, .. } if member.ident.name == "self" => false,
        ExprKind::Member { base: inner, .. }
        | ExprKind::TupleIndex { base: inner, .. }
        | ExprKind::Subscript { base: inner, .. }
        | ExprKind::Call { callee: inner, .. }
        | ExprKind::ForceUnwrap(inner)
        | ExprKind::BindOptional(inner)
        | ExprKind::OptionalChain(inner) => has_own_type(inner),
        _ => false,
    }
}
