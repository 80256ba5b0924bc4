//! Text to tokens.
//!
//! Written by hand, because Swift's tokens depend on their context: whitespace decides an
//! operator's fixity, and comments and string interpolations nest.

mod chars;
mod number;
mod string;

use rustc_hash::FxHashMap;

pub(crate) use number::{float_value, int_value};

use crate::ast::Fixity;
use crate::token::{Spacing, Tok, Token};
use crate::{Diagnostic, FileId, Span};

pub(crate) struct Lexer<'s> {
    pub source: &'s str,
    pub file: FileId,
    pub tokens: Vec<Token>,
    /// The decoded contents of each [`Tok::Text`], by its start.
    pub texts: FxHashMap<u32, String>,
    pub diagnostics: Vec<Diagnostic>,
    /// The ranges ahead that count as a line break. Each starts where a token ends.
    pub skipped: &'s [(u32, u32)],
    offset: usize,
    interpolation_depth: u32,
    /// Whether the interpolations now open went past the limit on nesting.
    is_too_deep: bool,
}

impl<'s> Lexer<'s> {
    /// A lexer for the part of `source` from `offset` on.
    pub fn new(source: &'s str, file: FileId, offset: usize) -> Lexer<'s> {
        let (tokens, texts, diagnostics, skipped) = Default::default();
        let mut lexer = Lexer {
            source,
            file,
            tokens,
            texts,
            diagnostics,
            skipped,
            offset,
            interpolation_depth: 0,
            is_too_deep: false,
        };
        if lexer.rest().trim_start_matches('\u{feff}').starts_with("#!") {
            lexer.skip_line();
        }
        lexer
    }

    pub fn lex_to_end(&mut self) {
        while self.lex_token() != Tok::Eof {}
    }

    /// Lexes through the next `{` and the two tokens that tell what it opens. Returns its index.
    pub fn lex_past_brace(&mut self) -> Option<usize> {
        let mut brace = None;
        while brace.is_none_or(|index| self.tokens.len() < index + 3) {
            match self.lex_token() {
                Tok::LBrace => brace = Some(self.tokens.len() - 1),
                Tok::Eof => return None,
                _ => {}
            }
        }
        brace
    }

    /// Forgets all tokens, and moves past the braces that open at `start`. Returns where they end.
    pub fn skip_braces(&mut self, start: u32) -> u32 {
        self.offset = start as usize + 1;
        let mut depth = 1;
        while depth > 0 {
            let rest = &self.source.as_bytes()[self.offset..];
            let Some(distance) = rest.iter().position(|byte| matches!(byte, b'{' | b'}' | b'"' | b'#' | b'/')) else {
                self.offset = self.source.len();
                break;
            };
            self.offset += distance;
            match self.lex_token() {
                Tok::LBrace => depth += 1,
                Tok::RBrace => depth -= 1,
                _ => {}
            }
        }
        self.tokens.clear();
        self.offset as u32
    }

    /// Adds one token, or all those of a string, and returns the kind of the last.
    fn lex_token(&mut self) -> Tok {
        let spacing = self.skip_trivia();
        let start = self.offset;
        let kind = match self.byte(0) {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Tok::of_word(self.word()),
            b'(' => self.single(Tok::LParen),
            b')' => self.single(Tok::RParen),
            b'[' => self.single(Tok::LBracket),
            b']' => self.single(Tok::RBracket),
            b'{' => self.single(Tok::LBrace),
            b'}' => self.single(Tok::RBrace),
            b',' => self.single(Tok::Comma),
            b':' => self.single(Tok::Colon),
            b';' => self.single(Tok::Semicolon),
            b'@' => self.single(Tok::At),
            b'\\' => self.single(Tok::Backslash),
            b'0'..=b'9' => self.number(),
            b'"' => return self.string(spacing),
            b'#' if self.rest().trim_start_matches('#').starts_with('"') => return self.string(spacing),
            b'#' => self.pound(),
            b'`' => self.backticked(),
            _ => match self.rest().chars().next() {
                None => Tok::Eof,
                Some(c) if c == '.' || chars::starts_operator(c) => self.operator(spacing),
                Some(c) if chars::starts_identifier(c) => Tok::of_word(self.word()),
                Some(c) if c == '\'' || chars::is_curly_quote(c) => self.wrongly_quoted(c),
                Some(c) => self.invalid_character(c),
            },
        };
        self.push(kind, spacing, start)
    }

    fn skip_trivia(&mut self) -> Spacing {
        let start = self.offset;
        let mut starts_line = start == 0;
        if let [(from, to), rest @ ..] = self.skipped
            && *from as usize == start
        {
            (self.offset, self.skipped, starts_line) = (*to as usize, rest, true);
        }
        loop {
            match self.byte(0) {
                b' ' | b'\t' | 0x0B | 0x0C => self.offset += 1,
                b'\n' | b'\r' => {
                    starts_line = true;
                    self.offset += 1;
                }
                b'/' if self.byte(1) == b'/' => self.skip_line(),
                b'/' if self.byte(1) == b'*' => starts_line |= self.skip_block_comment(),
                0x80.. if self.rest().starts_with(chars::is_exotic_space) => self.skip_while(chars::is_exotic_space),
                _ if starts_line => return Spacing::Newline,
                _ if self.offset > start => return Spacing::Space,
                _ => return Spacing::Joined,
            }
        }
    }

    fn skip_line(&mut self) {
        let rest = &self.source.as_bytes()[self.offset..];
        self.offset += rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
    }

    /// Returns whether the comment spans several lines.
    fn skip_block_comment(&mut self) -> bool {
        let start = self.offset;
        let mut depth = 0;
        while !self.is_at_end() {
            match (self.byte(0), self.byte(1)) {
                (b'/', b'*') => depth += 1,
                (b'*', b'/') => depth -= 1,
                _ => {
                    self.offset += 1;
                    continue;
                }
            }
            self.offset += 2;
            if depth == 0 {
                return self.source[start..self.offset].contains(['\n', '\r']);
            }
        }
        let error = Diagnostic::error(self.span(start, start + 2), "unterminated '/*' comment");
        self.report(error.with_hint("comments nest: each '/*' needs its own '*/'"));
        true
    }

    fn word(&mut self) -> &'s str {
        let start = self.offset;
        while chars::continues_ascii_identifier(self.byte(0)) {
            self.offset += 1;
        }
        if !self.byte(0).is_ascii() {
            self.skip_while(chars::continues_identifier);
        }
        &self.source[start..self.offset]
    }

