//! Which revision of the protocol a request speaks, and whether its headers agree with its body.

use axum::http::{HeaderMap, HeaderName};
use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::ErrorData;
use rmcp::model::ProtocolVersion;
use serde_json::json;

use super::message::{Message, excerpt};

static VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
static METHOD: HeaderName = HeaderName::from_static("mcp-method");
static NAME: HeaderName = HeaderName::from_static("mcp-name");

/// Oldest first. A newer rmcp does not add to them.
pub(super) fn supported() -> &'static [ProtocolVersion] {
    ProtocolVersion::known_up_to(&ProtocolVersion::V_2026_07_28)
}

/// All that a server of tools needs to know about a revision.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Era {
    /// Until 2025-11-25, a client starts with `initialize`.
    Handshake,
    /// From 2026-07-28, each request describes itself, in its `_meta` and in its headers.
    PerRequest,
}

impl Era {
    pub(super) fn of(headers: &HeaderMap, request: &Message<'_>) -> Result<Self, ErrorData> {
        let meta = &request.params.meta;
        let version = match (meta.version.as_deref(), &*request.method) {
            (Some(version), _) => expect(headers, &VERSION, version).map(|()| version)?,
            (None, "initialize") => return Ok(Self::Handshake),
            (None, "server/discover") => return Err(missing("protocolVersion")),
            (None, _) => match headers.get(&VERSION) {
                Some(header) => header.to_str().unwrap_or_default(),
                // The header is younger than Streamable HTTP.
                None => return Ok(Self::Handshake),
            },
        };
        let known = supported().iter().find(|known| known.as_str() == version);
        if known.ok_or_else(|| unsupported(version))?.has_initialize() {
            return Ok(Self::Handshake);
        }

        if meta.version.is_none() {
            return Err(missing("protocolVersion"));
        }
        if !meta.capabilities.is_some_and(|json| json.get().starts_with('{')) {
            return Err(missing("clientCapabilities"));
        }
        expect(headers, &METHOD, &request.method)?;
        if let ("tools/call", Some(tool)) = (&*request.method, &request.params.name) {
            expect(headers, &NAME, tool)?;
        }
        Ok(Self::PerRequest)
    }
}

/// A gateway may have admitted the request by this header, so the body must say the same.
fn expect(headers: &HeaderMap, name: &HeaderName, wanted: &str) -> Result<(), ErrorData> {
    let mut values = headers.get_all(name).iter().map(|value| value.as_bytes().trim_ascii());
    let is_wanted = |value| {
        value == wanted.as_bytes()
            || name == NAME && decoded(value).is_some_and(|value| value == wanted.as_bytes())
    };
    if values.next().is_some_and(is_wanted) && values.next().is_none() {
        return Ok(());
    }
    let wanted = excerpt(wanted);
    let message =
        format!("the header `{name}` must be sent once, and be `{wanted}` as in the body");
    Err(ErrorData::header_mismatch(message, None))
}

fn decoded(value: &[u8]) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(value.strip_prefix(b"=?base64?")?.strip_suffix(b"?=")?).ok()
}

fn missing(key: &str) -> ErrorData {
    ErrorData::invalid_params(format!("`_meta` needs `io.modelcontextprotocol/{key}`"), None)
}

fn unsupported(version: &str) -> ErrorData {
    let requested = serde_json::from_value(json!(excerpt(version)));
    ErrorData::unsupported_protocol_version(
        requested.expect("any string is a version"),
        supported(),
    )
}
