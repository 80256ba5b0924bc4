//! `#if`, `#warning`, `#error` and `#sourceLocation`, applied to the tokens before parsing.

use crate::ast::SourceLocation;
use crate::lexer::Lexer;
use crate::token::{Tok, Token};
use crate::{Conditions, Diagnostic, Span};

/// An `#if` whose `#endif` is still to come.
struct Open {
    directive: Token,
    is_active: bool,
    /// No later branch may be taken: one was, or the whole `#if` is inactive.
    is_settled: bool,
}

/// Removes the directives, and the tokens of inactive branches, from the lexer's output.
pub(crate) fn apply(lexer: &mut Lexer<'_>, conditions: &Conditions) -> Vec<SourceLocation> {
    let mut locations = Vec::new();
    if lexer.tokens.iter().all(|token| token.kind != Tok::Pound) {
        return locations;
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
                let holds = text == "#else" || condition(lexer, conditions, *token, &mut rest);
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
            "#sourceLocation" if is_active => locations.extend(source_location(lexer, *token, &mut rest)),
            _ if is_active || token.kind == Tok::Eof => lexer.tokens.push(*token),
            _ => {}
        }
    }
    if let Some(open) = open.last() {
        report(lexer, open.directive, "'#if' has no '#endif'");
    }
    locations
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

fn source_location(lexer: &mut Lexer<'_>, directive: Token, rest: &mut &[Token]) -> Option<SourceLocation> {
    let (tokens, source) = (take_line(rest), lexer.source);
    let words: Vec<_> = tokens.iter().map(|token| token.text(source)).collect();
    let place = match words[..] {
        ["(", ")"] => return Some(SourceLocation { offset: directive.start, place: None }),
        ["(", "file", ":", _, _, _, ",", "line", ":", line, ")"] => {
            lexer.texts.remove(&tokens[4].start).zip(line.parse().ok().filter(|&line| line > 0))
        }
        _ => None,
    };
    if place.is_none() {
        report(lexer, directive, "expected '#sourceLocation(file: \"name\", line: 1)' or '#sourceLocation()'");
    }
    Some(SourceLocation { offset: directive.start, place: Some(place?) })
}

fn condition(lexer: &mut Lexer<'_>, conditions: &Conditions, directive: Token, rest: &mut &[Token]) -> bool {
    let source = lexer.source;
    let line = |rest: &mut &[Token]| take_line(rest).iter().map(|token| token.text(source)).collect::<String>();
    let mut text = line(rest);
    // A condition goes on over a line break that is inside parentheses.
    while let [next, after @ ..] = *rest
        && !matches!(next.kind, Tok::Eof | Tok::Pound)
        && is_inside_parentheses(&text)
    {
        *rest = after;
        text += next.text(source);
        text += &line(rest);
    }
    conditions.evaluate(&text).unwrap_or_else(|| {
        report(lexer, directive, "invalid conditional compilation expression");
        false
    })
}

fn is_inside_parentheses(text: &str) -> bool {
    const LONGEST_CONDITION: usize = 4096;
    text.len() < LONGEST_CONDITION && text.matches('(').count() > text.matches(')').count()
}
