//! Tokens to a syntax tree, by recursive descent.
//!
//! A rule that fails reports why and returns [`Reported`]. The enclosing list of statements or
//! members then drops that item and resumes at the next (see `recovery`).

mod accessors;
mod closure;
mod concurrency;
mod cursor;
mod decl;
mod expr;
mod modifiers;
mod nominal;
mod operator_decl;
mod pattern;
mod postfix;
mod primary;
mod recovery;
mod signature;
mod stmt;
mod test_macros;
mod ty;

use std::ops::Range;
use std::sync::Arc;

use crate::ast::{Block, Body, Decl, Ident, SourceFile, SourceLocation};
use crate::lexer::Lexer;
use crate::operators::{self, Operators};
use crate::token::{Tok, Token};
use crate::{Conditions, Diagnostic, FileId, LanguageMode, MAX_CHAIN, MAX_NESTING, Parse, Span, directives};
use closure::AnonymousParams;
use decl::Container;

/// Stands for an error that is already among the diagnostics.
#[derive(Debug)]
struct Reported;

type Parsed<T> = Result<T, Reported>;

pub(crate) struct Parser<'s> {
    lexer: Lexer<'s>,
    /// The index of `token` among the lexer's tokens.
    index: usize,
    /// The current token, less what has been split off its front, as one `>` is from `>>`.
    token: Token,
    previous: Token,
    operators: Arc<Operators>,
    language: LanguageMode,
    /// Whether `#file` means `#fileID`.
    has_concise_file: bool,
    source_locations: Vec<SourceLocation>,
    lazy: Option<Lazy>,
    overriding_properties: Vec<Ident>,
    anonymous_params: AnonymousParams,
    awaited: Vec<Span>,
    /// Whether the closure, function or top-level code at hand has awaited so far.
    has_awaited: bool,
    nesting: u32,
    /// The height of the tallest chain finished within the current one.
    chain_height: u32,
    /// Whether `yield` starts a statement here.
    in_coroutine: bool,
    has_given_up: bool,
}

/// A lazy parser lexes only a little past the next `{`, so that it can skip a body unlexed.
#[derive(Clone, Copy)]
struct Lazy {
    source: &'static str,
    last_brace: Option<usize>,
}

impl<'s> Parser<'s> {
    pub fn eager(source: &'s str, file: FileId, conditions: &Conditions) -> Parser<'s> {
        let fits_spans = u32::try_from(source.len()).is_ok();
        let mut lexer = Lexer::new(if fits_spans { source } else { "" }, file, 0);
        if !fits_spans {
            lexer.diagnostics.push(Diagnostic::error(Span::new(file, 0, 0), "the file is larger than 4 GiB"));
        }
        lexer.lex_to_end();
        let source_locations = directives::apply(&mut lexer, conditions);
        let (language, has_concise_file) = (conditions.language, conditions.has_feature("ConciseMagicFile"));
        let mut parser = Parser { language, has_concise_file, source_locations, ..Parser::new(lexer, None) };
        parser.refuse_deep_brackets();
        parser
    }

    /// Sets the operators in scope, and takes this file's share of the errors in their declarations.
    pub fn with_operators(mut self, operators: Arc<Operators>, errors: &[Diagnostic]) -> Parser<'s> {
        let file = self.lexer.file;
        self.lexer.diagnostics.extend(errors.iter().filter(|error| error.span.file == file).cloned());
        Parser { operators, ..self }
    }

