//! The span, the request log and `on_call`.

use std::sync::{Arc, Mutex};

use axum::http::Request;
use callspec::{Internalize, Options, err, fail, route};
use serde_json::json;
use support::http::{get, mount, mount_with, post, request, send};
use support::log::Log;

#[route(auth = none)]
async fn work(input: String) -> Result<(), _> {
    tracing::info!("in the resolver");
    match input.as_str() {
        "fine" => Ok(()),
        "missing" => fail!(err::not_found()),
        _ => Err(input).internal()?,
    }
}

#[tokio::test]
async fn each_request_gets_one_event_without_bodies_tokens_or_queries() {
    let (log, app) = (Log::start(), mount(WorkRoute));
    send(
        &app,
        request("/v1/work?key=secret").header("authorization", "Bearer secret"),
        "\"missing\"",
    )
    .await;
    let line = log.line("callspec: method=");
    assert!(
        line.contains(
            r#"method=POST path="/v1/work" route=work status=404 code=NOT_FOUND duration_us="#
        ),
        "{line}"
    );
    assert!(log.lines("secret").is_empty() && log.lines("missing").is_empty());

    get(&app, "/v1/work").await;
    post(&app, "unknown", "").await;
    get(&app, "/v1/openapi.json").await;
    assert_eq!(log.lines("callspec: method=").len(), 4);
}

#[tokio::test]
async fn the_resolver_runs_in_a_span_with_conventional_names() {
    let (log, app) = (Log::start(), mount(WorkRoute));
    let traceparent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
    let id = send(&app, request("/v1/work").header("traceparent", traceparent), "\"fault\"")
        .await
        .trace_id();
    let line = log.line("in the resolver");
    for field in
        ["otel.kind=server", "http.request.method=POST", "http.route=/v1/work", traceparent]
    {
        assert!(line.contains(field), "{field} in {line}");
    }
    assert!(log.line("callspec: method=").contains(traceparent));
    assert!(log.line(&id).contains(traceparent) && !traceparent.contains(&id));
}

#[tokio::test]
async fn text_from_a_request_cannot_forge_a_log_line() {
    let (log, app) = (Log::start(), mount(WorkRoute));
    send(
        &app,
        request("/v1/work").header("traceparent", "\" forged=\"1"),
        json!("x\nERROR forged\u{1b}[2J\u{2028}").to_string(),
    )
    .await;
    post(&app, "a%0AERROR%20b", "").await;
    assert!(log.line("forged").contains(r"x\nERROR forged\u{1b}[2J\u{2028}"));
    assert_eq!(log.lines("").len(), 4);
}

#[tokio::test]
async fn on_call_hears_of_each_call_under_labels_that_callers_cannot_add_to() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let options = Options::default().logging(false).on_call({
        let reports = reports.clone();
        move |report| {
            assert!(!report.duration.is_zero());
            reports.lock().unwrap().push(json!([
                report.surface.as_str(),
                report.route,
                report.outcome.as_str(),
                report.code
            ]));
        }
    });
    let app = mount_with(WorkRoute, options);
    for body in ["fine", "missing", "fault"] {
        post(&app, "work", json!(body)).await;
    }
    post(&app, "made-up-1", "").await;
    send(&app, Request::builder().method("MADEUP").uri("/v1/work"), "").await;
    let expected = json!([
        ["http", "work", "success", null],
        ["http", "work", "failure", "NOT_FOUND"],
        ["http", "work", "internal", "INTERNAL_ERROR"],
        ["http", null, "failure", "ROUTE_NOT_FOUND"],
        ["http", "work", "failure", "ROUTE_NOT_FOUND"],
    ]);
    assert_eq!(json!(*reports.lock().unwrap()), expected);
}
