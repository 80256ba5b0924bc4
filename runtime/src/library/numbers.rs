//! Numbers to text and back, as Swift writes and reads them.

use std::ffi::{CString, c_char};
use std::ptr;

use super::text::Text;
use super::unicode;
use crate::{Context, Externs, Stop};

pub(super) fn register(externs: &mut Externs) {
    externs.define("describe_int", |context: &mut Context, value: i64| {
        integer_text(context, value < 0, value.unsigned_abs(), 10)
    });
    externs.define("describe_uint", |context: &mut Context, value| integer_text(context, false, value, 10));
    externs.define("describe_radix", |context: &mut Context, value, radix| integer_text(context, false, value, radix));
    externs.define("describe_double", |context: &mut Context, value: f64| {
        Text::new(context, &describe_float(value, 1e-4, f64::MANTISSA_DIGITS))
    });
    externs.define("describe_float", |context: &mut Context, value: f32| {
        Text::new(context, &describe_float(value, 1e-4, f32::MANTISSA_DIGITS))
    });
    externs.define("parse_integer", |_: &mut Context, text: Text, radix| Ok(magnitude_and_sign(text.as_str(), radix)));
    externs.define("parse_integer_part", |_: &mut Context, text: Text, start, end, radix| {
        Ok(magnitude_and_sign(unicode::part(text.as_str(), start, end), radix))
    });
    externs.define("parse_double", |_: &mut Context, text: Text| {
        Ok(parse_double(text.as_str()).map_or((0.0, false), |value| (value, true)))
    });
    externs.define("parse_float", |_: &mut Context, text: Text| {
        Ok(parse_float(text.as_str()).map_or((0.0, false), |value| (value, true)))
    });
    externs.define("parse_leading_double", |_: &mut Context, text: Text| {
        // SAFETY: `read_leading` passes a C string and a place for the end.
        Ok(read_leading(text.as_str(), |start, end| unsafe { libc::strtod(start, end) }))
    });
    externs.define("parse_leading_integer", |_: &mut Context, text: Text, radix: i32| {
        // SAFETY: as above.
        Ok(read_leading(text.as_str(), |start, end| unsafe { libc::strtoll(start, end, radix) }))
    });
    externs.define("parse_leading_unsigned", |_: &mut Context, text: Text, radix: i32| {
        // SAFETY: as above.
        Ok(read_leading(text.as_str(), |start, end| unsafe { libc::strtoull(start, end, radix) }))
    });
}

#[inline(always)]
fn integer_text(context: &mut Context, is_negative: bool, magnitude: u64, radix: u64) -> Result<Text, Stop> {
    match (radix == 10).then(|| Text::decimal(is_negative, magnitude)).flatten() {
        Some(inline) => Ok(inline),
        None => Text::copied(context, describe_integer(is_negative, magnitude, radix, &mut [0; _]), true),
    }
}

/// Room for a sign and 64 binary digits.
type DigitBuffer = [u8; 65];

/// Writes an integer at the end of `buffer`. `radix` is from 2 to 36.
#[inline]
fn describe_integer(is_negative: bool, mut magnitude: u64, radix: u64, buffer: &mut DigitBuffer) -> &str {
    let mut start = buffer.len();
    loop {
        start -= 1;
        buffer[start] = b"0123456789abcdefghijklmnopqrstuvwxyz"[(magnitude % radix) as usize];
        magnitude /= radix;
        if magnitude == 0 {
            break;
        }
    }
    if is_negative {
        start -= 1;
        buffer[start] = b'-';
    }
    // SAFETY: only ASCII was written.
    unsafe { std::str::from_utf8_unchecked(&buffer[start..]) }
}

/// The shortest digits that read back as `value`. Past `2^exact_bits`, where the type no longer holds every integer,
/// and below `tiny`, which is 0.0001 in that type, they take an exponent.
fn describe_float<F: Into<f64> + Copy + zmij::Float>(value: F, tiny: F, exact_bits: u32) -> String {
    let magnitude = value.into().abs();
    if magnitude.is_nan() {
        return "nan".to_owned();
    }
    // Where two last digits are equally near, this takes the even one, as Swift does and `format!` does not.
    let mut buffer = zmij::Buffer::new();
    let shortest = buffer.format(value);
    let is_moderate = (tiny.into()..=(1u64 << exact_bits) as f64).contains(&magnitude);
    if is_moderate || magnitude == 0.0 || magnitude.is_infinite() { shortest.to_owned() } else { scientific(shortest) }
}

