//! The envelope, on every reply under the base path.

use std::time::Duration;

use axum::Router;
use axum::http::Request;
use callspec::{Options, Spec, err, fail, route};
use serde_json::json;
use support::gallery::Point;
use support::gallery::echo::ThreadRoute;
use support::http::{chunked, get, mount, mount_with, post, request, send};

#[route(auth = none)]
async fn add(input: Point) -> Result<i32, _> {
    Ok(input.x + input.y)
}

#[route(auth = none)]
fn ping() -> Result<(), _> {
    Ok(())
}

#[route(auth = none)]
fn length(input: String) -> Result<usize, _> {
    Ok(input.len())
}

#[route(auth = none)]
fn builtin(input: String) -> Result<(), _> {
    match input.as_str() {
        "validation" => {
            fail!(err::validation([("end", "must be after start"), ("end", "must be a weekday")]))
        }
        "unauthorized" => fail!(err::unauthorized()),
        "forbidden" => fail!(err::forbidden().message("no").description("not yours")),
        "not found" => fail!(err::not_found()),
        "conflict" => fail!(err::conflict().message("\"taken\"\n")),
        "slow down" => fail!(
            err::too_many_requests().title("Slow down").retry_after(Duration::from_millis(1500))
        ),
        _ => fail!(err::service_unavailable().retry_after(Duration::from_secs(30))),
    }
}

