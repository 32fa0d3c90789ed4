//! The example against a stand-in for Sentry's server.

use std::process::Command;

use axum::{Router, routing};
use serde_json::{Value, json};
use support::http::{Connection, serve};
use support::process::Server;

#[tokio::test]
async fn each_fault_is_one_event_under_the_callers_trace_id_and_a_domain_error_is_none() {
    let (sender, mut envelopes) = tokio::sync::mpsc::unbounded_channel();
    let receive = routing::post(async move |envelope: String| sender.send(envelope).unwrap());
    let sentry = serve(Router::new().route("/api/1/envelope/", receive)).await;
    let mut command = Command::new(env!("CARGO_BIN_EXE_sentry-example"));
    command
        .env_clear()
        .env("SENTRY_DSN", format!("http://key@{sentry}/1"))
        .env("RUST_BACKTRACE", "1");
    let server = Server::start(command.arg("127.0.0.1:0"));

    let mut connection = Connection::open(server.address).await;
    let mut divide = async |input: Value| {
        connection.send("/v1/divide", &input.to_string()).await;
        connection.receive().await
    };
    assert_eq!(divide(json!(["1", 0])).await.json()["error"], "DIVISION_BY_ZERO");
    assert_eq!(divide(json!([])).await.status, 400);

    // Events are sent in order, so one too many would come before the next that is expected.
    let chain = json!(["invalid digit found in string", "reading the dividend"]);
    let overflow = json!(["panicked: attempt to divide with overflow"]);
    for (input, causes, has_stack) in [
        (json!(["x", 1]), &chain, true),
        (json!([i32::MIN.to_string(), -1]), &overflow, false),
        (json!(["y", 1]), &chain, true),
    ] {
        let id = divide(input).await.trace_id();
        let event: Value = envelopes.recv().await.unwrap().lines().last().unwrap().parse().unwrap();
        let exceptions = event["exception"]["values"].as_array().unwrap();
        assert_eq!((&event["event_id"], &event["transaction"]), (&json!(id), &json!("divide")));
        assert_eq!(
            exceptions.iter().map(|exception| exception["value"].clone()).collect::<Value>(),
            *causes
        );
        assert_eq!(exceptions.last().unwrap()["stacktrace"]["frames"].is_array(), has_stack);
    }
}
