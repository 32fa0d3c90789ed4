//! JSON-RPC: reading a message without copying its arguments, and writing the response.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use http::{HeaderMap, HeaderValue};
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::refusal::{Refusal, excerpt};
use crate::failure::Envelope;
use crate::text;

/// The most messages in a batch. A rate limiter in front counts the whole batch as one request.
const MAX_BATCH: usize = 32;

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

/// What a request says about itself. The first two take the place of the handshake.
#[derive(Default, Deserialize)]
pub(super) struct Meta<'a> {
    #[serde(borrow, rename = "io.modelcontextprotocol/protocolVersion")]
    pub(super) version: Option<Text<'a>>,
    #[serde(borrow, rename = "io.modelcontextprotocol/clientCapabilities")]
    pub(super) capabilities: Option<&'a RawValue>,
    #[serde(borrow, rename = "progressToken")]
    progress_token: Option<&'a RawValue>,
    #[serde(borrow)]
    traceparent: Option<&'a RawValue>,
    #[serde(borrow)]
    tracestate: Option<&'a RawValue>,
}

impl Meta<'_> {
    /// Set if the client asks for progress.
    pub(super) fn progress_token(&self) -> Option<&RawValue> {
        self.progress_token.filter(|token| is_id(token))
    }

    /// Puts the trace that the message belongs to in place of the one of its transport. A context
    /// that cannot be read is ignored, as in a header.
    pub(super) fn pass_on_trace(&self, headers: &mut HeaderMap) {
        let header = |json: Option<&RawValue>| {
            serde_json::from_str::<String>(json?.get()).ok()?.parse::<HeaderValue>().ok()
        };
        let Some(parent) = header(self.traceparent) else { return };
        headers.insert("traceparent", parent);
        match header(self.tracestate) {
            Some(state) => headers.insert("tracestate", state),
            None => headers.remove("tracestate"),
        };
    }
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

/// What the body of a request holds.
pub(super) enum Posted<'a> {
    One(Message<'a>),
    /// The text of each message.
    Batch(Vec<&'a RawValue>),
}

impl<'a> Posted<'a> {
    /// The error is the whole reply.
    pub(super) fn read(body: &'a [u8], has_batches: bool) -> Result<Self, Envelope> {
        let text = text::of_body(body).ok_or_else(|| not_json("it is not UTF-8"))?;
        let text = text.trim_ascii_start();
        if !(has_batches && text.starts_with('[')) {
            return Message::read(text).map(Self::One);
        }
        let batch: Vec<_> = serde_json::from_str(text).map_err(|it| not_json(&it.to_string()))?;
        if !(1..=MAX_BATCH).contains(&batch.len()) {
            let message = format!("a batch must have from 1 to {MAX_BATCH} messages");
            return Err(Refusal::invalid_request(&message).reply(None));
        }
        Ok(Self::Batch(batch))
    }
}

impl<'a> Message<'a> {
    /// The error is the whole reply.
    pub(super) fn read(text: &'a str) -> Result<Self, Envelope> {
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
        let message = "a message must be an object, and only revision 2025-03-26 has batches";
        return Refusal::invalid_request(message).reply(None);
    }
    let head: Head<'_> = serde_json::from_str(text).unwrap_or_default();
    let is_text = |field: Option<&RawValue>| field.is_some_and(|json| json.get().starts_with('"'));
    let refusal = match misread {
        Some(error) if is_text(head.jsonrpc) && is_text(head.method) => {
            Refusal::invalid_params(excerpt(&error.to_string()))
        }
        _ => Refusal::invalid_request(
            r#"a request needs `"jsonrpc": "2.0"`, a `method`, and a string or a number as its `id`"#,
        ),
    };
    refusal.reply(head.id.filter(|id| is_id(id)))
}

fn not_json(why: &str) -> Envelope {
    Refusal::not_json(why).reply(None)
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
