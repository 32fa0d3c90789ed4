//! `#[derive(Errors)]` on the enums that a code base already has.

use std::io;
use std::num::ParseIntError;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use callspec::client::{CallError, TestClient};
use callspec::{DomainError, Failure, Mcp, Options, Spec, Visibility, err, fail, group};
use serde_json::{Value, json};
use support::http::{Answer, get, post, request, send};
use support::log::Log;

const SECRET: &str = "hunter2";

/// Neither serde nor schemars knows it.
#[derive(Debug)]
pub struct Key(&'static str);

#[derive(Debug, thiserror::Error)]
#[error("the query failed")]
pub struct DbError(#[source] io::Error);

/// hunter2 is in the enum's own comment.
#[derive(Debug, thiserror::Error, callspec::Errors)]
#[serde(rename_all_fields = "camelCase")]
pub enum IssueError {
    /// The plan allows no more issues.
    #[error("hunter2 is over the quota of {max_issues}")]
    #[callspec(status = 402)]
    OverQuota { max_issues: u32 },
    #[error("hunter2 is no number")]
    #[callspec(code = "NOT_A_NUMBER")]
    Parse(#[serde(skip)] &'static str),
    /// hunter2 is in a builtin's comment.
    #[error("no project {}", .0.0)]
    #[callspec(not_found)]
    NoProject(Key),
    #[error("{user} may not")]
    #[callspec(forbidden)]
    NotAMember { user: String, key: Key },
    #[error(transparent)]
    #[callspec(internal)]
    Db(#[from] DbError),
    #[error(transparent)]
    #[callspec(internal)]
    Other(#[from] anyhow::Error),
    #[cfg(any())]
    Unmarked(Missing),
}

fn service(step: &str) -> Result<(), IssueError> {
    match step {
        "quota" => Err(IssueError::OverQuota { max_issues: 3 }),
        "parse" => Err(IssueError::Parse(SECRET)),
        "project" => Err(IssueError::NoProject(Key(SECRET))),
        "member" => Err(IssueError::NotAMember { user: SECRET.into(), key: Key(SECRET) }),
        "db" => Err(DbError(io::Error::other(SECRET)))?,
        "other" => Err(anyhow::Error::from("x".parse::<u8>().unwrap_err()).context(SECRET))?,
        _ => Ok(()),
    }
}

fn helper(step: &str) -> Result<(), Failure<IssueError>> {
    Ok(service(step)?)
}

callspec::define_errors! {
    pub type IssueFailure = IssueError;
}

fn in_union(step: &str) -> Result<(), IssueFailure> {
    Ok(service(step)?)
}

pub struct Member;

impl<S: Sync> FromRequestParts<S> for Member {
    type Rejection = IssueError;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, IssueError> {
        service(request.headers["x-step"].to_str().unwrap()).map(|()| Self)
    }
}

#[group(auth = none, errors(IssueError))]
mod issues {
    use super::*;

    #[callspec::route(mcp)]
    pub fn direct(input: String) -> Result<(), _> {
        service(&input)?; // the question mark
        Ok(())
    }

    #[callspec::route]
    pub fn by_helper(input: String) -> Result<(), _> {
        Ok(helper(&input)?)
    }

    #[callspec::route]
    pub fn by_union(input: String) -> Result<(), _> {
        Ok(in_union(&input)?)
    }

    #[callspec::route]
    pub fn by_hand(input: String) -> Result<(), _> {
        service(&input).map_err(ByHandFailure::IssueError)
    }

    #[callspec::route]
    pub fn by_guard(_: Member, _input: String) -> Result<(), _> {
        Ok(())
    }
}

fn spec() -> Spec {
    Spec::new("Test", "1").routes(issues::routes())
}

fn app(options: Options) -> axum::Router {
    let plain = async |Path(step): Path<String>| service(&step);
    let of_route = async |Path(step): Path<String>| issues::direct(step);
    axum::Router::new()
        .route("/plain/{step}", axum::routing::get(plain))
        .route("/route/{step}", axum::routing::get(of_route))
        .layer(options.layer())
        .merge(spec().mount("/v1", (), options).unwrap())
}

/// The answer to one step, by each way that the error can take.
async fn answers(app: &axum::Router, step: &str) -> Vec<Answer> {
    let mut answers = Vec::new();
    for name in ["direct", "byHelper", "byUnion", "byHand", "byGuard"] {
        let request = request(&format!("/v1/{name}")).header("x-step", step);
        answers.push(send(app, request, json!(step).to_string()).await);
    }
    answers.push(get(app, &format!("/plain/{step}")).await);
    answers.push(get(app, &format!("/route/{step}")).await);
    answers
}

#[tokio::test]
async fn each_variant_is_sent_as_it_is_marked_by_every_way() {
    let app = app(Options::default().logging(false));
    for (step, status, body) in [
        ("quota", 402, r#"{"error":"OVER_QUOTA","data":{"maxIssues":3}}"#),
        ("parse", 400, r#"{"error":"NOT_A_NUMBER"}"#),
        ("project", 404, r#"{"error":"NOT_FOUND"}"#),
        ("member", 403, r#"{"error":"FORBIDDEN"}"#),
        ("db", 500, r#"{"error":"INTERNAL_ERROR","data":{"traceId":""}}"#),
    ] {
        for answer in answers(&app, step).await {
            assert_eq!((answer.status, answer.text.as_str()), (status, body));
        }
    }
}

#[tokio::test]
async fn no_reply_document_or_tool_has_the_secret() {
    let _log = Log::start();
    let app = app(Options::default().mcp(Mcp::default()));
    let mcp = async |method: &str, params: Value| {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let request = request("/v1/mcp")
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", "2025-06-18");
        send(&app, request, message.to_string()).await
    };
    let documents = spec().documents("/v1", Visibility::All).unwrap();
    let mut seen = vec![documents.callspec(), documents.openapi()];
    seen.push(mcp("tools/list", json!({})).await.text);
    assert!(seen.iter().all(|text| text.contains("OVER_QUOTA")), "{seen:?}");

    for (step, code) in [
        ("quota", "OVER_QUOTA"),
        ("parse", "NOT_A_NUMBER"),
        ("project", "NOT_FOUND"),
        ("member", "FORBIDDEN"),
        ("db", "INTERNAL_ERROR"),
        ("other", "INTERNAL_ERROR"),
    ] {
        let mut answers = answers(&app, step).await;
        answers.push(
            mcp("tools/call", json!({ "name": "direct", "arguments": { "input": step } })).await,
        );
        assert!(answers.iter().all(|answer| answer.text.contains(code)), "{answers:?}");
        seen.extend(answers.iter().map(|answer| format!("{answer:?}")));
    }
    assert_eq!(seen.iter().find(|text| text.contains(SECRET)), None);
}

#[test]
fn only_domain_variants_are_in_the_contract() {
    let document = spec().documents("/v1", Visibility::All).unwrap().callspec();
    let mut errors =
        serde_json::from_str::<Value>(&document).unwrap()["routes"]["direct"]["errors"].take();
    let max_issues = errors["OVER_QUOTA"]["data"].take()["properties"]["maxIssues"]["type"].take();
    assert_eq!(max_issues, "integer");
    let quota = json!({ "status": 402, "data": null, "dataRequired": true, "description": "The plan allows no more issues." });
    assert_eq!(errors, json!({ "OVER_QUOTA": quota, "NOT_A_NUMBER": { "status": 400 } }));
}

#[tokio::test]
async fn an_internal_variant_is_logged_with_its_causes_and_the_line_of_the_question_mark() {
    let log = Log::start();
    let trace_id = post(&app(Options::default()), "direct", json!("db")).await.trace_id();
    let line = 1 + include_str!("derived.rs")
        .lines()
        .position(|it| it.ends_with("question mark"))
        .unwrap();
    let logged = log.line("internal error");
    for part in [&trace_id, "the query failed: hunter2", &format!("derived.rs:{line}:")] {
        assert!(logged.contains(part), "{part} in {logged}");
    }
}

#[test]
fn a_resolver_gives_the_builtin_or_internal_error_that_a_variant_stands_for() {
    use issues::{DirectFailure, direct};
    assert!(
        matches!(direct("project".into()), Err(DirectFailure::NotFound(it)) if it == err::not_found())
    );
    assert!(matches!(helper("member"), Err(Failure::Forbidden(_))));
    assert!(matches!(
        direct("quota".into()),
        Err(DirectFailure::IssueError(IssueError::OverQuota { .. }))
    ));
    let unsorted = service("project").unwrap_err();
    assert_eq!((unsorted.code(), unsorted.status().as_u16()), ("NOT_FOUND", 404));

    let Err(DirectFailure::Internal(error)) = direct("db".into()) else { panic!() };
    assert!(matches!(error.downcast_ref(), Some(IssueError::Db(_))));
    assert_eq!(error.downcast_ref::<DbError>().unwrap().to_string(), "the query failed");
    assert_eq!(error.downcast_ref::<io::Error>().unwrap().to_string(), SECRET);
    let Err(DirectFailure::Internal(error)) = direct("other".into()) else { panic!() };
    assert!(error.downcast_ref::<ParseIntError>().is_some());
}

#[tokio::test]
async fn a_hook_downcasts_to_the_cause_and_answers_with_a_variant() {
    let app = app(Options::default().handle_unhandled(|error, _| {
        let answer = match error.downcast_ref::<DbError>() {
            Some(_) => IssueError::OverQuota { max_issues: 0 },
            None => IssueError::NoProject(Key(SECRET)),
        };
        Some(answer.into())
    }));
    assert_eq!(post(&app, "direct", json!("db")).await.json()["data"], json!({ "maxIssues": 0 }));
    assert_eq!(get(&app, "/plain/other").await.parts(), (404, json!({ "error": "NOT_FOUND" })));
}

#[tokio::test]
async fn the_rust_client_gives_what_the_resolver_gave() {
    use issues::{DirectFailure, DirectRoute};
    let _log = Log::start();
    let client = TestClient::new(app(Options::default()), "/v1");
    let call = async |step: &str| match client.call(DirectRoute, &step.to_owned()).await {
        Err(CallError::Route(failure, _)) => failure,
        other => panic!("{other:?}"),
    };
    assert!(matches!(
        call("quota").await,
        DirectFailure::IssueError(IssueError::OverQuota { max_issues: 3 })
    ));
    assert!(matches!(call("parse").await, DirectFailure::IssueError(IssueError::Parse(""))));
    assert!(matches!(call("project").await, DirectFailure::NotFound(_)));
    assert!(
        matches!(call("db").await, DirectFailure::Internal(error) if error.trace_id().is_some())
    );
}

#[tokio::test]
async fn a_type_keeps_its_own_response_and_its_own_serde_form() {
    #[derive(Debug, thiserror::Error, serde::Serialize, callspec::Errors)]
    #[error("slow down")]
    #[serde(tag = "kind")]
    #[callspec(status = 429, into_response = false, crate = ::callspec)]
    struct Throttled {
        seconds: u8,
    }

    impl IntoResponse for Throttled {
        fn into_response(self) -> Response {
            axum::Json(self).into_response()
        }
    }

    #[derive(Debug, thiserror::Error, callspec::Errors)]
    #[error("broken")]
    #[callspec(internal)]
    struct Broken;

    #[callspec::route(auth = none, errors(Throttled), internal(Broken))]
    fn ping(input: bool) -> Result<(), _> {
        if input { fail!(Throttled { seconds: 1 }) } else { fail!(Broken) }
    }

    let old = axum::routing::get(async || Throttled { seconds: 1 });
    let app = support::http::mount(PingRoute).route("/old", old);
    assert_eq!(
        post(&app, "ping", true).await.json(),
        json!({ "error": "THROTTLED", "data": { "seconds": 1 } })
    );
    assert_eq!(get(&app, "/old").await.json(), json!({ "kind": "Throttled", "seconds": 1 }));
    assert_eq!(ping(false).unwrap_err().code(), "INTERNAL_ERROR");
}

#[tokio::test]
async fn a_transparent_variant_passes_on_the_marks_of_the_error_in_it() {
    #[derive(Debug, thiserror::Error, callspec::Errors)]
    enum AppError {
        #[error(transparent)]
        #[callspec(transparent)]
        Issue(#[from] IssueError),
        #[error("closed")]
        #[callspec(status = 423)]
        Closed { days: u8 },
    }

    #[callspec::route(auth = none, errors(AppError))]
    fn open(input: String) -> Result<(), _> {
        service(&input).map_err(AppError::from)?;
        fail!(AppError::Closed { days: 2 })
    }

    let app = support::http::mount(OpenRoute);
    for (step, status, body) in [
        ("quota", 402, json!({ "error": "OVER_QUOTA", "data": { "maxIssues": 3 } })),
        ("project", 404, json!({ "error": "NOT_FOUND" })),
        ("none", 423, json!({ "error": "CLOSED", "data": { "days": 2 } })),
    ] {
        assert_eq!(post(&app, "open", json!(step)).await.parts(), (status, body));
    }
    let Err(OpenFailure::Internal(error)) = open("db".into()) else { panic!() };
    assert!(
        error.downcast_ref::<IssueError>().is_some() && error.downcast_ref::<DbError>().is_some()
    );

    let read = TestClient::new(app, "/v1").call(OpenRoute, &"quota".to_owned()).await;
    let Err(CallError::Route(OpenFailure::AppError(read), _)) = read else { panic!("{read:?}") };
    assert!(matches!(read, AppError::Issue(IssueError::OverQuota { max_issues: 3 })));
}
