//! Streams from a real server, in both clients.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use callspec::client::{CallError, Step, TestClient};
use callspec::{Events, Options, Spec, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use support::http::mount;
use support::office::streams::routes::{CountFailure, CountRoute, StumbleRoute, TicksRoute};
use support::office::streams::{Count, Pace, Usage};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

use super::{as_ann, both, office};

#[tokio::test]
async fn events_come_in_order_and_then_the_output() {
    for client in as_ann().await {
        let opening = client.stream(CountRoute, &Count { to: 3, credit: None });
        let counted = tokio::spawn(async {
            let (mut count, mut numbers) = (opening.await.unwrap(), Vec::new());
            assert_eq!(count.head().headers()["content-type"], "text/event-stream");
            let usage = count.finish(|step| numbers.push(step.number)).await.unwrap();
            assert_eq!(count.finish(drop).await.unwrap_err().code(), "NETWORK_ERROR");
            (numbers, usage)
        });
        assert_eq!(counted.await.unwrap(), (vec![1, 2, 3], Usage { sent: 3 }));
    }
}

#[tokio::test]
async fn a_failure_is_typed_before_the_stream_and_in_it() {
    for client in office().await {
        let refused = client.stream(CountRoute, &Count::default()).await.unwrap_err();
        assert_eq!((refused.code(), refused.status()), ("UNAUTHORIZED", 401));

        let client = client.with_token("ann");
        let mut count = client.stream(CountRoute, &Count { to: 9, credit: Some(2) }).await.unwrap();
        let error = count.finish(drop).await.unwrap_err();
        assert_eq!(error.status(), 402);
        assert!(matches!(error, CallError::Route(CountFailure::NoCredit(no), _) if no.spent == 2));

        let error = client.stream(StumbleRoute, &()).await.unwrap().finish(drop).await.unwrap_err();
        assert_eq!((error.code(), error.status()), ("INTERNAL_ERROR", 500));
        assert!(error.trace_id().is_some());
    }
}

#[tokio::test]
async fn a_stream_resumes_from_its_last_id() {
    for client in as_ann().await {
        let input = Count { to: 4, credit: Some(2) };
        let mut first = client.stream(CountRoute, &input).await.unwrap();
        first.finish(drop).await.unwrap_err();

        let resuming = client.with_last_event_id(first.last_event_id().unwrap());
        let (mut rest, mut numbers) = (resuming.stream(CountRoute, &input).await.unwrap(), vec![]);
        assert_eq!(rest.last_event_id(), Some("2"));
        rest.finish(|step| numbers.push(step.number)).await.unwrap();
        assert_eq!((numbers, rest.last_event_id()), (vec![3, 4], Some("4")));
    }
}

#[route(auth = none)]
async fn watch(events: Events<u8>, State(left): State<Arc<Notify>>) -> Result<(), _> {
    events.send(1).await?;
    events.closed().await;
    left.notify_one();
    Ok(())
}

#[tokio::test]
async fn dropping_a_stream_aborts_its_call() {
    let left = Arc::new(Notify::new());
    let app = Spec::new("Test", "1").route(WatchRoute).mount("", left.clone(), Options::default());
    for client in both(app.unwrap(), "").await {
        let mut watching = client.stream(WatchRoute, &()).await.unwrap();
        assert_eq!(watching.next().await.unwrap().unwrap(), Step::Event(1));
        drop(watching);
        timeout(Duration::from_secs(10), left.notified()).await.unwrap();
    }
}

fn in_process() -> TestClient {
    TestClient::new(support::office::router().unwrap(), "/office").with_token("ann")
}

#[tokio::test(start_paused = true)]
async fn keep_alives_carry_a_quiet_stream_past_both_timeouts() {
    let client = in_process().with_timeout(Duration::from_secs(30));
    let client = client.with_idle_timeout(Duration::from_secs(45));
    let mut ticks = client.stream(TicksRoute, &Pace { milliseconds: 600_000 }).await.unwrap();
    for number in 1..=3 {
        let step = ticks.next().await.unwrap().unwrap();
        assert!(matches!(step, Step::Event(step) if step.number == number));
    }
}

#[tokio::test(start_paused = true)]
async fn silence_times_out_though_the_caller_keeps_dropping_its_wait() {
    let client = in_process().with_idle_timeout(Duration::from_secs(5));
    let mut ticks = client.stream(TicksRoute, &Pace { milliseconds: 600_000 }).await.unwrap();
    ticks.next().await.unwrap().unwrap();
    let start = Instant::now();
    let end = loop {
        if let Ok(end) = timeout(Duration::from_millis(300), ticks.next()).await {
            break end.unwrap();
        }
    };
    assert_eq!(end.unwrap_err().to_string(), "NETWORK_ERROR: the call timed out");
    assert_eq!(start.elapsed().as_secs(), 5);
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Word {
    #[schemars(length(max = 3))]
    text: String,
}

#[route(auth = none)]
async fn words(events: Events<Word>) -> Result<(), _> {
    for text in ["tea", "coffee"] {
        events.send(Word { text: text.into() }).await?;
    }
    Ok(())
}

#[tokio::test]
async fn only_the_test_client_holds_events_to_their_schema() {
    let [http, in_process] = both(mount(WordsRoute), "/v1").await;
    http.stream(WordsRoute, &()).await.unwrap().finish(drop).await.unwrap();

    let (mut words, mut seen) = (in_process.stream(WordsRoute, &()).await.unwrap(), Vec::new());
    assert_eq!(
        words.finish(|word| seen.push(word.text)).await.unwrap_err().to_string(),
        "UNKNOWN_ERROR: status 200, but an event breaks its schema: `text` must be at most 3 characters"
    );
    assert_eq!(seen, ["tea"]);
}
