//! Which revision of the protocol a request speaks, and whether its headers agree with its body.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderMap, HeaderName};
use serde_json::Value;

use super::message::Message;
use super::refusal::{Refusal, excerpt};

static VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
static METHOD: HeaderName = HeaderName::from_static("mcp-method");
static NAME: HeaderName = HeaderName::from_static("mcp-name");

/// The first revision with Streamable HTTP. Only it has batches, and only it has no version header.
const OLDEST: &str = "2025-03-26";
const NEWEST: &str = "2026-07-28";

/// Oldest first.
pub(super) const WITH_HANDSHAKE: [&str; 3] = [OLDEST, "2025-06-18", "2025-11-25"];

/// The list of all revisions.
pub(super) fn supported() -> Value {
    WITH_HANDSHAKE.into_iter().chain([NEWEST]).collect()
}

pub(super) fn has_batches(headers: &HeaderMap) -> bool {
    headers.get(&VERSION).is_none_or(|version| version == OLDEST)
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
    pub(super) fn of(headers: &HeaderMap, request: &Message<'_>) -> Result<Self, Refusal> {
        let meta = &request.params.meta;
        let version = match (meta.version.as_deref(), &*request.method) {
            (Some(version), _) => expect(headers, &VERSION, version).map(|()| version)?,
            (None, "initialize") => return Ok(Self::Handshake),
            (None, "server/discover") => return Err(missing("protocolVersion")),
            (None, _) => headers.get(&VERSION).map_or(OLDEST, |it| it.to_str().unwrap_or_default()),
        };
        if WITH_HANDSHAKE.contains(&version) {
            return Ok(Self::Handshake);
        } else if version != NEWEST {
            return Err(Refusal::unsupported_version(version, &supported()));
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
pub(super) fn expect(headers: &HeaderMap, name: &HeaderName, wanted: &str) -> Result<(), Refusal> {
    if text_of(headers, name).is_some_and(|text| text == wanted) {
        return Ok(());
    }
    let wanted = excerpt(wanted);
    let message =
        format!("the header `{name}` must be sent once, and be `{wanted}` as in the body");
    Err(Refusal::header_mismatch(&message))
}

/// `None` unless the header is sent once, in ASCII. A name or an argument may be `=?base64?..?=`.
pub(super) fn text_of<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<Cow<'a, str>> {
    let mut values = headers.get_all(name).iter();
    let text = values.next().filter(|_| values.next().is_none())?.to_str().ok()?.trim_ascii();
    match text.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) if name != VERSION && name != METHOD => {
            String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok().map(Cow::Owned)
        }
        _ => Some(text.into()),
    }
}

fn missing(key: &str) -> Refusal {
    Refusal::invalid_params(&format!("`_meta` needs `io.modelcontextprotocol/{key}`"))
}
