//! From a reply, or one event of it, to a value or a failure. `docs/clients.md` gives the steps.

use std::sync::Arc;

use bytes::Bytes;
use http::{HeaderMap, StatusCode};
use serde::de::DeserializeOwned;

use super::contract::Description;
use super::response::{Part, Reason};
use super::shape::{self, unfit};
use super::{CallError, Head, builtins, guess};
use crate::code;
use crate::failure::decode::{Declared, Decode};
use crate::failure::err::{BUILTINS, ValidationError};
use crate::failure::{Data, DeclaredOn, ErrorCode, Failure, FailureEnum};
use crate::json::{self, Content, Node, ReadError};
use crate::schema::SchemaFn;
use crate::text::{self, without_mark};

/// Holds JSON to a published schema. Only the test client has one.
pub(crate) type SchemaCheck =
    Arc<dyn Fn(SchemaFn, &str) -> Result<(), ValidationError> + Send + Sync>;

/// Reads the replies of one route.
pub(super) struct Reader<F> {
    pub(super) route: Description<F>,
    /// The most bytes in a reply or an event.
    pub(super) limit: usize,
    pub(super) check: Option<SchemaCheck>,
}

/// The domain errors of the failure enum `F`.
#[derive(Debug)]
pub(super) struct Errors<F> {
    codes: fn() -> Vec<&'static ErrorCode>,
    /// Takes a code, and its data as JSON.
    decode: fn(&str, &str) -> Result<F, ReadError>,
}

impl<F> Errors<F> {
    pub(super) const fn of<E: Declared<F>>() -> Self {
        Self {
            codes: || E::codes().collect(),
            decode: |code, json| json::read_with(json, |data| E::decode(code, data)),
        }
    }
}

/// The body of a failure, as a server writes it.
struct Envelope<'a> {
    code: String,
    data: Option<&'a str>,
    /// Only the failure that ends a stream has one.
    status: Option<StatusCode>,
}

impl<'a> Envelope<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let body = Node::parse(text).ok()?;
        let code = string(body.get("error")?)?;
        let data = body.get(if code == code::VALIDATION_ERROR { "errors" } else { "data" });
        let status = body.get("status").and_then(|status| status.text.parse::<StatusCode>().ok());
        let status = status.filter(|status| status.is_client_error() || status.is_server_error());
        Some(Self { code, data: data.map(|data| data.text), status })
    }
}

impl<E: Decode + DeclaredOn<Failure<E>>> CallError<Failure<E>> {
    /// Reads the error response of a route that is not ours, by the same steps as a call.
    ///
    /// `E` is a domain error that the route may send. A bare `CallError` knows only the builtins.
    ///
    /// ```
    /// use axum::http::{HeaderMap, StatusCode};
    /// use callspec::client::CallError;
    ///
    /// let error: CallError =
    ///     CallError::from_response(StatusCode::BAD_REQUEST, HeaderMap::new(), "<h1>Forbidden</h1>");
    /// assert_eq!((error.code(), error.status()), ("FORBIDDEN", 400));
    /// ```
    pub fn from_response(status: StatusCode, headers: HeaderMap, body: impl Into<Bytes>) -> Self {
        let route = Description::new::<(E, ())>("", false, None, None);
        let reader = Reader { route, limit: usize::MAX, check: None };
        reader.failure(Head::new(status, headers), body.into())
    }
}

impl<F: FailureEnum> Reader<F> {
    /// Reads an output or an event.
    pub(super) fn value<T: DeserializeOwned>(&self, part: Part, json: &[u8]) -> Result<T, Reason> {
        let schema = if matches!(part, Part::Event) { self.route.event } else { self.route.output };
        let text = text::of_body(json).ok_or(Reason::NotJson(part))?;
        self.check(part, schema, text)?;
        shape::read(schema, text, &json::read).map_err(|error| Reason::unreadable(part, error))
    }

    /// Reads a response that is no success.
    pub(super) fn failure(&self, head: Head, body: Bytes) -> CallError<F> {
        let text = String::from_utf8_lossy(without_mark(&body));
        let failure = match Envelope::of(&text) {
            Some(envelope) => self.by_envelope(&envelope, &head),
            None => self.by_guess(&text, &head),
        };
        conclude(failure, head, body)
    }

