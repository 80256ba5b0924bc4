//! The externs behind `String`, `Substring` and `Character`. Plain text takes byte-wise short cuts.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::text::Text;
use super::{found, unicode};
use crate::externs::FirstByte;
use crate::{Context, Externs, Stop};

/// How much longer than its text the storage is that an append makes.
const GROWTH: usize = 2;

/// A `Substring`: its base, and the offsets of its two ends.
type Part = (Text, usize, usize);

pub(super) fn register(externs: &mut Externs) {
    register_building(externs);
    register_searching(externs);
    register_characters(externs);
    register_coding(externs);
}

fn register_building(externs: &mut Externs) {
    externs.define("concatenate", |context: &mut Context, a, b| Text::concatenated(context, [a, b], 1));
    externs.define("concatenate3", |context: &mut Context, a, b, c| Text::concatenated(context, [a, b, c], 1));
    externs.define("concatenate4", |context: &mut Context, a, b, c, d| Text::concatenated(context, [a, b, c, d], 1));
    externs.define("string_append", |context: &mut Context, a, b| Text::concatenated(context, [a, b], GROWTH));
    externs.define("string_append_in_place", |context: &mut Context, text: Text, suffix: Text| {
        // SAFETY: the library calls this only once it has found the storage to be unique.
        Ok(unsafe { text.append_in_place(context, &suffix) }?.unwrap_or(0))
    });
    externs.define("string_replace", |context: &mut Context, (text, start, end): Part, new: Text| {
        text.replaced(context, unicode::span(text.as_str(), start, end), &new, GROWTH)
    });
    externs.define("string_replace_in_place", |context: &mut Context, (text, start, end): Part, new: Text| {
        // SAFETY: the library calls this only once it has found the storage to be unique.
        Ok(unsafe { text.replace_in_place(context, unicode::span(text.as_str(), start, end), &new) }?.unwrap_or(0))
    });
    externs.define("string_repeat", |context: &mut Context, text: Text, count| text.repeated(context, count));
    externs.define("string_slice", slice);
    externs.define("string_uppercased", |context: &mut Context, text: Text| match text.is_plain() {
        true => text.mapped(context, <[u8]>::make_ascii_uppercase),
        false => Text::new(context, &text.as_str().to_uppercase()),
    });
    externs.define("string_lowercased", |context: &mut Context, text: Text| match text.is_plain() {
        true => text.mapped(context, <[u8]>::make_ascii_lowercase),
        false => Text::new(context, &unicode::lowercased(text.as_str())),
    });

    let mut transform = |name, function: fn(&str) -> String| {
        externs.define(name, move |context: &mut Context, text: Text| Text::new(context, &function(text.as_str())));
    };
    transform("string_capitalized", unicode::capitalized);
    transform("string_quote", unicode::quoted);
}

fn register_searching(externs: &mut Externs) {
    externs.define("string_compare", |_: &mut Context, left: Text, right: Text| Ok(compare(&left, &right) as i64));
    externs.define("string_equal", |_: &mut Context, left: Text, right: Text| Ok(are_equal(&left, &right)));
    externs.define("string_switch_key", |_: &mut Context, text: Text| Ok(switch_key(&normal_form(&text))));
    externs.define("string_compare_parts", |_: &mut Context, left: Part, right: Part| {
        let [a, b] = [&left, &right].map(|(text, start, end)| unicode::part(text.as_str(), *start, *end));
        Ok(match left.0.is_plain() && right.0.is_plain() {
            _ if std::ptr::eq(a, b) => Ordering::Equal,
            true => a.cmp(b),
            false => unicode::compare(a, b),
        } as i64)
    });
    externs.define("string_fingerprint", |_: &mut Context, text: Text| Ok(fingerprint(&text)));
    externs.define("string_find", |_: &mut Context, text: Text, start, end, pattern: Text| {
        let both_plain = text.is_plain() && pattern.is_plain();
        Ok(found(start, find(unicode::part(text.as_str(), start, end), pattern.as_str(), both_plain)))
    });
    externs.define("string_has_prefix", |_: &mut Context, text: Text, start, end, prefix: Text| {
        let both_plain = text.is_plain() && prefix.is_plain();
        let (text, prefix) = (unicode::part(text.as_str(), start, end), prefix.as_str());
        Ok(if both_plain { text.starts_with(prefix) } else { unicode::has_prefix(text, prefix) })
    });
    externs.define("string_has_suffix", |_: &mut Context, text: Text, start, end, suffix: Text| {
        let both_plain = text.is_plain() && suffix.is_plain();
        let (text, suffix) = (unicode::part(text.as_str(), start, end), suffix.as_str());
        Ok(if both_plain { text.ends_with(suffix) } else { unicode::has_suffix(text, suffix) })
    });
}

fn register_characters(externs: &mut Externs) {
    externs.define("string_next_boundary", |_: &mut Context, text: Text, offset| {
        Ok(unicode::next_boundary(text.as_str(), offset))
    });
    externs.define("string_previous_boundary", |_: &mut Context, text: Text, offset| {
        Ok(unicode::previous_boundary(text.as_str(), offset))
    });
    externs.define("string_count", |_: &mut Context, text: Text, start, end| {
        Ok(unicode::count(unicode::part(text.as_str(), start, end)))
    });
    externs.define("string_scalar", |_: &mut Context, text: Text, offset| {
        Ok(unicode::part(text.as_str(), offset, text.len()).chars().next().map_or(0, u64::from))
    });
    externs.define("string_boundary_within", |_: &mut Context, part: Part, offset| Ok(boundary_after(&part, offset)));
    externs.define("string_character", |context: &mut Context, part: Part, start| {
        let end = boundary_after(&part, start);
        Ok((slice(context, part.0, start, end)?, end))
    });
    externs.define("string_previous_within", |_: &mut Context, (text, start, end): Part, offset: usize| {
        Ok(start + unicode::previous_boundary(unicode::part(text.as_str(), start, end), offset.saturating_sub(start)))
    });
    externs.define("string_align", |_: &mut Context, (text, start, end): Part, offset: usize| {
        let part = unicode::part(text.as_str(), start, end);
        Ok(start + unicode::boundary_at_or_before(part, offset.saturating_sub(start)))
    });
}

