//! JSON text to a flat list of tokens, and strings to JSON.
//!
//! A token's first byte says what it is: `n`, `t` or `f` for a constant, `#` before a number, `"` before a string, or a
//! bracket or brace. An object's keys and values alternate.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::library::Packed;
use crate::library::blob::Blob;
use crate::library::text::Text;
use crate::{Context, Externs};

pub(super) fn register(externs: &mut Externs) {
    externs.define("json_tokens", |context: &mut Context, json: Blob| match tokens(json.as_slice()) {
        Ok(tokens) => Ok((Text::new(context, &tokens.0)?, true)),
        Err(error) => Ok((Text::new(context, &error.to_string())?, false)),
    });
    externs.define("json_quote", |context: &mut Context, text: Text| {
        Text::new(context, &serde_json::Value::from(text.as_str()).to_string())
    });
}

fn tokens(json: &[u8]) -> serde_json::Result<Packed> {
    let mut tokens = Packed::default();
    let json = without_trailing_commas(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json));
    let mut reader = serde_json::Deserializer::from_slice(&json);
    Tokens(&mut tokens).deserialize(&mut reader)?;
    reader.end().map(|()| tokens)
}

/// Foundation allows a comma after the last item of an array or an object. A space in its place keeps all positions.
fn without_trailing_commas(json: &[u8]) -> Vec<u8> {
    let (mut text, mut in_string, mut is_escaped) = (json.to_vec(), false, false);
    // The last two bytes that mean something, and the position of the later one.
    let (mut recent, mut last) = ([b'['; 2], 0);
    for (position, &byte) in json.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
        match (byte, recent) {
            (b'"', _) if !is_escaped => in_string = !in_string,
            (b']' | b'}', [before, b',']) if !in_string && !b"[{,".contains(&before) => text[last] = b' ',
            _ => {}
        }
        (is_escaped, recent, last) = (byte == b'\\' && !is_escaped, [recent[1], byte], position);
    }
    text
}

struct Tokens<'a>(&'a mut Packed);

impl Tokens<'_> {
    fn emit<E>(self, token: &str) -> Result<(), E> {
        self.0.push(token);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Tokens<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Tokens<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.emit("n")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.emit(if value { "t" } else { "f" })
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.emit(&format!("#{value}"))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.emit(&format!("#{value}"))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.emit(&format!("#{value:?}"))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        self.emit(&format!("\"{value}"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        self.0.push("[");
        while elements.next_element_seed(Tokens(self.0))?.is_some() {}
        self.emit("]")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.0.push("{");
        while entries.next_key_seed(Tokens(self.0))?.is_some() {
            entries.next_value_seed(Tokens(self.0))?;
        }
        self.emit("}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_keep_the_order_of_the_text() {
        assert_eq!(tokens(br#"{"b": [1, 2.0], "a": null}"#).unwrap().0, r#"1:{2:"b1:[2:#14:#2.01:]2:"a1:n1:}"#);
    }

    #[test]
    fn a_last_item_may_have_a_comma() {
        let read = |json: &str| tokens(json.as_bytes()).ok().map(|tokens| tokens.0);
        assert_eq!(read(r#"{"a": ["\\", "\",]", ], }"#), read(r#"{"a": ["\\", "\",\u005d"]}"#));
        assert!(read("[1,]").is_some() && ["[,]", "[1,,]", "{,}"].into_iter().all(|json| read(json).is_none()));
    }

    #[test]
    fn bad_text_is_an_error() {
        assert!(["", "[1", "1 2", &"[".repeat(10_000)].iter().all(|json| tokens(json.as_bytes()).is_err()));
    }
}
