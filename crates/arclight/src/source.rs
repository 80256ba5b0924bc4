//! A program's text, and the way from a file's bytes to it.

use std::ops::Range;
use std::sync::Arc;

use arclight_ir::SourceMap;
use arclight_syntax::{Diagnostic, FileId, LineIndex, Span};

use crate::Diagnostics;

/// The size of the largest program, in bytes.
const MAX_SOURCE_BYTES: usize = 16 << 20;

/// The size of the largest `.air` file, in bytes. A dump is many times the size of its source.
const MAX_AIR_BYTES: usize = 256 << 20;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The language that a [`Source`] is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Arclight's subset of Swift.
    Swift,
    /// The text form of the IR, at any stage.
    Air,
}

impl Language {
    /// `Air` for a name that ends in `.air`, and `Swift` for any other.
    pub fn of_file(name: &str) -> Self {
        if name.ends_with(".air") { Self::Air } else { Self::Swift }
    }

    /// The size of the largest text that is accepted. A reader may stop one byte past it.
    pub fn max_bytes(self) -> usize {
        match self {
            Self::Swift => MAX_SOURCE_BYTES,
            Self::Air => MAX_AIR_BYTES,
        }
    }
}

/// A named text. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Source(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    name: String,
    text: String,
    index: LineIndex,
}

impl Source {
    /// A text whose language follows from its name; see [`Language::of_file`].
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.starts_with(BYTE_ORDER_MARK) {
            text.remove(0);
        }
        Self(Arc::new(Contents { name: name.into(), index: LineIndex::new(&text), text }))
    }

    /// Like [`Source::new`], for the bytes of a file. Fails if they are too many, or are not UTF-8 text.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Self, Diagnostics> {
        let refuse = |message: &str, hint: &str| {
            let error = Diagnostic::error(Span::default(), message).with_hint(hint);
            Err(Diagnostics::of_file(Self::new(name, ""), error))
        };
        let limit = Language::of_file(name).max_bytes();
        if is_utf16(&bytes) {
            return refuse("this file is UTF-16, not UTF-8", "save it as UTF-8");
        }
        if bytes.contains(&0) {
            return refuse("this is a binary file, not UTF-8 text", "give the path of a .swift or .air file");
        }
        if bytes.len() > limit {
            return refuse("this file is too large", &format!("the limit is {} MiB", limit >> 20));
        }
        String::from_utf8(bytes).map(|text| Self::new(name, text)).map_err(|error| {
            let (bytes, valid) = (error.as_bytes(), error.utf8_error().valid_up_to());
            let start = Self::new(name, String::from_utf8_lossy(&bytes[..valid])).text().len() as u32;
            let error = Diagnostic::error(Span::new(FileId::USER, start, start), "this file is not valid UTF-8")
                .with_label(format!("the byte 0x{:02X} is here", bytes[valid]))
                .with_hint("it may be in an older encoding, such as Latin-1 or EUC-KR; save it as UTF-8");
            Diagnostics::of_file(Self::new(name, String::from_utf8_lossy(bytes)), error)
        })
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text, without any byte-order mark.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The language of the text.
    pub fn language(&self) -> Language {
        Language::of_file(self.name())
    }

    /// The lines, without their endings.
    pub fn lines(&self) -> Vec<&str> {
        let ranges = (1..).map_while(|line| self.line_range(line));
        ranges.filter(|range| range.start < self.text().len()).map(|range| &self.text()[range]).collect()
    }

    pub(crate) fn index(&self) -> &LineIndex {
        &self.0.index
    }

    /// The bytes of a line, counted from one, without its ending.
    pub(crate) fn line_range(&self, line: u32) -> Option<Range<usize>> {
        let start = self.index().line_start(line)? as usize;
        let end = self.index().line_start(line + 1).map_or(self.text().len(), |next| next as usize);
        Some(start..start + self.text()[start..end].trim_end_matches(['\n', '\r']).len())
    }

    /// The text of the line on which a span starts, and the span's bytes in it. A file that was not read has none.
    pub(crate) fn part_of_line(&self, line: u32, span: Span) -> Option<(&str, Range<usize>)> {
        let line = self.line_range(line).filter(|_| !self.text().is_empty())?;
        let text = &self.text()[line.clone()];
        let start = text.floor_char_boundary(span.start as usize - line.start);
        let end = text.ceil_char_boundary((span.end as usize).saturating_sub(line.start)).max(start);
        Some((text, start..end))
    }

    /// The text of a line, without its indentation.
    pub(crate) fn span_of_line(&self, line: u32) -> Span {
        let range = self.line_range(line).unwrap_or_default();
        let start = range.end - self.text()[range.clone()].trim_start().len();
        Span::new(FileId::USER, start as u32, range.end as u32)
    }

    /// The word or the one character at a line and column of this file.
    pub(crate) fn span_at(&self, position: arclight_ir::Span) -> Option<Span> {
        let line = self.line_range(position.line)?;
        let text = &self.text()[line.clone()];
        let column = position.column.saturating_sub(1) as usize;
        let offset = text.char_indices().nth(column).map_or(text.len(), |(offset, _)| offset);
        let word = text[offset..].split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        let start = line.start + offset;
        Some(Span::new(FileId::USER, start as u32, (start + word.len()) as u32))
    }
}

/// The files of a program, in the order in which they are numbered. There is at least one, and it is cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Sources(Arc<[Source]>);

impl FromIterator<Source> for Sources {
    fn from_iter<I: IntoIterator<Item = Source>>(sources: I) -> Self {
        Self(sources.into_iter().collect())
    }
}

impl Sources {
    pub fn all(&self) -> &[Source] {
        &self.0
    }

    /// The file that a span is in, unless that is the library's.
    pub fn of(&self, span: Span) -> Option<&Source> {
        self.0.get(span.file.user_index()?)
    }

    /// The lines of all files, numbered as the IR's positions number them.
    pub fn lines(&self, map: &SourceMap) -> Vec<&str> {
        let mut lines = Vec::new();
        for (source, file) in self.0.iter().zip(map.files()).filter(|(source, _)| !source.text().is_empty()) {
            lines.resize(file.lines_before as usize, "");
            lines.extend(source.lines());
        }
        lines
    }
}

/// Whether the bytes open with a UTF-16 byte-order mark, or with ASCII in which every other byte is zero.
fn is_utf16(bytes: &[u8]) -> bool {
    let is_wide_ascii = |pair: &[u8]| matches!(pair, [0, b'\t'..=b'~'] | [b'\t'..=b'~', 0]);
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
        || bytes.get(..8).is_some_and(|opening| opening.chunks(2).all(is_wide_ascii))
}
