//! Swift's view of Unicode text: grapheme clusters, canonical equivalence and case.
//!
//! A program can apply one string's index to another, so offsets are rounded down to a scalar and never trusted.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Write;
use std::ops::Range;

use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};

/// The first scalar that can combine with another.
const FIRST_MARK: char = '\u{300}';

/// Whether each byte is one character: all ASCII, and no carriage return to join a line feed.
#[inline]
pub fn is_plain(text: &str) -> bool {
    as_plain(text.as_bytes()).is_some()
}

/// The bytes as text, if it [is plain](is_plain).
#[inline]
pub fn as_plain(bytes: &[u8]) -> Option<&str> {
    // With no early exit from a run, its bytes are tested side by side.
    let is_plain_run =
        |run: &[u8]| run.iter().fold(0, |flags, &byte| flags | byte | u8::from(byte == b'\r') << 7) < 0x80;
    // SAFETY: ASCII is UTF-8.
    bytes.chunks(256).all(is_plain_run).then(|| unsafe { str::from_utf8_unchecked(bytes) })
}

/// Two untrusted offsets as a range of whole scalars.
#[inline]
pub fn span(text: &str, start: usize, end: usize) -> Range<usize> {
    let end = text.floor_char_boundary(end);
    text.floor_char_boundary(start).min(end)..end
}

/// The text between two untrusted offsets.
#[inline]
pub fn part(text: &str, start: usize, end: usize) -> &str {
    &text[span(text, start, end)]
}

/// A quick test for common scalars that are in normal form, and that join no scalar which also passes it, but for CR LF.
/// They are most letters of Latin, Greek, Cyrillic, Arabic, Chinese, Japanese and Korean, and most symbols and emoji.
#[inline]
fn stands_alone(scalar: char) -> bool {
    scalar < FIRST_MARK
        || matches!(
            u32::from(scalar),
            0x388..=0x482
                | 0x621..=0x64A
                | 0x1E00..=0x1F70
                | 0x2010..=0x20CF
                | 0x2190..=0x2328
                | 0x232B..=0x2ADB
                | 0x3000..=0x3029
                | 0x3041..=0x3096
                | 0x309B..=0x30FF
                | 0x3400..=0x9FFF
                | 0xAC00..=0xD7A3
                | 0xFF01..=0xFF9D
                | 0x1F300..=0x1F3FA
                | 0x1F400..=0x1FAFF
        )
}

/// Whether a character certainly ends between two scalars.
#[inline]
fn are_apart(first: char, second: char) -> bool {
    stands_alone(first) && stands_alone(second) && first != '\r'
}

/// The end of the character that starts at `offset`.
#[inline]
pub fn next_boundary(text: &str, offset: usize) -> usize {
    let start = text.floor_char_boundary(offset);
    let mut scalars = text[start..].chars();
    match (scalars.next(), scalars.next()) {
        (Some(first), second) if second.is_none_or(|second| are_apart(first, second)) => start + first.len_utf8(),
        _ => start + text[start..].graphemes(true).next().map_or(0, str::len),
    }
}

/// The start of the character that ends at `offset`.
pub fn previous_boundary(text: &str, offset: usize) -> usize {
    let before = part(text, 0, offset);
    let mut scalars = before.char_indices();
    match (scalars.next_back(), scalars.next_back()) {
        (Some((start, last)), Some((_, previous))) if are_apart(previous, last) => start,
        _ => before.grapheme_indices(true).next_back().map_or(0, |(start, _)| start),
    }
}

/// The start of the character that holds `offset`.
pub fn boundary_at_or_before(text: &str, offset: usize) -> usize {
    let offset = text.floor_char_boundary(offset);
    let mut cursor = GraphemeCursor::new(offset, text.len(), true);
    if cursor.is_boundary(text, 0) == Ok(true) {
        offset
    } else {
        cursor.prev_boundary(text, 0).ok().flatten().unwrap_or(0)
    }
}

fn characters(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let character;
        (character, text) = text.split_at(next_boundary(text, 0));
        (!character.is_empty()).then_some(character)
    })
}

/// The number of characters.
pub fn count(text: &str) -> usize {
    let (mut count, mut start, mut is_doubtful) = (0, 0, false);
    let mut scalars = text.char_indices().peekable();
    // The full rules count only the stretches between boundaries that the short cut finds.
    while let Some((offset, scalar)) = scalars.next() {
        if scalars.peek().is_some_and(|&(_, next)| !are_apart(scalar, next)) {
            is_doubtful = true;
            continue;
        }
        let end = offset + scalar.len_utf8();
        count += if is_doubtful { text[start..end].graphemes(true).count() } else { 1 };
        (start, is_doubtful) = (end, false);
    }
    count
}

