//! The client that calls a router with no socket, and holds each reply to the published schemas.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::connect_info::{ConnectInfo, MockConnectInfo};
use axum::http::header::{CONTENT_LENGTH, HOST};
use axum::http::{HeaderValue, Request};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower::Service;

use super::contract::Contract;
use super::published::Schemas;
use super::reply::Reply;
use super::request::{self, Headers};
use super::{CallError, NetworkError};
use crate::failure::FailureEnum;
use crate::failure::decode::Declared;
use crate::schema::SchemaFn;
use crate::schema::schema;

/// Makes the calls of a [`Client`](super::Client) on a router, in process.
///
/// It also checks each output, and each error's data, against its published schema, rules included.
/// A reply that breaks it is a [`CallError::Unknown`] whose message says where.
///
/// ```
/// use callspec::client::TestClient;
/// use callspec::{Options, Spec, route};
///
/// #[route(auth = none)]
/// fn double(input: u8) -> Result<u16, _> {
///     Ok(2 * u16::from(input))
/// }
///
/// # #[tokio::main] async fn main() -> anyhow::Result<()> {
/// let app = Spec::new("Sums", "1").route(DoubleRoute).mount("/v1", (), Options::default())?;
/// assert_eq!(TestClient::new(app, "/v1").call(DoubleRoute, &21).await?, 42);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct TestClient {
    router: Router,
    /// Empty, or with a first slash and no last one.
    base: String,
    headers: Headers,
    peer: Option<SocketAddr>,
    schemas: Arc<Schemas>,
}

impl TestClient {
    /// A client for the routes that `router` serves under the path `base`.
    pub fn new(router: Router, base: &str) -> Self {
        let segments = base.split('/').filter(|segment| !segment.is_empty());
        let base = segments.flat_map(|segment| ["/", segment]).collect();
        Self { router, base, headers: Headers::new(), peer: None, schemas: Arc::default() }
    }

    /// Sends this bearer token, in place of any earlier one.
    #[must_use]
    pub fn with_token(&self, token: impl AsRef<str>) -> Self {
        Self { headers: self.headers.with_token(token.as_ref()), ..self.clone() }
    }

    /// Sends this header, in place of any earlier one of its name.
    #[must_use]
    pub fn with_header(&self, name: impl AsRef<str>, value: impl AsRef<str>) -> Self {
        Self { headers: self.headers.with(name.as_ref(), value.as_ref()), ..self.clone() }
    }

    /// The address that `ConnectInfo` gives. By default it is that of the router's
    /// `MockConnectInfo` layer, or else one on loopback.
    #[must_use]
    pub fn with_peer(&self, peer: SocketAddr) -> Self {
        Self { peer: Some(peer), ..self.clone() }
    }

    /// Calls a route. One that has no input takes `&()`.
    pub fn call<R, I, O, F, E>(
        &self,
        _route: R,
        input: &I,
    ) -> impl Future<Output = Result<O, CallError<F>>> + use<R, I, O, F, E>
    where
        R: Contract<I, O, F, E>,
        I: Serialize,
        O: DeserializeOwned + JsonSchema,
        F: FailureEnum,
        E: Declared<F>,
    {
        self.clone().send::<O, F, E>(R::NAME, schema::<O>, request::input::<R, I, O, F, E>(input))
    }

    /// Calls a route with any JSON, and gives its output as JSON. This can send what the input's
    /// type cannot hold, and needs no `Serialize` of the input or `Deserialize` of the output.
    pub fn call_json<R, I, O, F, E>(
        &self,
        _route: R,
        input: &Value,
    ) -> impl Future<Output = Result<Value, CallError<F>>> + use<R, I, O, F, E>
    where
        R: Contract<I, O, F, E>,
        O: JsonSchema,
        F: FailureEnum,
        E: Declared<F>,
    {
        self.clone().send::<Value, F, E>(R::NAME, schema::<O>, request::body(input))
    }

    async fn send<O: DeserializeOwned, F: FailureEnum, E: Declared<F>>(
        mut self,
        route: &'static str,
        output: SchemaFn,
        body: Result<Vec<u8>, CallError<F>>,
    ) -> Result<O, CallError<F>> {
        let request = self.request(route, body?)?;
        // A router is always ready.
        let Ok(response) = self.router.call(request).await;
        let (head, body) = response.into_parts();
        let body = to_bytes(body, usize::MAX).await.map_err(network)?;
        let reply = Reply { status: head.status, headers: head.headers, body };
        match self.schemas.check_reply(&reply, output, &mut E::codes()) {
            Ok(()) => reply.result::<O, F, E>(),
            Err(reason) => Err(reply.unknown(reason)),
        }
    }

    fn request<F>(&self, route: &str, body: Vec<u8>) -> Result<Request<Body>, CallError<F>> {
        let mut headers = self.headers.to_map()?;
        headers.entry(HOST).or_insert(HeaderValue::from_static("localhost"));
        headers.insert(CONTENT_LENGTH, body.len().into());
        let request = Request::post(format!("{}/{route}", self.base));
        let request = match self.peer {
            Some(peer) => request.extension(ConnectInfo(peer)),
            None => request.extension(MockConnectInfo(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)))),
        };
        let mut request = request.body(body.into()).map_err(network)?;
        *request.headers_mut() = headers;
        Ok(request)
    }
}

fn network<F>(error: impl Into<axum::BoxError>) -> CallError<F> {
    CallError::Network(NetworkError(error.into()))
}

impl fmt::Debug for TestClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TestClient")
            .field("base", &self.base)
            .field("headers", &self.headers)
            .field("peer", &self.peer)
            .finish_non_exhaustive()
    }
}
