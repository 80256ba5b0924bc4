//! Foundation's searching and comparing, which look at decomposed scalars and not at whole characters.
//!
//! So a search finds the line feed of a CR LF, but not the `e` of an `é`: a match may not end just before a mark.

use std::cmp::Ordering;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::text::Text;
use super::{found, unicode};
use crate::{Context, Externs};

pub(super) fn register(externs: &mut Externs) {
    externs.define("string_search", |_: &mut Context, text: Text, start, end, pattern: Text, options| {
        let (part, options) = (unicode::part(text.as_str(), start, end), Options(options));
        let is_bytewise = options.has(LITERAL) || (text.is_plain() && pattern.is_plain());
        Ok(found(start, search(part, pattern.as_str(), options, is_bytewise)))
    });
    externs.define("string_collate", |_: &mut Context, left: Text, right: Text, options| {
        Ok(compare(left.as_str(), right.as_str(), Options(options)) as i64)
    });
    externs.define("string_normalized", |context: &mut Context, text: Text, composes: bool, is_canonical: bool| {
        let parts: String = if is_canonical { text.as_str().nfd().collect() } else { text.as_str().nfkd().collect() };
        Text::new(context, &if composes { parts.nfc().collect() } else { parts })
    });
    externs.define("string_folded", |context: &mut Context, text: Text, options| {
        Text::new(context, &Options(options).fold(text.as_str()).nfc().collect::<String>())
    });
}

/// The bits of the library's `String.CompareOptions`.
#[derive(Clone, Copy)]
struct Options(u64);

const CASE_INSENSITIVE: u64 = 1;
const LITERAL: u64 = 2;
const BACKWARDS: u64 = 4;
const ANCHORED: u64 = 8;
const NUMERIC: u64 = 64;
const DIACRITIC_INSENSITIVE: u64 = 128;

impl Options {
    fn has(self, bits: u64) -> bool {
        self.0 & bits != 0
    }

    /// The scalars that stand for `text`, once the differences that are to be ignored are gone.
    fn fold(self, text: &str) -> String {
        if text.is_ascii() {
            return if self.has(CASE_INSENSITIVE) { text.to_ascii_lowercase() } else { text.to_owned() };
        }
        let mut folded = if self.has(LITERAL) { text.to_owned() } else { text.nfd().collect() };
        if self.has(CASE_INSENSITIVE) {
            folded = unicode::lowercased(&folded.to_uppercase());
        }
        if self.has(DIACRITIC_INSENSITIVE) {
            folded.retain(|scalar| !is_combining_mark(scalar));
        }
        folded
    }
}

fn search(text: &str, pattern: &str, options: Options, is_bytewise: bool) -> Option<Range<usize>> {
    if pattern.is_empty() {
        return None;
    }
    if is_bytewise && !options.has(CASE_INSENSITIVE | DIACRITIC_INSENSITIVE | ANCHORED) {
        let start = if options.has(BACKWARDS) { text.rfind(pattern) } else { text.find(pattern) }?;
        return Some(start..start + pattern.len());
    }
    let wanted = options.fold(pattern);
    let at = |(start, _): (usize, char)| Some(start..start + matched_length(&text[start..], &wanted, options)?);
    let mut starts = text.char_indices();
    match (options.has(BACKWARDS), options.has(ANCHORED)) {
        (false, false) => starts.find_map(at),
        (false, true) => starts.next().and_then(at),
        (true, false) => starts.rev().find_map(at),
        (true, true) => starts.rev().filter_map(at).next().filter(|range| range.end == text.len()),
    }
}

/// The length of the start of `text` that folds to `wanted`.
fn matched_length(text: &str, mut wanted: &str, options: Options) -> Option<usize> {
    let mut rest = text;
    while !wanted.is_empty() {
        let mut scalars = rest.chars();
        let first = scalars.next()?;
        let after = if options.has(LITERAL) { scalars.as_str() } else { scalars.as_str().trim_start_matches(extends) };
        wanted = match &rest[..rest.len() - after.len()] {
            unit if unit.len() > 1 => wanted.strip_prefix(&options.fold(unit)),
            _ if options.has(CASE_INSENSITIVE) => wanted.strip_prefix(first.to_ascii_lowercase()),
            _ => wanted.strip_prefix(first),
        }?;
        rest = after;
    }
    Some(text.len() - rest.len())
}

/// Whether a scalar belongs to the one before it: a mark, or a skin tone.
fn extends(scalar: char) -> bool {
    !scalar.is_ascii() && (is_combining_mark(scalar) || ('\u{1F3FB}'..='\u{1F3FF}').contains(&scalar))
}

fn compare(left: &str, right: &str, options: Options) -> Ordering {
    let (left, right) = (options.fold(left), options.fold(right));
    match () {
        () if options.has(NUMERIC) => numeric_keys(&left).cmp(numeric_keys(&right)),
        () if options.has(LITERAL) => left.encode_utf16().cmp(right.encode_utf16()),
        () => left.cmp(&right),
    }
}

/// A key for each scalar, or run of digits. A run sorts where `0` does, and among runs by its value.
fn numeric_keys(mut text: &str) -> impl Iterator<Item = (char, usize, &str)> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let digits = text.find(|scalar: char| !scalar.is_ascii_digit()).unwrap_or(text.len());
        let number = text[..digits].trim_start_matches('0');
        text = &text[digits.max(first.len_utf8())..];
        Some((if digits > 0 { '0' } else { first }, number.len(), number))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_may_split_a_line_break_but_not_a_letter() {
        let find = |text, pattern| search(text, pattern, Options(0), false);
        assert_eq!(find("a\r\nb", "\n"), Some(2..3));
        assert_eq!([find("e\u{301}", "e"), find("e\u{301}", "é")], [None, Some(0..3)]);
    }

    #[test]
    fn numbers_compare_by_value() {
        let order = |left, right| compare(left, right, Options(NUMERIC)) as i8;
        assert_eq!([order("a10", "a9"), order("a01", "a1"), order("1.2", "1.10")], [1, 0, -1]);
    }
}