/// Rewrites a decimal that is not zero with one digit before the point, and an exponent of at least two digits.
fn scientific(decimal: &str) -> String {
    let (sign, unsigned) = decimal.split_at(decimal.starts_with('-').into());
    let (mantissa, exponent) = unsigned.split_once('e').unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let padded = [whole, fraction].concat();
    let digits = padded.trim_start_matches('0');
    let exponent = exponent.parse::<isize>().unwrap_or(0) + digits.len() as isize - fraction.len() as isize - 1;
    let (first, rest) = digits.trim_end_matches('0').split_at(1);
    format!("{sign}{first}{}{rest}e{exponent:+03}", if rest.is_empty() { "" } else { "." })
}

/// Whether the text has a minus sign, and the rest after any sign.
fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// A number as the library takes it. The sign is 1 or -1, or 0 if the text is no number.
#[inline]
fn magnitude_and_sign(text: &str, radix: u64) -> (u64, i64) {
    let number = if (2..=36).contains(&radix) { parse_integer(text, radix as u32) } else { None };
    number.map_or((0, 0), |(is_negative, magnitude)| (magnitude, if is_negative { -1 } else { 1 }))
}

/// Whether the number is negative, and its magnitude. `radix` is from 2 to 36.
#[inline]
fn parse_integer(text: &str, radix: u32) -> Option<(bool, u64)> {
    let (is_negative, digits) = split_sign(text);
    if digits.starts_with('+') {
        return None;
    }
    Some((is_negative, u64::from_str_radix(digits, radix).ok()?))
}

/// A decimal or hexadecimal number, an infinity or a NaN, with nothing around it. Rust reads the decimals faster than C.
fn parse_double(text: &str) -> Option<f64> {
    // SAFETY: `read_whole` passes a C string and a place for the end.
    text.parse().ok().or_else(|| read_whole(text, |start, end| unsafe { libc::strtod(start, end) }))
}

fn parse_float(text: &str) -> Option<f32> {
    // SAFETY: `read_whole` passes a C string and a place for the end.
    text.parse().ok().or_else(|| read_whole(text, |start, end| unsafe { libc::strtof(start, end) }))
}

fn read_whole<T>(text: &str, read: impl Fn(*const c_char, *mut *mut c_char) -> T) -> Option<T> {
    let (value, length) = read_leading(text, read);
    (length == text.len() && text.starts_with(|first: char| !first.is_whitespace())).then_some(value)
}

/// What one of C's `strto` functions reads, and from how many bytes.
fn read_leading<T>(text: &str, read: impl Fn(*const c_char, *mut *mut c_char) -> T) -> (T, usize) {
    let text = CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default();
    let mut end = ptr::null_mut();
    let value = read(text.as_ptr(), &mut end);
    (value, end.addr().saturating_sub(text.as_ptr().addr()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_written_in_any_radix() {
        let buffer = &mut [0; 65];
        assert_eq!(describe_integer(false, 0, 10, buffer), "0");
        assert_eq!(describe_integer(true, 255, 16, buffer), "-ff");
        assert_eq!(describe_integer(true, u64::MAX, 2, buffer).len(), 65);
    }

    #[test]
    fn a_tie_in_the_last_digit_goes_to_the_even_one() {
        assert_eq!(describe_float(-21.0 / 8388608.0, 1e-4, 53), "-2.5033950805664062e-06");
    }

    #[test]
    fn doubles_take_an_exponent_at_both_extremes() {
        let values = [1.0, -0.0, 0.0001, 0.00001, 9007199254740992.0, 1e16, 1.5e300, f64::NEG_INFINITY, f64::NAN];
        let expected = ["1.0", "-0.0", "0.0001", "1e-05", "9007199254740992.0", "1e+16", "1.5e+300", "-inf", "nan"];
        assert_eq!(values.map(|value| describe_float(value, 1e-4, 53)), expected);
        assert_eq!(
            [0.1f32, 1e-4, 16777216.0].map(|value| describe_float(value, 1e-4, 24)),
            ["0.1", "0.0001", "16777216.0"]
        );
    }

    #[test]
    fn parsing_takes_one_sign_and_no_spaces() {
        assert_eq!(parse_integer("-ff", 16), Some((true, 255)));
        assert_eq!(["", "-", "-+1", " 1", "1.0"].map(|text| parse_integer(text, 10)), [None; 5]);
        assert_eq!(["-2e3", "0x1.8p1", "0x", " 1"].map(parse_double), [Some(-2000.0), Some(3.0), None, None]);
    }
}
