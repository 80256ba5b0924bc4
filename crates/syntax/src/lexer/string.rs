//! String literals: plain, multi-line and raw, with escapes and interpolations.

use std::ops::Range;

use super::{Lexer, chars};
use crate::token::{Spacing, Tok};
use crate::{Diagnostic, MAX_NESTING};

/// How a literal opens, which says how it closes and what starts an escape in it.
#[derive(Clone, Copy)]
struct Delimiter {
    hashes: usize,
    is_multiline: bool,
}

impl Delimiter {
    fn quotes(self) -> &'static str {
        if self.is_multiline { "\"\"\"" } else { "\"" }
    }

    fn len(self) -> usize {
        self.hashes + self.quotes().len()
    }

    /// Whether `text` starts with `mark` and then this delimiter's hashes.
    fn marks(self, text: &[u8], mark: &str) -> bool {
        let hashes = text.strip_prefix(mark.as_bytes()).and_then(|rest| rest.get(..self.hashes));
        hashes.is_some_and(|hashes| hashes.iter().all(|&byte| byte == b'#'))
    }
}

impl Lexer<'_> {
    pub(super) fn string(&mut self, spacing: Spacing) -> Tok {
        let (start, first_token, first_diagnostic) = (self.offset, self.tokens.len(), self.diagnostics.len());
        let delimiter = self.opening_delimiter();
        self.push(Tok::Quote, spacing, start);
        let Some(segments) = self.segments(delimiter) else {
            self.tokens.truncate(first_token);
            // What looked like code in an unclosed interpolation was probably text.
            self.diagnostics.truncate(first_diagnostic);
            self.report_unterminated(start, delimiter);
            return self.push(Tok::Error, spacing, start);
        };
        if let Err(error) = self.decode_segments(segments, delimiter) {
            self.report(*error);
        }
        let end = self.offset;
        self.offset += delimiter.len();
        self.push(Tok::Unquote, Spacing::Joined, end)
    }

    /// Reports a literal in single or curly quotes, and skips it.
    pub(super) fn wrongly_quoted(&mut self, quote: char) -> Tok {
        let start = self.offset;
        self.offset += quote.len_utf8();
        let error = match quote {
            '\'' => {
                Diagnostic::error(self.span(start, self.offset), "single quotes do not make a string or a character")
                    .with_hint("use double quotes for both")
            }
            _ => self.curly_quote_error(start),
        };
        let closes = |c| c == quote || c == '"' || chars::is_curly_quote(c);
        self.skip_while(|c| !closes(c) && !matches!(c, '\n' | '\r'));
        self.offset += self.rest().chars().next().filter(|&c| closes(c)).map_or(0, char::len_utf8);
        self.report(error)
    }

    fn curly_quote_error(&self, at: usize) -> Diagnostic {
        Diagnostic::error(self.span(at, at + '“'.len_utf8()), "curly quote in place of a straight quote")
            .with_hint("word processors and web pages curl quotes; replace it with '\"'")
    }

    fn report_unterminated(&mut self, start: usize, delimiter: Delimiter) {
        let text = &self.source[start..self.offset];
        let error = match text.rfind('”') {
            _ if self.interpolation_depth == 0 && std::mem::take(&mut self.is_too_deep) => {
                Diagnostic::too_deep(self.span(start, start + delimiter.len()))
            }
            Some(at) if !delimiter.is_multiline => self.curly_quote_error(start + at),
            _ => {
                let closing = format!("{}{}", delimiter.quotes(), "#".repeat(delimiter.hashes));
                let hint = match text.contains("\\(") {
                    true => format!("close each '\\(' with ')', and the string with '{closing}'"),
                    false => format!("close it with '{closing}'"),
                };
                Diagnostic::error(self.span(start, start + delimiter.len()), "unterminated string literal")
                    .with_hint(hint)
            }
        };
        self.report(error);
    }

    fn opening_delimiter(&mut self) -> Delimiter {
        let start = self.offset;
        self.skip_while(|c| c == '#');
        let hashes = self.offset - start;
        // `#"""#` is a raw string that holds one quote.
        let is_multiline = self
            .rest()
            .strip_prefix("\"\"\"")
            .is_some_and(|rest| hashes == 0 || rest.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']));
        let delimiter = Delimiter { hashes, is_multiline };
        self.offset = start + delimiter.len();
        delimiter
    }

    /// Lexes up to the closing delimiter, and returns the runs of text between interpolations.
    fn segments(&mut self, delimiter: Delimiter) -> Option<Vec<Range<usize>>> {
        let mut segments = Vec::new();
        let mut start = self.offset;
        loop {
            let rest = &self.source.as_bytes()[self.offset..];
            let is_escape = delimiter.marks(rest, "\\");
            let escaped = self.byte(1 + delimiter.hashes);
            if delimiter.marks(rest, delimiter.quotes()) || (is_escape && escaped == b'(') {
                segments.push(start..self.offset);
                self.push(Tok::Text, Spacing::Joined, start);
                if !is_escape {
                    return Some(segments);
                }
                self.offset += 1 + delimiter.hashes;
                self.interpolation(delimiter)?;
                start = self.offset;
            } else if rest.is_empty() || (!delimiter.is_multiline && matches!(rest[0], b'\n' | b'\r')) {
                return None;
            } else if is_escape && matches!(escaped, b'\\' | b'"') {
                self.offset += 2 + delimiter.hashes;
            } else {
                self.offset += 1;
            }
        }
    }

    /// Lexes from `(` to its `)`.
    fn interpolation(&mut self, delimiter: Delimiter) -> Option<()> {
        if self.interpolation_depth > MAX_NESTING {
            self.is_too_deep = true;
            self.skip_line();
            return None;
        }
        self.interpolation_depth += 1;
        let mut depth = 0;
        let closed = loop {
            let before = self.offset;
            if self.skip_trivia() == Spacing::Newline && !delimiter.is_multiline {
                self.offset = before;
                break None;
            }
            self.offset = before;
            match self.lex_token() {
                Tok::LParen => depth += 1,
                Tok::RParen if depth == 1 => break Some(()),
                Tok::RParen => depth -= 1,
                Tok::Eof => break None,
                _ => {}
            }
        };
        self.interpolation_depth -= 1;
        closed
    }

    fn decode_segments(&mut self, segments: Vec<Range<usize>>, delimiter: Delimiter) -> Result<(), Box<Diagnostic>> {
        let last = segments.len() - 1;
        let (indentation, content_end) = match delimiter.is_multiline {
            true => self.closing_line(segments[last].clone())?,
            false => ("", self.offset),
        };
        for (index, segment) in segments.into_iter().enumerate() {
            let end = segment.end.min(content_end);
            let mut decoder = Decoder { rest: &self.source[segment.start..end], delimiter, indentation };
            let text = decoder.decode(delimiter.is_multiline && index == 0, index == last).map_err(|message| {
                let at = end - decoder.rest.len();
                Diagnostic::error(self.span(at, at + decoder.rest.chars().next().map_or(0, char::len_utf8)), message)
            })?;
            self.texts.insert(segment.start as u32, text);
        }
        Ok(())
    }
}

