//! The Rust client against real servers: what it sends, and what becomes of a call that fails.

use std::error::Error;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::HeaderMap;
use callspec::client::{CallError, Client, TestClient};
use callspec::{IntString, Internalize, Options, Patch, Spec, err, fail, group, route};
use serde_json::json;
use support::gallery::{self, UNSAFE_INTEGER, Update, Wide, WideText, echo, fixed};
use support::http::serve;
use support::signup::{RegisterFailure, RegisterRoute, user};
use tokio::io::AsyncReadExt;
use tokio::net::TcpSocket;

#[group(auth = none)]
mod routes {
    use super::*;

    #[route]
    pub fn header(input: String, headers: HeaderMap) -> Result<Vec<String>, _> {
        Ok(headers.get_all(input).iter().map(|value| value.to_str().unwrap().to_owned()).collect())
    }

    #[route]
    pub fn mean(input: Option<f64>) -> Result<bool, _> {
        Ok(input.is_some())
    }

    #[route]
    pub fn busy() -> Result<(), _> {
        fail!(err::too_many_requests().message("later").retry_after(Duration::from_secs(7)))
    }

    #[route]
    pub fn broken() -> Result<(), _> {
        Err("canary").internal()?
    }

    #[route(cancellable)]
    pub async fn endless() -> Result<(), _> {
        std::future::pending().await
    }
}

fn app() -> Router {
    let spec = gallery::spec().route(RegisterRoute).routes(routes::routes());
    spec.mount("/v1", (), Options::default().capture(Fixed).logging(false)).unwrap()
}

struct Fixed;

impl callspec::ErrorCapture for Fixed {
    fn capture(&self, _: &callspec::Internal, _: &callspec::CallInfo) -> String {
        "trace-1".to_owned()
    }
}

async fn client() -> Client {
    Client::new(format!("http://{}/v1", serve(app()).await)).unwrap()
}

#[tokio::test]
async fn a_call_gives_the_output_or_the_routes_own_failure() {
    let client = client().await;
    let spawned = tokio::spawn(client.call(RegisterRoute, &user("ada")));
    assert_eq!(spawned.await.unwrap().unwrap().user_id, "u1");

    let error = client.call(RegisterRoute, &user("taken")).await.unwrap_err();
    assert_eq!((error.code(), error.status()), ("USER_EXISTS", 409));
    let CallError::Route(RegisterFailure::UserExists(taken), _) = error else { panic!() };
    assert_eq!(taken.email, "taken@example.com");

    let error = client.call(RegisterRoute, &user("not an")).await.unwrap_err();
    assert_eq!(error.to_string(), "VALIDATION_ERROR: email must be an email address");
}

#[tokio::test]
async fn builtins_bring_their_wait_and_trace_id() {
    let client = client().await;
    let busy = client.call(routes::BusyRoute, &()).await.unwrap_err();
    assert_eq!(busy.to_string(), "TOO_MANY_REQUESTS: later");
    assert_eq!((busy.retry_after(), busy.trace_id()), (Some(Duration::from_secs(7)), None));

    let broken = client.call(routes::BrokenRoute, &()).await.unwrap_err();
    assert_eq!((broken.code(), broken.trace_id()), ("INTERNAL_ERROR", Some("trace-1")));
    assert_eq!(
        broken.source().unwrap().to_string(),
        "the server failed, with the trace id trace-1"
    );
}

#[tokio::test]
async fn absent_null_and_a_value_stay_apart() {
    let client = client().await;
    for nickname in [Patch::Keep, Patch::Clear, Patch::Set("Al".to_owned())] {
        let update = Update { nickname };
        assert_eq!(client.call(echo::UpdateRoute, &update).await.unwrap(), update);
    }
}

#[tokio::test]
async fn wide_integers_keep_every_digit() {
    let client = client().await;
    let (wide, text) = (Wide { seq: u64::MAX }, WideText { seq: IntString(u64::MAX) });
    assert_eq!(client.call(echo::WideRoute, &wide).await.unwrap(), wide);
    assert_eq!(client.call(echo::WideTextRoute, &text).await.unwrap(), text);
    let error = client.call(fixed::WideErrorRoute, &()).await.unwrap_err();
    let CallError::Route(fixed::WideErrorFailure::Behind(behind), _) = error else { panic!() };
    assert_eq!(behind.seq, UNSAFE_INTEGER);
}

#[tokio::test]
async fn nan_is_refused_and_not_sent_as_null() {
    let client = client().await;
    assert!(!client.call(routes::MeanRoute, &None).await.unwrap());
    let error = client.call(routes::MeanRoute, &Some(f64::NAN)).await.unwrap_err();
    let message = "VALIDATION_ERROR: root cannot be sent as JSON: NaN is not a JSON number";
    assert_eq!((error.status(), error.to_string().as_str()), (400, message));
}

