//! JSON-RPC, and the two eras of the protocol.

use callspec::Mcp;
use support::http::{get, post};

use super::*;

/// The status, the id and the code of what must be an error of the protocol.
fn refusal(answer: &Answer) -> (u16, Value, Value) {
    (answer.status, answer.json()["id"].take(), answer.json()["error"]["code"].take())
}

#[tokio::test]
async fn the_handshake_agrees_on_a_revision_and_starts_no_session() {
    let app = theatre(Options::default());
    for (wanted, agreed) in [
        ("2025-03-26", "2025-03-26"),
        ("2025-06-18", "2025-06-18"),
        ("2024-11-05", "2025-11-25"),
        ("2031-01-01", "2025-11-25"),
    ] {
        let params = json!({ "protocolVersion": wanted, "capabilities": {} });
        let hello =
            json!({ "jsonrpc": "2.0", "id": "a", "method": "initialize", "params": params });
        let answer = post(&app, "mcp", hello).await;
        let result = json!({
            "protocolVersion": agreed,
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "Theatre", "version": "2.1" },
            "instructions": "Plays and seats.",
        });
        assert_eq!(answer.parts(), (200, json!({ "jsonrpc": "2.0", "id": "a", "result": result })));
        assert!(!answer.headers.contains_key("mcp-session-id"));
    }
}

#[tokio::test]
async fn discovery_gives_the_revisions_and_the_instructions() {
    let app = theatre(Options::default().mcp(Mcp::default().instructions("Say \"please\".")));
    let result = ask(&app, NEWEST, "server/discover", "").await.json()["result"].take();
    assert_eq!(result["instructions"], "Say \"please\".");
    assert_eq!(
        result["supportedVersions"],
        json!(["2025-03-26", "2025-06-18", "2025-11-25", NEWEST])
    );
}

#[tokio::test]
async fn only_the_newest_revision_gets_its_members() {
    let app = theatre(Options::default());
    for version in VERSIONS {
        let list = ask(&app, version, "tools/list", "").await;
        for answer in [list, call(&app, version, "book", r#"{"seats":1}"#).await] {
            let result = &answer.json()["result"];
            assert_eq!(result["resultType"] == "complete", version == NEWEST);
            let server = &result["_meta"]["io.modelcontextprotocol/serverInfo"];
            assert_eq!(server["name"] == "Theatre", version == NEWEST);
        }
    }
}

#[tokio::test]
async fn a_bad_message_gets_the_error_for_its_fault() {
    let app = theatre(Options::default());
    for (body, status, id, code) in [
        ("", 400, None, -32700),
        (r#"{"jsonrpc":"2.0","id":1,"method":"ping""#, 400, None, -32700),
        ("7", 400, None, -32600),
        (r#"{"jsonrpc":"1.0","id":1,"method":"ping"}"#, 400, Some(1), -32600),
        (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, 400, None, -32600),
        (r#"{"jsonrpc":"2.0","id":{},"method":"ping"}"#, 400, None, -32600),
        (r#"{"jsonrpc":"2.0","id":1,"result":{}}"#, 400, Some(1), -32600),
        (r#"{"jsonrpc":"2.0","id":1,"method":"tools/call"}"#, 400, Some(1), -32602),
        (
            r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":1}}"#,
            400,
            Some(1),
            -32602,
        ),
        (r#"{"jsonrpc":"2.0","id":1,"method":"ping","params":["a",1,"b"]}"#, 400, Some(1), -32602),
        (r#"{"jsonrpc":"2.0","id":1,"method":"prompts/list"}"#, 200, Some(1), -32601),
    ] {
        let answer = post(&app, "mcp", body).await;
        assert_eq!(refusal(&answer), (status, json!(id), json!(code)), "{body}");
    }
    let not_text = send(&app, request("/v1/mcp"), b"\xFF".to_vec()).await;
    assert_eq!(refusal(&not_text), (400, json!(null), json!(-32700)));
}

#[tokio::test]
async fn ordinary_variations_work_and_the_id_comes_back_untouched() {
    let body = "\u{feff}\r\n{ \"params\": null, \"method\": \"tools\\/list\", \
        \"id\": 18446744073709551617, \"jsonrpc\": \"2.0\" }\r\n";
    let answer = post(&theatre(Options::default()), "mcp", body).await;
    assert!(
        answer.text.starts_with(r#"{"jsonrpc":"2.0","id":18446744073709551617,"result":{"tools""#)
    );
}

#[tokio::test]
async fn headers_must_agree_with_the_body() {
    let app = theatre(Options::default().visibility(callspec::Visibility::All));
    let with = async |name: &'static str, values: &[&str]| {
        let (mut head, body) = tool_call(NEWEST, "takings", "{}");
        head.headers_mut().unwrap().remove(name);
        send(&app, values.iter().fold(head, |head, value| head.header(name, *value)), body).await
    };
    for (name, right) in
        [("mcp-protocol-version", NEWEST), ("mcp-method", "tools/call"), ("mcp-name", "takings")]
    {
        assert_eq!(text(&with(name, &[right]).await).0, "900");
        for wrong in [&[][..], &["2025-11-25"], &[right, "other"]] {
            assert_eq!(refusal(&with(name, wrong).await), (400, json!(1), json!(-32020)));
        }
    }
    assert_eq!(text(&with("mcp-name", &["=?base64?dGFraW5ncw==?="]).await).0, "900");
}

#[tokio::test]
async fn an_unknown_revision_is_refused_with_the_known_ones() {
    for version in ["2020-01-01", "2031-01-01"] {
        let answer = ask(&theatre(Options::default()), version, "tools/list", "").await;
        assert_eq!(refusal(&answer), (400, json!(1), json!(-32022)));
        let data = &answer.json()["error"]["data"];
        assert_eq!((&data["requested"], &data["supported"][3]), (&json!(version), &json!(NEWEST)));
    }
}

#[tokio::test]
async fn a_notification_is_accepted_and_calls_nothing() {
    let captures = support::log::Captures::default();
    let app = theatre(Options::default().capture(captures.clone()));
    let (head, body) = tool_call(NEWEST, "book", r#"{"seats":5}"#);
    let head = head.header("authorization", "Bearer good");
    let answer = send(&app, head, body.replace(r#""id":1,"#, "")).await;
    assert_eq!((answer.status, &*answer.text, captures.all().len()), (202, "", 0));
}

#[tokio::test]
async fn there_is_no_stream_to_open_and_no_form_to_post() {
    let app = theatre(Options::default());
    let answer = get(&app, "/v1/mcp").await;
    assert_eq!((answer.status, answer.headers["allow"].to_str().unwrap()), (405, "POST"));
    let form = axum::http::Request::post("/v1/mcp").header("content-type", "text/plain");
    send(&app, form, "{}").await.errors(415);
}