/// Normalisation form C, which canonically equivalent strings share.
pub fn normal_form(text: &str) -> Cow<'_, str> {
    if text.chars().all(stands_alone) || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// The order of the normal forms.
pub fn compare(left: &str, right: &str) -> Ordering {
    let shared = shared_length(left.as_bytes(), right.as_bytes());
    if shared == left.len() && shared == right.len() {
        return Ordering::Equal;
    }
    let is_ascii_next = |text: &str| text.as_bytes()[shared..].iter().take(2).all(u8::is_ascii);
    if is_ascii_next(left) && is_ascii_next(right) {
        return left.as_bytes().get(shared).cmp(&right.as_bytes().get(shared));
    }
    let shared = left.floor_char_boundary(shared);
    // If normalising can change neither of the first scalars that differ, the rest does not matter.
    let rests = [left, right].map(|text| text[shared..].chars());
    if rests.iter().all(|rest| rest.clone().take(2).all(is_stable)) {
        let [first, second] = rests.map(|mut rest| rest.next());
        return first.cmp(&second);
    }
    // Nor does what comes before a stable scalar that both have.
    let start = left[..shared].rfind(is_stable).unwrap_or(0);
    left[start..].nfc().cmp(right[start..].nfc())
}

/// How many bytes two texts start with in common.
#[inline]
fn shared_length(left: &[u8], right: &[u8]) -> usize {
    const RUN: usize = 16;
    let runs = left.as_chunks::<RUN>().0.iter().zip(right.as_chunks::<RUN>().0).take_while(|(a, b)| a == b).count();
    let start = runs * RUN;
    start + left[start..].iter().zip(&right[start..]).take_while(|(a, b)| a == b).count()
}

/// Whether a scalar is in normal form, and neither combines nor trades places with any before it.
fn is_stable(scalar: char) -> bool {
    stands_alone(scalar)
        || canonical_combining_class(scalar) == 0 && is_nfc_quick([scalar].into_iter()) == IsNormalized::Yes
}

/// The byte length of the leading `characters` if they are equivalent to all of `pattern`.
fn matched_length<'a>(
    mut characters: impl Iterator<Item = &'a str>,
    pattern: impl Iterator<Item = &'a str>,
) -> Option<usize> {
    pattern.map(|wanted| characters.next().filter(|found| compare(found, wanted).is_eq()).map(str::len)).sum()
}

/// Whether `text` starts with the whole characters of `prefix`.
pub fn has_prefix(text: &str, prefix: &str) -> bool {
    matched_length(characters(text), characters(prefix)).is_some()
}

/// Whether `text` ends with the whole characters of `suffix`.
pub fn has_suffix(text: &str, suffix: &str) -> bool {
    matched_length(text.graphemes(true).rev(), suffix.graphemes(true).rev()).is_some()
}

/// The first run of whole characters that is equivalent to `pattern`.
pub fn find(text: &str, pattern: &str) -> Option<Range<usize>> {
    let first = normal_form(characters(pattern).next()?);
    let mut end = 0;
    characters(text).find_map(|character| {
        let start = end;
        end += character.len();
        (normal_form(character) == first).then_some(())?;
        matched_length(characters(&text[start..]), characters(pattern)).map(|length| start..start + length)
    })
}

/// The text in lower case. Unlike `str::to_lowercase`, Swift has no special form for a final sigma.
pub fn lowercased(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().flat_map(char::to_lowercase).collect() }
}

/// Each run of cased letters with its first in title case and the rest in lower case.
pub fn capitalized(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut in_word = false;
    for scalar in text.chars() {
        if in_word {
            result.extend(scalar.to_lowercase());
        } else {
            let mut upper = scalar.to_uppercase();
            result.extend(upper.next().into_iter().chain(upper.flat_map(char::to_lowercase)));
        }
        let is_inside_word = matches!(scalar, '\'' | '’') || is_combining_mark(scalar);
        in_word = scalar.is_lowercase() || scalar.is_uppercase() || (in_word && is_inside_word);
    }
    result
}

/// The text as a string literal. A scalar that would merge with a quote or an escape is escaped as well.
pub fn quoted(text: &str) -> String {
    let are_joined = |first, second| count(&String::from_iter([first, second])) == 1;
    let body = text.trim_end_matches(|scalar| are_joined(scalar, '"'));
    let mut result = String::from('"');
    let mut follows_escape = true;
    for (offset, scalar) in text.char_indices() {
        let is_joined = offset >= body.len() || (follows_escape && are_joined('"', scalar));
        let length = result.len();
        escape(scalar, is_joined, &mut result);
        follows_escape = result.len() - length != scalar.len_utf8();
    }
    result + "\""
}

