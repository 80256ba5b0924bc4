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

/// Has a target mostly move whole words, phrases and lines about, within a text and from one to another. Changing bytes
/// alone seldom gives a text that gets past the parser.
#[macro_export]
macro_rules! mutate_as_text {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            let own = data[..size].to_vec();
            let moved = if seed % 4 == 0 { None } else { $crate::splice(&own, &own, &mut data[..max_size], seed) };
            moved.unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, max_size))
        });
        libfuzzer_sys::fuzz_crossover!(|text: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
            $crate::splice(text, donor, out, seed).unwrap_or(0)
        });
    };
}

/// Deletes one piece of `text`, or puts a piece of `donor` before it or in its place. Gives the length of the result.
pub fn splice(text: &[u8], donor: &[u8], out: &mut [u8], seed: u32) -> Option<usize> {
    let (text, donor) = (str::from_utf8(text).ok()?, str::from_utf8(donor).ok()?);
    let mut random = Rng::with_seed(seed.into());
    let grain = random.u8(..4);
    let (target, other) = (range_in(text, pick(text, grain, &mut random)?), pick(donor, grain, &mut random)?);
    let mut changed = text.to_owned();
    match random.u8(..6) {
        0 => changed.replace_range(target, ""),
        1 => changed.insert_str(target.start, other),
        _ => changed.replace_range(target, other),
    }
    out.get_mut(..changed.len())?.copy_from_slice(changed.as_bytes());
    Some(changed.len())
}

/// A line, a phrase or a word.
fn pick<'a>(text: &'a str, grain: u8, random: &mut Rng) -> Option<&'a str> {
    let mut pieces: Vec<_> = match grain {
        0 => text.split_inclusive('\n').collect(),
        1 => text.split(['\n', '(', ')', '[', ']', '{', '}', ',', ':', '=']).collect(),
        _ => text.split(|c: char| !c.is_alphanumeric() && c != '_').collect(),
    };
    pieces.retain(|piece| !piece.trim().is_empty());
    random.choice(pieces)
}

fn range_in(text: &str, piece: &str) -> Range<usize> {
    let start = piece.as_ptr().addr() - text.as_ptr().addr();
    start..start + piece.len()
}
