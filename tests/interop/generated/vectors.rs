//! The replies that all clients must read alike, with the types and errors that the command wrote.
//!
//! The builtins, and the splitting of a stream, belong to the `callspec` crate: see `suite/client`.

use axum::Router;
use axum::http::StatusCode;
use axum::routing::post;
use callspec::client::{CallError, Client, FailureEnum};
use serde::Serialize;
use serde_json::{Value, json};

use super::modules::{chat, notes, signup};

/// Each case of a file, with a client that gets its reply.
async fn cases(file: &str) -> Vec<(Value, Client)> {
    let vectors: Value = std::fs::read_to_string(file).unwrap().parse().unwrap();
    let mut cases = Vec::new();
    for case in vectors["cases"].as_array().unwrap() {
        let status: StatusCode = case["status"].to_string().parse().unwrap();
        let text = |key: &str| case[key].as_str().unwrap_or("text/plain").to_owned();
        let reply = (status, [("content-type", text("contentType"))], text("body"));
        let app = Router::new().route("/{route}", post(async move |_: String| reply));
        let address = support::http::serve(app).await;
        cases.push((case.clone(), Client::new(format!("http://{address}")).unwrap()));
    }
    assert!(!cases.is_empty());
    cases
}

/// `data` gives that of a domain error, and `None` for a builtin.
fn assert_expected<F: FailureEnum>(
    case: &Value,
    result: Result<impl Serialize, CallError<F>>,
    data: fn(F) -> Option<Value>,
) {
    let (name, expect) = (&case["name"], &case["expect"]);
    let error = match result {
        Ok(value) => return assert_eq!(json!({ "value": value }), *expect, "{name}"),
        Err(error) => error,
    };
    let status = expect.get("status").unwrap_or(&case["status"]);
    assert_eq!(json!([error.code(), error.status()]), json!([expect["code"], status]), "{name}");
    if let CallError::Route(failure, _) = error
        && let Some(data) = data(failure)
    {
        assert_eq!(data, expect["data"], "{name}");
    }
}

#[tokio::test]
async fn replies() {
    use signup::{RegisterFailure, RegisterInput, RegisterRoute};

    for (case, client) in cases("vectors/client-results.json").await {
        let result = client.call(RegisterRoute, &RegisterInput { email: "a@b.c".into() }).await;
        assert_expected(&case, result, |failure| match failure {
            RegisterFailure::UserExists(taken) => Some(json!({ "email": taken.email })),
            RegisterFailure::QuotaReached(quota) => Some(json!(quota.0)),
            RegisterFailure::SignupClosed(_) => Some(Value::Null),
            _ => None,
        });
    }
}

#[tokio::test]
async fn streams() {
    use chat::{ChatFailure, ChatRoute, Prompt};

    for (case, client) in cases("vectors/stream-results.json").await {
        let mut events = Vec::new();
        let result = match client.stream(ChatRoute, &Prompt { text: "hi".into() }).await {
            Ok(mut stream) => stream.finish(|event| events.push(event)).await,
            Err(error) => Err(error),
        };
        assert_eq!(json!(events), case["events"], "{}", case["name"]);
        assert_expected(&case, result, |failure| match failure {
            ChatFailure::Refused(refused) => Some(json!({ "reason": refused.reason })),
            _ => None,
        });
    }
}

#[tokio::test]
async fn replies_of_a_server_in_typescript() {
    use notes::{ForgetInput, ForgetRoute, RenameFailure, RenameInput, RenameRoute};

    for (case, client) in cases("vectors/peer-results.json").await {
        if case["route"] == "forget" {
            let result = client.call(ForgetRoute, &ForgetInput { id: "n1".into() }).await;
            assert_expected(&case, result, |_| None);
        } else {
            let result = client.call(RenameRoute, &RenameInput { id: "n1".into() }).await;
            assert_expected(&case, result, |failure| match failure {
                RenameFailure::RenameConflict(held) => Some(json!(held.0)),
                _ => Some(Value::Null),
            });
        }
    }
}