/// Appends a scalar as a literal shows it.
pub fn escape(scalar: char, as_ascii: bool, result: &mut String) {
    let value = u32::from(scalar);
    match scalar {
        '\0' => result.push_str("\\0"),
        '\t' | '\n' | '\r' | '"' | '\'' | '\\' => result.extend(scalar.escape_default()),
        _ if scalar.is_ascii_control() => _ = write!(result, "\\u{{{value:02X}}}"),
        _ if scalar.is_ascii() || !as_ascii => result.push(scalar),
        ..='\u{ffff}' => _ = write!(result, "\\u{{{value:04X}}}"),
        _ => _ = write!(result, "\\u{{{value:08X}}}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_between_scalars_agrees_with_the_full_rules() {
        let scalars = || ('\0'..='\u{30f}').chain(['\u{200d}', '\u{600}', '🇰']);
        for (first, second) in scalars().flat_map(|first| scalars().map(move |second| (first, second))) {
            assert!(!are_apart(first, second) || String::from_iter([first, second]).graphemes(true).count() == 2);
        }
    }

    #[test]
    fn scalars_that_stand_alone_are_normal_and_join_no_neighbour() {
        for scalar in (FIRST_MARK..'\u{20000}').filter(|&scalar| stands_alone(scalar)) {
            let text = String::from_iter([scalar, scalar, '가', scalar, '😀', scalar, '각', scalar]);
            assert_eq!(text.graphemes(true).count(), 8, "{scalar:?}");
            assert_eq!((canonical_combining_class(scalar), is_nfc_quick([scalar].into_iter())), (0, IsNormalized::Yes));
        }
    }

    #[test]
    fn counting_agrees_with_the_full_rules() {
        let parts = ["a", "\r", "\n", "\u{301}", "\u{200d}", "😀", "🇰", "가", "\u{11a8}", "\u{600}"];
        for number in 0..10_000 {
            let text = [1, 10, 100, 1000].map(|place| parts[number / place % 10]).concat();
            assert_eq!(count(&text), text.graphemes(true).count(), "{text:?}");
        }
    }

    #[test]
    fn the_short_cut_in_comparing_agrees_with_the_normal_forms() {
        let parts = ["", "e", "f", "é", "\u{301}", "\u{323}", "\u{212a}", "가", "\u{1100}", "\u{1161}", "\u{11a8}"];
        let longer = |texts: Vec<String>| texts.iter().flat_map(|text| parts.map(|part| text.clone() + part)).collect();
        let texts: Vec<_> = (0..3).fold(vec![String::new()], |texts, _| longer(texts));
        let normal: Vec<String> = texts.iter().map(|text| text.nfc().collect()).collect();
        for (a, b) in (0..texts.len()).flat_map(|a| (a % 7..texts.len()).step_by(7).map(move |b| (a, b))) {
            assert_eq!(compare(&texts[a], &texts[b]), normal[a].cmp(&normal[b]), "{:?}, {:?}", texts[a], texts[b]);
        }
    }

    #[test]
    fn boundaries_enclose_grapheme_clusters() {
        let text = "ae\u{301}\r\n🇰🇷";
        assert_eq!([0, 1, 4, 6].map(|offset| next_boundary(text, offset)), [1, 4, 6, 14]);
        assert_eq!([1, 4, 6, 14].map(|offset| previous_boundary(text, offset)), [0, 1, 4, 6]);
        assert_eq!(count(text), 4);
    }

    #[test]
    fn offsets_inside_a_scalar_or_past_the_end_are_rounded_down() {
        assert_eq!(part("é!", 1, 99), "é!");
        assert_eq!(part("é!", 3, 1), "");
        assert_eq!(next_boundary("é!", 1), 2);
    }

    #[test]
    fn searches_match_whole_equivalent_characters() {
        let text = "cafe\u{301}s";
        assert_eq!(compare(text, "cafés"), Ordering::Equal);
        assert_eq!(find(text, "é"), Some(3..6));
        assert_eq!(find(text, "e"), None);
        assert!(has_prefix(text, "café") && !has_prefix(text, "cafe") && has_suffix(text, "és"));
    }

    #[test]
    fn quoting_escapes_as_swift_does() {
        assert_eq!(quoted("it's\t\"é\"\u{7}\0"), r#""it\'s\t\"é\"\u{07}\0""#);
    }
}
