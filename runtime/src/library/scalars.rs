//! The properties of single Unicode scalars.

use std::sync::LazyLock;

use parking_lot::Mutex;
use regex_syntax::hir::{Class, ClassUnicode, HirKind};
use rustc_hash::FxHashMap;
use ucd::{Codepoint, Number};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::text::Text;
use super::unicode;
use crate::{Context, Externs};

pub(super) fn register(externs: &mut Externs) {
    externs.define("string_from_scalar", |context: &mut Context, value| {
        Text::new(context, scalar(value).encode_utf8(&mut [0; 4]))
    });
    externs.define("scalar_escaped", |context: &mut Context, value, as_ascii| {
        let mut text = String::new();
        unicode::escape(scalar(value), as_ascii, &mut text);
        Text::new(context, &text)
    });
    externs.define("scalar_classes", |_: &mut Context, value| Ok(u64::from(classes(scalar(value)))));
    externs.define("scalar_category", |_: &mut Context, value| Ok(scalar(value).general_category() as i64));
    externs.define("scalar_number", |_: &mut Context, value| Ok(numeric_value(scalar(value)).unwrap_or(f64::NAN)));
    externs.define("character_digit_value", |_: &mut Context, character: Text| {
        let value = character.as_str().parse().ok().and_then(numeric_value);
        Ok(value.filter(|value| value.fract() == 0.0).map_or(-1, |value| value as i64))
    });
    externs.define("scalar_ranges", |context: &mut Context, class: Text| {
        let ends = members(class.as_str()).iter().flat_map(|range| [range.start(), range.end()]).collect::<String>();
        Text::new(context, &ends)
    });
    let parsed = Mutex::<FxHashMap<String, ClassUnicode>>::default();
    externs.define("scalar_has_property", move |_: &mut Context, value, name: Text| {
        let mut parsed = parsed.lock();
        let class =
            parsed.entry(name.as_str().to_owned()).or_insert_with_key(|name| members(&format!(r"\p{{{name}}}")));
        let (ranges, scalar) = (class.ranges(), scalar(value));
        Ok(ranges
            .get(ranges.partition_point(|range| range.end() < scalar))
            .is_some_and(|range| range.start() <= scalar))
    });
}

fn scalar(value: i64) -> char {
    u32::try_from(value).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The scalars of a class as a regular expression writes it, such as `[\p{L}\p{M}]`.
fn members(class: &str) -> ClassUnicode {
    match regex_syntax::parse(class).map(|class| class.into_kind()) {
        Ok(HirKind::Class(Class::Unicode(class))) => class,
        _ => ClassUnicode::empty(),
    }
}

/// The classes that programs ask for most, one bit each, in the order of the library's `_ScalarClass`.
fn classes(scalar: char) -> u32 {
    static ASCII: LazyLock<[u32; 128]> = LazyLock::new(|| std::array::from_fn(|code| look_up((code as u8).into())));
    ASCII.get(scalar as usize).copied().unwrap_or_else(|| look_up(scalar))
}

fn look_up(scalar: char) -> u32 {
    let (category, group) = (scalar.general_category(), scalar.general_category_group());
    let is_newline = matches!(scalar, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let members = [
        char::is_alphabetic(scalar),
        group == GeneralCategoryGroup::Number || scalar.numeric_type().is_some(),
        category == GeneralCategory::DecimalNumber,
        char::is_uppercase(scalar),
        char::is_lowercase(scalar),
        char::is_whitespace(scalar) && !is_newline,
        is_newline,
        group == GeneralCategoryGroup::Punctuation,
        group == GeneralCategoryGroup::Symbol,
        category == GeneralCategory::MathSymbol || scalar.is_math(),
        category == GeneralCategory::CurrencySymbol,
    ];
    members.iter().rev().fold(0, |bits, &is_member| bits << 1 | u32::from(is_member))
}

/// The value of a digit, numeral or fraction of any script.
fn numeric_value(scalar: char) -> Option<f64> {
    if scalar.is_ascii() {
        return scalar.to_digit(10).map(f64::from);
    }
    // Unicode encodes every script's digits as one run from zero to nine, so those of a new script need no table.
    let run = ('\0'..=scalar).rev().take_while(|c| c.general_category() == GeneralCategory::DecimalNumber).count();
    match (run.checked_sub(1), scalar.numeric_value()) {
        (Some(before), _) => Some((before % 10) as f64),
        (None, Some(Number::Integer(value))) => Some(value as f64),
        (None, Some(Number::Rational(numerator, denominator))) => Some(f64::from(numerator) / f64::from(denominator)),
        (None, None) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_of_any_script_have_values() {
        assert_eq!(['7', '٣', '𝟗', '½', '万'].map(numeric_value), [7.0, 3.0, 9.0, 0.5, 1e4].map(Some));
        assert_eq!(['x', 'é'].map(numeric_value), [None; 2]);
    }
}
