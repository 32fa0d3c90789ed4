//! The same edge for ordinary axum handlers and middleware.

use std::time::Duration;

use axum::extract::{Path, Request};
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use axum::{Router, routing};
use callspec::{Failure, Internalize, Options, define_errors, err, fail, route};
use serde_json::json;
use support::http::{get, mount_with, post, request, send};
use support::log::{Captures, Log};
use tower_http::cors::CorsLayer;

define_errors! {
    #[error(status = 422)]
    struct BadSignature { key: u8 }
}

async fn hook(Path(step): Path<String>) -> Result<&'static str, Failure<BadSignature>> {
    match step.as_str() {
        "domain" => fail!(BadSignature { key: 1 }),
        "builtin" => fail!(err::not_found()),
        "fault" => Err("disk full").internal()?,
        "panic" => panic!("in a handler"),
        _ => Ok("fine"),
    }
}

async fn gate(request: Request, next: Next) -> Result<Response, Failure> {
    match request.uri().query() {
        Some("limited") => fail!(err::too_many_requests().retry_after(Duration::from_secs(5))),
        Some("broken") => Err("limiter is down").internal()?,
        _ => Ok(next.run(request).await),
    }
}

#[route(auth = none)]
fn crash() -> Result<(), _> {
    panic!("in a route")
}

fn plain() -> Router {
    Router::new().route("/hook/{step}", routing::get(hook))
}

fn whole_app() -> (Router, Captures) {
    let captures = Captures::default();
    let options = Options::default().capture(captures.clone());
    let app = plain().merge(mount_with(CrashRoute, options.clone())).layer(from_fn(gate));
    (app.layer(CorsLayer::permissive()).layer(options.layer()), captures)
}

#[tokio::test]
async fn failures_are_responses_from_handlers_and_middleware() {
    let (log, (app, captures)) = (Log::start(), whole_app());
    assert_eq!(get(&app, "/hook/ok").await.text, "fine");
    assert_eq!(
        get(&app, "/hook/domain").await.parts(),
        (422, json!({ "error": "BAD_SIGNATURE", "data": { "key": 1 } }))
    );
    assert_eq!(get(&app, "/hook/builtin").await.parts(), (404, json!({ "error": "NOT_FOUND" })));
    assert_eq!(send(&app, request("/v1/crash?limited"), "").await.headers["retry-after"], "5");
    assert!(captures.all().is_empty());
    assert_eq!(log.lines("callspec: method=").len(), 4);
    assert!(
        log.line("BAD_SIGNATURE").contains(r#"path="/hook/domain" route=/hook/{step} status=422"#)
    );
}

#[tokio::test]
async fn an_internal_failure_is_captured_exactly_once_wherever_it_arises() {
    let (log, (app, captures)) = (Log::start(), whole_app());
    let fault = get(&app, "/hook/fault").await;
    assert_eq!(
        (fault.trace_id().as_str(), fault.headers["access-control-allow-origin"].as_bytes()),
        ("trace-1", &b"*"[..])
    );
    assert_eq!(get(&app, "/hook/panic").await.trace_id(), "trace-2");
    assert_eq!(get(&app, "/hook/ok?broken").await.trace_id(), "trace-3");
    assert_eq!(post(&app, "crash", "").await.trace_id(), "trace-4");
    assert_eq!(
        captures.all(),
        ["disk full", "panicked: in a handler", "limiter is down", "panicked: in a route"]
    );
    assert_eq!((log.lines("internal error").len(), log.lines("callspec: method=").len()), (4, 4));
}

#[tokio::test]
async fn without_the_layer_the_cause_is_still_logged_under_its_id() {
    let log = Log::start();
    let id = get(&plain(), "/hook/fault").await.trace_id();
    assert!(log.line(&id).contains("disk full"));
}
