//! What can go wrong, as values that know how to show themselves.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use arclight_codegen::Trap;
use arclight_inspect::Palette;
use arclight_ir::SourceMap;
use arclight_syntax::{Diagnostic, Severity, Span};

use crate::Source;
use crate::source::Sources;

/// How many diagnostics are shown. The rest are only counted.
const MAX_SHOWN: usize = 50;

/// Why a program could not be compiled, or did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program has errors.
    #[error(transparent)]
    Rejected(#[from] Diagnostics),
    /// The program trapped.
    #[error("{trap}")]
    Trapped {
        /// What it had printed.
        output: String,
        /// Why it stopped.
        trap: Box<LocatedTrap>,
    },
    /// The module is valid, but cannot be compiled or started: it may lack `main`, or declare an unknown extern.
    #[error(transparent)]
    Backend(#[from] arclight_codegen::Error),
    /// An executable could not be linked.
    #[error(transparent)]
    Link(#[from] arclight_link::Error),
    /// The caller named a pass, a function, a target or a product that does not exist, or files that make no program.
    #[error("{0}")]
    Unknown(String),
}

/// The errors and warnings in a program: errors first, and each kind in source order.
#[derive(Clone, Debug)]
pub struct Diagnostics {
    sources: Sources,
    items: Vec<Diagnostic>,
}

impl Diagnostics {
    pub(crate) fn new(sources: Sources, mut items: Vec<Diagnostic>) -> Self {
        items.sort_by_key(|item| (item.severity, item.span.file, item.span.start));
        items.dedup();
        Self { sources, items }
    }

    pub(crate) fn of_file(source: Source, error: Diagnostic) -> Self {
        Self::new(Sources::from_iter([source]), vec![error])
    }

    /// The diagnostics.
    pub fn items(&self) -> &[Diagnostic] {
        &self.items
    }

    /// Whether any is more than a warning.
    pub fn has_errors(&self) -> bool {
        self.items.iter().any(Diagnostic::is_error)
    }

    /// The file that a diagnostic points into.
    pub fn source(&self, diagnostic: &Diagnostic) -> &Source {
        self.sources.of(diagnostic.span).unwrap_or(&self.sources.all()[0])
    }

    /// The file that a span is in, unless that is the library's.
    pub(crate) fn source_of(&self, span: Span) -> Option<&Source> {
        self.sources.of(span)
    }

    /// The line of that file, counted from one.
    pub fn line(&self, diagnostic: &Diagnostic) -> u32 {
        self.source(diagnostic).index().line(diagnostic.span.start)
    }

    /// Each diagnostic with its `FILE:LINE:COLUMN`, source line, notes and hint.
    pub fn render(&self, palette: Palette) -> String {
        let mut text: String =
            self.items.iter().take(MAX_SHOWN).map(|item| render(&self.groups(item), palette) + "\n").collect();
        if self.items.len() > MAX_SHOWN {
            text += &format!("... and {} more\n", self.items.len() - MAX_SHOWN);
        }
        text
    }

    fn groups<'a>(&'a self, diagnostic: &'a Diagnostic) -> Vec<Group<'a>> {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let source = self.source(diagnostic);
        let quote = |span, label| snippet(self.sources.of(span)?, span, label);
        let main = Group::with_title(level.primary_title(&diagnostic.message))
            .elements(source.text().is_empty().then(|| Origin::path(source.name()).line(1).char_column(1)))
            .elements(quote(diagnostic.span, diagnostic.label.as_deref()))
            .elements(diagnostic.hint.as_ref().map(|hint| Level::HELP.message(hint)));
        let notes = diagnostic
            .notes
            .iter()
            .map(|note| Group::with_title(Level::NOTE.secondary_title(&note.message)).elements(quote(note.span, None)));
        [main].into_iter().chain(notes).collect()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.render(Palette::PLAIN).trim_end())
    }
}

impl std::error::Error for Diagnostics {}

/// A trap, with the source that it points into.
#[derive(Clone, Debug)]
pub struct LocatedTrap {
    /// Its kind, message and position.
    pub trap: Trap,
    sources: Sources,
    map: SourceMap,
}

impl LocatedTrap {
    pub(crate) fn new(trap: Trap, sources: Sources, map: SourceMap) -> Self {
        Self { trap, sources, map }
    }

    /// The file and the line in it, unless none of the user's code was running.
    pub fn file_and_line(&self) -> Option<(&str, u32)> {
        let (file, line) = self.map.file_and_line(self.trap.span.line);
        Some((file?, line))
    }

    /// `trap[KIND]`, the message, the position and the source line.
    pub fn render(&self, palette: Palette) -> String {
        let Trap { kind, message, span, notes, .. } = &self.trap;
        let title = Level::ERROR.with_name("trap").primary_title(message).id(kind.to_string());
        let needs_checked_run = *kind == arclight_runtime::TrapKind::Unowned && notes.is_empty();
        let hint =
            "`arclight run --checked` also shows where the object was made, and where its last strong reference went";
        let main =
            self.at(Group::with_title(title), *span).elements(needs_checked_run.then(|| Level::HELP.message(hint)));
        let notes =
            notes.iter().map(|&(note, span)| self.at(Group::with_title(Level::NOTE.secondary_title(note)), span));
        render(&[main].into_iter().chain(notes).collect::<Vec<_>>(), palette)
    }

    /// Adds a position, and its line unless only the name of the source is known.
    fn at<'a>(&'a self, group: Group<'a>, position: arclight_ir::Span) -> Group<'a> {
        let Some((file, line)) = self.map.locate(position.line) else {
            return group.elements((!self.map.has_several_files()).then(|| Origin::path(self.sources.all()[0].name())));
        };
        let source = &self.sources.all()[file];
        match source.span_at(arclight_ir::Span { line, ..position }).filter(|_| !source.text().is_empty()) {
            Some(span) => group.elements(snippet(source, span, None)),
            None => {
                group.element(Origin::path(source.name()).line(line as usize).char_column(position.column as usize))
            }
        }
    }
}

impl fmt::Display for LocatedTrap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.render(Palette::PLAIN).trim_end())
    }
}

/// The first line of a span, underlined. There is none to show for a file that was not read.
fn snippet<'a>(
    source: &'a Source,
    span: Span,
    label: Option<&'a str>,
) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let number = source.index().line(span.start);
    let (text, within) = source.part_of_line(number, span)?;
    let underline = AnnotationKind::Primary.span(within).label(label);
    Some(Snippet::source(text).path(source.name()).line_start(number as usize).annotation(underline))
}

fn render(groups: &[Group<'_>], palette: Palette) -> String {
    let renderer = if palette == Palette::PLAIN { Renderer::plain() } else { Renderer::styled() };
    renderer.render(groups) + "\n"
}