    /// A parser for trusted text that does not see the `skipped` ranges.
    pub fn skipping(source: &'s str, file: FileId, skipped: &'s [(u32, u32)]) -> Parser<'s> {
        let mut lexer = Lexer::new(source, file, 0);
        lexer.skipped = skipped;
        lexer.lex_to_end();
        Parser::new(lexer, None)
    }

    /// Parses one declaration of trusted text, and leaves its bodies for later.
    pub fn deferred_declaration(source: &'static str, file: FileId, range: Range<usize>) -> Option<Decl> {
        let source = &source[..range.end];
        let mut lexer = Lexer::new(source, file, range.start);
        let last_brace = lexer.lex_past_brace();
        let mut parser = Parser::new(lexer, Some(Lazy { source, last_brace }));
        parser.items(|_| false, |p| p.declaration(Container::Extension)).pop()
    }

    /// Parses a body that a lazy parser skipped.
    pub fn deferred_body(source: &'s str, span: Span) -> Block {
        let mut lexer = Lexer::new(&source[..span.end as usize], span.file, span.start as usize);
        lexer.lex_to_end();
        Parser::new(lexer, None).block("a body").unwrap_or(Block { statements: Vec::new(), span })
    }

    fn new(lexer: Lexer<'s>, lazy: Option<Lazy>) -> Parser<'s> {
        let token = lexer.tokens[0];
        Parser {
            lexer,
            index: 0,
            token,
            previous: Token { kind: Tok::Semicolon, end: token.start, ..token },
            operators: operators::STANDARD.clone(),
            language: LanguageMode::default(),
            has_concise_file: false,
            source_locations: Vec::new(),
            lazy,
            anonymous_params: AnonymousParams::OutsideClosure,
            overriding_properties: Vec::new(),
            awaited: Vec::new(),
            has_awaited: false,
            nesting: 0,
            chain_height: 0,
            in_coroutine: false,
            has_given_up: false,
        }
    }

    pub fn source_file(mut self) -> Parse {
        let lexical = self.lexer.diagnostics.len();
        let mut statements = self.statements(Container::File);
        while !self.at(Tok::Eof) && !self.has_given_up {
            self.skip_extra_brace();
            statements.append(&mut self.statements(Container::File));
        }
        self.drop_errors_from_unpaired_braces(lexical);
        let span = Span::new(self.lexer.file, 0, self.lexer.source.len() as u32);
        let diagnostics = recovery::one_error_a_line(self.lexer.diagnostics, self.lexer.source);
        let (overriding_properties, source_locations) = (self.overriding_properties, self.source_locations);
        let (awaited, is_async) = (self.awaited, self.has_awaited);
        let file = SourceFile { statements, overriding_properties, source_locations, awaited, is_async, span };
        Parse { file, diagnostics }
    }

    /// The body of a function or accessor, which a lazy parser skips.
    fn body(&mut self, owner: &str) -> Parsed<Body> {
        if let Some(Lazy { source, .. }) = self.lazy
            && self.at(Tok::LBrace)
            && self.anonymous_params == AnonymousParams::OutsideClosure
        {
            let span = self.skip_braces_unlexed();
            return Ok(Body::deferred(source, span));
        }
        let block = |p: &mut Self| p.with_anonymous_params(AnonymousParams::OutsideClosure, |p| p.block(owner));
        Ok(self.noting_awaits(block).0?.0.into())
    }

    /// Refuses deep brackets before any lookahead has to scan them.
    fn refuse_deep_brackets(&mut self) {
        let mut depth = 0_u32;
        let too_deep = self.lexer.tokens.iter().find(|token| {
            depth = (depth + u32::from(token.kind.opens_group())).saturating_sub(token.kind.closes_group().into());
            depth > MAX_NESTING
        });
        if let Some(&token) = too_deep {
            self.give_up_on_nesting(self.span_of(token));
        }
    }

    /// Runs a rule that may lead back to itself.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting > MAX_NESTING {
            return Err(self.give_up_on_nesting(self.span()));
        }
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    fn give_up_on_nesting(&mut self, span: Span) -> Reported {
        self.give_up(Diagnostic::too_deep(span))
    }

    /// Runs a rule that loops, and calls [`Parser::add_link`] whenever the tree grows taller.
    fn chain<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer_height = std::mem::take(&mut self.chain_height);
        let result = rule(self);
        self.chain_height = self.chain_height.max(outer_height);
        result
    }

    fn add_link(&mut self) -> Parsed<()> {
        self.chain_height += 1;
        if self.chain_height <= MAX_CHAIN {
            return Ok(());
        }
        let message = format!("this chain of operators, calls or branches has more than {MAX_CHAIN} links");
        Err(self.give_up(Diagnostic::error(self.span(), message).with_hint("split it into several statements")))
    }

    fn is_prelude(&self) -> bool {
        self.lexer.file.is_prelude()
    }
}
