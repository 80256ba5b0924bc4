//! What the fuzz targets share.

use std::ops::Range;

use arclight_syntax::Diagnostic;
use fastrand::Rng;

/// A diagnostic is drawn under the text that it points at, so its span must be a slice of that text.
pub fn assert_located(diagnostics: &[Diagnostic], text: &str) {
    for diagnostic in diagnostics.iter().filter(|diagnostic| !diagnostic.span.file.is_prelude()) {
        let span = diagnostic.span;
        assert!(text.get(span.start as usize..span.end as usize).is_some(), "{diagnostic:?} is not in the text");
    }
}

/// Mostly moves whole words, phrases and lines about. Changing bytes alone seldom gives a text that gets past the parser.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let text = std::str::from_utf8(&data[..size]).ok().filter(|_| random.u8(..4) != 0);
    match text.and_then(|text| rearrange(text, &mut random)).filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

/// Deletes one piece of the text, or puts a copy of another piece before it or in its place.
fn rearrange(text: &str, random: &mut Rng) -> Option<String> {
    let pieces = match random.u8(..4) {
        0 => text.split_inclusive('\n').collect(),
        1 => text.split(['\n', '(', ')', '[', ']', '{', '}', ',', ':', '=']).collect(),
        _ => text.split(|c: char| !c.is_alphanumeric() && c != '_').collect::<Vec<_>>(),
    };
    let pieces: Vec<_> = pieces.into_iter().filter(|piece| !piece.trim().is_empty()).collect();
    let (target, other) = (range_in(text, random.choice(&pieces)?), *random.choice(&pieces)?);
    let mut changed = text.to_owned();
    match random.u8(..6) {
        0 => changed.replace_range(target, ""),
        1 => changed.insert_str(target.start, other),
        _ => changed.replace_range(target, other),
    }
    Some(changed)
}

fn range_in(text: &str, piece: &str) -> Range<usize> {
    let start = piece.as_ptr().addr() - text.as_ptr().addr();
    start..start + piece.len()
}
