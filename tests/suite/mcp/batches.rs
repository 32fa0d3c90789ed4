//! Revision 2025-03-26 may send several messages at once.

use support::office::{self, Office};

use super::*;

fn calling(id: u8, tool: &str, arguments: &Value) -> Value {
    let params = json!({ "name": tool, "arguments": arguments, "_meta": { "progressToken": id } });
    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params })
}

async fn post_batch(app: &Router, token: &str, batch: Value) -> Answer {
    let head = request("/v1/mcp").header("authorization", format!("Bearer {token}"));
    send(app, head, batch.to_string()).await
}

fn layered_office() -> Router {
    let options = Options::default();
    office::spec().mount("/v1", Office::default(), options.clone()).unwrap().layer(options.layer())
}

#[tokio::test(start_paused = true)]
async fn each_request_gets_its_response_and_a_notification_none() {
    let note = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let batch = json!([
        calling(1, "dawdle", &json!({})),
        note,
        calling(2, "count", &json!({ "to": 2 })),
        calling(3, "madeUp", &json!({})),
        7,
    ]);
    let list = post_batch(&layered_office(), "ann", batch).await.json();
    assert_eq!(list.as_array().unwrap().len(), 4);
    assert!(
        list[0]["result"]["content"][0]["text"].as_str().unwrap().contains("SERVICE_UNAVAILABLE")
    );
    assert_eq!(
        (&list[1]["id"], &list[1]["result"]["structuredContent"]),
        (&json!(2), &json!({ "sent": 2 }))
    );
    assert_eq!(
        (&list[2]["error"]["code"], &list[3]["error"]["code"]),
        (&json!(-32602), &json!(-32600))
    );

    let accepted = post_batch(&layered_office(), "ann", json!([note, note])).await;
    assert_eq!((accepted.status, &*accepted.text), (202, ""));
}

#[tokio::test]
async fn a_bad_token_is_a_401_unless_that_would_lose_a_result() {
    let app = theatre(Options::default().visibility(callspec::Visibility::All));
    let [open, closed] =
        [calling(1, "takings", &json!({})), calling(2, "book", &json!({ "seats": 1 }))];
    assert_eq!(post_batch(&app, "bad", json!([closed, open])).await.status, 401);
    let list = post_batch(&app, "bad", json!([open, closed])).await.json();
    assert_eq!(list[0]["result"]["structuredContent"], json!({ "result": 900 }));
    assert_eq!(list[1]["result"]["content"][0]["text"], r#"{"error":"UNAUTHORIZED"}"#);
}

#[tokio::test]
async fn an_empty_or_long_batch_is_refused_and_so_is_any_in_a_later_revision() {
    let app = theatre(Options::default());
    let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" });
    for (version, length, status) in [
        ("2025-03-26", 32, 200),
        ("2025-03-26", 33, 400),
        ("2025-03-26", 0, 400),
        ("2025-06-18", 1, 400),
    ] {
        let head = request("/v1/mcp").header("mcp-protocol-version", version);
        let answer = send(&app, head, json!(vec![&ping; length]).to_string()).await;
        assert_eq!(
            (answer.status, answer.json()["error"]["code"] == -32600),
            (status, status == 400)
        );
    }
}
