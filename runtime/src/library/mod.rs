//! The externs that Arclight's prelude calls. Its Swift declarations say what each one does.

mod format;
mod maths;
mod numbers;
mod process;
mod strings;
mod text;
mod unicode;

use std::ops::Range;

use crate::Externs;

pub(crate) fn register(externs: &mut Externs) {
    format::register(externs);
    maths::register(externs);
    numbers::register(externs);
    process::register(externs);
    strings::register(externs);
}

/// The result of a search that began at `start`, as the prelude takes it: two offsets, or -1 twice.
fn found(start: usize, range: Option<Range<usize>>) -> (i64, i64) {
    range.map_or((-1, -1), |range| ((start + range.start) as i64, (start + range.end) as i64))
}
