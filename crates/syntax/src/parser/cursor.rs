//! Looking at tokens, and moving over them.

use super::{Parsed, Parser};
use crate::ast::{Fixity, Ident};
use crate::token::{Kw, Spacing, Tok, Token};
use crate::{Diagnostic, Name, Span};

/// A place to come back to.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    index: usize,
    token: Token,
    previous: Token,
}

impl<'s> Parser<'s> {
    pub(super) fn bump(&mut self) -> Token {
        if self.at(Tok::Eof) {
            return self.token;
        }
        if let Some(lazy) = &mut self.lazy
            && lazy.last_brace == Some(self.index)
        {
            lazy.last_brace = self.lexer.lex_past_brace();
        }
        self.previous = self.token;
        self.token = self.peek(1);
        self.index += 1;
        self.previous
    }

    /// Moves a lazy parser past the braces that open here. This voids all checkpoints.
    pub(super) fn skip_braces_unlexed(&mut self) -> Span {
        let start = self.token.start;
        let end = self.lexer.skip_braces(start);
        self.previous = Token { kind: Tok::RBrace, spacing: Spacing::Space, start: end - 1, end };
        if let Some(lazy) = &mut self.lazy {
            lazy.last_brace = self.lexer.lex_past_brace();
        }
        self.index = 0;
        self.token = self.lexer.tokens[0];
        self.span_from(start)
    }

    /// The token `ahead` places on.
    pub(super) fn peek(&self, ahead: usize) -> Token {
        let end = self.lexer.source.len() as u32;
        let eof = Token { kind: Tok::Eof, spacing: Spacing::Newline, start: end, end };
        self.lexer.tokens.get(self.index + ahead).copied().unwrap_or(eof)
    }

    /// Whether the next token is on this line, and of a kind that `accepts`.
    pub(super) fn is_followed_on_line(&self, accepts: impl FnOnce(Tok) -> bool) -> bool {
        !self.peek(1).starts_line() && accepts(self.peek(1).kind)
    }

    /// How far ahead lies the token after the bracketed group that opens `ahead` places on.
    pub(super) fn past_group(&self, mut ahead: usize) -> usize {
        let mut depth = 0;
        loop {
            let kind = self.peek(ahead).kind;
            depth += i32::from(kind.opens_group()) - i32::from(kind.closes_group());
            ahead += 1;
            if depth <= 0 || kind == Tok::Eof {
                return ahead;
            }
        }
    }

    pub(super) fn skip_group(&mut self) {
        for _ in 0..self.past_group(0) {
            self.bump();
        }
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { index: self.index, token: self.token, previous: self.previous }
    }

    pub(super) fn rewind(&mut self, checkpoint: Checkpoint) {
        Checkpoint { index: self.index, token: self.token, previous: self.previous } = checkpoint;
    }

