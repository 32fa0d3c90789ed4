//! What the Rust client makes of each reply.

use std::time::Duration;

use axum::body::to_bytes;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use callspec::Failure;
use callspec::client::{CallError, Client};
use serde_json::{Value, json};
use support::gallery::echo::{ExternalRoute, ThreadRoute};
use support::gallery::{External, Thread};
use support::signup::{
    RegisterFailure, RegisterRoute, Registered, SignupError, UserExists, scripted, user,
};

async fn replying(status: u16, body: impl Into<Vec<u8>>) -> Client {
    Client::new(format!("http://{}/0", scripted(vec![(status, body.into())]).await)).unwrap()
}

async fn register(status: u16, body: impl Into<Vec<u8>>) -> CallResult {
    replying(status, body).await.call(RegisterRoute, &user("ada")).await
}

type CallResult = Result<Registered, CallError<RegisterFailure>>;

/// The data of a failure, by way of what a server would send for it.
async fn data(failure: RegisterFailure) -> Value {
    let response = match failure {
        RegisterFailure::UserExists(error) => error.into_response(),
        RegisterFailure::SignupError(error) => error.into_response(),
        RegisterFailure::ValidationError(error) => return json!(error.errors),
        RegisterFailure::Unauthorized(error) => error.into_response(),
        RegisterFailure::Forbidden(error) => error.into_response(),
        RegisterFailure::NotFound(error) => error.into_response(),
        RegisterFailure::RouteNotFound(error) => return json!(error),
        RegisterFailure::Conflict(error) => error.into_response(),
        RegisterFailure::TooManyRequests(error) => error.into_response(),
        RegisterFailure::ServiceUnavailable(error) => error.into_response(),
        RegisterFailure::Internal(error) => {
            return json!(error.trace_id().map(|id| json!({ "traceId": id })));
        }
    };
    let body = to_bytes(response.into_body(), usize::MAX).await.unwrap();
    serde_json::from_slice::<Value>(&body).unwrap()["data"].take()
}

#[tokio::test]
async fn every_vector_gives_its_result() {
    let vectors: Value = include_str!("../../vectors/client-results.json").parse().unwrap();
    let cases = vectors["cases"].as_array().unwrap();
    assert!(cases.len() >= 48);
    for case in cases {
        let (name, expect) = (&case["name"], &case["expect"]);
        let status = u16::try_from(case["status"].as_u64().unwrap()).unwrap();
        let body = case["body"].as_str().unwrap();
        let error = match register(status, body).await {
            Ok(value) => {
                assert_eq!(json!(value), expect["value"], "{name}");
                continue;
            }
            Err(error) => error,
        };
        assert_eq!((&json!(error.code()), error.status()), (&expect["code"], status), "{name}");
        assert_eq!(error.head().unwrap().headers()["x-via"], "script", "{name}");
        match error {
            CallError::Route(failure, _) => {
                assert_eq!(data(failure).await, expect["data"], "{name}")
            }
            CallError::Unknown(response) => assert_eq!(response.body(), body.as_bytes(), "{name}"),
            CallError::Network(error) => panic!("{name}: {error:?}"),
        }
    }
}

