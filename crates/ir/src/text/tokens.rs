//! The tokens of `.air` text, and a cursor over them.

use std::str::FromStr;

use logos::Logos;

use crate::{Name, Span};

/// Why some text is not a valid module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {message}", .position.line, .position.column)]
pub struct ParseError {
    /// Where in the text.
    pub position: Span,
    /// What is wrong.
    pub message: String,
}

pub(super) type Parsed<T> = Result<T, ParseError>;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\u{feff}\u{a0}]+|//[^\n]*")]
pub(super) enum Kind {
    #[regex("[A-Za-z_][A-Za-z0-9_]*(-[a-z]+)?")]
    Word,
    #[regex(r"%[A-Za-z0-9_.$'\u{a1}-\u{10ffff}]+")]
    Value,
    #[regex(r"-?[0-9]+(\.[0-9]+)?(e-?[0-9]+)?")]
    Number,
    #[regex(r#""([^"\\\n]|\\.)*""#)]
    String,
    #[regex(r"[@#$*?:,.=(){}\[\]]|->")]
    Punctuation,
    #[token("\n")]
    Newline,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub position: Span,
}

/// A position in the token list, which ends with [`Kind::End`].
pub(super) struct Cursor<'a> {
    tokens: Vec<Token<'a>>,
    pub index: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Parsed<Self> {
        let (mut tokens, mut position, mut counted_to) = (Vec::new(), Span { line: 1, column: 1 }, 0);
        for (kind, range) in Kind::lexer(source).spanned() {
            position.column += source[counted_to..range.start].chars().count() as u32;
            counted_to = range.start;
            let kind = kind.map_err(|()| ParseError { position, message: "unexpected character".into() })?;
            tokens.push(Token { kind, text: &source[range], position });
            if kind == Kind::Newline {
                position = Span { line: position.line + 1, column: 0 };
            }
        }
        tokens.push(Token { kind: Kind::End, text: "", position });
        Ok(Self { tokens, index: 0 })
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.index]
    }

    pub fn peek_second(&self) -> Token<'a> {
        *self.tokens.get(self.index + 1).unwrap_or(&self.peek())
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.index += usize::from(token.kind != Kind::End);
        token
    }

    pub fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        self.index += usize::from(found);
        found
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.peek().kind, Kind::Newline | Kind::End)
    }

    pub fn skip_newlines(&mut self) {
        while self.eat("\n") {}
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expect_line_end(&mut self) -> Parsed<()> {
        if !self.at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        self.skip_newlines();
        Ok(())
    }

    pub fn expected(&self, what: &str) -> ParseError {
        let found = if self.at_line_end() { "the end of the line".into() } else { format!("`{}`", self.peek().text) };
        ParseError { position: self.peek().position, message: format!("expected {what}, found {found}") }
    }

    /// An error about the token that was just read.
    pub fn reject(&self, message: String) -> ParseError {
        ParseError { position: self.tokens[self.index.saturating_sub(1)].position, message }
    }

    pub fn take(&mut self, kind: Kind, what: &str) -> Parsed<&'a str> {
        if self.peek().kind == kind { Ok(self.advance().text) } else { Err(self.expected(what)) }
    }

    /// A number, or one of a set of words.
    pub fn literal<T: FromStr>(&mut self, what: &str) -> Parsed<T> {
        let literal = self.peek().text.parse().map_err(|_| self.expected(what))?;
        self.advance();
        Ok(literal)
    }

    /// A word in square brackets, if there is one.
    pub fn attribute<T: FromStr>(&mut self, what: &str) -> Parsed<Option<T>> {
        if !self.eat("[") {
            return Ok(None);
        }
        let attribute = self.literal(what)?;
        self.expect("]")?;
        Ok(Some(attribute))
    }

    /// A word, or any text in quotes.
    pub fn name(&mut self) -> Parsed<Name> {
        if self.peek().kind == Kind::Word {
            return Ok(self.advance().text.into());
        }
        let quoted = self.take(Kind::String, "a name")?;
        serde_json::from_str::<String>(quoted)
            .map(Name::from)
            .map_err(|_| self.reject("invalid escape in string".into()))
    }
}
