//! What both clients send.

use std::fmt;

use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use serde::Serialize;

use super::contract::Contract;
use super::{CallError, Head, NetworkError, SetupError};
use crate::failure::{Failure, FailureEnum, Internal};
use crate::input::at_root;
use crate::json;

/// The input as JSON. A route without an input takes an empty object, where serde would write `null`.
pub(super) fn input<R: Contract<I, O, F, E>, I: Serialize, O, F: FailureEnum, E>(
    input: &I,
) -> Result<Vec<u8>, CallError<F>> {
    if R::HAS_INPUT { body(input) } else { Ok(b"{}".into()) }
}

/// What JSON would change, such as NaN, is refused as a server would refuse it.
pub(super) fn body<F: FailureEnum>(input: &impl Serialize) -> Result<Vec<u8>, CallError<F>> {
    let mut json = Vec::with_capacity(json::FIRST_CAPACITY);
    json::write(&mut json, input).map_err(|error| unwritable(&error))?;
    Ok(json)
}

#[cold]
fn unwritable<F: FailureEnum>(error: &Internal) -> CallError<F> {
    let cause = error.chain().last().unwrap_or(error);
    let invalid = Failure::ValidationError(at_root(format!("cannot be sent as JSON: {cause}")));
    CallError::Route(F::from_builtin(invalid), Head::new(StatusCode::BAD_REQUEST, HeaderMap::new()))
}

/// The headers of every call. Once a bad one is given, every call fails rather than go without it.
#[derive(Clone)]
pub(super) struct Headers(Result<HeaderMap, String>);

impl Headers {
    pub(super) fn new() -> Self {
        let json = HeaderValue::from_static("application/json");
        Self(Ok(HeaderMap::from_iter([(CONTENT_TYPE, json)])))
    }

    pub(super) fn with_token(&self, token: &str) -> Self {
        self.with(AUTHORIZATION.as_str(), &format!("Bearer {token}"))
    }

    pub(super) fn with(&self, name: &str, value: &str) -> Self {
        Self(self.0.clone().and_then(|mut headers| {
            // Neither text is quoted: a bad name may be a whole header line, or a misplaced key.
            let name = HeaderName::try_from(name)
                .map_err(|_| "a header's name is empty, or has a space or a mark such as `:`")?;
            let mut value = HeaderValue::try_from(value).map_err(|_| {
                format!("the `{name}` header has a line break or another control character")
            })?;
            // An API key looks like any other header.
            value.set_sensitive(true);
            headers.insert(name, value);
            Ok(headers)
        }))
    }

    pub(super) fn to_map<F>(&self) -> Result<HeaderMap, CallError<F>> {
        let unusable = |problem| NetworkError(SetupError::new(problem).into());
        self.0.clone().map_err(|problem| CallError::Network(unusable(problem)))
    }
}

impl fmt::Debug for Headers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Ok(headers) => f.debug_list().entries(headers.keys()).finish(),
            Err(problem) => f.write_str(problem),
        }
    }
}