#[tokio::test]
async fn what_a_proxy_sends_keeps_its_status() {
    for (status, body, code) in [
        (401, &b""[..], "UNAUTHORIZED"),
        (502, b"<html><h1>502 Bad Gateway</h1></html>", "SERVICE_UNAVAILABLE"),
        (200, b"<html>Sign in</html>", "UNKNOWN_ERROR"),
        (204, b"", "UNKNOWN_ERROR"),
        (403, b"acc\xE8s refus\xE9", "FORBIDDEN"),
        (400, b"\xEF\xBB\xBF{\"error\":\"SIGNUP_CLOSED\"}\r\n", "SIGNUP_CLOSED"),
        (400, b"\"Not  Found\"", "NOT_FOUND"),
        (400, b"Quota reached", "QUOTA_REACHED"),
        (400, b"validation error", "UNKNOWN_ERROR"),
        (402, br#"{"error":"QUOTA_REACHED","data":null}"#, "UNKNOWN_ERROR"),
        (409, br#"{"error":"USER_EXISTS","data":["a@example.com"]}"#, "UNKNOWN_ERROR"),
        (200, br#"["u1"]"#, "UNKNOWN_ERROR"),
    ] {
        let error = register(status, body).await.unwrap_err();
        assert_eq!((error.code(), error.status()), (code, status), "{}", body.escape_ascii());
    }
}

#[tokio::test]
async fn a_code_or_variant_from_a_newer_server_is_unknown() {
    let error = register(402, r#"{"error":"CARD_DECLINED"}"#).await.unwrap_err();
    let message = "UNKNOWN_ERROR: status 402, with a code that the route does not declare";
    assert_eq!(error.to_string(), message);

    let client = replying(200, r#"{"Hexagon":6}"#).await;
    let error = client.call(ExternalRoute, &External::Unit).await.unwrap_err();
    assert_eq!((error.code(), error.status()), ("UNKNOWN_ERROR", 200));
}

#[tokio::test]
async fn a_reply_nested_without_end_is_unknown() {
    let client = replying(200, r#"{"text":"","replies":["#.repeat(100_000)).await;
    let thread = Thread { text: String::new(), replies: Vec::new() };
    assert_eq!(client.call(ThreadRoute, &thread).await.unwrap_err().code(), "UNKNOWN_ERROR");
}

#[tokio::test]
async fn an_unknown_body_is_kept_out_of_messages() {
    let error = register(500, "canary").await.unwrap_err();
    assert!(!format!("{error} {error:#}").contains("canary"));
    assert!(format!("{error:?}").contains("canary"));

    let error = register(200, r#"{"userId":7,"token":"canary"}"#).await.unwrap_err();
    assert!(!format!("{error} {error:?}").contains("canary"));
    let CallError::Unknown(response) = error else { panic!("{error:?}") };
    assert_eq!(json!(response.differences()), json!({ "userId": "is not valid" }));
}

#[tokio::test]
async fn a_reply_over_the_limit_is_unknown() {
    let body = r#"{"userId":"u1"}"#;
    let client = replying(200, body).await;
    let call = |limit| client.with_reply_limit(limit).call(RegisterRoute, &user("ada"));
    assert_eq!(call(body.len()).await.unwrap().user_id, "u1");
    assert_eq!(
        call(body.len() - 1).await.unwrap_err().to_string(),
        "UNKNOWN_ERROR: status 200, but the reply is over the limit of 14 bytes"
    );
}

#[test]
fn the_steps_can_be_taken_for_a_foreign_route() {
    let body = r#"{"error":"USER_EXISTS","data":{"email":"a@example.com"}}"#;
    let (status, headers) = (StatusCode::CONFLICT, HeaderMap::new);
    let told = CallError::<Failure<UserExists>>::from_response(status, headers(), body);
    assert!(
        matches!(told, CallError::Route(Failure::Domain(error), _) if error.email == "a@example.com")
    );
    let other = CallError::<Failure<SignupError>>::from_response(status, headers(), body);
    assert_eq!(other.code(), "UNKNOWN_ERROR");
    assert_eq!(<CallError>::from_response(status, headers(), "").code(), "CONFLICT");
}

#[test]
fn retry_after_is_seconds_or_a_date() {
    let wait = |text: &str| {
        let headers =
            HeaderMap::from_iter([("retry-after".parse().unwrap(), text.parse().unwrap())]);
        let error = <CallError>::from_response(StatusCode::SERVICE_UNAVAILABLE, headers, "");
        let CallError::Route(Failure::ServiceUnavailable(failure), _) = &error else { panic!() };
        assert_eq!(failure.retry_after.is_some(), error.retry_after().is_some());
        failure.retry_after
    };
    assert_eq!(wait("120"), Some(Duration::from_secs(120)));
    assert_eq!(wait("Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
    assert!(wait("Fri, 31 Dec 9999 23:59:59 GMT") > Some(Duration::from_secs(1 << 37)));
    assert_eq!([wait("-1"), wait("soon"), wait("")], [None; 3]);
}

#[derive(Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Strict {
    known: u8,
}

#[callspec::route(auth = none)]
fn strict() -> Result<Strict, _> {
    Ok(Strict { known: 0 })
}

#[tokio::test]
async fn a_new_field_is_ignored_even_by_a_type_that_denies_unknown_ones() {
    let client = replying(200, r#"{"new":[{"known":2}],"known":1,"newer":null}"#).await;
    assert_eq!(client.call(StrictRoute, &()).await.unwrap().known, 1);
}

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", deny_unknown_fields)]
enum Figure {
    Circle { radius: u64 },
    Square { side: u64, colour: Option<String> },
}

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Drawing {
    id: u128,
    figures: Vec<Figure>,
    notes: Value,
    #[serde(flatten)]
    origin: support::gallery::Point,
}

callspec::define_errors! {
    struct Crowded { by: Figure }
}

#[callspec::route(auth = none, errors(Crowded))]
fn draw() -> Result<Drawing, _> {
    callspec::fail!(Crowded { by: Figure::Circle { radius: 1 } })
}

#[tokio::test]
async fn so_is_a_new_field_in_a_strict_tagged_enum_or_beside_a_flattened_struct() {
    let body = r#"{"id":18446744073709551617,"x":1,"y":2,"z":3,"notes":{"any":[1]},"figures":[
        {"kind":"Circle","radius":1,"colour":"red"},{"kind":"Square","side":2,"colour":"red","tilt":0}]}"#;
    let expected = Drawing {
        id: (1 << 64) + 1,
        figures: vec![
            Figure::Circle { radius: 1 },
            Figure::Square { side: 2, colour: Some("red".into()) },
        ],
        notes: json!({ "any": [1] }),
        origin: support::gallery::Point { x: 1, y: 2 },
    };
    assert_eq!(replying(200, body).await.call(DrawRoute, &()).await.unwrap(), expected);

    let newer_variant = replying(200, body.replace("Square", "Star")).await;
    assert_eq!(newer_variant.call(DrawRoute, &()).await.unwrap_err().code(), "UNKNOWN_ERROR");

    let body = r#"{"error":"CROWDED","data":{"by":{"kind":"Circle","radius":1,"colour":"red"}}}"#;
    let error = replying(400, body).await.call(DrawRoute, &()).await.unwrap_err();
    let CallError::Route(DrawFailure::Crowded(crowded), _) = error else { panic!("{error:?}") };
    assert_eq!(crowded.by, Figure::Circle { radius: 1 });
}

#[tokio::test]
async fn a_whole_number_may_be_written_as_a_float() {
    let read = async |body| replying(200, body).await.call(StrictRoute, &()).await;
    assert_eq!(read(r#"{"known":1.0}"#).await.unwrap().known, 1);
    assert_eq!(read(r#"{"known":1.5}"#).await.unwrap_err().code(), "UNKNOWN_ERROR");
}
