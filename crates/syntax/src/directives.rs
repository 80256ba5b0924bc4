//! `#if`, `#warning` and `#error`, applied to the tokens before parsing.
//!
//! Conditions get the answers of `swiftc` 6.0.3 on Linux, in Swift 5 mode and with no `-D` flag.

use crate::lexer::Lexer;
use crate::token::{Tok, Token};
use crate::{Diagnostic, MAX_NESTING, Span};

const LANGUAGE_VERSION: [u32; 3] = [5, 10, 0];
const COMPILER_VERSION: [u32; 3] = [6, 0, 3];

/// An `#if` whose `#endif` is still to come.
struct Open {
    directive: Token,
    is_active: bool,
    /// No later branch may be taken: one was, or the whole `#if` is inactive.
    is_settled: bool,
}

/// Removes the directives, and the tokens of inactive branches, from the lexer's output.
pub(crate) fn apply(lexer: &mut Lexer<'_>) {
    if lexer.tokens.iter().all(|token| token.kind != Tok::Pound) {
        return;
    }
    let tokens = std::mem::take(&mut lexer.tokens);
    let mut rest = tokens.as_slice();
    let mut open: Vec<Open> = Vec::new();
    while let [token, after @ ..] = rest {
        rest = after;
        let is_active = open.last().is_none_or(|open| open.is_active);
        let text = if token.kind == Tok::Pound { token.text(lexer.source) } else { "" };
        match text {
            "#if" | "#elseif" | "#else" => {
                if text == "#if" {
                    open.push(Open { directive: *token, is_active: false, is_settled: !is_active });
                }
                let holds = text == "#else" || condition(lexer, *token, &mut rest);
                match open.last_mut() {
                    Some(open) => {
                        open.is_active = holds && !open.is_settled;
                        open.is_settled |= holds;
                    }
                    None => report(lexer, *token, &format!("'{text}' has no '#if'")),
                }
            }
            "#endif" if open.pop().is_none() => report(lexer, *token, "'#endif' has no '#if'"),
            "#endif" => {}
            "#warning" | "#error" if is_active => user_diagnostic(lexer, *token, &mut rest),
            _ if is_active || token.kind == Tok::Eof => lexer.tokens.push(*token),
            _ => {}
        }
    }
    if let Some(open) = open.last() {
        report(lexer, open.directive, "'#if' has no '#endif'");
    }
}

fn report(lexer: &mut Lexer<'_>, token: Token, message: &str) {
    lexer.diagnostics.push(Diagnostic::error(Span::new(lexer.file, token.start, token.end), message));
}

fn take_line<'t>(rest: &mut &'t [Token]) -> &'t [Token] {
    let length = rest.iter().take_while(|token| !token.starts_line() && token.kind != Tok::Eof).count();
    let line;
    (line, *rest) = rest.split_at(length);
    line
}

fn user_diagnostic(lexer: &mut Lexer<'_>, directive: Token, rest: &mut &[Token]) {
    let text = take_line(rest).iter().find(|token| token.kind == Tok::Text);
    let Some(message) = text.and_then(|text| lexer.texts.remove(&text.start)) else {
        return report(lexer, directive, "expected a message, as in '#warning(\"text\")'");
    };
    let make = if directive.text(lexer.source) == "#error" { Diagnostic::error } else { Diagnostic::warning };
    lexer.diagnostics.push(make(Span::new(lexer.file, directive.start, directive.end), message));
}

fn condition(lexer: &mut Lexer<'_>, directive: Token, rest: &mut &[Token]) -> bool {
    let text: String = take_line(rest).iter().map(|token| token.text(lexer.source)).collect();
    let mut condition = Condition { rest: &text };
    condition.disjunction(0).filter(|_| condition.rest.is_empty()).unwrap_or_else(|| {
        report(lexer, directive, "invalid conditional compilation expression");
        false
    })
}

/// Evaluates a condition's text, from which spaces and comments are gone.
struct Condition<'t> {
    rest: &'t str,
}

impl Condition<'_> {
    fn disjunction(&mut self, depth: u32) -> Option<bool> {
        let mut holds = self.conjunction(depth)?;
        while self.eat("||") {
            holds |= self.conjunction(depth)?;
        }
        Some(holds)
    }

    fn conjunction(&mut self, depth: u32) -> Option<bool> {
        let mut holds = self.term(depth)?;
        while self.eat("&&") {
            holds &= self.term(depth)?;
        }
        Some(holds)
    }

    fn term(&mut self, depth: u32) -> Option<bool> {
        if depth > MAX_NESTING {
            return None;
        }
        if self.eat("!") {
            return Some(!self.term(depth + 1)?);
        }
        if self.eat("(") {
            return self.disjunction(depth + 1).filter(|_| self.eat(")"));
        }
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.find(['(', ')', '&', '|']).unwrap_or(self.rest.len()));
        if !self.eat("(") {
            return name.starts_with(|c: char| c.is_alphabetic() || c == '_').then_some(name == "true");
        }
        let argument;
        (argument, self.rest) = self.rest.split_once(')')?;
        platform_test(name, argument)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }
}

fn platform_test(name: &str, argument: &str) -> Option<bool> {
    Some(match name {
        "os" => argument == "Linux",
        "arch" => argument == if cfg!(target_arch = "aarch64") { "arm64" } else { "x86_64" },
        "canImport" => matches!(argument, "Swift" | "Foundation" | "Dispatch" | "Glibc"),
        "swift" => version_test(LANGUAGE_VERSION, argument)?,
        "compiler" => version_test(COMPILER_VERSION, argument)?,
        "_endian" => argument == "little",
        "_pointerBitWidth" => argument == "_64",
        "_runtime" => argument == "_Native",
        "targetEnvironment" | "hasFeature" | "hasAttribute" => false,
        _ => return None,
    })
}

fn version_test(actual: [u32; 3], test: &str) -> Option<bool> {
    let (wants_at_least, version) = match test.strip_prefix(">=") {
        Some(version) => (true, version),
        None => (false, test.strip_prefix('<')?),
    };
    let version: Vec<u32> = version.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    Some((actual.as_slice() >= version.as_slice()) == wants_at_least)
}