    fn backticked(&mut self) -> Tok {
        let start = self.offset;
        self.offset += 1;
        if self.word().starts_with(chars::starts_identifier) && self.byte(0) == b'`' {
            return self.single(Tok::Ident);
        }
        self.skip_line();
        let error = Diagnostic::error(self.span(start, start + 1), "expected a name between backticks");
        let is_fence = self.source[start..].starts_with("```");
        self.report(if is_fence { error.with_hint("remove the Markdown fence around the code") } else { error })
    }

    fn pound(&mut self) -> Tok {
        let start = self.offset;
        self.skip_while(|c| c == '#');
        if !self.word().is_empty() {
            return Tok::Pound;
        }
        let span = self.span(start, self.offset);
        let error = match self.byte(0) {
            b'/' => Diagnostic::unsupported(span, "a regular expression literal")
                .with_hint("use 'split', 'hasPrefix' or 'contains'"),
            _ => Diagnostic::error(span, "expected a name after '#'").with_hint("comments start with '//'"),
        };
        self.skip_line();
        self.report(error)
    }

    fn operator(&mut self, spacing: Spacing) -> Tok {
        let start = self.offset;
        let binds_left = spacing == Spacing::Joined
            && !matches!(self.source.as_bytes()[start - 1], b'(' | b'[' | b'{' | b',' | b';' | b':');
        match self.byte(0) {
            b'?' if binds_left => return self.single(Tok::PostfixQuestion),
            b'!' if binds_left => return self.single(Tok::PostfixBang),
            _ => {}
        }
        let allows_dots = self.byte(0) == b'.';
        while let Some(c) = self.rest().chars().next()
            && (chars::continues_operator(c) || (allows_dots && c == '.'))
            && !self.is_at_comment()
        {
            self.offset += c.len_utf8();
        }
        let binds_right = match self.byte(0) {
            0 | b' ' | b'\t' | b'\n' | b'\r' | b')' | b']' | b'}' | b',' | b';' | b':' => false,
            b'.' => !binds_left,
            _ => !self.is_at_comment() && !self.rest().starts_with(chars::is_exotic_space),
        };
        match &self.source[start..self.offset] {
            "." => Tok::Dot,
            "->" => Tok::Arrow,
            "?" => Tok::Question,
            "=" => {
                if binds_left != binds_right && self.byte(0) != b'.' {
                    let message = "'=' must have consistent whitespace on both sides";
                    self.report(Diagnostic::error(self.span(start, self.offset), message));
                }
                Tok::Equals
            }
            _ if binds_left == binds_right => Tok::Operator(Fixity::Infix),
            _ if binds_left => Tok::Operator(Fixity::Postfix),
            _ => Tok::Operator(Fixity::Prefix),
        }
    }

    fn invalid_character(&mut self, c: char) -> Tok {
        let start = self.offset;
        self.offset += c.len_utf8();
        let message = format!("invalid character U+{:04X} in source file", c as u32);
        let error = Diagnostic::error(self.span(start, self.offset), message);
        let is_dash = matches!(c, '\u{2010}'..='\u{2015}');
        self.report(if is_dash { error.with_hint("this is a typographic dash; write '-'") } else { error })
    }

    /// The byte `ahead` places on, or zero past the end.
    fn byte(&self, ahead: usize) -> u8 {
        self.source.as_bytes().get(self.offset + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'s str {
        &self.source[self.offset..]
    }

    fn is_at_end(&self) -> bool {
        self.offset >= self.source.len()
    }

    fn is_at_comment(&self) -> bool {
        self.byte(0) == b'/' && matches!(self.byte(1), b'/' | b'*')
    }

    fn skip_while(&mut self, accepts: impl Fn(char) -> bool) {
        self.offset = self.source.len() - self.rest().trim_start_matches(accepts).len();
    }

    fn single(&mut self, kind: Tok) -> Tok {
        self.offset += 1;
        kind
    }

    fn push(&mut self, kind: Tok, spacing: Spacing, start: usize) -> Tok {
        self.tokens.push(Token { kind, spacing, start: start as u32, end: self.offset as u32 });
        kind
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start as u32, end as u32)
    }

    fn report(&mut self, error: Diagnostic) -> Tok {
        self.diagnostics.push(error);
        Tok::Error
    }
}
