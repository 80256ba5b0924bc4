//! The externs that the Swift library calls. Its Swift declarations say what each one does.

mod blob;
mod collation;
mod files;
mod format;
mod formats;
mod maths;
mod numbers;
mod process;
mod scalars;
mod strings;
pub(crate) mod testing;
pub(crate) mod text;
mod unicode;
pub(crate) mod utf16;

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use crate::Externs;

pub(crate) fn register(externs: &mut Externs) {
    blob::register(externs);
    collation::register(externs);
    files::register(externs, files::Access::Direct);
    format::register(externs);
    formats::register(externs);
    maths::register(externs);
    numbers::register(externs);
    process::register(externs);
    scalars::register(externs);
    strings::register(externs);
    testing::register(externs);
    utf16::register(externs);
}

impl Externs {
    /// Prepares for two runs of one program side by side, so that each file is read, written or removed only once.
    pub fn share_files_with(&mut self, other: &mut Self) {
        let journal = Arc::default();
        files::register(self, files::Access::Shared(false, Arc::clone(&journal)));
        files::register(other, files::Access::Shared(true, journal));
    }
}

/// The result of a search that began at `start`, as the library takes it: two offsets, or -1 twice.
fn found(start: usize, range: Option<Range<usize>>) -> (i64, i64) {
    range.map_or((-1, -1), |range| ((start + range.start) as i64, (start + range.end) as i64))
}

/// A list of strings as one, which the library's `_unpack` takes apart: each part's length, a colon and the part.
#[derive(Default)]
struct Packed(String);

impl Packed {
    fn push(&mut self, part: &str) {
        _ = write!(self.0, "{}:{part}", part.len());
    }
}

impl<Part: AsRef<str>> FromIterator<Part> for Packed {
    fn from_iter<Parts: IntoIterator<Item = Part>>(parts: Parts) -> Self {
        let mut packed = Self::default();
        parts.into_iter().for_each(|part| packed.push(part.as_ref()));
        packed
    }
}
