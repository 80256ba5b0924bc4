//! Reporting errors, and carrying on after them without a cascade.

use std::cmp::Ordering;

use super::cursor::Checkpoint;
use super::{Parsed, Parser, Reported};
use crate::ast::Fixity;
use crate::token::{Kw, Tok, Token};
use crate::{Diagnostic, LineIndex, Note, Span};

/// Past this many, more errors help nobody.
const MAX_ERRORS: usize = 50;

impl Parser<'_> {
    /// Parses statements or members until `is_end` or a `}`, dropping those that fail.
    pub(super) fn items<T>(
        &mut self,
        is_end: impl Fn(&Self) -> bool,
        mut item: impl FnMut(&mut Self) -> Parsed<Option<T>>,
    ) -> Vec<T> {
        let mut items = Vec::new();
        loop {
            while self.eat(Tok::Semicolon) {}
            if self.has_given_up || self.at(Tok::RBrace) || self.at(Tok::Eof) || is_end(self) {
                return items;
            }
            let start = self.checkpoint();
            let result = item(self).and_then(|item| {
                items.extend(item);
                if is_end(self) { Ok(()) } else { self.end_of_item() }
            });
            if result.is_err() {
                self.skip_failed_item(start);
            }
        }
    }

    fn end_of_item(&mut self) -> Parsed<()> {
        if self.token.starts_line() || matches!(self.token.kind, Tok::Semicolon | Tok::RBrace | Tok::Eof) {
            return Ok(());
        }
        let text = self.text();
        let error = match self.token.kind {
            Tok::Error => return Err(Reported),
            Tok::Operator(Fixity::Prefix) => return Err(self.lopsided_operator(self.token)),
            Tok::Ident | Tok::Keyword(_) | Tok::Int | Tok::Float | Tok::Quote => {
                let error = Diagnostic::error(self.span(), "consecutive statements on a line must be separated by ';'");
                match swift_spelling(self.text_of(self.previous)).or_else(|| swift_spelling(text)) {
                    Some(spelling) => error.with_hint(format!("did you mean '{spelling}'?")),
                    None => error,
                }
            }
            _ => Diagnostic::error(self.span(), format!("unexpected '{text}'")),
        };
        Err(self.report(error))
    }

    /// Moves to the first line after the error that can begin another item.
    fn skip_failed_item(&mut self, start: Checkpoint) {
        // A lazy parser has forgotten the item's tokens, and its text is meant to hold no errors.
        self.has_given_up |= self.lazy.is_some() || self.errors().nth(MAX_ERRORS).is_some();
        if self.has_given_up {
            return;
        }
        let failure = self.token.start;
        self.rewind(start);
        let indentation = self.indentation(self.token);
        let (mut braces, mut brackets) = (0, 0);
        loop {
            match self.bump().kind {
                Tok::LBrace => braces += 1,
                Tok::RBrace => braces -= 1,
                Tok::LParen | Tok::LBracket if braces == 0 => brackets += 1,
                Tok::RParen | Tok::RBracket if braces == 0 => brackets -= 1,
                _ => {}
            }
            let is_past_error = braces <= 0 && self.token.start >= failure;
            let is_next_item =
                |p: &Self| p.may_begin_item() && (brackets <= 0 || p.indentation(p.token) <= indentation);
            if self.at(Tok::Eof) || (is_past_error && (self.at(Tok::RBrace) || is_next_item(self))) {
                return;
            }
        }
    }

    fn may_begin_item(&self) -> bool {
        self.token.starts_line()
            && match self.token.kind {
                Tok::Keyword(keyword) => {
                    !matches!(keyword, Kw::Else | Kw::Catch | Kw::Where | Kw::In | Kw::As | Kw::Is)
                }
                kind => matches!(kind, Tok::Ident | Tok::Underscore | Tok::At | Tok::Pound | Tok::LParen),
            }
    }

    /// The width of the whitespace that begins the token's line.
    fn indentation(&self, token: Token) -> usize {
        let before = &self.lexer.source[..token.start as usize];
        let line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
        line.chars().take_while(|c| c.is_whitespace()).count()
    }

    /// Takes the bracket that closes `opener`.
    pub(super) fn close(&mut self, opener: Token, closer: Tok) -> Parsed<()> {
        if self.eat(closer) {
            return Ok(());
        }
        if self.at(Tok::Operator(Fixity::Prefix)) && !self.token.starts_line() {
            return Err(self.lopsided_operator(self.token));
        }
        let error = match closer {
            Tok::RBrace => Diagnostic::error(self.span(), format!("expected '}}', found {}", self.describe_token())),
            _ => {
                let error = self.expectation(if closer == Tok::RParen { "',' or ')'" } else { "',' or ']'" });
                error.with_note(self.span_of(opener), format!("to match this '{}'", self.text_of(opener)))
            }
        };
        Err(self.report(error))
    }

    /// Where braces do not pair up, the parser cannot tell what it is inside, so that only its
    /// first error can be trusted. The lexer's, which are the first `lexical` diagnostics, all can.
    pub(super) fn drop_errors_from_unpaired_braces(&mut self, lexical: usize) {
        let count = |kind| self.lexer.tokens.iter().filter(|token| token.kind == kind).count();
        let Some(first) = self.errors().map(|error| error.span.start).min() else { return };
        let unclosed = match count(Tok::LBrace).cmp(&count(Tok::RBrace)) {
            Ordering::Equal => return,
            Ordering::Less => None,
            Ordering::Greater => self.likely_unclosed_brace().filter(|brace| brace.start < first),
        };
        let note =
            unclosed.map(|brace| Note { span: self.span_of(brace), message: "this '{' may lack its '}'".into() });
        let mut later = self.lexer.diagnostics.split_off(lexical);
        later.retain(|error| error.span.start == first);
        later.iter_mut().for_each(|error| error.notes.extend(note.clone()));
        self.lexer.diagnostics.append(&mut later);
    }

    /// The first brace whose partner is indented less, and so was meant for another; or else one with no partner.
    fn likely_unclosed_brace(&self) -> Option<Token> {
        let mut open = Vec::new();
        for &token in &self.lexer.tokens {
            if token.kind == Tok::LBrace {
                open.push(token);
            } else if token.kind == Tok::RBrace
                && let Some(opener) = open.pop()
                && token.starts_line()
                && self.indentation(token) < self.indentation(opener)
            {
                return Some(opener);
            }
        }
        open.pop()
    }

    pub(super) fn skip_extra_brace(&mut self) {
        self.report(Diagnostic::error(self.span(), "extraneous '}' at top level").with_label("closes nothing"));
        self.bump();
    }

    pub(super) fn expected(&mut self, what: &str) -> Reported {
        if self.at(Tok::Error) { Reported } else { self.report(self.expectation(what)) }
    }

    /// The error that `what` should be here, placed on the previous line if this token starts one.
    fn expectation(&self, what: &str) -> Diagnostic {
        let span = if self.token.starts_line() && self.index > 0 { self.span_of(self.previous) } else { self.span() };
        Diagnostic::error(span, format!("expected {what}, found {}", self.describe_token()))
    }

    fn describe_token(&self) -> String {
        match self.token.kind {
            Tok::Eof => "the end of the file".into(),
            Tok::Quote | Tok::Text => "a string".into(),
            _ => format!("'{}'", self.text()),
        }
    }

    pub(super) fn lopsided_operator(&mut self, operator: Token) -> Reported {
        let message = format!("'{}' has whitespace on one side only", self.text_of(operator));
        let error = Diagnostic::error(self.span_of(operator), message);
        self.report(error.with_hint("a binary operator needs spaces on both sides, or on neither"))
    }

    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::error(span, message))
    }

    /// Reports valid Swift that lies outside the subset, and the nearest thing that works.
    pub(super) fn unsupported(&mut self, span: Span, construct: &str, hint: &str) -> Reported {
        self.report(Diagnostic::unsupported(span, construct).with_hint(hint))
    }

    pub(super) fn report(&mut self, error: Diagnostic) -> Reported {
        if !self.has_given_up {
            self.lexer.diagnostics.push(error);
        }
        Reported
    }

    pub(super) fn give_up(&mut self, error: Diagnostic) -> Reported {
        self.report(error);
        self.has_given_up = true;
        Reported
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.lexer.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }
}

/// What Swift calls a keyword of another language.
fn swift_spelling(word: &str) -> Option<&'static str> {
    Some(match word {
        "function" | "def" | "fn" | "fun" => "func",
        "const" | "val" => "let",
        "elif" | "elseif" => "else if",
        "interface" => "protocol",
        "and" => "&&",
        "or" => "||",
        "not" => "!",
        _ => return None,
    })
}

/// Sorts by position, keeping on each line the error that was found first: the rest follow from it.
pub(super) fn one_error_a_line(mut diagnostics: Vec<Diagnostic>, source: &str) -> Vec<Diagnostic> {
    if diagnostics.len() > 1 {
        let lines = LineIndex::new(source);
        let key = |diagnostic: &Diagnostic| (lines.line(diagnostic.span.start), diagnostic.severity);
        diagnostics.sort_by_key(key);
        diagnostics.dedup_by_key(|diagnostic| key(diagnostic));
        let mut errors = 0;
        diagnostics.retain(|diagnostic| {
            errors += usize::from(diagnostic.is_error());
            errors <= MAX_ERRORS
        });
    }
    diagnostics
}
