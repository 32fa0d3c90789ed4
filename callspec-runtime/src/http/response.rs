//! Replies as HTTP responses, from routes and from plain handlers alike.

use std::sync::{Arc, Mutex, PoisonError};

use axum::response::{IntoResponse, Response};
use http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderMap, HeaderValue, StatusCode};

use crate::failure::{Envelope, Failure, FailureEnum, Fault, Internal, err};
use crate::pipeline::{Answer, Content, log_unhandled, random_trace_id};
use crate::route::{AuthRejection, Scheme};

pub(crate) const JSON: HeaderValue = HeaderValue::from_static("application/json");
const BEARER: HeaderValue = HeaderValue::from_static(r#"Bearer realm="api""#);

/// The answer's own headers take the place of ours.
#[inline]
pub(crate) fn answer_to_response(Answer { mut headers, content }: Answer) -> Response {
    let (status, body) = match content {
        Content::Whole(envelope) => {
            describe(&envelope, &mut headers);
            (envelope.status, envelope.body.into())
        }
        Content::Stream(body) => (StatusCode::OK, body),
    };
    let mut response = Response::new(body);
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    response
}

pub(crate) fn to_response(envelope: Envelope) -> Response {
    answer_to_response(envelope.into())
}

fn describe(envelope: &Envelope, headers: &mut HeaderMap) {
    headers.insert(CONTENT_TYPE, JSON);
    if envelope.status == StatusCode::UNAUTHORIZED {
        headers.entry(WWW_AUTHENTICATE).or_insert(BEARER);
    }
    if let Some(wait) = envelope.retry_after {
        let seconds = wait.as_secs().saturating_add(u64::from(wait.subsec_nanos() > 0));
        headers.entry(RETRY_AFTER).or_insert(seconds.into());
    }
}

/// Keeps a 401 from asking for a bearer token where none would do.
pub(crate) fn challenge(response: &mut Response, schemes: &[Scheme]) {
    let challenge = match schemes.first() {
        _ if schemes.contains(&Scheme::Bearer) => return,
        Some(Scheme::Cookie(_)) => r#"Cookie realm="api""#,
        Some(_) => r#"ApiKey realm="api""#,
        None => return,
    };
    if let Some(usual) =
        response.headers_mut().get_mut(WWW_AUTHENTICATE).filter(|it| **it == BEARER)
    {
        *usual = HeaderValue::from_static(challenge);
    }
}

/// Tells the layer which code a plain handler's response carries.
#[derive(Clone, Copy)]
pub(super) struct Code(pub(super) Option<&'static str>);

/// An internal error that a plain handler returned, on its way out to the layer. If no layer
/// takes it, it is logged under the id that its response carries.
pub(super) struct Unsettled {
    error: Mutex<Option<Internal>>,
    trace_id: String,
}

impl Unsettled {
    pub(super) fn take(&self) -> Option<Internal> {
        self.error.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Drop for Unsettled {
    fn drop(&mut self) {
        if let Some(error) = self.take() {
            log_unhandled(&error, None, &self.trace_id);
        }
    }
}

/// The `IntoResponse` of every failure type.
pub fn respond(fault: &dyn Fault) -> Response {
    let (envelope, unsettled) = match Envelope::failure(fault) {
        Ok(envelope) => (envelope, None),
        Err(error) => {
            let trace_id = random_trace_id();
            (
                Envelope::internal(trace_id.clone()),
                Some(Unsettled { error: Some(error).into(), trace_id }),
            )
        }
    };
    let code = Code(envelope.code);
    let mut response = to_response(envelope);
    response.extensions_mut().insert(code);
    if let Some(unsettled) = unsettled {
        response.extensions_mut().insert(Arc::new(unsettled));
    }
    response
}

impl<E: Fault> IntoResponse for Failure<E> {
    fn into_response(self) -> Response {
        respond(self.fault())
    }
}

impl<U> IntoResponse for AuthRejection<U> {
    fn into_response(self) -> Response {
        self.0.into_response()
    }
}

macro_rules! into_response {
    ($($type:ty),*) => {
        $(impl IntoResponse for $type {
            fn into_response(self) -> Response {
                respond(&self)
            }
        })*
    };
}

into_response!(
    err::ValidationError,
    err::Unauthorized,
    err::Forbidden,
    err::NotFound,
    err::Conflict,
    err::TooManyRequests,
    err::ServiceUnavailable,
    Internal
);