    /// Reads the `failure` that ends a stream. No proxy wrote it, so there is nothing to guess.
    pub(super) fn last_event(&self, head: Head, data: Bytes) -> CallError<F> {
        let text = String::from_utf8_lossy(&data);
        let Some(envelope) = Envelope::of(&text) else {
            return head.unknown(data, Reason::NoCode);
        };
        let status = envelope.status.unwrap_or(head.status());
        let failure = self.by_envelope(&envelope, &head);
        conclude(failure, head.with_status(status), data)
    }

    fn by_guess(&self, text: &str, head: &Head) -> Result<F, Reason> {
        let declared = (self.route.errors.codes)();
        let code = guess::code(head.status(), &words(text), &mut BUILTINS.iter().chain(declared));
        let code = code.ok_or(Reason::NoCode)?.to_owned();
        self.by_envelope(&Envelope { code, data: None, status: None }, head)
    }

    /// A route of callspec for TypeScript may declare a builtin's code, with data of its own. Its
    /// own form is tried first, and the builtin is what is left if the data does not fit.
    fn by_envelope(&self, envelope: &Envelope<'_>, head: &Head) -> Result<F, Reason> {
        let is_it = |known: &&ErrorCode| known.code == envelope.code;
        let declared = (self.route.errors.codes)().into_iter().find(is_it);
        let declared = declared.map(|known| self.domain(known, envelope.data));
        let builtin = BUILTINS.iter().find(is_it);
        let Some(known) = builtin.filter(|_| !matches!(declared, Some(Ok(_)))) else {
            return declared.unwrap_or(Err(Reason::UndeclaredCode));
        };
        let part = self.check_data(known, envelope.data)?;
        let builtin = builtins::read(known.code, envelope.data, head.retry_after());
        builtin.map(F::from_builtin).map_err(|error| Reason::unreadable(part, error))
    }

    fn domain(&self, known: &'static ErrorCode, data: Option<&str>) -> Result<F, Reason> {
        let part = self.check_data(known, data)?;
        let decode = |json: &str| (self.route.errors.decode)(known.code, json);
        let failure = match (known.data, data) {
            (Data::Required(_), None) => Err(unfit("is required")),
            // `None` is sent by leaving the data out. serde would take `null` for it, and zod would not.
            (Data::Optional(schema), Some("null")) if !is_any(schema) => {
                Err(unfit("must not be null"))
            }
            (_, data) => shape::read(known.data.schema(), data.unwrap_or("null"), &decode),
        };
        failure.map_err(|error| Reason::unreadable(part, error))
    }

    fn check_data(&self, known: &ErrorCode, data: Option<&str>) -> Result<Part, Reason> {
        let part = Part::Data { code: known.code };
        data.map_or(Ok(()), |json| self.check(part, known.data.schema(), json)).map(|()| part)
    }

    fn check(&self, part: Part, schema: Option<SchemaFn>, json: &str) -> Result<(), Reason> {
        let Some((check, schema)) = self.check.as_ref().zip(schema) else { return Ok(()) };
        check(schema, json).map_err(|found| Reason::Schema(part, found))
    }
}

fn conclude<F>(failure: Result<F, Reason>, head: Head, body: Bytes) -> CallError<F> {
    match failure {
        Ok(failure) => CallError::Route(failure, head),
        Err(reason) => head.unknown(body, reason),
    }
}

/// The words in a body that is no envelope: its text, a JSON string, or an object's `message`.
fn words(body: &str) -> String {
    let Ok(json) = Node::parse(body) else { return body.to_owned() };
    string(json.get("message").unwrap_or(&json)).unwrap_or_default()
}

fn string(value: &Node<'_>) -> Option<String> {
    if let Content::String(text) = &value.content { Some(text.to_string()) } else { None }
}

fn is_any(schema: SchemaFn) -> bool {
    schema(&mut schemars::SchemaGenerator::default()).as_bool() == Some(true)
}
