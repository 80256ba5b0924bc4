//! Declarations of types, their extensions, aliases and cases.

use super::decl::Container;
use super::{Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{
    AssociatedTypeDecl, Decl, EnumCase, ExtensionDecl, Generics, NominalDecl, NominalKind, PayloadField, TypeAliasDecl,
    TypeExpr,
};
use crate::token::Tok;

impl Parser<'_> {
    pub(super) fn nominal(&mut self, kind: NominalKind) -> Parsed<NominalDecl> {
        let name = self.ident("a type name")?;
        let (params, primary_associated_types) = match kind {
            NominalKind::Protocol => (Vec::new(), self.in_angle_brackets(|p| p.ident("an associated type's name"))?),
            _ => (self.generic_params()?, Vec::new()),
        };
        let inherited = self.inheritance_clause()?;
        let generics = Generics { params, requirements: self.where_clause()? };
        let members = self.members(Container::Nominal(kind))?;
        Ok(NominalDecl { kind, is_actor: false, name, generics, primary_associated_types, inherited, members })
    }

    pub(super) fn extension(&mut self) -> Parsed<ExtensionDecl> {
        Ok(ExtensionDecl {
            extended: self.ty()?,
            inherited: self.inheritance_clause()?,
            requirements: self.where_clause()?,
            members: self.members(Container::Extension)?,
        })
    }

    fn inheritance_clause(&mut self) -> Parsed<Vec<TypeExpr>> {
        Ok(self.after(Tok::Colon, |p| p.separated_by_commas(Self::inherited_type))?.unwrap_or_default())
    }

    fn members(&mut self, container: Container) -> Parsed<Vec<Decl>> {
        let opener = self.token;
        self.expect(Tok::LBrace, "'{' to start the type's body")?;
        let members = self.nested(|p| Ok(p.items(|_| false, |p| p.declaration(container))))?;
        self.close(opener, Tok::RBrace)?;
        Ok(members)
    }

    pub(super) fn enum_case(&mut self) -> Parsed<EnumCase> {
        if self.at(Tok::Dot) {
            let error = Diagnostic::error(self.span(), "a case is declared without a leading '.'");
            return Err(self.report(error.with_hint("remove it")));
        }
        let name = self.ident("a case name")?;
        let payload =
            if self.at_on_line(Tok::LParen) { self.list(Tok::RParen, Self::payload_field)? } else { Vec::new() };
        Ok(EnumCase { name, payload, raw_value: self.after(Tok::Equals, Self::expr)? })
    }

    fn payload_field(&mut self) -> Parsed<PayloadField> {
        let has_two_names =
            self.token.kind.is_label() && self.peek(1).kind.is_label() && self.peek(2).kind == Tok::Colon;
        let first_name = has_two_names.then(|| self.bump_ident());
        let only_name = self.label();
        let label = first_name.or(only_name).filter(|label| label.name != "_");
        Ok(PayloadField { label, ty: self.ty()?, default: self.after(Tok::Equals, Self::expr)? })
    }

    pub(super) fn type_alias(&mut self) -> Parsed<TypeAliasDecl> {
        let name = self.ident("a type name")?;
        let params = self.generic_params()?;
        self.expect(Tok::Equals, "'=' after the alias's name")?;
        let ty = self.ty()?;
        Ok(TypeAliasDecl { name, generics: Generics { params, requirements: self.where_clause()? }, ty })
    }

    pub(super) fn associated_type(&mut self) -> Parsed<AssociatedTypeDecl> {
        Ok(AssociatedTypeDecl {
            name: self.ident("a type name")?,
            inherited: self.inheritance_clause()?,
            default: self.after(Tok::Equals, Self::ty)?,
            requirements: self.where_clause()?,
        })
    }
}
