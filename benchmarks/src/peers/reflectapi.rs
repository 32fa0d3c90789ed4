//! reflectapi, with garde for the rules and tower-http for the log and for panics.

use std::collections::BTreeMap;

use axum::Router;
use axum::http::StatusCode;
use garde::Validate;
use reflectapi::{Builder, Input, Output};
use serde::{Deserialize, Serialize};

use super::axum::{with_edge, with_fillers};
use crate::workloads::{self, Created, NewUser, Rows, User};

#[derive(Deserialize, Input)]
struct Headers {
    authorization: String,
}

/// It keeps its own form of an error, as only successes are compared.
#[derive(Serialize, Output)]
enum ApiError {
    Unauthorized,
    Invalid { errors: BTreeMap<String, String> },
    UserExists { email: String },
}

impl reflectapi::StatusCode for ApiError {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Invalid { .. } => StatusCode::BAD_REQUEST,
            Self::UserExists { .. } => StatusCode::CONFLICT,
        }
    }
}

fn admit(input: &impl Validate<Context = ()>, headers: &Headers) -> Result<User, ApiError> {
    let user = workloads::user_of_header(Some(headers.authorization.as_bytes()));
    let user = user.ok_or(ApiError::Unauthorized)?;
    input.validate().map_err(|report| ApiError::Invalid {
        errors: report.iter().map(|(path, error)| (path.to_string(), error.to_string())).collect(),
    })?;
    Ok(user)
}

async fn register((): (), input: NewUser, headers: Headers) -> Result<Created, ApiError> {
    let user = admit(&input, &headers)?;
    workloads::register(user, input).map_err(|email| ApiError::UserExists { email })
}

async fn rows((): (), input: Rows, headers: Headers) -> Result<Rows, ApiError> {
    admit(&input, &headers).map(|_| input)
}

pub fn router() -> Router {
    let builder = Builder::new()
        .route(register, |route| route.name("register"))
        .route(rows, |route| route.name("rows"));
    let (_, routers) = builder.build().unwrap();
    with_edge(with_fillers(reflectapi::axum::into_router((), routers, |_, router| router), ""))
}
