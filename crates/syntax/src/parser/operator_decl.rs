//! `operator` and `precedencegroup` declarations. They hold for the whole module and for those that import it, so
//! they are gathered before anything else is parsed.

use super::{Parsed, Parser};
use crate::ast::{Fixity, Ident};
use crate::operators::{Associativity, GroupDecl, OperatorDecl, OperatorDeclarations};
use crate::token::{Kw, Tok};

impl Parser<'_> {
    /// Adds this file's declarations to `found`. Malformed ones are left for the main pass to report.
    pub(crate) fn gather_operators(&mut self, found: &mut OperatorDeclarations) {
        let start = self.checkpoint();
        while !self.at(Tok::Eof) {
            let before = self.previous;
            match self.bump().kind {
                Tok::Keyword(Kw::Precedencegroup) => found.groups.extend(self.attempt(|p| p.precedence_group().ok())),
                Tok::Keyword(Kw::Operator) => {
                    let fixity = match self.text_of(before) {
                        "prefix" => Fixity::Prefix,
                        "postfix" => Fixity::Postfix,
                        _ => Fixity::Infix,
                    };
                    found.operators.extend(self.attempt(|p| Some((fixity, p.operator_declaration().ok()?))));
                }
                Tok::At => found.global_actors.extend(self.attempt(Self::declared_global_actor)),
                _ => {}
            }
        }
        self.rewind(start);
    }

    /// What follows the keyword `operator`.
    pub(super) fn operator_declaration(&mut self) -> Parsed<OperatorDecl> {
        if !matches!(self.token.kind, Tok::Operator(_)) {
            return Err(self.expected("an operator"));
        }
        Ok(OperatorDecl { operator: self.bump_ident(), group: self.after(Tok::Colon, Self::group_name)? })
    }

    /// What follows the keyword `precedencegroup`.
    pub(super) fn precedence_group(&mut self) -> Parsed<GroupDecl> {
        let mut group = GroupDecl {
            name: self.group_name()?,
            associativity: Associativity::None,
            is_assignment: false,
            higher_than: Vec::new(),
            lower_than: Vec::new(),
        };
        self.expect(Tok::LBrace, "'{' to start the precedence group")?;
        while !self.eat(Tok::RBrace) {
            let span = self.span();
            match self.label().map_or("", |label| label.name.as_str()) {
                "higherThan" => group.higher_than = self.separated_by_commas(Self::group_name)?,
                "lowerThan" => group.lower_than = self.separated_by_commas(Self::group_name)?,
                "associativity" if self.eat_word("left") => group.associativity = Associativity::Left,
                "associativity" if self.eat_word("right") => group.associativity = Associativity::Right,
                "associativity" if self.eat_word("none") => {}
                "associativity" => return Err(self.expected("'left', 'right' or 'none'")),
                "assignment" if self.eat_keyword(Kw::True) => group.is_assignment = true,
                "assignment" => self.expect(Tok::Keyword(Kw::False), "'true' or 'false'")?,
                _ => {
                    return Err(
                        self.error(span, "expected 'higherThan:', 'lowerThan:', 'associativity:' or 'assignment:'")
                    );
                }
            }
        }
        Ok(group)
    }

    fn group_name(&mut self) -> Parsed<Ident> {
        self.ident("the name of a precedence group")
    }
}
