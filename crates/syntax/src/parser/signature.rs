//! Signatures: generic parameters, parameters, effects and `where` clauses.

use super::{Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{
    Effect, GenericParam, Generics, Ident, Param, Requirement, RequirementKind, Signature, TypeExpr, TypeKind,
};
use crate::token::{Kw, Tok};

/// When a parameter has an argument label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Labels {
    ByDefault,
    /// Only when it is written before the name, as in subscripts.
    WhenSpelled,
    /// As in operators.
    Never,
}

impl Parser<'_> {
    pub(super) fn signature(&mut self, labels: Labels) -> Parsed<Signature> {
        let generic_params = self.generic_params()?;
        if !self.at(Tok::LParen) {
            return Err(self.expected("'(' to start the parameter list"));
        }
        let params = self.list(Tok::RParen, |p| p.param(labels))?;
        let is_async = self.eat_async();
        let (effect, thrown) = self.typed_effect()?;
        let result = self.after(Tok::Arrow, Self::ty)?;
        if self.at_keyword(Kw::Throws) || self.at_keyword(Kw::Rethrows) || self.at_misplaced_async() {
            return Err(self.error(self.span(), format!("'{}' must come before '->'", self.text())));
        }
        if result.is_none() && self.at(Tok::Colon) {
            return Err(self.expected("'->' before the result type"));
        }
        let generics = Generics { params: generic_params, requirements: self.where_clause()? };
        Ok(Signature { generics, params, is_async, effect, thrown, result })
    }

    fn param(&mut self, labels: Labels) -> Parsed<Param> {
        let attributes = self.attributes()?;
        if self.at_keyword(Kw::Inout) {
            let error = Diagnostic::error(self.span(), "'inout' belongs before the parameter's type");
            return Err(self.report(error.with_hint("write 'name: inout Type'")));
        }
        if !self.token.kind.is_label() {
            return Err(self.expected("a parameter name"));
        }
        let first = self.bump_ident();
        let second = self.token.kind.is_label().then(|| self.bump_ident());
        let has_label = labels == Labels::ByDefault || (labels == Labels::WhenSpelled && second.is_some());
        let label = (has_label && first.name != "_").then_some(first.name);
        self.expect(Tok::Colon, "':' and a type after the parameter's name")?;
        let ty = self.param_type()?;
        let default = self.after(Tok::Equals, Self::expr)?;
        Ok(Param {
            attributes,
            label,
            name: second.unwrap_or(first),
            ty,
            default,
            span: self.span_from(first.span.start),
        })
    }

    /// A name or `_`.
    pub(super) fn param_name(&mut self) -> Parsed<Ident> {
        if self.at(Tok::Underscore) { Ok(self.bump_ident()) } else { self.ident("a parameter name") }
    }

    /// The effect of a function type, a closure or a getter.
    pub(super) fn effect(&mut self) -> Parsed<Effect> {
        let (effect, thrown) = self.typed_effect()?;
        if let Some(thrown) = thrown {
            let construct = "typed 'throws' on anything but a function, an initialiser or 'do'";
            self.unsupported(thrown.span, construct, "write plain 'throws'");
        }
        Ok(effect)
    }

    pub(super) fn typed_effect(&mut self) -> Parsed<(Effect, Option<TypeExpr>)> {
        if self.eat_keyword(Kw::Rethrows) {
            return Ok((Effect::Rethrows, None));
        }
        if !self.eat_keyword(Kw::Throws) {
            return Ok((Effect::None, None));
        }
        if self.at_misplaced_async() {
            return Err(self.error(self.span(), "'async' must come before 'throws'"));
        }
        if !self.at_on_line(Tok::LParen) {
            return Ok((Effect::Throws, None));
        }
        self.bump();
        let thrown = self.ty()?;
        self.expect(Tok::RParen, "')' after the type of the error")?;
        let bare = if let TypeKind::Any(inner) = &thrown.kind { &inner.kind } else { &thrown.kind };
        Ok(match bare {
            TypeKind::Named { base: None, name, .. } if name.name == "Never" => (Effect::None, None),
            TypeKind::Named { base: None, name, .. }
                if name.name == "Error" && !matches!(thrown.kind, TypeKind::Named { .. }) =>
            {
                (Effect::Throws, None)
            }
            _ => (Effect::Throws, Some(thrown)),
        })
    }

    fn at_misplaced_async(&self) -> bool {
        self.at_word("async") && !self.token.starts_line()
    }

    pub(super) fn generic_params(&mut self) -> Parsed<Vec<GenericParam>> {
        self.in_angle_brackets(|p| {
            if p.at_word("each") && p.peek(1).kind == Tok::Ident {
                return Err(p.unsupported_pack());
            }
            Ok(GenericParam { name: p.ident("a generic parameter name")?, bound: p.after(Tok::Colon, Self::ty)? })
        })
    }

    pub(super) fn where_clause(&mut self) -> Parsed<Vec<Requirement>> {
        Ok(self.after(Tok::Keyword(Kw::Where), |p| p.separated_by_commas(Self::requirement))?.unwrap_or_default())
    }

    fn requirement(&mut self) -> Parsed<Requirement> {
        let subject = self.ty()?;
        let kind = if self.eat(Tok::Colon) {
            RequirementKind::Conforms
        } else if self.eat_operator_prefix("==") {
            RequirementKind::SameType
        } else {
            return Err(self.expected("':' or '==' in the requirement"));
        };
        Ok(Requirement { kind, subject, constraint: self.ty()? })
    }
}
