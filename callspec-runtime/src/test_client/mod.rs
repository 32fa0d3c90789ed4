//! The client that calls a router with no socket, and holds each reply to the published schemas.

mod in_process;
mod jar;
mod published;

use std::net::SocketAddr;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use serde::Serialize;
use serde_json::Value;

use crate::client::{CallError, Client, Contract, Downloadable};
use crate::failure::FailureEnum;
use crate::pipeline::kinds::Download;
use in_process::InProcess;
use published::Schemas;

/// Makes the calls of a [`Client`] on a router, in process. It dereferences to one, so code that
/// takes a `&Client` takes it too.
///
/// It also checks each output, event and error's data against its published schema, rules included.
/// A reply that breaks it is a [`CallError::Unknown`] whose message says where.
///
/// It keeps cookies as a browser does, and its copies share them. It has no timeout and no limit
/// until it is given one.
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
#[derive(Clone, Debug)]
pub struct TestClient {
    client: Client,
    /// The transport of `client`.
    in_process: Arc<InProcess>,
}

/// Gives the test client a setting of [`Client`], in a form that keeps it a test client.
macro_rules! settings {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[doc = concat!("As [`Client::", stringify!($name), "`].")]
        #[must_use]
        pub fn $name(&self, $($argument: $type),*) -> Self {
            Self { client: self.client.$name($($argument),*), in_process: Arc::clone(&self.in_process) }
        }
    )*};
}

impl TestClient {
    /// A client for the routes that `router` serves under the path `base`.
    pub fn new(router: Router, base: &str) -> Self {
        let (in_process, schemas) = (Arc::new(InProcess::new(router, base)), Schemas::default());
        let check = Arc::new(move |schema, json: &str| schemas.check(schema, json));
        let client = Client::unlimited(base.into(), in_process.clone(), Some(check));
        Self { client, in_process }
    }

    settings! {
        with_token(token: impl AsRef<str>);
        with_header(name: impl AsRef<str>, value: impl AsRef<str>);
        with_headers(headers: &impl Serialize);
        with_cookie(name: impl AsRef<str>, value: impl AsRef<str>);
        with_last_event_id(id: impl AsRef<str>);
        with_timeout(timeout: Duration);
        with_idle_timeout(timeout: Duration);
        with_reply_limit(bytes: usize);
    }

    /// The address that `ConnectInfo` gives. By default it is that of the router's
    /// `MockConnectInfo` layer, or else one on loopback.
    #[must_use]
    pub fn with_peer(&self, peer: SocketAddr) -> Self {
        let (in_process, mut client) =
            (Arc::new(self.in_process.with_peer(peer)), self.client.clone());
        client.transport = in_process.clone();
        Self { client, in_process }
    }

    /// The value of a cookie that a reply has set, and that has not expired or been removed.
    pub fn cookie(&self, name: &str) -> Option<String> {
        self.in_process.jar.value(name)
    }

    /// Calls a route with any JSON, and gives its output as JSON. This can send what the input's
    /// type cannot hold, and needs no `Serialize` of the input or `Deserialize` of the output.
    pub fn call_json<R, I, O, F>(
        &self,
        route: R,
        input: &Value,
    ) -> impl Future<Output = Result<Value, CallError<F>>> + use<R, I, O, F>
    where
        R: Contract<I, O, F>,
        F: FailureEnum,
    {
        let call = self.client.prepare(route, input.to_string().into());
        async { Ok(call?.output().await?.0) }
    }
}

impl Deref for TestClient {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

// Here, because only this module is built with both the client and the server.
#[diagnostic::do_not_recommend]
impl Downloadable for Download {}

/// For state that holds a [`Client`] of another service, to test the two services together.
impl From<TestClient> for Client {
    fn from(test_client: TestClient) -> Self {
        test_client.client
    }
}
