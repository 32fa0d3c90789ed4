//! The streams that every client must read alike, however they are split or cut.

use std::convert::Infallible;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::routing::post;
use callspec::client::{CallError, Step, TestClient, contract};
use callspec::define_errors;
use futures_util::stream;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Serialize, Deserialize)]
struct Text {
    text: String,
}

#[derive(Serialize, Deserialize)]
struct Usage {
    tokens: u32,
}

define_errors! {
    #[error(status = 402)]
    struct NoCredit;
    #[error(status = 422)]
    struct Refused { reason: String }
    type ChatFailure = NoCredit | Refused;
}

struct ChatRoute;

contract! {
    ChatRoute = "chat",
    input(Text), output(Usage), failure(ChatFailure), errors(NoCredit, Refused), events(Text),
}

fn cases() -> Vec<Value> {
    let vectors: Value = include_str!("../../vectors/stream-results.json").parse().unwrap();
    let cases = vectors["cases"].as_array().unwrap().clone();
    assert!(cases.len() >= 37);
    cases
}

fn body(case: &Value) -> &[u8] {
    case["body"].as_str().unwrap().as_bytes()
}

/// A server that answers with the head of `case`, and exactly these chunks.
fn answering<'a>(case: &Value, chunks: impl IntoIterator<Item = &'a [u8]>) -> TestClient {
    let chunks: Vec<_> = chunks.into_iter().map(Bytes::copy_from_slice).collect();
    let status: StatusCode = case["status"].to_string().parse().unwrap();
    let headers = [("content-type", case["contentType"].as_str().unwrap().to_owned())];
    let answer = async move || {
        let chunks = stream::iter(chunks.into_iter().map(Ok::<_, Infallible>));
        (status, headers, Body::from_stream(chunks))
    };
    TestClient::new(Router::new().route("/chat", post(answer)), "")
}

fn describe(error: &CallError<ChatFailure>) -> Value {
    let mut result = json!({ "code": error.code(), "status": error.status() });
    if let CallError::Route(ChatFailure::Refused(refused), _) = error {
        result["data"] = json!({ "reason": refused.reason });
    } else if let Some(id) = error.trace_id() {
        result["data"] = json!({ "traceId": id });
    }
    result
}

/// The events, the id after each, and the result.
async fn read(client: TestClient) -> (Vec<Value>, Vec<Value>, Value) {
    let (mut events, mut ids) = (Vec::new(), Vec::new());
    let mut chat = match client.stream(ChatRoute, &Text { text: "hi".into() }).await {
        Ok(chat) => chat,
        Err(error) => return (events, ids, describe(&error)),
    };
    let result = loop {
        match chat.next().await.expect("a result comes last") {
            Ok(Step::Event(event)) => events.push(json!(event)),
            Ok(Step::Done(usage)) => break json!({ "value": usage }),
            Err(error) => break describe(&error),
        }
        ids.push(json!(chat.last_event_id()));
    };
    assert!(chat.next().await.is_none());
    (events, ids, result)
}

#[tokio::test]
async fn every_vector_gives_its_result_wherever_it_is_split() {
    for case in cases() {
        let body = body(&case);
        let halves = (0..=body.len()).map(|at| vec![&body[..at], &body[at..]]);
        for chunks in halves.chain([body.chunks(1).collect()]) {
            let place = format!("{} in {chunks:?}", case["name"]);
            let (events, ids, result) = read(answering(&case, chunks)).await;
            assert_eq!((&json!(events), &result), (&case["events"], &case["expect"]), "{place}");
            assert!(case.get("ids").is_none_or(|expected| *expected == json!(ids)), "{place}");
        }
    }
}

#[tokio::test]
async fn a_vector_that_is_cut_before_its_end_is_a_network_error() {
    let cut = json!({ "code": "NETWORK_ERROR", "status": 0 });
    for case in cases().iter().filter(|case| case.get("decidedAt").is_some()) {
        for length in 0..=body(case).len() {
            let (events, _, result) = read(answering(case, [&body(case)[..length]])).await;
            let is_decided = length as u64 >= case["decidedAt"].as_u64().unwrap();
            let expected = if is_decided { &case["expect"] } else { &cut };
            assert_eq!(&result, expected, "{} cut to {length}", case["name"]);
            assert!(case["events"].as_array().unwrap().starts_with(&events));
        }
    }
}

#[tokio::test]
async fn the_limit_holds_for_each_event_and_not_for_the_stream() {
    let case = &cases()[0];
    let many = "data: {\"text\":\"a\"}\n\n:\n\n".repeat(100);
    let end = "event: done\ndata: {\"tokens\":2}\n\n";
    let client = answering(case, [many.as_bytes(), end.as_bytes()]).with_reply_limit(20);
    let (events, _, result) = read(client).await;
    assert_eq!((events.len(), result), (100, json!({ "value": { "tokens": 2 } })));

    // Neither event ever ends.
    for endless in ["x".repeat(21), "data: 1\n".repeat(21)] {
        let client = answering(case, [endless.as_bytes()]).with_reply_limit(20);
        let mut chat = client.stream(ChatRoute, &Text { text: "hi".into() }).await.unwrap();
        assert_eq!(
            chat.finish(drop).await.err().unwrap().to_string(),
            "UNKNOWN_ERROR: status 200, but an event is over the limit of 20 bytes"
        );
    }
}
