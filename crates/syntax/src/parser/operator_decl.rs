//! `operator` and `precedencegroup` declarations. They hold for the whole file, so they are
//! gathered before anything else is parsed.

use super::{Parsed, Parser};
use crate::ast::{Fixity, Ident};
use crate::operators::{Associativity, GroupId};
use crate::token::{Kw, Tok};

pub(super) struct OperatorDecl {
    operator: Ident,
    group: Option<Ident>,
}

pub(super) struct GroupDecl {
    name: Ident,
    associativity: Associativity,
    is_assignment: bool,
    higher_than: Vec<Ident>,
    lower_than: Vec<Ident>,
}

impl Parser<'_> {
    /// Fills the operator table. Malformed declarations are left for the main pass to report.
    pub(super) fn declare_operators(&mut self) {
        let start = self.checkpoint();
        let (mut operators, mut groups) = (Vec::new(), Vec::new());
        while !self.at(Tok::Eof) {
            let before = self.previous;
            match self.bump().kind {
                Tok::Keyword(Kw::Precedencegroup) => groups.extend(self.attempt(|p| p.precedence_group().ok())),
                Tok::Keyword(Kw::Operator) => {
                    let fixity = match self.text_of(before) {
                        "prefix" => Fixity::Prefix,
                        "postfix" => Fixity::Postfix,
                        _ => Fixity::Infix,
                    };
                    operators.extend(self.attempt(|p| Some((fixity, p.operator_declaration().ok()?))));
                }
                _ => {}
            }
        }
        self.rewind(start);
        let ids: Vec<_> = groups.iter().map(|group| self.operators.to_mut().declare_group(group.name.name)).collect();
        for (group, id) in groups.into_iter().zip(ids) {
            self.define_group(id, group);
        }
        for (fixity, OperatorDecl { operator, group }) in operators {
            let group = group.map_or(GroupId::DEFAULT, |group| self.resolve_group(group));
            match fixity {
                Fixity::Infix => self.operators.to_mut().declare_infix(operator.name, group),
                _ => self.operators.to_mut().declare_unary(operator.name, fixity),
            }
        }
    }

    fn define_group(&mut self, id: GroupId, decl: GroupDecl) {
        for name in decl.lower_than {
            let higher = self.resolve_group(name);
            self.operators.to_mut().group_mut(higher).higher_than.push(id);
        }
        let lower: Vec<_> = decl.higher_than.into_iter().map(|name| self.resolve_group(name)).collect();
        let group = self.operators.to_mut().group_mut(id);
        group.associativity = decl.associativity;
        group.is_assignment = decl.is_assignment;
        group.higher_than.extend(lower);
    }

    fn resolve_group(&mut self, Ident { name, span }: Ident) -> GroupId {
        self.operators.group_named(name).unwrap_or_else(|| {
            self.error(span, format!("unknown precedence group '{name}'"));
            GroupId::DEFAULT
        })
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
