//! JSON-RPC: reading a message without copying its arguments, and writing the response.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use axum::http::StatusCode;
use rmcp::ErrorData;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::failure::Envelope;
use crate::{code, text};

/// A refusal repeats at most this many characters of what it was sent.
const MAX_EXCERPT: usize = 256;

/// A request, or without an id a notification.
#[derive(Deserialize)]
pub(super) struct Message<'a> {
    #[serde(borrow)]
    jsonrpc: Text<'a>,
    #[serde(borrow, default, deserialize_with = "even_null")]
    pub(super) id: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(super) method: Text<'a>,
    #[serde(borrow, default, deserialize_with = "object")]
    pub(super) params: Params<'a>,
}

/// The parameters of all methods in one, so that a message is read in one pass.
#[derive(Default, Deserialize)]
pub(super) struct Params<'a> {
    #[serde(borrow)]
    pub(super) name: Option<Text<'a>>,
    #[serde(borrow)]
    pub(super) arguments: Option<&'a RawValue>,
    #[serde(borrow, rename = "protocolVersion")]
    pub(super) version: Option<Text<'a>>,
    #[serde(borrow, rename = "_meta", default, deserialize_with = "object")]
    pub(super) meta: Meta<'a>,
}

/// What each request says about itself in the revisions that have no handshake.
#[derive(Default, Deserialize)]
pub(super) struct Meta<'a> {
    #[serde(borrow, rename = "io.modelcontextprotocol/protocolVersion")]
    pub(super) version: Option<Text<'a>>,
    #[serde(borrow, rename = "io.modelcontextprotocol/clientCapabilities")]
    pub(super) capabilities: Option<&'a RawValue>,
}

/// serde borrows a `Cow` only where it is a whole field, so not inside an `Option`.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl std::ops::Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// `"id": null` is a mistake, and does not make a notification.
fn even_null<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

/// Takes an object or `null`, where serde would also fill a struct from an array.
fn object<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    struct Object<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for Object<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_unit<E>(self) -> Result<T, E> {
            Ok(T::default())
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
            T::deserialize(MapAccessDeserializer::new(map))
        }
    }

    deserializer.deserialize_any(Object(PhantomData))
}

impl<'a> Message<'a> {
    /// The error is the whole reply.
    pub(super) fn read(body: &'a [u8]) -> Result<Self, Envelope> {
        let text = text::of_body(body).ok_or_else(|| not_json("it is not UTF-8"))?;
        let text = text.trim_ascii_start();
        match serde_json::from_str::<Self>(text) {
            Ok(message) if text.starts_with('{') && message.is_valid() => Ok(message),
            misread => Err(explain(text, misread.err())),
        }
    }

    fn is_valid(&self) -> bool {
        &*self.jsonrpc == "2.0" && self.id.is_none_or(is_id)
    }
}

fn is_id(id: &RawValue) -> bool {
    id.get().starts_with(|c: char| c == '"' || c == '-' || c.is_ascii_digit())
}

/// Reads a bad message again, more loosely, to tell which part is bad and whom to answer.
fn explain(text: &str, misread: Option<serde_json::Error>) -> Envelope {
    #[derive(Default, Deserialize)]
    struct Head<'a> {
        #[serde(borrow)]
        id: Option<&'a RawValue>,
        #[serde(borrow)]
        method: Option<&'a RawValue>,
        #[serde(borrow)]
        jsonrpc: Option<&'a RawValue>,
    }

    if let Err(error) = serde_json::from_str::<&RawValue>(text) {
        return not_json(&error.to_string());
    }
    if !text.starts_with('{') {
        let message = "the body must be one message, as an object: batches are not supported";
        return Refusal::bad_request(ErrorData::invalid_request(message, None)).reply(None);
    }
    let head: Head<'_> = serde_json::from_str(text).unwrap_or_default();
    let is_text = |field: Option<&RawValue>| field.is_some_and(|json| json.get().starts_with('"'));
    let error = match misread {
        Some(error) if is_text(head.jsonrpc) && is_text(head.method) => {
            ErrorData::invalid_params(excerpt(&error.to_string()).to_owned(), None)
        }
        _ => ErrorData::invalid_request(
            r#"a request needs `"jsonrpc": "2.0"`, a `method`, and a string or a number as its `id`"#,
            None,
        ),
    };
    Refusal::bad_request(error).reply(head.id.filter(|id| is_id(id)))
}

fn not_json(why: &str) -> Envelope {
    let error = ErrorData::parse_error(format!("the body is not JSON: {why}"), None);
    Refusal::bad_request(error).reply(None)
}

pub(super) fn excerpt(text: &str) -> &str {
    text.char_indices().nth(MAX_EXCERPT).map_or(text, |(end, _)| &text[..end])
}

/// An error of the protocol, as opposed to the failure of a tool.
pub(super) struct Refusal {
    pub(super) status: StatusCode,
    /// The builtin under which it is logged.
    pub(super) code: &'static str,
    pub(super) error: ErrorData,
}

impl Refusal {
    pub(super) fn bad_request(error: ErrorData) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code: code::VALIDATION_ERROR, error }
    }

    pub(super) fn reply(self, id: Option<&RawValue>) -> Envelope {
        let id = id.map(|id| format!(r#""id":{id},"#)).unwrap_or_default();
        let error = serde_json::to_string(&self.error).expect("an error holds only JSON values");
        let body = format!(r#"{{"jsonrpc":"2.0",{id}"error":{error}}}"#).into_bytes();
        Envelope { status: self.status, code: Some(self.code), body, retry_after: None }
    }
}

/// The response to a request, with a result of about `size` bytes that `write` adds.
pub(super) fn response(id: &RawValue, size: usize, write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let head = [r#"{"jsonrpc":"2.0","id":"#, id.get(), r#","result":"#];
    let mut json = Vec::with_capacity(head.map(str::len).iter().sum::<usize>() + size + 1);
    for part in head {
        json.extend_from_slice(part.as_bytes());
    }
    write(&mut json);
    json.push(b'}');
    json
}