#[tokio::test]
async fn a_calls_own_token_and_headers_win_and_do_not_last() {
    let client = client().await.with_token("fixed").with_header("X-Tenant", "7");
    let sent = async |client: &Client, name: &str| {
        client.call(routes::HeaderRoute, &name.to_owned()).await.unwrap()
    };
    let once = client.with_token("once");
    assert_eq!(sent(&once, "authorization").await, ["Bearer once"]);
    assert_eq!(sent(&once, "x-tenant").await, ["7"]);
    assert_eq!(sent(&client.with_header("x-tenant", "8"), "x-tenant").await, ["8"]);
    assert_eq!(sent(&client, "authorization").await, ["Bearer fixed"]);
}

#[tokio::test]
async fn secrets_stay_out_of_debug_and_errors() {
    let client = client().await.with_token("canary").with_header("x-api-key", "canary");
    let in_process = TestClient::new(app(), "/v1").with_token("canary");
    assert!(!format!("{client:?} {in_process:?}").contains("canary"));

    for (bad, cause) in [
        (client.with_token("canary\n"), "the `authorization` header has a line break"),
        (client.with_header("x-api-key: canary", ""), "a header's name is empty, or has a space"),
    ] {
        let error = bad.with_header("a", "b").call(routes::BusyRoute, &()).await.unwrap_err();
        assert_eq!(error.to_string(), "NETWORK_ERROR: the request could not be made");
        assert!(error.source().unwrap().to_string().starts_with(cause));
        assert!(!format!("{bad:?} {error:?}").contains("canary"));
    }
}

#[tokio::test]
async fn a_base_url_is_taken_or_refused_with_the_reason() {
    let address = serve(app()).await;
    let client = Client::new(format!("http://{address}/v1//")).unwrap();
    assert!(client.call(RegisterRoute, &user("ada")).await.is_ok());

    for (url, reason) in [
        ("/v1", "must have the form"),
        ("localhost:3000/v1", "must start with `http://`"),
        ("http://ada:canary@localhost/v1", "must not hold credentials"),
        ("http://localhost/v1?key=canary", "must end with its path"),
    ] {
        let error = Client::new(url).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
        assert!(!format!("{error:?}").contains("canary"));
    }
}

#[tokio::test]
async fn a_reqwest_client_of_the_users_own_is_used() {
    let http = reqwest::Client::builder().user_agent("ours").build().unwrap();
    let client = Client::from_reqwest(format!("http://{}/v1", serve(app()).await), http).unwrap();
    assert_eq!(client.call(routes::HeaderRoute, &"user-agent".to_owned()).await.unwrap(), ["ours"]);
}

#[tokio::test]
async fn a_closed_port_is_a_network_error() {
    // Bound, so that nothing else takes the port, and not listening.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let client = Client::new(format!("http://{}", socket.local_addr().unwrap())).unwrap();
    let error = client.call(routes::BusyRoute, &()).await.unwrap_err();
    assert_eq!((error.code(), error.status()), ("NETWORK_ERROR", 0));
    assert!(
        matches!(error, CallError::Network(error) if error.is_connect() && !error.is_timeout())
    );
}

#[tokio::test]
async fn a_call_that_the_server_took_is_not_sent_again() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::new(format!("http://{}", listener.local_addr().unwrap())).unwrap();
    // It reads one request and hangs up. A second would find nothing listening.
    tokio::spawn(async move {
        let (mut socket, mut request) = (listener.accept().await.unwrap().0, Vec::new());
        while !request.ends_with(b"{}") && socket.read_buf(&mut request).await.unwrap() > 0 {}
        drop(listener);
    });
    let error = client.call(routes::BusyRoute, &()).await.unwrap_err();
    assert_eq!(error.to_string(), "NETWORK_ERROR: no complete response came");
}

#[tokio::test(start_paused = true)]
async fn a_call_has_a_timeout_by_default() {
    let (client, start) = (client().await, tokio::time::Instant::now());
    let error = client.call(routes::EndlessRoute, &()).await.unwrap_err();
    assert_eq!(error.to_string(), "NETWORK_ERROR: the call timed out");
    assert_eq!(start.elapsed().as_secs(), 30);
}

#[route(auth = none)]
async fn relay(State(upstream): State<Client>) -> Result<(), _> {
    Ok(upstream.call(routes::BusyRoute, &()).await.internal()?)
}

#[tokio::test]
async fn another_services_failure_is_passed_on_as_internal() {
    let options = Options::default().capture(Fixed).logging(false);
    let app = Spec::new("Relay", "1").route(RelayRoute).mount("", client().await, options).unwrap();
    let error = TestClient::new(app, "").call_json(RelayRoute, &json!({})).await.unwrap_err();
    assert_eq!((error.code(), error.status(), error.retry_after()), ("INTERNAL_ERROR", 500, None));
}
