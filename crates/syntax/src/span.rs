//! Places in source text.

use std::fmt;
use std::ops::Range;

/// Which text a span points into: the user's file or one of the prelude's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

impl FileId {
    /// The program being compiled.
    pub const USER: FileId = FileId(0);

    /// The prelude's file number `index`, counted from zero.
    pub const fn prelude(index: usize) -> FileId {
        FileId(index as u32 + 1)
    }

    /// The inverse of [`FileId::prelude`]; `None` for the user's file.
    pub fn prelude_index(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }

    pub fn is_prelude(self) -> bool {
        self != FileId::USER
    }
}

/// A half-open range of byte offsets into one file's text, exactly as it was given to the parser.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const fn new(file: FileId, start: u32, end: u32) -> Span {
        Span { file, start, end }
    }

    /// The smallest span that covers both. Spans of different files give `self`.
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return self;
        }
        Span::new(self.file, self.start.min(other.start), self.end.max(other.end))
    }

    /// The span's last byte, such as a block's closing brace.
    pub fn last_byte(self) -> Span {
        Span::new(self.file, self.end.saturating_sub(1).max(self.start), self.end)
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    pub fn is_prelude(self) -> bool {
        self.file.is_prelude()
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(index) = self.file.prelude_index() {
            write!(f, "prelude{index}:")?;
        }
        write!(f, "{}..{}", self.start, self.end)
    }
}