    /// Tries a rule, and leaves no trace of it if it gives `None`.
    pub(super) fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (checkpoint, reported) = (self.checkpoint(), self.lexer.diagnostics.len());
        let result = rule(self);
        if result.is_none() && !self.has_given_up {
            self.rewind(checkpoint);
            self.lexer.diagnostics.truncate(reported);
        }
        result
    }

    pub(super) fn at(&self, kind: Tok) -> bool {
        self.token.kind == kind
    }

    pub(super) fn at_on_line(&self, kind: Tok) -> bool {
        self.at(kind) && !self.token.starts_line()
    }

    pub(super) fn at_keyword(&self, keyword: Kw) -> bool {
        self.at(Tok::Keyword(keyword))
    }

    /// Whether the token is the contextual keyword `word`.
    pub(super) fn at_word(&self, word: &str) -> bool {
        self.at(Tok::Ident) && self.text() == word
    }

    pub(super) fn at_operator(&self, operator: &str) -> bool {
        matches!(self.token.kind, Tok::Operator(_)) && self.text() == operator
    }

    /// Whether the token is an operator that begins with `prefix`.
    pub(super) fn at_operator_prefix(&self, prefix: &str) -> bool {
        matches!(self.token.kind, Tok::Operator(_) | Tok::PostfixQuestion | Tok::PostfixBang)
            && self.text().starts_with(prefix)
    }

    pub(super) fn eat(&mut self, kind: Tok) -> bool {
        self.bump_if(self.at(kind))
    }

    pub(super) fn eat_keyword(&mut self, keyword: Kw) -> bool {
        self.eat(Tok::Keyword(keyword))
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.bump_if(self.at_word(word))
    }

    pub(super) fn bump_if(&mut self, condition: bool) -> bool {
        if condition {
            self.bump();
        }
        condition
    }

    /// Takes `prefix` off the front of an operator, as types need in `Array<Box<Int>?>`.
    pub(super) fn eat_operator_prefix(&mut self, prefix: &str) -> bool {
        if !self.at_operator_prefix(prefix) {
            return false;
        }
        let kind = match &self.text()[prefix.len()..] {
            "" => return self.bump_if(true),
            "." => Tok::Dot,
            "=" => Tok::Equals,
            _ => Tok::Operator(Fixity::Postfix),
        };
        let split = self.token.start + prefix.len() as u32;
        self.previous = Token { end: split, ..self.token };
        self.token = Token { kind, spacing: Spacing::Joined, start: split, end: self.token.end };
        true
    }

    pub(super) fn expect(&mut self, kind: Tok, what: &str) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(what)) }
    }

    /// Parses `item, item` up to and including `closer`; the opening bracket is the current token.
    pub(super) fn list<T>(&mut self, closer: Tok, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let opener = self.bump();
        let items = if self.at(closer) { Vec::new() } else { self.separated_by_commas(item)? };
        self.close(opener, closer)?;
        Ok(items)
    }

    pub(super) fn separated_by_commas<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(Tok::Comma) {
            if self.at(Tok::RParen) {
                let span = self.span_of(self.previous);
                return Err(self.report(Diagnostic::error(span, "unexpected ',' before ')'").with_hint("remove it")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Parses what follows `introducer`, if that is the current token.
    pub(super) fn after<T>(&mut self, introducer: Tok, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.eat(introducer) { rule(self).map(Some) } else { Ok(None) }
    }

    pub(super) fn ident(&mut self, what: &str) -> Parsed<Ident> {
        match self.token.kind {
            Tok::Ident => Ok(self.bump_ident()),
            Tok::Keyword(_) if !self.token.starts_line() => {
                let word = self.text();
                let error = Diagnostic::error(self.span(), format!("expected {what}, found the keyword '{word}'"));
                Err(self.report(error.with_hint(format!("to use it as a name, write it in backticks: `{word}`"))))
            }
            _ => Err(self.expected(what)),
        }
    }

    /// Takes the current token, whatever its kind, as a name.
    pub(super) fn bump_ident(&mut self) -> Ident {
        let token = self.bump();
        self.ident_of(token)
    }

    pub(super) fn ident_of(&self, token: Token) -> Ident {
        let text = self.text_of(token);
        let text = if text.starts_with('`') { text.trim_matches('`') } else { text };
        Ident { name: Name::new(text), span: self.span_of(token) }
    }

    /// Takes `label:`, if it is here. `_:` counts as no label.
    pub(super) fn label(&mut self) -> Option<Ident> {
        if !self.token.kind.is_label() || self.peek(1).kind != Tok::Colon {
            return None;
        }
        let label = self.bump();
        self.bump();
        (label.kind != Tok::Underscore).then(|| self.ident_of(label))
    }

    pub(super) fn text(&self) -> &'s str {
        self.text_of(self.token)
    }

    pub(super) fn text_of(&self, token: Token) -> &'s str {
        token.text(self.lexer.source)
    }

    pub(super) fn span(&self) -> Span {
        self.span_of(self.token)
    }

    pub(super) fn span_of(&self, token: Token) -> Span {
        Span::new(self.lexer.file, token.start, token.end)
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn span_from(&self, start: u32) -> Span {
        Span::new(self.lexer.file, start, self.previous.end.max(start))
    }
}
