//! The features in idiomatic axum, with `CookieJar`, `TypedHeader`, `Query`, `Sse` and `Multipart`.

use std::io;

use axum::extract::{DefaultBodyLimit, Multipart, Path, Query, Request};
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::{Next, from_fn};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use axum_extra::extract::CookieJar;
use axum_extra::{TypedHeader, headers};
use futures_util::stream;
use garde::Validate;
use tokio::io::AsyncWriteExt;

use super::{Filter, Found, ProjectId, audit, destination, token};
use crate::peers::axum::{ApiError, authenticate, checked_register, with_edge, with_fillers};
use crate::workloads::{self, Created, NewUser, User};

struct Tenant(u64);

impl headers::Header for Tenant {
    fn name() -> &'static HeaderName {
        static NAME: HeaderName = HeaderName::from_static("x-tenant");
        &NAME
    }

    fn decode<'a, I: Iterator<Item = &'a HeaderValue>>(
        values: &mut I,
    ) -> Result<Self, headers::Error> {
        let number = values.next().and_then(|value| value.to_str().ok()?.parse().ok());
        number.map(Self).ok_or_else(headers::Error::invalid)
    }

    fn encode<E: Extend<HeaderValue>>(&self, values: &mut E) {
        values.extend([self.0.into()]);
    }
}

async fn session(
    cookies: CookieJar,
    mut request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let user = cookies.get("session").and_then(|cookie| workloads::user_of(cookie.value()));
    request.extensions_mut().insert(user.ok_or(ApiError::Unauthorized)?);
    Ok(next.run(request).await)
}

async fn audited(Extension(user): Extension<User>, request: Request, next: Next) -> Response {
    let response = next.run(request).await;
    audit(user, response.status().is_success());
    response
}

async fn enrol(
    Extension(user): Extension<User>,
    TypedHeader(tenant): TypedHeader<Tenant>,
    Json(input): Json<NewUser>,
) -> Result<Json<Created>, ApiError> {
    checked_register(User(user.0 + tenant.0), input).map(Json)
}

async fn find(
    Path(project): Path<ProjectId>,
    Query(filter): Query<Filter>,
) -> Result<Json<Found>, ApiError> {
    filter.validate()?;
    Ok(Json(Found { project: project.id, filter }))
}

async fn tokens(Json(count): Json<u32>) -> impl IntoResponse {
    let events = (0..count).map(|index| Event::default().json_data(token(index)));
    let done = Event::default().event("done").json_data(count);
    Sse::new(stream::iter(events.chain([done]))).keep_alive(KeepAlive::default())
}

async fn store(mut parts: Multipart) -> Result<Json<usize>, ApiError> {
    let (mut file, mut size) = (tokio::fs::File::create(destination()).await?, 0);
    while let Some(mut part) = parts.next_field().await.map_err(io::Error::other)? {
        while let Some(chunk) = part.chunk().await.map_err(io::Error::other)? {
            size += chunk.len();
            file.write_all(&chunk).await?;
        }
    }
    file.flush().await?;
    tokio::fs::remove_file(destination()).await?;
    Ok(Json(size))
}

pub fn router() -> Router {
    let by_token = Router::new()
        .route("/projects/{id}/issues", get(find))
        .route("/tokens", post(tokens))
        .route("/store", post(store).layer(DefaultBodyLimit::max(1 << 30)));
    let by_cookie =
        Router::new().route("/enrol", post(enrol)).layer(from_fn(audited)).layer(from_fn(session));
    with_edge(with_fillers(by_token, "").layer(from_fn(authenticate)).merge(by_cookie))
}
