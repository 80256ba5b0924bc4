//! Places in source text.

use std::fmt;
use std::ops::Range;

/// Which text a span points into: one of the program's files, one of the library's, or code that the compiler wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

impl FileId {
    const PRELUDE_BIT: u32 = 1 << 31;
    const GENERATED_BIT: u32 = 1 << 30;

    /// The program's first file.
    pub const USER: FileId = FileId::user(0);

    /// The program's file number `index`, counted from zero across all its modules.
    pub const fn user(index: usize) -> FileId {
        FileId(index as u32)
    }

    /// The library's file number `index`, counted from zero across all its modules.
    pub const fn prelude(index: usize) -> FileId {
        FileId(index as u32 | Self::PRELUDE_BIT)
    }

    /// Code that the compiler writes on behalf of this file, such as a derived `==`. It sees what this file sees.
    pub const fn generated(self) -> FileId {
        FileId(self.0 | Self::GENERATED_BIT)
    }

    /// The file that generated code was written for, or else this one.
    pub const fn origin(self) -> FileId {
        FileId(self.0 & !Self::GENERATED_BIT)
    }

    /// The inverse of [`FileId::user`].
    pub fn user_index(self) -> Option<usize> {
        (!self.is_prelude()).then_some(self.0 as usize)
    }

    /// The inverse of [`FileId::prelude`].
    pub fn prelude_index(self) -> Option<usize> {
        (self.is_prelude() && self == self.origin()).then_some((self.0 & !Self::PRELUDE_BIT) as usize)
    }

    /// Whether the user did not write it: it is the library's, or generated.
    pub fn is_prelude(self) -> bool {
        self.0 & (Self::PRELUDE_BIT | Self::GENERATED_BIT) != 0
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