impl<'s> Lexer<'s> {
    /// The indentation of a multi-line literal's closing quotes, and where the line before ends.
    fn closing_line(&self, last_segment: Range<usize>) -> Result<(&'s str, usize), Box<Diagnostic>> {
        let text = &self.source[last_segment.clone()];
        let trimmed = text.trim_end_matches([' ', '\t', '\u{a0}']);
        let content =
            ["\r\n", "\n", "\r"].iter().find_map(|newline| trimmed.strip_suffix(newline)).ok_or_else(|| {
                let message = "the closing quotes of a multi-line string must begin on a new line";
                Diagnostic::error(self.span(self.offset, self.offset + 3), message)
            })?;
        Ok((&text[trimmed.len()..], last_segment.start + content.len()))
    }
}

/// Turns one run of a literal's source into its value. On failure `rest` starts at the fault.
struct Decoder<'s> {
    rest: &'s str,
    delimiter: Delimiter,
    indentation: &'s str,
}

impl Decoder<'_> {
    fn decode(&mut self, opens_multiline: bool, is_last: bool) -> Result<String, &'static str> {
        if opens_multiline && !self.line_break_after_spaces(is_last)? && !(is_last && self.rest.trim().is_empty()) {
            return Err("the content of a multi-line string must begin on a new line");
        }
        let mut text = String::with_capacity(self.rest.len());
        while let Some(c) = self.rest.chars().next() {
            if self.delimiter.marks(self.rest.as_bytes(), "\\") {
                self.rest = &self.rest[1 + self.delimiter.hashes..];
                if !self.line_break_after_spaces(is_last)? {
                    text.push(self.escape()?);
                }
            } else if self.line_break(is_last)? {
                text.push('\n');
            } else {
                text.push(c);
                self.rest = &self.rest[c.len_utf8()..];
            }
        }
        Ok(text)
    }

    fn line_break_after_spaces(&mut self, is_last: bool) -> Result<bool, &'static str> {
        let trimmed = self.rest.trim_start_matches([' ', '\t']);
        if trimmed.starts_with(['\n', '\r']) {
            self.rest = trimmed;
        }
        self.line_break(is_last)
    }

    /// Skips a line break and the indentation after it, if there is one.
    fn line_break(&mut self, is_last: bool) -> Result<bool, &'static str> {
        let Some(line) = self.rest.strip_prefix("\r\n").or_else(|| self.rest.strip_prefix(['\n', '\r'])) else {
            return Ok(false);
        };
        if let Some(rest) = line.strip_prefix(self.indentation) {
            self.rest = rest;
            return Ok(true);
        }
        self.rest = line.trim_start_matches([' ', '\t']);
        let is_blank = self.rest.starts_with(['\n', '\r']) || (is_last && self.rest.is_empty());
        if is_blank {
            Ok(true)
        } else {
            Err("this line of a multi-line string is indented less than its closing quotes")
        }
    }

    fn escape(&mut self) -> Result<char, &'static str> {
        let c = match self.rest.bytes().next() {
            Some(b'0') => '\0',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(byte @ (b'\\' | b'"' | b'\'')) => byte.into(),
            Some(b'u') => return self.unicode_escape().ok_or("expected a Unicode scalar, as in '\\u{1F600}'"),
            _ => return Err("invalid escape sequence in string literal"),
        };
        self.rest = &self.rest[1..];
        Ok(c)
    }

    fn unicode_escape(&mut self) -> Option<char> {
        let (digits, rest) = self.rest.strip_prefix("u{")?.split_once('}')?;
        let is_valid = digits.len() <= 8 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let c = u32::from_str_radix(digits, 16).ok().filter(|_| is_valid).and_then(char::from_u32)?;
        self.rest = rest;
        Some(c)
    }
}
