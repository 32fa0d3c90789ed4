//! Calling a router, in process or over a loopback socket.

use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll};

use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::http::{HeaderMap, Request, request};
use callspec::{Options, Route, Spec};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tower::ServiceExt;

/// A whole response.
#[derive(Debug)]
pub struct Answer {
    /// Its status.
    pub status: u16,
    /// Its headers.
    pub headers: HeaderMap,
    /// Its body.
    pub text: String,
}

impl Answer {
    /// The body, which must be JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// The status and the body, to compare in one go.
    #[track_caller]
    pub fn parts(&self) -> (u16, Value) {
        (self.status, self.json())
    }

    /// The `errors` of what must be a `VALIDATION_ERROR` with this status.
    #[track_caller]
    pub fn errors(&self, status: u16) -> Value {
        assert_eq!(
            (self.status, self.json()["error"].as_str()),
            (status, Some("VALIDATION_ERROR")),
            "{self:?}"
        );
        self.json()["errors"].take()
    }

    /// The trace id of what must be an `INTERNAL_ERROR` that says nothing else.
    #[track_caller]
    pub fn trace_id(&self) -> String {
        let id = self.json()["data"]["traceId"].take();
        assert_eq!(
            self.parts(),
            (500, serde_json::json!({ "error": "INTERNAL_ERROR", "data": { "traceId": id } }))
        );
        id.as_str().expect("a trace id is a string").to_owned()
    }
}

/// One route at `/v1`, with default options.
pub fn mount(route: impl Route<()>) -> Router {
    mount_with(route, Options::default())
}

/// One route at `/v1`.
pub fn mount_with(route: impl Route<()>, options: Options) -> Router {
    Spec::new("Test", "1").route(route).mount("/v1", (), options).expect("the spec mounts")
}

/// The start of a JSON request.
pub fn request(path: &str) -> request::Builder {
    Request::post(path).header("content-type", "application/json")
}

/// Posts to the route of this name under `/v1`.
pub async fn post(app: &Router, name: &str, body: impl ToString) -> Answer {
    send(app, request(&format!("/v1/{name}")), body.to_string()).await
}

/// Gets a path.
pub async fn get(app: &Router, path: &str) -> Answer {
    send(app, Request::get(path), ()).await
}

/// Sends any request.
pub async fn send(app: &Router, request: request::Builder, body: impl Into<Body>) -> Answer {
    let Ok(response) =
        app.clone().oneshot(request.body(body.into()).expect("a valid request")).await;
    let (response, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.expect("a whole body");
    Answer {
        status: response.status.as_u16(),
        headers: response.headers,
        text: String::from_utf8(body.into()).expect("UTF-8"),
    }
}

/// A body of unknown length, which ends when the sender is dropped.
pub fn chunked() -> (mpsc::UnboundedSender<Bytes>, Body) {
    struct Chunks(mpsc::UnboundedReceiver<Bytes>);

    impl http_body::Body for Chunks {
        type Data = Bytes;
        type Error = std::convert::Infallible;

        fn poll_frame(
            mut self: Pin<&mut Self>,
            cx: &mut Context<'_>,
        ) -> Poll<Option<Result<http_body::Frame<Bytes>, Self::Error>>> {
            self.0.poll_recv(cx).map(|chunk| chunk.map(|chunk| Ok(http_body::Frame::data(chunk))))
        }
    }

    let (sender, receiver) = mpsc::unbounded_channel();
    (sender, Body::new(Chunks(receiver)))
}

/// Serves `app` on a free loopback port, for as long as the runtime lives.
pub async fn serve(app: Router) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
    let address = listener.local_addr().expect("a bound address");
    tokio::spawn(axum::serve(listener, app).into_future());
    address
}

/// One HTTP/1.1 connection, for tests that care what happens to it. Dropping it hangs up.
#[derive(Debug)]
pub struct Connection(pub BufReader<TcpStream>);

impl Connection {
    /// Connects.
    pub async fn open(address: SocketAddr) -> Self {
        Self(BufReader::new(TcpStream::connect(address).await.expect("the server listens")))
    }

    /// Sends the head of a JSON request, with one more header line.
    pub async fn send_head(&mut self, path: &str, header: &str, then: &str) {
        let head = format!(
            "POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n{header}\r\n\r\n{then}"
        );
        self.0.write_all(head.as_bytes()).await.expect("the request is sent");
    }

    /// Sends a whole JSON request.
    pub async fn send(&mut self, path: &str, body: &str) {
        self.send_head(path, &format!("content-length: {}", body.len()), body).await;
    }

    /// Reads a response that is not chunked.
    pub async fn receive(&mut self) -> Answer {
        let mut line = async || {
            let mut line = String::new();
            self.0.read_line(&mut line).await.expect("a line of the response");
            line
        };
        let status = line()
            .await
            .split(' ')
            .nth(1)
            .and_then(|status| status.parse().ok())
            .expect("a status line");
        let mut headers = HeaderMap::new();
        while let Some((name, value)) = line().await.trim_end().split_once(':') {
            headers.append(
                name.parse::<axum::http::HeaderName>().expect("a name"),
                value.trim_start().parse().expect("a value"),
            );
        }
        let length =
            headers.get("content-length").and_then(|length| length.to_str().ok()?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        self.0.read_exact(&mut body).await.expect("the whole body");
        Answer { status, headers, text: String::from_utf8(body).expect("UTF-8") }
    }
}
