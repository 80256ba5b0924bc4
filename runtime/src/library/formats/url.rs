//! URLs as RFC 3986 has them. Like Foundation, and unlike a browser, this keeps a URL's text as it was written.

use iri_string::types::{UriReferenceStr, UriStr};
use percent_encoding::percent_decode_str;

use crate::library::Packed;
use crate::library::text::Text;
use crate::{Context, Externs};

pub(super) fn register(externs: &mut Externs) {
    externs.define("url_parts", |context: &mut Context, url: Text| {
        Text::new(context, &parts(url.as_str()).unwrap_or_default().0)
    });
    externs.define("url_resolve", |context: &mut Context, reference: Text, base: Text| {
        let resolved = resolve(reference.as_str(), base.as_str());
        Text::new(context, resolved.as_deref().unwrap_or(reference.as_str()))
    });
    externs.define("percent_decode", |context: &mut Context, text: Text| {
        let decoded = percent_decode_str(text.as_str()).decode_utf8();
        Ok((Text::new(context, decoded.as_deref().unwrap_or_default())?, decoded.is_ok()))
    });
}

/// The scheme, user information, host, port, path, query and fragment. Each is empty if absent, or else follows a `+`.
fn parts(url: &str) -> Option<Packed> {
    let url = UriReferenceStr::new(url).ok()?;
    let authority = url.authority_components();
    let parts = [
        url.scheme_str(),
        authority.as_ref().and_then(|authority| authority.userinfo()),
        authority.as_ref().map(|authority| authority.host()),
        authority.as_ref().and_then(|authority| authority.port()),
        Some(url.path_str()),
        url.query_str(),
        url.fragment_str(),
    ];
    Some(parts.iter().map(|part| part.map(|part| format!("+{part}")).unwrap_or_default()).collect())
}

fn resolve(reference: &str, base: &str) -> Option<String> {
    let base = UriStr::new(base).ok()?.to_absolute();
    Some(UriReferenceStr::new(reference).ok()?.resolve_against(base).to_string())
}