fn register_coding(externs: &mut Externs) {
    externs.define("string_decode", |context: &mut Context, FirstByte(first), count| {
        // SAFETY: the library passes the start of an array with that many bytes.
        let bytes = unsafe { context.readable(first, count) }?;
        match unicode::as_plain(bytes) {
            Some(plain) => Text::copied(context, plain, true),
            // Validating alone is several times faster than searching for what to replace.
            None => Text::new(
                context,
                &str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed),
            ),
        }
    });
    externs.define("string_lend", |context: &mut Context, text: Text, needs_null: bool| {
        let is_ready = !needs_null || text.terminate(context)?;
        Ok(text.storage().filter(|_| is_ready).map_or(0, |storage| storage.data() as usize))
    });
    externs.define("string_is_utf8", |context: &mut Context, FirstByte(first), count| {
        // SAFETY: the library passes the start of an array with that many bytes.
        Ok(str::from_utf8(unsafe { context.readable(first, count) }?).is_ok())
    });
    externs.define("string_encode", |context: &mut Context, (text, start, end): Part, FirstByte(first)| {
        let bytes = text.as_str().as_bytes().get(start..end).unwrap_or_default();
        context.writable(first, bytes.len())?;
        // SAFETY: the library passes the start of a new array of `end - start` bytes.
        unsafe { first.copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(())
    });
}

#[inline]
fn boundary_after((text, start, end): &Part, offset: usize) -> usize {
    start + unicode::next_boundary(unicode::part(text.as_str(), *start, *end), offset.saturating_sub(*start))
}

#[inline]
fn slice(context: &mut Context, text: Text, start: usize, end: usize) -> Result<Text, Stop> {
    let part = unicode::part(text.as_str(), start, end);
    if part.len() == text.len() { text.shared(context) } else { Text::copied(context, part, text.is_plain()) }
}

#[inline]
fn are_equal(left: &Text, right: &Text) -> bool {
    match left.is_plain() && right.is_plain() {
        true => left.as_str() == right.as_str(),
        false => unicode::compare(left.as_str(), right.as_str()).is_eq(),
    }
}

#[inline]
fn normal_form(text: &Text) -> Cow<'_, str> {
    if text.is_plain() { text.as_str().into() } else { unicode::normal_form(text.as_str()) }
}

/// The library's `_switchKey` of a text in normal form.
#[inline]
fn switch_key(normal: &str) -> u64 {
    match Text::inline(normal, false) {
        Some(inline) => inline.words().0,
        None => u64::from_le_bytes(*normal.as_bytes().last_chunk().expect("the text is long")) ^ normal.len() as u64,
    }
}

#[inline]
fn compare(left: &Text, right: &Text) -> Ordering {
    if left.words() == right.words() {
        return Ordering::Equal;
    }
    if !(left.is_plain() && right.is_plain()) {
        return unicode::compare(left.as_str(), right.as_str());
    }
    match (left.inline_content(), right.inline_content()) {
        (Some(a), Some(b)) => (a.swap_bytes(), left.len()).cmp(&(b.swap_bytes(), right.len())),
        _ => left.as_str().cmp(right.as_str()),
    }
}

/// Two words that equivalent strings share. For plain inline text they are the string itself, as the library assumes.
fn fingerprint(text: &Text) -> (u64, u64) {
    let normal = normal_form(text);
    match Text::inline(&normal, text.is_plain() || unicode::is_plain(&normal)) {
        Some(inline) => inline.words(),
        None => (FxBuildHasher.hash_one(&normal), 0),
    }
}

fn find(text: &str, pattern: &str, both_plain: bool) -> Option<Range<usize>> {
    let start = match pattern.as_bytes() {
        [] => None,
        _ if !both_plain => return unicode::find(text, pattern),
        &[byte] => text.find(char::from(byte)),
        _ => text.find(pattern),
    }?;
    Some(start..start + pattern.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inline(text: &str) -> Text {
        Text::inline(text, unicode::is_plain(text)).unwrap()
    }

    #[test]
    fn inline_strings_are_ordered_by_their_bytes() {
        let ordered = ["", "\0", "Z", "a", "a\0", "ab", "abcdefghij", "b", "é"].map(inline);
        assert!(ordered.is_sorted_by(|left, right| compare(left, right).is_lt()));
    }

    #[test]
    fn equivalent_strings_share_a_fingerprint() {
        assert_eq!(fingerprint(&inline("\u{212A}")), inline("K").words());
        assert_eq!(fingerprint(&inline("e\u{301}")), fingerprint(&inline("é")));
    }

    #[test]
    fn the_empty_pattern_is_never_found() {
        assert_eq!(["", "n", "na"].map(|pattern| find("banana", pattern, true)), [None, Some(2..3), Some(2..4)]);
    }
}
