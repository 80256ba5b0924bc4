//! UUIDs, as their high and low halves.

use uuid::fmt::Hyphenated;
use uuid::{Builder, Uuid};

use crate::library::text::Text;
use crate::{Context, Externs};

pub(super) fn register(externs: &mut Externs) {
    externs.define("uuid_random", |context: &mut Context| {
        Ok(Builder::from_random_bytes(context.random().u128(..).to_le_bytes()).into_uuid().as_u64_pair())
    });
    externs.define("uuid_format", |context: &mut Context, high, low| {
        Text::new(context, Uuid::from_u64_pair(high, low).hyphenated().encode_upper(&mut Uuid::encode_buffer()))
    });
    externs.define("uuid_parse", |_: &mut Context, text: Text| {
        let parsed = text.as_str().parse().ok().map(Hyphenated::into_uuid);
        Ok((parsed.unwrap_or_default().as_u64_pair(), parsed.is_some()))
    });
}
