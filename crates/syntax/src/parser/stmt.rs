//! Statements and their conditions.

use super::decl::Container;
use super::expr::Position;
use super::{Parsed, Parser};
use crate::ast::{
    Block, CaseItem, Catch, Condition, ConditionKind, Expr, ExprKind, For, Ident, If, Mutability, Pattern, PatternKind,
    Stmt, StmtKind, Switch, SwitchCase,
};
use crate::token::{Kw, Tok};
use crate::{Diagnostic, Name};

impl Parser<'_> {
    pub(super) fn statements(&mut self, container: Container) -> Vec<Stmt> {
        self.items(|_| false, |p| p.statement(container))
    }

    /// `{ statements }`, as the body of `owner`.
    pub(super) fn block(&mut self, owner: &str) -> Parsed<Block> {
        if !self.at(Tok::LBrace) {
            return Err(self.expected(&format!("'{{' to start the body of {owner}")));
        }
        let opener = self.bump();
        let statements = self.nested(|p| Ok(p.statements(Container::Block)))?;
        self.close(opener, Tok::RBrace)?;
        Ok(Block { statements, span: self.span_from(opener.start) })
    }

    /// `None` for a declaration that leaves no node.
    fn statement(&mut self, container: Container) -> Parsed<Option<Stmt>> {
        if self.at_keyword(Kw::Case) || self.at_keyword(Kw::Default) {
            return Err(self.error(self.span(), format!("'{}' is not inside a 'switch' or an 'enum'", self.text())));
        }
        if self.at_declaration() {
            let decl = self.declaration(container)?;
            return Ok(decl.map(|decl| Stmt { span: decl.span, kind: StmtKind::Decl(Box::new(decl)) }));
        }
        self.plain_statement().map(Some)
    }

    fn plain_statement(&mut self) -> Parsed<Stmt> {
        let start = self.token.start;
        let kind = match self.token.kind {
            Tok::Keyword(Kw::If) => StmtKind::If(self.if_chain()?),
            Tok::Keyword(Kw::Switch) => StmtKind::Switch(self.switch()?),
            Tok::Keyword(keyword) if keyword.starts_statement() => self.keyword_statement(keyword)?,
            Tok::Keyword(Kw::Else | Kw::Catch) => {
                let owner = if self.at_keyword(Kw::Else) { "an 'if'" } else { "a 'do'" };
                return Err(self.error(self.span(), format!("'{}' does not follow the body of {owner}", self.text())));
            }
            Tok::Ident if self.peek(1).kind == Tok::Colon => self.labeled_statement()?,
            Tok::Ident if self.at_word("discard") && self.text_of(self.peek(1)) == "self" => {
                self.bump();
                self.bump();
                StmtKind::Discard
            }
            Tok::Ident if (self.is_prelude() || self.in_coroutine) && self.at_word("yield") => {
                self.bump();
                self.eat_operator_prefix("&");
                StmtKind::Yield(self.expr()?)
            }
            kind if kind.closes_group() => return Err(self.error(self.span(), format!("unexpected '{}'", self.text()))),
            _ => StmtKind::Expr(self.expr()?),
        };
        Ok(Stmt { kind, span: self.span_from(start) })
    }

    fn keyword_statement(&mut self, keyword: Kw) -> Parsed<StmtKind> {
        if keyword == Kw::Repeat && self.is_followed_on_line(|next| next != Tok::LBrace) {
            return Ok(StmtKind::Expr(self.expr()?));
        }
        self.bump();
        Ok(match keyword {
            Kw::Guard => {
                let conditions = self.conditions()?;
                self.expect(Tok::Keyword(Kw::Else), "'else' after the 'guard' condition")?;
                StmtKind::Guard { conditions, otherwise: self.block("'guard'")? }
            }
            Kw::While => StmtKind::While { conditions: self.conditions()?, body: self.block("'while'")? },
            Kw::Repeat => {
                let body = self.block("'repeat'")?;
                self.expect(Tok::Keyword(Kw::While), "'while' after the body of 'repeat'")?;
                StmtKind::Repeat { body, condition: Box::new(self.expr()?) }
            }
            Kw::For => StmtKind::For(Box::new(self.for_loop()?)),
            Kw::Do => self.do_statement()?,
            Kw::Defer => StmtKind::Defer(self.block("'defer'")?),
            Kw::Break => StmtKind::Break(self.jump_label()),
            Kw::Continue => StmtKind::Continue(self.jump_label()),
            Kw::Return => StmtKind::Return(self.at_return_value().then(|| self.expr()).transpose()?),
            Kw::Throw => StmtKind::Throw(self.expr()?),
            _ => StmtKind::Fallthrough,
        })
    }

    fn labeled_statement(&mut self) -> Parsed<StmtKind> {
        let label = self.bump_ident();
        self.bump();
        if !matches!(self.token.kind, Tok::Keyword(Kw::For | Kw::While | Kw::Repeat | Kw::If | Kw::Switch | Kw::Do)) {
            let error = Diagnostic::error(label.span, "only a loop, 'if', 'switch' or 'do' can have a label");
            return Err(self.report(error.with_hint("to declare a variable, start with 'let' or 'var'")));
        }
        Ok(StmtKind::Labeled { label, statement: Box::new(self.plain_statement()?) })
    }

    fn jump_label(&mut self) -> Option<Ident> {
        self.at_on_line(Tok::Ident).then(|| self.bump_ident())
    }

    fn at_return_value(&self) -> bool {
        match self.token.kind {
            Tok::RBrace | Tok::Semicolon | Tok::Eof | Tok::Keyword(Kw::Default) => false,
            Tok::Keyword(Kw::If | Kw::Switch) => !self.token.starts_line(),
            Tok::Keyword(keyword) if keyword.starts_statement() => false,
            _ => !self.at_declaration(),
        }
    }

    /// An `if` with all its `else if`s, which are gathered in a loop since there may be many.
    pub(super) fn if_chain(&mut self) -> Parsed<Box<If>> {
        self.chain(|p| {
            let mut first = p.if_branch()?;
            let mut later = Vec::new();
            let mut otherwise = None;
            while otherwise.is_none() && p.eat_keyword(Kw::Else) {
                if p.at_keyword(Kw::If) {
                    p.add_link()?;
                    later.push((p.token.start, p.if_branch()?));
                } else {
                    otherwise = Some(p.block("'else'")?);
                }
            }
            first.otherwise = later.into_iter().rfold(otherwise, |otherwise, (start, mut branch)| {
                branch.otherwise = otherwise;
                let span = p.span_from(start);
                Some(Block { statements: vec![Stmt { kind: StmtKind::If(branch), span }], span })
            });
            Ok(first)
        })
    }

    fn if_branch(&mut self) -> Parsed<Box<If>> {
        self.bump();
        Ok(Box::new(If { conditions: self.conditions()?, then: self.block("'if'")?, otherwise: None }))
    }

    fn conditions(&mut self) -> Parsed<Vec<Condition>> {
        self.separated_by_commas(|p| {
            let start = p.token.start;
            Ok(Condition { kind: p.condition()?, span: p.span_from(start) })
        })
    }

    fn condition(&mut self) -> Parsed<ConditionKind> {
        if let Some(mutability) = self.mutability() {
            return self.unwrapping_condition(mutability);
        }
        if self.eat_keyword(Kw::Case) {
            let pattern = self.matching_pattern()?;
            self.expect(Tok::Equals, "'=' and a value after the pattern")?;
            return Ok(ConditionKind::Case { pattern, value: self.expr_in(Position::BeforeBody)? });
        }
        if matches!(self.text(), "#available" | "#unavailable") && self.peek(1).kind == Tok::LParen {
            let (start, holds) = (self.token.start, self.text() == "#available");
            self.bump();
            self.skip_group();
            return Ok(ConditionKind::Expr(self.expr_from(start, ExprKind::Bool(holds))));
        }
        let condition = self.expr_in(Position::BeforeBody)?;
        if matches!(condition.kind, ExprKind::Assign { .. }) {
            let error = Diagnostic::error(condition.span, "an assignment cannot be a condition");
            self.report(error.with_hint("use '==' to compare"));
        }
        Ok(ConditionKind::Expr(condition))
    }

    fn unwrapping_condition(&mut self, mutability: Mutability) -> Parsed<ConditionKind> {
        let (pattern, shorthand) = if matches!(self.token.kind, Tok::LParen | Tok::Underscore) {
            (self.binding_pattern(mutability)?, None)
        } else {
            let (name, itself) = self.rebound_name("a variable name")?;
            (Pattern { kind: PatternKind::Binding { name, mutability }, span: name.span }, Some(itself))
        };
        let ty = self.after(Tok::Colon, Self::ty)?;
        let shorthand = shorthand.filter(|_| !matches!(self.token.kind, Tok::Dot | Tok::PostfixQuestion));
        let value = self.after(Tok::Equals, |p| p.expr_in(Position::BeforeBody))?.or(shorthand);
        let value = value.ok_or_else(|| self.expected("'=' and an optional value"))?;
        Ok(ConditionKind::Unwrap { pattern, ty, value })
    }

    fn for_loop(&mut self) -> Parsed<For> {
        let has_try = self.eat_keyword(Kw::Try);
        let is_async = self.bump_if(self.at_await());
        self.has_awaited |= is_async;
        if (0..4).take_while(|&ahead| !self.peek(ahead).starts_line()).any(|ahead| self.peek(ahead).kind == Tok::Equals)
        {
            let error = Diagnostic::error(self.span_of(self.previous), "Swift has no C-style 'for' loop");
            return Err(self.report(error.with_hint("write 'for i in 0..<n', or use 'stride' or 'while'")));
        }
        let is_case = self.eat_keyword(Kw::Case);
        let pattern = if is_case {
            self.matching_pattern()?
        } else {
            let mutability = self.mutability().unwrap_or(Mutability::Let);
            self.binding_pattern(mutability)?
        };
        let ty = self.after(Tok::Colon, Self::ty)?;
        self.expect(Tok::Keyword(Kw::In), "'in' after the loop's pattern")?;
        let sequence = self.expr_in(Position::BeforeBody)?;
        Ok(For {
            has_try,
            is_async,
            is_case,
            pattern,
            ty,
            sequence,
            filter: self.where_guard()?,
            body: self.block("'for'")?,
        })
    }

    fn where_guard(&mut self) -> Parsed<Option<Expr>> {
        self.after(Tok::Keyword(Kw::Where), |p| p.expr_in(Position::BeforeBody))
    }

    fn do_statement(&mut self) -> Parsed<StmtKind> {
        let (_, thrown) = self.typed_effect()?;
        let body = self.block("'do'")?;
        let mut catches = Vec::new();
        while self.at_keyword(Kw::Catch) {
            let keyword = self.span();
            self.bump();
            let items = if self.at(Tok::LBrace) || self.at_keyword(Kw::Where) {
                let name = Ident { name: Name::new("error"), span: keyword };
                let pattern =
                    Pattern { kind: PatternKind::Binding { name, mutability: Mutability::Let }, span: keyword };
                vec![CaseItem { pattern, guard: self.where_guard()? }]
            } else {
                self.case_items()?
            };
            catches.push(Catch { items, span: self.span_from(keyword.start), body: self.block("'catch'")? });
        }
        Ok(StmtKind::Do { thrown, body, catches })
    }

    pub(super) fn switch(&mut self) -> Parsed<Box<Switch>> {
        self.bump();
        let subject = self.expr_in(Position::BeforeBody)?;
        let opener = self.token;
        self.expect(Tok::LBrace, "'{' to start the body of 'switch'")?;
        let mut cases = Vec::new();
        let mut has_default = false;
        while !self.at(Tok::RBrace) && !self.at(Tok::Eof) && !self.has_given_up {
            if has_default {
                self.error(self.span(), "'default' must be the last case of a 'switch'");
            }
            has_default = self.at_keyword(Kw::Default);
            cases.push(self.switch_case()?);
        }
        self.close(opener, Tok::RBrace)?;
        Ok(Box::new(Switch { subject, cases }))
    }

    fn at_case_label(&self) -> bool {
        matches!(self.token.kind, Tok::Keyword(Kw::Case | Kw::Default))
            || (self.at(Tok::At) && self.text_of(self.peek(1)) == "unknown")
    }

    fn switch_case(&mut self) -> Parsed<SwitchCase> {
        if !self.at_case_label() {
            return Err(self.error(self.span(), "every statement in a 'switch' must follow a 'case' or 'default'"));
        }
        let start = self.token.start;
        if self.eat(Tok::At) {
            self.bump();
        }
        let items = if self.eat_keyword(Kw::Default) {
            vec![CaseItem { pattern: self.pattern_from(start, PatternKind::Wildcard), guard: None }]
        } else {
            self.expect(Tok::Keyword(Kw::Case), "'default' after '@unknown'")?;
            self.case_items()?
        };
        self.expect(Tok::Colon, "':' after the case")?;
        let span = self.span_from(start);
        if self.at_case_label() || self.at(Tok::RBrace) {
            let error = Diagnostic::error(span, "a case of a 'switch' must have at least one statement");
            self.report(error.with_hint("add 'break', or join patterns with commas: cases do not fall through"));
        }
        let body_start = self.token.start;
        let statements = self.nested(|p| Ok(p.items(Self::at_case_label, |p| p.statement(Container::Block))))?;
        Ok(SwitchCase { items, body: Block { statements, span: self.span_from(body_start) }, span })
    }

    fn case_items(&mut self) -> Parsed<Vec<CaseItem>> {
        self.separated_by_commas(|p| Ok(CaseItem { pattern: p.matching_pattern()?, guard: p.where_guard()? }))
    }
}