#[tokio::test]
async fn success_is_200_with_the_output() {
    let answer = post(&mount(AddRoute), "add", r#"{"x":1,"y":2}"#).await;
    assert_eq!((answer.status, answer.text.as_str()), (200, "3"));
    assert_eq!(answer.headers["content-type"], "application/json");
}

#[tokio::test]
async fn each_builtin_has_its_status_data_and_headers() {
    let app = mount(BuiltinRoute);
    let errors = json!({ "end": "must be after start; must be a weekday" });
    for (name, status, body, header) in [
        ("validation", 400, json!({ "error": "VALIDATION_ERROR", "errors": errors }), None),
        (
            "unauthorized",
            401,
            json!({ "error": "UNAUTHORIZED" }),
            Some(("www-authenticate", r#"Bearer realm="api""#)),
        ),
        (
            "forbidden",
            403,
            json!({ "error": "FORBIDDEN", "data": { "message": "no", "description": "not yours" } }),
            None,
        ),
        ("not found", 404, json!({ "error": "NOT_FOUND" }), None),
        (
            "conflict",
            409,
            json!({ "error": "CONFLICT", "data": { "message": "\"taken\"\n" } }),
            None,
        ),
        (
            "slow down",
            429,
            json!({ "error": "TOO_MANY_REQUESTS", "data": { "title": "Slow down" } }),
            Some(("retry-after", "2")),
        ),
        (
            "unavailable",
            503,
            json!({ "error": "SERVICE_UNAVAILABLE" }),
            Some(("retry-after", "30")),
        ),
    ] {
        let answer = post(&app, "builtin", json!(name)).await;
        assert_eq!(answer.parts(), (status, body));
        match header {
            Some((name, value)) => assert_eq!(answer.headers[name], value),
            None => assert!(!answer.headers.contains_key("retry-after")),
        }
    }
}

#[tokio::test]
async fn a_body_that_is_not_json_is_a_400() {
    let app = mount(ThreadRoute);
    let root = async |body: &[u8]| {
        send(&app, request("/v1/thread"), body.to_vec()).await.errors(400)["root"].take()
    };
    assert_eq!(
        root(b"{\"text\": secret}").await,
        "must be valid JSON: expected value at line 1 column 10"
    );
    assert_eq!(root(b"{} {}").await, "must be valid JSON: trailing characters at line 1 column 4");
    assert_eq!(root(b"{\"text\":\"\xFF\"}").await, "must be UTF-8 text");
    let deep = r#"{"text":"","replies":["#.repeat(1000) + &"]}".repeat(1000);
    assert_eq!(root(deep.as_bytes()).await, "must be nested at most 127 levels deep");
}

#[tokio::test]
async fn the_body_limit_is_exact_whether_declared_or_chunked() {
    let text = |bytes: usize| format!("\"{}\"", "a".repeat(bytes - 2));
    let app = mount_with(LengthRoute, Options::default().body_limit(1024));
    assert_eq!(post(&app, "length", text(1024)).await.status, 200);
    assert_eq!(
        post(&app, "length", text(1025)).await.errors(413),
        json!({ "root": "must be at most 1024 bytes" })
    );
    for (bytes, status) in [(1024, 200), (1025, 413)] {
        let (sender, body) = chunked();
        text(bytes)
            .as_bytes()
            .chunks(100)
            .for_each(|chunk| sender.send(chunk.to_vec().into()).unwrap());
        drop(sender);
        assert_eq!(send(&app, request("/v1/length"), body).await.status, status);
    }
    let (_never_sent, body) = chunked();
    send(&app, request("/v1/length").header("content-length", 1025), body).await.errors(413);

    let raised = mount_with(LengthRoute, Options::default().body_limit(8 << 20));
    assert_eq!(post(&raised, "length", text(3 << 20)).await.status, 200);
    assert_eq!(post(&mount(LengthRoute), "length", text(2 << 20)).await.status, 200);
    post(&mount(LengthRoute), "length", text((2 << 20) + 1)).await.errors(413);
}

#[tokio::test]
async fn only_json_media_types_are_read() {
    let app = mount(PingRoute);
    let with = async |media_type| {
        send(&app, Request::post("/v1/ping").header("content-type", media_type), "{}").await
    };
    for json in [
        "application/json; charset=utf-8",
        "Application/JSON",
        "application/merge-patch+json",
        "application/json ;x=y",
    ] {
        assert_eq!(with(json).await.status, 200, "{json}");
    }
    for other in [
        "text/plain",
        "text/plain; application/json",
        "text/plain;x=+json",
        "application/x-www-form-urlencoded",
        "application/jsonp",
    ] {
        with(other).await.errors(415);
    }
    send(&app, Request::post("/v1/ping"), "{}").await.errors(415);
    send(&app, Request::post("/v1/ping"), "").await.errors(415);
}

#[tokio::test(start_paused = true)]
async fn a_body_that_does_not_arrive_is_a_408() {
    let (sender, body) = chunked();
    sender.send("{".into()).unwrap();
    let answer = send(&mount(PingRoute), request("/v1/ping"), body).await;
    assert_eq!(answer.errors(408), json!({ "root": "must arrive within 30s" }));
}

#[tokio::test]
async fn a_body_as_people_save_it_is_read() {
    let app = mount(AddRoute);
    assert_eq!(
        post(&app, "add", "\u{feff}{\r\n\t\"x\": 1,\r\n\t\"\\u0079\": 2\r\n}\r\n").await.text,
        "3"
    );
    assert_eq!(
        post(&app, "add", "").await.errors(400),
        json!({ "x": "is required", "y": "is required" })
    );
}

#[tokio::test]
async fn a_route_without_input_takes_an_empty_object() {
    let app = mount(PingRoute);
    for body in ["", "{}", "\r\n", "\u{feff}"] {
        assert_eq!(post(&app, "ping", body).await.parts(), (200, json!(null)));
    }
    assert_eq!(
        post(&app, "ping", r#"{"x":1}"#).await.errors(400),
        json!({ "x": "is not a known field" })
    );
}

#[tokio::test]
async fn an_unknown_route_is_named() {
    let app = mount(PingRoute);
    for (path, route) in [
        ("/v1/pong", "pong"),
        ("/v1/ping/x?q=1", "ping/x"),
        ("/v1/a%20%FF", "a \u{fffd}"),
        ("/v1/", ""),
        ("/v1", ""),
    ] {
        let expected = json!({ "error": "ROUTE_NOT_FOUND", "data": { "route": route } });
        assert_eq!(send(&app, request(path), "{}").await.parts(), (404, expected));
    }
}

#[tokio::test]
async fn another_method_is_a_405() {
    let answer = get(&mount(PingRoute), "/v1/ping").await;
    assert_eq!(
        answer.parts(),
        (405, json!({ "error": "ROUTE_NOT_FOUND", "data": { "route": "ping" } }))
    );
    assert_eq!(answer.headers["allow"], "POST");
}

#[tokio::test]
async fn the_base_path_may_be_written_with_or_without_slashes() {
    for (base, path) in
        [("v1", "/v1/ping"), ("/api/v1/", "/api/v1/ping"), ("/", "/ping"), ("", "/ping")]
    {
        let app: Router =
            Spec::new("Test", "1").route(PingRoute).mount(base, (), Options::default()).unwrap();
        assert_eq!(send(&app, request(path), "").await.status, 200, "{base}");
    }
}
