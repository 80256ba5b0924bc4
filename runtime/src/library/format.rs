//! The conversions of `String(format:)`, such as `%-8.2f`. C's `snprintf` does the work, on a conversion that is
//! rebuilt here so that it always fits its argument.

use std::ffi::{CString, c_int};
use std::ops::Range;
use std::ptr;

use super::text::Text;
use super::{found, unicode};
use crate::{Context, Externs};

pub(super) fn register(externs: &mut Externs) {
    // The library finds conversions itself, but IR that version 0.1.0 dumped may call this.
    externs.define("format_find", |_: &mut Context, format: Text, start| {
        Ok(found(start, find(unicode::part(format.as_str(), start, format.len()))))
    });
    externs.define("format_integer", |context: &mut Context, conversion: Text, value| {
        Text::new(context, &integer(conversion.as_str(), value))
    });
    externs.define("format_double", |context: &mut Context, conversion: Text, value| {
        Text::new(context, &double(conversion.as_str(), value))
    });
}

/// What may stand between the `%` and the length modifier.
fn is_option(c: char) -> bool {
    matches!(c, '-' | '+' | ' ' | '#' | '.' | '0'..='9')
}

fn is_length_modifier(c: char) -> bool {
    matches!(c, 'h' | 'l' | 'q' | 'z' | 't' | 'j')
}

/// The first conversion in `format`.
fn find(format: &str) -> Option<Range<usize>> {
    let start = format.find('%')?;
    let rest = format[start + 1..].trim_start_matches(is_option).trim_start_matches(is_length_modifier);
    Some(start..format.len() - rest.len() + rest.chars().next()?.len_utf8())
}

/// A conversion's flags, width and precision, and what follows them.
fn split(conversion: &str) -> (&str, &str) {
    let body = conversion.trim_start_matches('%');
    body.split_at(body.find(|c| !is_option(c)).unwrap_or(body.len()))
}

/// An integer, which is cut to 32 bits unless the conversion says that it is long.
fn integer(conversion: &str, value: i64) -> String {
    let (options, kind) = split(conversion);
    let letter = kind.chars().next_back().filter(|letter| "ouxXcCp".contains(*letter)).unwrap_or('d');
    let value = match letter {
        'c' => return padded(options, char::from(value as u8)),
        'C' => return padded(options, char::from_u32(u32::from(value as u16)).unwrap_or(char::REPLACEMENT_CHARACTER)),
        'p' => return format!("{value:#x}"),
        _ if kind.starts_with(['l', 'q', 'z', 't', 'j']) => value,
        'd' if kind.starts_with("hh") => i64::from(value as i8),
        'd' if kind.starts_with('h') => i64::from(value as i16),
        'd' => i64::from(value as i32),
        _ if kind.starts_with("hh") => i64::from(value as u8),
        _ if kind.starts_with('h') => i64::from(value as u16),
        _ => i64::from(value as u32),
    };
    // SAFETY: the format has one conversion, which takes a `long long`, and `render` passes room for `size` bytes.
    render(format!("%{options}ll{letter}"), |out, size, format| unsafe { libc::snprintf(out, size, format, value) })
}

fn padded(options: &str, scalar: char) -> String {
    let width = options.trim_start_matches(['-', '+', ' ', '#']).parse::<u16>().map_or(0, usize::from);
    if options.contains('-') { format!("{scalar:<width$}") } else { format!("{scalar:>width$}") }
}

/// A floating-point number.
fn double(conversion: &str, value: f64) -> String {
    let (options, kind) = split(conversion);
    let letter = kind.chars().next_back().filter(|letter| "FeEgGaA".contains(*letter)).unwrap_or('f');
    // SAFETY: the format has one conversion, which takes a `double`, and `render` passes room for `size` bytes.
    render(format!("%{options}{letter}"), |out, size, format| unsafe { libc::snprintf(out, size, format, value) })
}

/// Calls `snprintf` once to measure and once to write.
fn render(format: String, snprintf: impl Fn(*mut libc::c_char, usize, *const libc::c_char) -> c_int) -> String {
    let format = CString::new(format).unwrap_or_default();
    let length = usize::try_from(snprintf(ptr::null_mut(), 0, format.as_ptr())).unwrap_or(0);
    let mut bytes = vec![0u8; length + 1];
    snprintf(bytes.as_mut_ptr().cast(), bytes.len(), format.as_ptr());
    String::from_utf8_lossy(&bytes[..length]).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_whole_conversions() {
        assert_eq!(
            ["a %-5.2f b", "%%", "%ld", "50%", "none"].map(find),
            [Some(2..8), Some(0..2), Some(0..3), None, None]
        );
    }

    #[test]
    fn integers_are_32_bits_unless_long() {
        assert_eq!(integer("%05d", -42), "-0042");
        assert_eq!(integer("%x", -1), "ffffffff");
        assert_eq!(integer("%ld", 1 << 40), "1099511627776");
    }

    #[test]
    fn a_conversion_of_the_wrong_kind_still_shows_the_number() {
        assert_eq!(integer("%s", 7), "7");
        assert_eq!(double("%.1d", 2.25), "2.2");
    }
}
