//! Number literals: their extent and their values.

use super::Lexer;
use crate::Diagnostic;
use crate::token::Tok;

impl Lexer<'_> {
    pub(super) fn number(&mut self) -> Tok {
        let start = self.offset;
        let (radix, digits) = split_radix(self.rest());
        self.offset = self.source.len() - digits.len();
        let has_digits = self.digits(radix);
        // In `pair.0.1` the digits are two tuple indices.
        let is_index = self.tokens.last().is_some_and(|last| last.kind == Tok::Dot && last.end as usize == start);
        let is_float = match radix {
            10 if !is_index => self.fraction(10) | self.exponent(b'e'),
            16 => self.hexadecimal_float_tail(),
            _ => false,
        };
        if !self.word().is_empty() || !has_digits {
            let message = format!("'{}' is not a valid number", &self.source[start..self.offset]);
            return self.report(Diagnostic::error(self.span(start, self.offset), message));
        }
        if is_float { Tok::Float } else { Tok::Int }
    }

    fn digits(&mut self, radix: u32) -> bool {
        let found = (self.byte(0) as char).is_digit(radix);
        if found {
            self.skip_while(|c| c.is_digit(radix) || c == '_');
        }
        found
    }

    fn fraction(&mut self, radix: u32) -> bool {
        self.digits_after(1, self.byte(0) == b'.', radix)
    }

    fn exponent(&mut self, letter: u8) -> bool {
        let prefix = 1 + usize::from(matches!(self.byte(1), b'+' | b'-'));
        self.digits_after(prefix, self.byte(0).to_ascii_lowercase() == letter, 10)
    }

    fn digits_after(&mut self, prefix: usize, has_prefix: bool, radix: u32) -> bool {
        let found = has_prefix && (self.byte(prefix) as char).is_digit(radix);
        if found {
            self.offset += prefix;
            self.digits(radix);
        }
        found
    }

    /// Without an exponent, as in `0xff.description`, the dot starts a member.
    fn hexadecimal_float_tail(&mut self) -> bool {
        let start = self.offset;
        self.fraction(16);
        let found = self.exponent(b'p');
        if !found {
            self.offset = start;
        }
        found
    }
}

fn split_radix(text: &str) -> (u32, &str) {
    match text.as_bytes() {
        [b'0', b'x', ..] => (16, &text[2..]),
        [b'0', b'o', ..] => (8, &text[2..]),
        [b'0', b'b', ..] => (2, &text[2..]),
        _ => (10, text),
    }
}

/// The value of an integer token, or `None` if it is too large.
pub(crate) fn int_value(text: &str) -> Option<i128> {
    let (radix, digits) = split_radix(text);
    let mut digits = digits.chars().filter_map(|c| c.to_digit(radix));
    digits.try_fold(0_i128, |value, digit| value.checked_mul(radix.into())?.checked_add(digit.into()))
}

/// The value of a floating-point token, or `None` if it has too many digits.
pub(crate) fn float_value(text: &str) -> Option<(f64, f32)> {
    let text = text.replace('_', "");
    let Some(hexadecimal) = text.strip_prefix("0x") else { return text.parse().ok().zip(text.parse().ok()) };
    let (mantissa, exponent) = hexadecimal.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(4 * fraction.len() as i32)?;
    // Two steps, since one power of two may be out of range where the product is not.
    let value = mantissa as f64 * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2);
    Some((value, value as f32))
}
