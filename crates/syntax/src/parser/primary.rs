//! Primary expressions: literals, names, tuples and key paths.

use super::expr::Position;
use super::postfix::name_expr;
use super::{Parsed, Parser};
use crate::ast::{Expr, ExprKind, Ident, Magic, StringPart, TypeExpr, TypeKind};
use crate::lexer::{float_value, int_value};
use crate::token::{Kw, Tok};
use crate::{Diagnostic, Name};

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        let kind = match self.token.kind {
            Tok::Ident => {
                self.note_anonymous_param();
                ExprKind::Name(self.name_ref())
            }
            Tok::Int => self.number(int_value(self.text()).map(ExprKind::Int))?,
            Tok::Float => {
                self.number(float_value(self.text()).map(|(double, single)| ExprKind::Float(double, single)))?
            }
            Tok::Quote => self.string()?,
            Tok::Keyword(Kw::True) => self.single(ExprKind::Bool(true)),
            Tok::Keyword(Kw::False) => self.single(ExprKind::Bool(false)),
            Tok::Keyword(Kw::Nil) => self.single(ExprKind::Nil),
            Tok::Keyword(Kw::SelfValue) => self.single(ExprKind::SelfValue),
            Tok::Keyword(Kw::Super) => self.super_expr()?,
            Tok::Keyword(Kw::If | Kw::Switch) => self.branching_expr()?,
            Tok::Keyword(Kw::Repeat) if self.peek(1).kind != Tok::LBrace => return Err(self.unsupported_pack()),
            Tok::Underscore => self.single(ExprKind::Discard),
            Tok::Dot => self.implicit_member()?,
            Tok::LParen => self.parenthesized()?,
            Tok::LBracket => self.collection()?,
            Tok::LBrace => return self.closure(),
            Tok::Backslash => self.key_path()?,
            Tok::Pound if self.at_test_macro() => self.test_macro()?,
            Tok::Pound => self.pound_expr()?,
            Tok::At => ExprKind::Type(Box::new(self.ty()?)),
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.expr_from(start, kind))
    }

    fn single(&mut self, kind: ExprKind) -> ExprKind {
        self.bump();
        kind
    }

    fn number(&mut self, value: Option<ExprKind>) -> Parsed<ExprKind> {
        let value = value.ok_or_else(|| self.error(self.span(), "this number is too large"))?;
        Ok(self.single(value))
    }

    fn string(&mut self) -> Parsed<ExprKind> {
        self.bump();
        let mut parts = Vec::new();
        loop {
            let start = self.bump().start;
            let text = self.lexer.texts.remove(&start).unwrap_or_default();
            let is_last = self.eat(Tok::Unquote);
            if is_last && parts.is_empty() {
                return Ok(ExprKind::String(text));
            }
            if !text.is_empty() {
                parts.push(StringPart::Text(text));
            }
            if is_last {
                return Ok(ExprKind::Interpolation(parts));
            }
            parts.push(self.interpolated()?);
        }
    }

    fn interpolated(&mut self) -> Parsed<StringPart> {
        let start = self.token.start;
        let mut arguments = self.arguments(Tok::RParen)?;
        let span = self.span_from(start);
        match arguments.as_slice() {
            [] => Err(self.error(span, "expected an expression in the string interpolation")),
            [only] if only.label.is_none() => Ok(StringPart::Value(arguments.remove(0).value)),
            _ => Ok(StringPart::Arguments(arguments, span)),
        }
    }

    fn super_expr(&mut self) -> Parsed<ExprKind> {
        self.bump();
        match self.token.kind {
            Tok::Dot | Tok::LBracket => Ok(ExprKind::Super),
            _ => Err(self.expected("'.' or '[' after 'super'")),
        }
    }

    fn branching_expr(&mut self) -> Parsed<ExprKind> {
        let follows_try = |p: &Self| p.lexer.source[..p.previous.start as usize].ends_with("try");
        let is_allowed = match self.previous.kind {
            Tok::Equals | Tok::Keyword(Kw::Return | Kw::Throw | Kw::Try) => true,
            Tok::PostfixQuestion | Tok::PostfixBang => follows_try(self),
            _ if self.token.starts_line() => return Err(self.expected("an expression")),
            _ => false,
        };
        if !is_allowed {
            let message = format!("'{}' may only be used as a value that is returned, thrown or assigned", self.text());
            return Err(self.error(self.span(), message));
        }
        Ok(if self.at_keyword(Kw::If) { ExprKind::If(self.if_chain()?) } else { ExprKind::Switch(self.switch()?) })
    }

    fn implicit_member(&mut self) -> Parsed<ExprKind> {
        let start = self.bump().start;
        if self.at(Tok::Int) {
            let digits = self.text();
            let error = Diagnostic::error(self.span_from(start), format!("'.{digits}' is not a valid number"));
            return Err(self.report(error.with_hint(format!("write '0.{digits}'"))));
        }
        Ok(ExprKind::ImplicitMember(self.member_name()?))
    }

    fn parenthesized(&mut self) -> Parsed<ExprKind> {
        if self.at_function_type() {
            return Ok(ExprKind::Type(Box::new(self.ty()?)));
        }
        let mut elements = self.arguments(Tok::RParen)?;
        if elements.len() == 1 {
            return Ok(ExprKind::Paren(Box::new(elements.remove(0).value)));
        }
        Ok(ExprKind::Tuple(elements))
    }

    fn collection(&mut self) -> Parsed<ExprKind> {
        let opener = self.bump();
        let kind = if self.eat(Tok::Colon) {
            ExprKind::Dictionary(Vec::new())
        } else if self.at(Tok::RBracket) {
            ExprKind::Array(Vec::new())
        } else {
            let first = self.list_element()?;
            if self.at(Tok::Colon) {
                let first = self.dictionary_entry(first)?;
                ExprKind::Dictionary(self.elements_after(first, |p| p.expr().and_then(|key| p.dictionary_entry(key)))?)
            } else {
                ExprKind::Array(self.elements_after(first, Self::list_element)?)
            }
        };
        self.close(opener, Tok::RBracket)?;
        Ok(kind)
    }

    fn dictionary_entry(&mut self, key: Expr) -> Parsed<(Expr, Expr)> {
        self.expect(Tok::Colon, "':' after the dictionary key")?;
        Ok((key, self.list_element()?))
    }

    /// The rest of a collection literal, which may end with a comma.
    fn elements_after<T>(&mut self, first: T, element: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut elements = vec![first];
        while self.eat(Tok::Comma) && !self.at(Tok::RBracket) {
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    fn key_path(&mut self) -> Parsed<ExprKind> {
        let backslash = self.span();
        self.bump();
        let root = match self.token.kind {
            Tok::Dot => None,
            Tok::Ident => {
                let name = self.bump_ident();
                let arguments = self.generic_arguments_in_expr().unwrap_or_default();
                let span = self.span_from(name.span.start);
                Some(TypeExpr { kind: TypeKind::Named { base: None, name, arguments }, span })
            }
            _ => Some(self.primary_type()?),
        };
        // `\.[0]` and `\.self` start with a dot that selects no member.
        if self.at(Tok::Dot) && matches!(self.peek(1).kind, Tok::LBracket | Tok::Keyword(Kw::SelfValue)) {
            self.bump();
            self.eat_keyword(Kw::SelfValue);
        }
        let subject = name_expr(Ident { name: Name::new("$root"), span: backslash });
        let path = self.suffixes(subject, Position::BeforeBody)?;
        Ok(ExprKind::KeyPath { root: root.map(Box::new), path: Box::new(path) })
    }

    fn pound_expr(&mut self) -> Parsed<ExprKind> {
        let (text, span) = (self.text(), self.span());
        let magic = match text {
            "#function" => Magic::Function,
            "#file" if self.has_concise_file => Magic::FileId,
            "#file" | "#filePath" => Magic::File,
            "#fileID" => Magic::FileId,
            "#line" => Magic::Line,
            "#column" => Magic::Column,
            "#_sourceLocation" => Magic::SourceLocation,
            "#available" | "#unavailable" => {
                return Err(self.error(span, format!("'{text}' may only be a condition of 'if', 'guard' or 'while'")));
            }
            "#selector" | "#keyPath" => {
                return Err(self.unsupported(span, &format!("Objective-C's '{text}'"), "pass a closure"));
            }
            _ => {
                return Err(self.unsupported(
                    span,
                    &format!("the macro '{text}'"),
                    "write out the code that it stands for",
                ));
            }
        };
        Ok(self.single(ExprKind::Magic(magic)))
    }
}
