//! axum, both as one would write it for the same features, and bare.

use std::collections::BTreeMap;
use std::io;

use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Extension, Json, Router};
use garde::Validate;
use serde::Serialize;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::trace::{DefaultMakeSpan, DefaultOnResponse, TraceLayer};
use tracing::Level;

use crate::varied::{Event, Form, Parcels, Settings};
use crate::workloads::{self, Created, FILLER_ROUTES, NewUser, Rows, User};

/// The envelope of a failure, as callspec sends it.
#[derive(Debug, Serialize)]
#[serde(tag = "error", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ApiError {
    Unauthorized,
    ValidationError { errors: BTreeMap<String, String> },
    UserExists { data: Taken },
    InternalError { data: Trace },
}

#[derive(Debug, Serialize)]
pub struct Taken {
    pub email: String,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    trace_id: String,
}

impl ApiError {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::ValidationError { .. } => StatusCode::BAD_REQUEST,
            Self::UserExists { .. } => StatusCode::CONFLICT,
            Self::InternalError { .. } => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl From<garde::Report> for ApiError {
    fn from(report: garde::Report) -> Self {
        Self::ValidationError {
            errors: report
                .iter()
                .map(|(path, error)| (path.to_string(), error.to_string()))
                .collect(),
        }
    }
}

impl From<io::Error> for ApiError {
    fn from(error: io::Error) -> Self {
        let trace_id = format!("{:032x}", fastrand::u128(..));
        tracing::error!(trace_id, %error, "internal error");
        Self::InternalError { data: Trace { trace_id } }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.status(), Json(self)).into_response()
    }
}

/// Validates and registers, for every peer that uses garde.
pub fn checked_register(user: User, input: NewUser) -> Result<Created, ApiError> {
    input.validate()?;
    workloads::register(user, input).map_err(|email| ApiError::UserExists { data: Taken { email } })
}

async fn checked_echo<T: Validate<Context = ()>>(input: Json<T>) -> Result<Json<T>, ApiError> {
    input.validate()?;
    Ok(input)
}

pub async fn authenticate(mut request: Request, next: Next) -> Result<Response, ApiError> {
    let header = request.headers().get(header::AUTHORIZATION).map(|header| header.as_bytes());
    let user = workloads::user_of_header(header).ok_or(ApiError::Unauthorized)?;
    request.extensions_mut().insert(user);
    Ok(next.run(request).await)
}

pub fn with_fillers(router: Router, prefix: &str) -> Router {
    (0..FILLER_ROUTES).fold(router, |router, index| {
        router.route(&format!("{prefix}/filler{index}"), post(async || Json(())))
    })
}

/// `nest`, `Json`, garde, an auth layer, `TraceLayer` and `CatchPanicLayer`.
pub fn idiomatic() -> Router {
    let register = async |Extension(user), Json(input)| checked_register(user, input).map(Json);
    let api = Router::new()
        .route("/register", post(register))
        .route("/rows", post(checked_echo::<Rows>))
        .route("/events", post(async |Json(input): Json<Vec<Event>>| Json(input)))
        .route("/floats", post(async |Json(input): Json<Vec<f64>>| Json(input.len())))
        .route("/texts", post(async |Json(input): Json<Vec<String>>| Json(input)))
        .route("/settings", post(async |Json(input): Json<Settings>| Json(input)))
        .route("/parcels", post(checked_echo::<Parcels>))
        .route("/forms", post(async |Json(input): Json<Vec<Form>>| Json(input)))
        .route("/report", post(async |Json(input)| Json(workloads::rows(input))))
        .route(
            "/fault",
            post(async |Json(_): Json<u8>| ApiError::from(io::Error::other("the disk is full"))),
        );
    with_edge(with_fillers(api, "").layer(from_fn(authenticate)))
}

/// Puts `api` under `/v1`. It catches panics, and has one span and one event a request, as callspec has.
pub fn with_edge(api: Router) -> Router {
    let trace = TraceLayer::new_for_http()
        .make_span_with(DefaultMakeSpan::new().level(Level::INFO))
        .on_response(DefaultOnResponse::new().level(Level::INFO))
        .on_failure(());
    Router::new().nest("/v1", api).layer(CatchPanicLayer::new()).layer(trace)
}

/// No auth, checks or log.
pub fn bare() -> Router {
    let register = async |Json(input)| workloads::register(User(42), input).map(Json);
    with_fillers(Router::new().route("/v1/register", post(register)), "/v1")
}
