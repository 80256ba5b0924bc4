//! The formats that Foundation reads and writes. Each is a feature of this crate, and a thin layer over another.

#[cfg(feature = "base64")]
mod base64;
#[cfg(feature = "dates")]
mod dates;
#[cfg(feature = "json")]
mod json;
#[cfg(feature = "regex")]
mod regex;
#[cfg(feature = "url")]
mod url;
#[cfg(feature = "uuid")]
mod uuid;

use crate::Externs;

const ENABLED: &[fn(&mut Externs)] = &[
    #[cfg(feature = "base64")]
    base64::register,
    #[cfg(feature = "dates")]
    dates::register,
    #[cfg(feature = "json")]
    json::register,
    #[cfg(feature = "regex")]
    regex::register,
    #[cfg(feature = "url")]
    url::register,
    #[cfg(feature = "uuid")]
    uuid::register,
];

pub(super) fn register(externs: &mut Externs) {
    ENABLED.iter().for_each(|register| register(externs));
}
