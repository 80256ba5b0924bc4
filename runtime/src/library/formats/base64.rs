//! Base64 with padding.

use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use crate::library::blob::Blob;
use crate::library::text::Text;
use crate::{Context, Externs};

/// Foundation does not mind what the unused bits of the last digit are.
const ENGINE: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

pub(super) fn register(externs: &mut Externs) {
    externs.define("base64_encode", |context: &mut Context, bytes: Blob| {
        Text::new(context, &ENGINE.encode(bytes.as_slice()))
    });
    externs.define("base64_decode", |context: &mut Context, text: Text| {
        let bytes = ENGINE.decode(text.as_str());
        Ok((Blob::new(context, bytes.as_deref().unwrap_or_default())?, bytes.is_ok()))
    });
}
