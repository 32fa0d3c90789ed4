//! Schemes, headers, guards, wrappers, timeouts, events and traces hold for tools.

use axum::http::HeaderMap;
use callspec::{Cookie, Events, Mcp, ResponseHeaders};
use support::log::Log;
use support::office::{self, Office};

use super::*;

const ANN: (&str, &str) = ("x-api-key", "ann");

fn office(options: Options) -> Router {
    office::spec().mount("/v1", Office::default(), options).unwrap()
}

async fn call_with(app: &Router, tool: &str, arguments: &str, headers: &[(&str, &str)]) -> Answer {
    let (head, body) = tool_call(NEWEST, tool, arguments);
    send(app, headers.iter().fold(head, |head, (name, value)| head.header(*name, *value)), body)
        .await
}

/// `meta` are JSON members, each with a comma after it.
async fn call_with_meta(app: &Router, tool: &str, arguments: &str, meta: &str) -> Answer {
    let (head, body) = tool_call(NEWEST, tool, arguments);
    let body = body.replace(r#""_meta":{"#, &format!(r#""_meta":{{{meta}"#));
    send(app, head.header(ANN.0, ANN.1).header("last-event-id", "1"), body).await
}

fn output(answer: &Answer) -> Value {
    answer.json()["result"]["structuredContent"].take()
}

fn messages(stream: &Answer) -> Vec<Value> {
    assert_eq!(stream.headers["content-type"], "text/event-stream");
    let data = stream.text.split_terminator("\n\n").map(|event| event.strip_prefix("data: "));
    data.map(|json| json.unwrap().parse().unwrap()).collect()
}

#[tokio::test]
async fn a_description_names_the_schemes_and_the_required_headers() {
    let tools = tools(&office(Options::default())).await;
    let tenant = tools.iter().find(|tool| tool["name"] == "tenant").unwrap();
    let end = "Needs a bearer token or a key in the HTTP header `x-api-key`.\n\n\
        The connection must send the HTTP header `x-tenant`.";
    assert!(tenant["description"].as_str().unwrap().ends_with(end), "{tenant}");
}

#[tokio::test]
async fn a_key_authenticates_and_a_cookie_does_not() {
    for mcp in [Mcp::default(), Mcp::default().require_auth()] {
        let app = office(Options::default().mcp(mcp));
        let by_key = call_with(&app, "whoAmI", "{}", &[ANN]).await;
        assert_eq!(output(&by_key), json!({ "name": "ann", "scheme": "header" }));
        assert_eq!(call_with(&app, "whoAmI", "{}", &[("cookie", "session=ann")]).await.status, 401);
    }
}

#[tokio::test]
async fn a_tool_neither_reads_nor_sets_cookies() {
    #[route(auth = none, mcp)]
    fn bake(request: HeaderMap, headers: ResponseHeaders) -> Result<bool, _> {
        headers.set_cookie(Cookie::new("session", "new"));
        headers.insert("x-oven", "hot");
        Ok(request.contains_key("cookie"))
    }

    let answer =
        call_with(&support::http::mount(BakeRoute), "bake", "{}", &[("cookie", "a=b")]).await;
    assert_eq!(output(&answer), json!({ "result": false }));
    assert_eq!(answer.headers["x-oven"], "hot");
    assert_eq!(answer.headers.get("set-cookie"), None);
}

#[tokio::test]
async fn headers_are_checked_and_a_wrapper_replays() {
    let app = office(Options::default());
    let missing = call_with(&app, "tenant", "{}", &[ANN]).await;
    assert_eq!(failure(&missing)["errors"], json!({ "x-tenant": "is required" }));
    let given = call_with(&app, "tenant", "{}", &[ANN, ("x-tenant", "7")]).await;
    assert_eq!(output(&given), json!({ "x-tenant": 7 }));

    let create = async |key| {
        call_with(&app, "createProject", r#"{"name":"a"}"#, &[ANN, ("idempotency-key", key)]).await
    };
    for _ in 0..2 {
        assert_eq!(output(&create("first").await), json!({ "id": 1, "name": "a" }));
    }
    assert_eq!(failure(&create("second").await)["error"], "NAME_TAKEN");
}

#[tokio::test(start_paused = true)]
async fn a_timeout_is_the_tool_s_error_with_or_without_the_layer() {
    let options = Options::default();
    for app in [office(options.clone()), office(options.clone()).layer(options.layer())] {
        assert_eq!(
            failure(&call_with(&app, "dawdle", "{}", &[]).await)["error"],
            "SERVICE_UNAVAILABLE"
        );
    }
}

#[tokio::test]
async fn events_are_progress_where_it_is_asked_for() {
    let app = office(Options::default());
    let quiet = call_with_meta(&app, "count", r#"{"to":2}"#, "").await;
    assert_eq!(output(&quiet), json!({ "sent": 2 }));

    let stream =
        messages(&call_with_meta(&app, "count", r#"{"to":2}"#, r#""progressToken":"p","#).await);
    let progress = |number: u8| {
        let message = format!(r#"{{"number":{number}}}"#);
        let params = json!({ "progressToken": "p", "progress": number, "message": message });
        json!({ "jsonrpc": "2.0", "method": "notifications/progress", "params": params })
    };
    assert_eq!(stream, [progress(1), progress(2), quiet.json()]);
}

#[tokio::test]
async fn a_failure_after_progress_is_the_tool_s_error() {
    #[route(auth = none, mcp)]
    async fn report(events: Events<&'static str>) -> Result<(), _> {
        events.send("half \"done\"\n").await?;
        fail!(err::conflict())
    }

    let app = support::http::mount(ReportRoute);
    let stream = messages(&call_with_meta(&app, "report", "{}", r#""progressToken":7,"#).await);
    assert_eq!(
        stream[0]["params"],
        json!({ "progressToken": 7, "progress": 1, "message": "half \"done\"\n" })
    );
    assert_eq!(stream[1]["result"]["isError"], true);
    assert_eq!(stream[1]["result"]["content"][0]["text"], r#"{"error":"CONFLICT"}"#);
}

#[tokio::test]
async fn the_trace_in_a_message_is_that_of_its_call() {
    const PARENT: &str = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let (log, app) = (Log::start(), office(Options::default()));
    for parent in [json!(PARENT), json!("a\nb"), json!(7)] {
        let answer =
            call_with_meta(&app, "whoAmI", "{}", &format!(r#""traceparent":{parent},"#)).await;
        assert_eq!(output(&answer)["name"], "ann");
    }
    let lines = log.lines("callspec: method=");
    assert!(lines.iter().map(|line| line.contains(PARENT)).eq([true, false, false]), "{lines:?}");
}
