//! A tool's call is the route's call.

use std::sync::{Arc, Mutex};

use axum::extract::State;
use callspec::{Mcp, Surface, Visibility};
use support::generate::{damage, fitting};
use support::http::{Connection, post, serve};
use support::log::{Captures, Log};
use tokio::sync::Notify;

use super::*;

#[tokio::test]
async fn http_and_mcp_give_the_same_codes_and_data() {
    let table = [
        (r#"{"seats":1}"#, None),
        (r#"{"seats":2}"#, Some("SOLD_OUT")),
        (r#"{"seats":3}"#, Some("WRONG_PIN")),
        (r#"{"seats":4}"#, Some("TOO_MANY_REQUESTS")),
        (r#"{"seats":5}"#, Some("INTERNAL_ERROR")),
        (r#"{"seats":6}"#, Some("INTERNAL_ERROR")),
        (r#"{"seats":0,"row":"A"}"#, Some("VALIDATION_ERROR")),
        (r#"{"seats":1,"seats":0}"#, Some("VALIDATION_ERROR")),
        (r#"{"seats":1.0}"#, None),
        ("[1]", Some("VALIDATION_ERROR")),
        (&format!("{}{}", "[".repeat(5000), "]".repeat(5000)), Some("VALIDATION_ERROR")),
    ];
    for version in VERSIONS {
        let [by_http, by_mcp] =
            [(); 2].map(|()| theatre(Options::default().capture(Captures::default())));
        for (input, code) in table {
            let head = request("/v1/book").header("authorization", "Bearer good");
            let http = send(&by_http, head, input.to_owned()).await;
            let mcp = call(&by_mcp, version, "book", input).await;
            assert_eq!(http.json()["error"].as_str(), code);
            assert_eq!(text(&mcp), (http.text, code.is_some()));
            assert_eq!(mcp.headers.get("retry-after"), http.headers.get("retry-after"));
        }
    }
}

#[tokio::test]
async fn generated_inputs_get_the_same_reply_and_results_fit_the_listed_schema() {
    let spec = support::gallery::spec();
    let document = spec.documents("/v1", Visibility::All).unwrap().callspec();
    let document: Value = serde_json::from_str(&document).unwrap();
    let app = spec.mount("/v1", (), Options::default()).unwrap();
    let (tools, mut rng) = (tools(&app).await, fastrand::Rng::with_seed(6));
    assert!(tools.len() > 20);
    for tool in tools {
        let name = tool["name"].as_str().unwrap();
        let [input, output] = ["inputSchema", "outputSchema"]
            .map(|schema| jsonschema::draft202012::new(&tool[schema]).unwrap());
        let mut schema = document["routes"][name]["input"].clone();
        schema["$defs"] = document["$defs"].clone();
        for round in 0..30 {
            let mut body = fitting(&schema, &mut rng);
            (0..round % 2).for_each(|_| damage(&mut body, &mut rng));
            let arguments = match tool["inputSchema"]["required"] == json!(["input"]) {
                true => json!({ "input": body }),
                // `null` stands for no arguments.
                false if body.is_null() => continue,
                false => body.clone(),
            };
            let http = post(&app, name, &body).await;
            let mcp = call(&app, NEWEST, name, &arguments).await;
            assert_eq!(text(&mcp), (http.text, http.status != 200), "{name} {body}");
            if http.status == 200 {
                assert!(input.is_valid(&arguments), "{name} {body}");
                assert!(output.is_valid(&mcp.json()["result"]["structuredContent"]), "{mcp:?}");
            }
        }
    }
}

#[tokio::test]
async fn an_internal_fault_shows_only_its_trace_id_and_is_captured_once() {
    let captures = Captures::default();
    let app = theatre(Options::default().capture(captures.clone()));
    let answer = call(&app, NEWEST, "book", r#"{"seats":5}"#).await;
    assert_eq!(
        failure(&answer),
        json!({ "error": "INTERNAL_ERROR", "data": { "traceId": "trace-1" } })
    );
    assert!(!answer.text.contains("canary"));
    assert_eq!(captures.all(), ["canary-71"]);
}

#[tokio::test]
async fn a_missing_or_bad_token_is_a_401_whatever_the_arguments() {
    let app = theatre(Options::default());
    for (version, tool) in VERSIONS.into_iter().zip(["book", "add_up"]) {
        for (name, value) in [("x-nothing", ""), ("authorization", "Bearer bad")] {
            let (head, body) = tool_call(version, tool, r#"{"wrong":1}"#);
            let answer = send(&app, head.header(name, value), body).await;
            assert_eq!(answer.parts(), (401, json!({ "error": "UNAUTHORIZED" })));
            assert_eq!(answer.headers["www-authenticate"], r#"Bearer realm="api""#);
        }
    }
}

#[tokio::test]
async fn a_401_can_name_the_resource_metadata() {
    let mcp = Mcp::default().resource_metadata("https://example.com/meta");
    let (head, body) = tool_call(NEWEST, "book", "{}");
    assert_eq!(
        send(&theatre(Options::default().mcp(mcp)), head, body).await.headers["www-authenticate"],
        r#"Bearer realm="api", resource_metadata="https://example.com/meta""#
    );
}

#[tokio::test]
async fn wide_integers_keep_every_digit() {
    let arguments = format!(r#"{{"input":[{},1]}}"#, u128::MAX - 2);
    let answer = call(&theatre(Options::default()), NEWEST, "add_up", arguments).await;
    assert_eq!(text(&answer), ((u128::MAX - 1).to_string(), false));
    assert!(
        answer.text.contains(&format!(r#""structuredContent":{{"result":{}}}"#, u128::MAX - 1))
    );
}

#[tokio::test]
async fn a_wrapper_is_checked_like_any_input() {
    let app = theatre(Options::default());
    for (arguments, errors) in [
        ("null", json!({ "input": "is required" })),
        (r#"{"list":[]}"#, json!({ "input": "is required", "list": "is not a known field" })),
        (r#"{"input":[],"more":1}"#, json!({ "more": "is not a known field" })),
        ("[[1]]", json!({ "root": "must be an object" })),
        (r#"{"input":null}"#, json!({ "root": "must be a list" })),
    ] {
        let answer = call(&app, NEWEST, "add_up", arguments).await;
        assert_eq!(failure(&answer), json!({ "error": "VALIDATION_ERROR", "errors": errors }));
    }
    let twice = call(&app, NEWEST, "add_up", r#"{"input":[1],"input":[2]}"#).await;
    assert_eq!(failure(&twice)["error"], "VALIDATION_ERROR");
}

#[tokio::test]
async fn each_tool_is_held_to_its_own_limit() {
    #[route(auth = none, mcp, body_limit = 1024)]
    fn small(input: String) -> Result<usize, _> {
        Ok(input.len())
    }

    #[route(auth = none, mcp, body_limit = 5 << 20)]
    fn large(input: String) -> Result<usize, _> {
        Ok(input.len())
    }

    let spec = Spec::new("Test", "1").route(SmallRoute).route(LargeRoute);
    let app = spec.mount("/v1", (), Options::default()).unwrap();
    let of_size = async |tool, bytes: usize| {
        call(&app, NEWEST, tool, format!(r#"{{"input":"{}"}}"#, "a".repeat(bytes - 2))).await
    };
    assert_eq!(text(&of_size("small", 1024).await).0, "1022");
    assert_eq!(
        failure(&of_size("small", 1025).await)["errors"]["root"],
        "must be at most 1024 bytes"
    );
    assert!(!text(&of_size("large", 5 << 20).await).1);
    of_size("large", 6 << 20).await.errors(413);
}

#[tokio::test]
async fn every_request_is_logged_and_reported_once() {
    let (log, reports) = (Log::start(), Arc::new(Mutex::new(Vec::new())));
    let heard = Arc::clone(&reports);
    let options = Options::default().on_call(move |report| {
        assert_eq!(report.surface, Surface::Mcp);
        let (route, status) = (report.route.unwrap(), report.status.unwrap().as_u16());
        heard.lock().unwrap().push(format!("{route} {status} {}", report.code.unwrap_or("-")));
    });
    let app = theatre(options.clone()).layer(options.layer());
    call(&app, NEWEST, "add_up", r#"{"input":[]}"#).await;
    call(&app, NEWEST, "book", r#"{"seats":2}"#).await;
    call(&app, NEWEST, "made_up", "{}").await;
    tools(&app).await;
    post(&app, "mcp", "{").await;
    post(&app, "mcp", r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#).await;
    send(&app, request("/v1/mcp").header("origin", "null"), "{}").await;
    assert_eq!(
        *reports.lock().unwrap(),
        [
            "sum 200 -",
            "book 409 SOLD_OUT",
            "mcp 200 ROUTE_NOT_FOUND",
            "mcp 200 -",
            "mcp 400 VALIDATION_ERROR",
            "mcp 202 -",
            "mcp 403 FORBIDDEN"
        ]
    );
    assert_eq!(log.lines("callspec: method=").len(), 7);
}

#[tokio::test]
async fn a_tool_runs_to_its_end_after_a_hang_up() {
    #[route(auth = none, mcp)]
    async fn transfer(State(steps): State<Arc<[Notify; 3]>>) -> Result<(), _> {
        let [debited, go_on, credited] = &*steps;
        debited.notify_one();
        go_on.notified().await;
        credited.notify_one();
        Ok(())
    }

    let steps = Arc::<[Notify; 3]>::default();
    let [debited, go_on, credited] = &*steps;
    let spec = Spec::new("Bank", "1").route(TransferRoute);
    let app = spec.mount("/v1", Arc::clone(&steps), Options::default()).unwrap();
    let mut connection = Connection::open(serve(app).await).await;
    connection.send("/v1/mcp", &tool_call("2025-03-26", "transfer", "{}").1).await;
    debited.notified().await;
    tokio::io::AsyncWriteExt::shutdown(&mut connection.0).await.unwrap();
    assert_eq!(tokio::io::copy(&mut connection.0, &mut tokio::io::sink()).await.unwrap(), 0);
    go_on.notify_one();
    credited.notified().await;
}
