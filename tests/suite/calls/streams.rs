//! Streams, to their last byte.

use std::time::Duration;

use axum::Router;
use axum::body::{Body, BodyDataStream};
use axum::extract::State;
use axum::http::Request;
use callspec::{Cookie, Events, Internalize, Options, ResponseHeaders, Spec, group, route};
use futures_util::{StreamExt, stream};
use serde_json::json;
use serde_json::value::RawValue;
use support::http::{Connection, post, request, send, serve};
use support::log::Captures;
use support::office::streams::{Count, Step, routes::count};
use tokio::io::AsyncBufReadExt;
use tokio::time::{Instant, sleep};
use tower::ServiceExt;

use super::{Journal, as_ann, call_tool, office, office_with, until};

#[tokio::test]
async fn events_come_first_and_the_output_last() {
    let answer = send(&office(), as_ann("count"), r#"{"to":2}"#).await;
    let events = "id: 1\ndata: {\"number\":1}\n\nid: 2\ndata: {\"number\":2}\n\n";
    assert_eq!(answer.text, format!("{events}event: done\ndata: {{\"sent\":2}}\n\n"));
    let headers =
        ["content-type", "cache-control", "x-accel-buffering"].map(|name| &answer.headers[name]);
    assert_eq!(headers, ["text/event-stream", "no-cache, no-transform", "no"]);

    let resumed = send(&office(), as_ann("count").header("last-event-id", 2), r#"{"to":2}"#).await;
    assert_eq!(resumed.text, "event: done\ndata: {\"sent\":0}\n\n");
    assert_eq!(
        call_tool(&office(), as_ann("mcp"), "count", json!({ "to": 200 })).await,
        json!({ "sent": 200 })
    );
}

#[tokio::test]
async fn a_failure_is_an_ordinary_one_until_the_first_event() {
    let journal = Journal::default();
    let app = office_with(journal.options());
    let early = send(&app, as_ann("count"), r#"{"to":2,"credit":0}"#).await;
    assert_eq!(early.parts(), (402, json!({ "error": "NO_CREDIT", "data": { "spent": 0 } })));
    let late = send(&app, as_ann("count"), r#"{"to":2,"credit":1}"#).await;
    let end = "\n\nevent: failure\ndata: {\"error\":\"NO_CREDIT\",\"data\":{\"spent\":1},\"status\":402}\n\n";
    assert!(late.status == 200 && late.text.ends_with(end), "{late:?}");
    assert_eq!(journal.all(), ["failure NO_CREDIT"; 2]);
}

#[tokio::test]
async fn a_fault_in_mid_stream_is_captured_once_and_sent_as_a_trace_id() {
    let captures = Captures::default();
    let answer =
        send(&office_with(Options::default().capture(captures.clone())), as_ann("stumble"), "{}")
            .await;
    let end = r#"{"error":"INTERNAL_ERROR","data":{"traceId":"trace-1"},"status":500}"#;
    assert_eq!(answer.text, format!("data: {{\"number\":1}}\n\nevent: failure\ndata: {end}\n\n"));
    assert_eq!(captures.all(), ["the model is down"]);
}

#[tokio::test]
async fn a_test_collects_the_events_of_a_resolver() {
    let (events, collected) = Events::collect_after("1");
    assert_eq!(count(Count { to: 2, credit: None }, events).await.unwrap().sent, 1);
    assert_eq!(collected.take(), [Step { number: 2 }]);
}

#[group(auth = none)]
mod routes {
    use super::*;

    /// Pays for each event, with a pause between the two halves.
    #[route]
    pub async fn meter(events: Events<u8>, State(journal): State<Journal>) -> Result<(), _> {
        loop {
            events.send(0).await?;
            journal.note("debit");
            sleep(Duration::from_millis(5)).await;
            journal.note("credit");
        }
    }

    #[route]
    pub async fn flood(events: Events<String>, State(journal): State<Journal>) -> Result<(), _> {
        loop {
            events.send("x".repeat(1000)).await.internal()?;
            journal.note("sent");
        }
    }

    #[route]
    pub async fn idle(events: Events<u8>, headers: ResponseHeaders) -> Result<(), _> {
        headers.set_cookie(Cookie::new("seen", "1"));
        Ok(events.forward(stream::pending()).await?)
    }

    #[route(timeout = Duration::from_secs(3))]
    pub async fn brief(events: Events<u8>) -> Result<(), _> {
        Ok(events.forward(stream::iter([1]).chain(stream::pending())).await?)
    }

    /// Takes no notice of a send that fails.
    #[route]
    pub async fn careless(input: String, events: Events<f64>) -> Result<(), _> {
        _ = events.send(1.0).await;
        sleep(Duration::from_millis(1)).await;
        _ = events.send_with_id(&input, input.trim().parse().expect("a number")).await;
        _ = events.send(2.0).await;
        Ok(())
    }

    #[route]
    pub async fn verbatim(events: Events<Box<RawValue>>) -> Result<Box<RawValue>, _> {
        let json = RawValue::from_string("[\r\n1]".into()).unwrap();
        events.send(json.clone()).await?;
        Ok(json)
    }
}

fn app(journal: &Journal, options: Options) -> Router {
    Spec::new("T", "1").routes(routes::routes()).mount("/v1", journal.clone(), options).unwrap()
}

async fn open(app: &Router, route: &str) -> BodyDataStream {
    let request: Request<Body> = request(&format!("/v1/{route}")).body(().into()).unwrap();
    app.clone().oneshot(request).await.unwrap().into_body().into_data_stream()
}

#[tokio::test(start_paused = true)]
async fn a_silent_stream_begins_after_a_second_and_is_kept_alive() {
    let (journal, start) = (Journal::default(), Instant::now());
    let request: Request<Body> = request("/v1/idle").body(().into()).unwrap();
    let response = app(&journal, journal.options()).oneshot(request).await.unwrap();
    assert!(
        response.headers().contains_key("set-cookie")
            && response.headers()["cache-control"] == "no-store"
    );
    let mut body = response.into_body().into_data_stream();
    for second in [1, 16, 31] {
        assert_eq!(
            (body.next().await.unwrap().unwrap(), start.elapsed().as_secs()),
            (":\n\n".into(), second)
        );
    }
    drop(body);
    journal.wait_for("cancelled -", 1).await;
}

#[tokio::test(start_paused = true)]
async fn a_slow_reader_slows_the_resolver_and_its_going_is_no_fault() {
    let (journal, captures) = (Journal::default(), Captures::default());
    let mut body = open(&app(&journal, journal.options().capture(captures.clone())), "flood").await;
    sleep(Duration::from_secs(60)).await;
    assert_eq!(journal.count("sent"), 33);
    assert_eq!(body.next().await.unwrap().unwrap().len(), 33 * "data: \"\"\n\n".len() + 33_000);
    sleep(Duration::from_secs(60)).await;
    assert_eq!(journal.count("sent"), 66);
    drop(body);
    journal.wait_for("cancelled -", 1).await;
    assert!(captures.all().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_timeout_ends_the_stream() {
    let journal = Journal::default();
    let answer = post(&app(&journal, journal.options()), "brief", "{}").await;
    assert!(
        answer.text.starts_with("data: 1\n\nevent: failure\n")
            && answer.text.ends_with("\"status\":503}\n\n")
    );
    journal.wait_for("timed_out SERVICE_UNAVAILABLE", 1).await;
    assert_eq!(answer.text.matches("event:").count(), 1);
}

#[tokio::test(start_paused = true)]
async fn an_event_that_cannot_be_sent_fails_the_stream() {
    let captures = Captures::default();
    let app = app(&Journal::default(), Options::default().capture(captures.clone()));
    for input in ["NaN", "3\n", "no number"] {
        let text = post(&app, "careless", json!(input)).await.text;
        assert!(
            text.starts_with("data: 1.0\n\nevent: failure\ndata: {\"error\":\"INTERNAL_ERROR\""),
            "{text}"
        );
    }
    assert_eq!(captures.all().len(), 3);
    assert_eq!(
        post(&app, "verbatim", "{}").await.text,
        "data: [  1]\n\nevent: done\ndata: [  1]\n\n"
    );
}

#[tokio::test]
async fn a_thousand_hang_ups_leave_no_task_and_no_debit_without_its_credit() {
    let journal = Journal::default();
    let address = serve(app(&journal, journal.options().logging(false))).await;
    let tasks = || tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let before = tasks();
    for batch in 1..=20 {
        let hang_up = async |_| {
            let mut connection = Connection::open(address).await;
            connection.send("/v1/meter", "{}").await;
            let mut lines = connection.0.lines();
            while lines.next_line().await.unwrap().unwrap() != "data: 0" {}
        };
        futures_util::future::join_all((0..50).map(hang_up)).await;
        journal.wait_for("cancelled -", batch * 50).await;
    }
    until(|| tasks() == before).await;
    assert!(journal.count("debit") >= 1000 && journal.count("debit") == journal.count("credit"));
}

#[tokio::test]
async fn stopping_ends_streams_and_does_not_wait_for_a_reader_that_has_stopped() {
    let journal = Journal::default();
    let options = journal.options().shutdown_grace(Duration::from_millis(50));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let (mut reading, mut stalled) =
        (Connection::open(address).await, Connection::open(address).await);
    reading.send("/v1/meter", "{}").await;
    stalled.send("/v1/flood", "{}").await;

    let signal = until(|| journal.count("sent") > 0 && journal.count("debit") > 0);
    let app = app(&journal, options.clone());
    let serving =
        options.run_until(signal, |stop| axum::serve(listener, app).with_graceful_shutdown(stop));
    let mut text = String::new();
    let (served, read) =
        tokio::join!(serving, tokio::io::AsyncReadExt::read_to_string(&mut reading.0, &mut text));
    assert!(served.is_ok() && read.is_ok());
    assert!(text.contains("event: failure\ndata: {\"error\":\"SERVICE_UNAVAILABLE\""), "{text}");
    assert_eq!(journal.count("failure SERVICE_UNAVAILABLE"), 2);
    assert_eq!(journal.count("debit"), journal.count("credit"));
}
