//! From a whole response to the result of a call. `docs/clients.md` gives the steps.

use std::borrow::Cow;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode};
use jsonschema::json::{JsonText, JsonTextNode, Node, Object};
use serde::de::{Deserialize, DeserializeOwned};

use super::response::{Part, Reason};
use super::{CallError, Head, UnknownResponse, guess};
use crate::code;
use crate::err::{self, BUILTINS, Trace, ValidationError};
use crate::failure::decode::{Declared, Decode};
use crate::failure::{Data, DeclaredOn, ErrorCode, Failure, FailureEnum, Internal};
use crate::input::at_root;
use crate::input::reply::{read, read_text};
use crate::schema::SchemaFn;
use crate::text::{self, without_mark};

/// A response that has arrived whole.
pub(super) struct Reply {
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub(super) body: Bytes,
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
        Reply { status, headers, body: body.into() }.failure::<_, (E, ())>()
    }
}

impl Reply {
    /// `E` lists the domain errors of `F`.
    pub(super) fn result<O: DeserializeOwned, F: FailureEnum, E: Declared<F>>(
        self,
    ) -> Result<O, CallError<F>> {
        if !self.status.is_success() {
            return Err(self.failure::<F, E>());
        }
        self.output().map_err(|reason| self.unknown(reason))
    }

    pub(super) fn unknown<F>(self, reason: Reason) -> CallError<F> {
        let (head, reason) = (Head::new(self.status, self.headers), Box::new(reason));
        CallError::Unknown(UnknownResponse { head, body: self.body, reason })
    }

    fn output<O: DeserializeOwned>(&self) -> Result<O, Reason> {
        let text = text::of_body(&self.body).ok_or(Reason::NotJson)?;
        read_text(text, |output| O::deserialize(output)).or_else(|_| {
            // One pass cannot tell bad JSON from a bad shape, and refuses a repeated key.
            let document = JsonText::parse(text.as_bytes()).map_err(|_| Reason::NotJson)?;
            read(document.root(), |output| O::deserialize(output))
                .map_err(|found| Reason::Shape(Part::Output, found))
        })
    }

    fn failure<F: FailureEnum, E: Declared<F>>(self) -> CallError<F> {
        let (head, body) = (Head::new(self.status, self.headers), self.body);
        match recognize::<F, E>(&head, &String::from_utf8_lossy(without_mark(&body))) {
            Ok(failure) => CallError::Route(failure, head),
            Err(reason) => {
                CallError::Unknown(UnknownResponse { head, body, reason: reason.into() })
            }
        }
    }
}

fn recognize<F: FailureEnum, E: Declared<F>>(head: &Head, text: &str) -> Result<F, Reason> {
    let document = JsonText::parse(text.as_bytes()).ok();
    let json = document.as_ref().map(|document| document.root());
    let mut known = BUILTINS.iter().chain(E::codes());
    let (known, data) = match json.and_then(envelope) {
        Some((code, data)) => {
            (known.find(|known| known.code == code).ok_or(Reason::UndeclaredCode)?, data)
        }
        None => {
            let words = json.map_or(text.into(), message);
            let code = guess::code(head.status(), &words, &mut BUILTINS.iter().chain(E::codes()));
            (known.find(|known| Some(known.code) == code).ok_or(Reason::NoCode)?, None)
        }
    };
    let failure = match builtin(known.code, data, head.retry_after()) {
        Some(builtin) => builtin.map(F::from_builtin),
        None => domain::<F, E>(known, data),
    };
    failure.map_err(|found| Reason::Shape(Part::Data { code: known.code }, found))
}

/// The code and data of a body that is an envelope.
pub(super) fn envelope(json: JsonTextNode<'_>) -> Option<(Cow<'_, str>, Option<JsonTextNode<'_>>)> {
    let code = member(json, "error")?.as_string()?;
    let data = member(json, if code == code::VALIDATION_ERROR { "errors" } else { "data" });
    Some((code, data))
}

/// The words in JSON that is no envelope: a string, or an object's `message`.
fn message(json: JsonTextNode<'_>) -> Cow<'_, str> {
    member(json, "message").unwrap_or(json).as_string().unwrap_or_default()
}

fn member<'a>(json: JsonTextNode<'a>, name: &str) -> Option<JsonTextNode<'a>> {
    json.as_object()?.members().find(|(key, _)| key == name).map(|(_, value)| value)
}

/// `None` if the code is no builtin. One whose optional data is invalid only loses the data.
fn builtin(
    code: &str,
    data: Option<JsonTextNode<'_>>,
    retry_after: Option<Duration>,
) -> Option<Result<Failure, ValidationError>> {
    macro_rules! data {
        () => {
            data.ok_or_else(missing)
                .and_then(|data| read(data, |data| Deserialize::deserialize(data)))
        };
    }
    Some(Ok(match code {
        code::VALIDATION_ERROR => {
            return Some(data!().map(|errors| ValidationError { errors }.declare()));
        }
        code::ROUTE_NOT_FOUND => return Some(data!().map(Failure::RouteNotFound)),
        code::UNAUTHORIZED => Failure::Unauthorized(err::Unauthorized),
        code::FORBIDDEN => Failure::Forbidden(data!().unwrap_or_default()),
        code::NOT_FOUND => Failure::NotFound(data!().unwrap_or_default()),
        code::CONFLICT => Failure::Conflict(data!().unwrap_or_default()),
        code::TOO_MANY_REQUESTS => {
            err::TooManyRequests { retry_after, ..data!().unwrap_or_default() }.declare()
        }
        code::SERVICE_UNAVAILABLE => {
            err::ServiceUnavailable { retry_after, ..data!().unwrap_or_default() }.declare()
        }
        code::INTERNAL_ERROR => {
            Failure::Internal(Internal::remote(data!().ok().map(|Trace { trace_id }| trace_id)))
        }
        _ => return None,
    }))
}

fn domain<F, E: Declared<F>>(
    known: &ErrorCode,
    data: Option<JsonTextNode<'_>>,
) -> Result<F, ValidationError> {
    match (known.data, data) {
        (Data::Required(_), None) => Err(missing()),
        // `None` is sent by leaving the data out. serde would take `null` for it, and zod would not.
        (Data::Optional(schema), Some(data)) if data.is_null() && !is_any(schema) => {
            Err(at_root("must not be null"))
        }
        (_, Some(data)) => read(data, |data| E::decode(known.code, data)),
        (_, None) => read_text("null", |data| E::decode(known.code, data)),
    }
}

fn is_any(schema: SchemaFn) -> bool {
    schema(&mut schemars::SchemaGenerator::default()).as_bool() == Some(true)
}

fn missing() -> ValidationError {
    at_root("is required")
}
