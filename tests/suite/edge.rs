//! The catch order, and the hooks of its last two steps.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex};

use anyhow::Context;
use axum::Router;
use callspec::{
    CallInfo, Internal, Internalize, Options, Spec, define_errors, err, fail, group, route,
};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;
use support::http::{Connection, post, serve};
use support::log::{Captures, Log};

define_errors! {
    #[error(status = 409)]
    pub struct Taken;
    pub struct Undeclared;
    pub struct Skewed { by: f64 }
}

#[derive(Serialize, JsonSchema)]
pub struct Stats {
    mean: f64,
    peak: Option<f64>,
}

#[derive(JsonSchema)]
pub struct Explosive;

impl Serialize for Explosive {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        panic!("in Serialize")
    }
}

impl<'de> Deserialize<'de> for Explosive {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        panic!("in Deserialize")
    }
}

#[group(auth = none, errors(Taken, Skewed), internal(io::Error))]
mod faults {
    use super::*;

    #[route]
    pub async fn run(input: String) -> Result<u8, _> {
        tokio::task::yield_now().await;
        match input.as_str() {
            "domain" => fail!(Taken),
            "builtin" => fail!(err::forbidden()),
            "canary" => Err(io::Error::other("canary-71"))?,
            "bare anyhow" => {
                Err(anyhow::Error::new(io::Error::from(ErrorKind::AlreadyExists))).internal()?
            }
            "chain" => Err(io::Error::from(ErrorKind::AlreadyExists))
                .context("saving")
                .context("signing up")
                .internal()?,
            "timeout" => Err(io::Error::from(ErrorKind::TimedOut))?,
            "denied" => Err(io::Error::from(ErrorKind::PermissionDenied))?,
            "panic" => panic!("after an await"),
            "bad data" => fail!(Skewed { by: f64::NAN }),
            _ => Ok(1),
        }
    }

    #[route]
    pub fn stats(input: (String, Option<String>)) -> Result<Stats, _> {
        Ok(Stats {
            mean: input.0.parse().internal()?,
            peak: input.1.map(|peak| peak.parse()).transpose().internal()?,
        })
    }

    #[route]
    pub fn grid() -> Result<BTreeMap<(u8, u8), u8>, _> {
        Ok([((1, 2), 3)].into())
    }

    #[route]
    pub fn explode_out() -> Result<Explosive, _> {
        Ok(Explosive)
    }

    #[route]
    pub fn explode_in(_input: Explosive) -> Result<(), _> {
        Ok(())
    }
}

fn app(options: Options) -> Router {
    Spec::new("Test", "1").routes(faults::routes()).mount("/v1", (), options).unwrap()
}

fn captured(options: Options) -> (Router, Captures) {
    let captures = Captures::default();
    (app(options.capture(captures.clone())), captures)
}

#[tokio::test]
async fn expected_failures_are_neither_captured_nor_logged_as_errors() {
    let (log, (app, captures)) = (Log::start(), captured(Options::default()));
    for (body, status) in
        [(json!("fine"), 200), (json!("domain"), 409), (json!("builtin"), 403), (json!(1), 400)]
    {
        assert_eq!(post(&app, "run", body).await.status, status);
    }
    assert_eq!(
        (captures.all().len(), log.lines("ERROR call").len(), log.lines("INFO").len()),
        (0, 0, 4)
    );
}

#[tokio::test]
async fn an_internal_error_is_captured_once_and_logged_under_its_id() {
    let (log, (app, captures)) = (Log::start(), captured(Options::default()));
    assert_eq!(post(&app, "run", json!("canary")).await.trace_id(), "trace-1");
    assert_eq!(captures.all(), ["canary-71"]);
    let place = include_str!("edge.rs")
        .lines()
        .position(|line| line.contains("Err(io::Error::other"))
        .unwrap()
        + 1;
    let line = log.line("canary-71");
    for part in [
        "ERROR",
        "trace_id=\"trace-1\"",
        &format!("edge.rs:{place}:"),
        "route=\"run\"",
        "method=\"POST\"",
        "path=\"/v1/run\"",
    ] {
        assert!(line.contains(part), "{part} in {line}");
    }
}

#[tokio::test]
async fn without_a_capture_a_random_id_finds_the_whole_chain_in_the_log() {
    let (log, app) = (Log::start(), app(Options::default()));
    let mut ids = HashSet::new();
    for _ in 0..50 {
        let id = post(&app, "run", json!("chain")).await.trace_id();
        assert!(log.line(&id).contains("signing up: saving: entity already exists"));
        assert!(id.len() == 32 && ids.insert(id));
    }
}

#[tokio::test]
async fn handle_unhandled_answers_only_within_the_contract() {
    let options = Options::default().handle_unhandled(|error, call| {
        assert_eq!(
            (call.method().as_str(), call.path(), call.route()),
            ("POST", "/v1/run", Some("run"))
        );
        match error.downcast_ref::<io::Error>()?.kind() {
            ErrorKind::AlreadyExists => Some(Taken.into()),
            ErrorKind::TimedOut => Some(err::service_unavailable().into()),
            ErrorKind::PermissionDenied => Some(Undeclared.into()),
            _ => None,
        }
    });
    let (log, (app, captures)) = (Log::start(), captured(options));
    for (step, status, code) in [
        ("chain", 409, "TAKEN"),
        ("bare anyhow", 409, "TAKEN"),
        ("timeout", 503, "SERVICE_UNAVAILABLE"),
    ] {
        assert_eq!(
            post(&app, "run", json!(step)).await.parts(),
            (status, json!({ "error": code }))
        );
    }
    assert!(captures.all().is_empty() && log.lines("ERROR call").is_empty());
    post(&app, "run", json!("denied")).await.trace_id();
    post(&app, "run", json!("canary")).await.trace_id();
    assert_eq!(captures.all(), ["permission denied", "canary-71"]);
}

#[tokio::test]
async fn log_unhandled_replaces_the_error_line_only() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let options = Options::default().log_unhandled({
        let seen = seen.clone();
        move |error, _, id| seen.lock().unwrap().push(format!("{id} {error:#}"))
    });
    let (log, (app, captures)) = (Log::start(), captured(options));
    post(&app, "run", json!("canary")).await;
    assert_eq!(
        (seen.lock().unwrap().clone(), captures.all().len()),
        (vec!["trace-1 canary-71".to_owned()], 1)
    );
    assert!(log.line("").contains("status=500"));
}

#[tokio::test]
async fn with_logging_off_and_no_hooks_the_id_is_empty() {
    let log = Log::start();
    assert_eq!(
        post(&app(Options::default().logging(false)), "run", json!("canary")).await.trace_id(),
        ""
    );
    assert_eq!(
        post(&captured(Options::default().logging(false)).0, "run", json!("canary"))
            .await
            .trace_id(),
        "trace-1"
    );
    assert!(log.lines("").is_empty());
}

#[tokio::test]
async fn output_that_json_cannot_hold_is_a_whole_500() {
    let (app, captures) = captured(Options::default());
    assert_eq!(
        post(&app, "stats", json!(["1", null])).await.json(),
        json!({ "mean": 1.0, "peak": null })
    );
    post(&app, "stats", json!(["NaN", null])).await.trace_id();
    post(&app, "stats", json!(["1", "inf"])).await.trace_id();
    post(&app, "grid", "").await.trace_id();
    post(&app, "run", json!("bad data")).await.trace_id();
    let causes = [
        "in `mean`: NaN is not a JSON number",
        "in `peak`: inf is not a JSON number",
        "key must be a string",
        "in `by`: NaN is not a JSON number",
    ];
    assert_eq!(
        captures.all(),
        causes.map(|cause| format!("the value cannot be written as JSON: {cause}"))
    );
}

#[tokio::test]
async fn after_a_panic_the_connection_serves_the_next_call() {
    let (app, captures) = captured(Options::default());
    let mut connection = Connection::open(serve(app).await).await;
    connection.send("/v1/run", "\"panic\"").await;
    assert_eq!(connection.receive().await.trace_id(), "trace-1");
    connection.send("/v1/run", "\"fine\"").await;
    assert_eq!(connection.receive().await.status, 200);
    assert_eq!(captures.all(), ["panicked: after an await"]);
}

#[tokio::test]
async fn a_panic_in_serde_is_a_500() {
    let (app, captures) = captured(Options::default());
    post(&app, "explodeOut", "").await.trace_id();
    post(&app, "explodeIn", "null").await.trace_id();
    assert_eq!(captures.all(), ["panicked: in Serialize", "panicked: in Deserialize"]);
}

#[tokio::test]
async fn a_panic_in_any_hook_loses_neither_the_reply_nor_the_cause() {
    let options = Options::default()
        .handle_unhandled(|_, _| panic!("in a hook"))
        .capture(|_: &Internal, _: &CallInfo| -> String { panic!("in a hook") })
        .log_unhandled(|_, _, _| panic!("in a hook"))
        .on_call(|_| panic!("in a hook"));
    let log = Log::start();
    let id = post(&app(options), "run", json!("canary")).await.trace_id();
    assert!(log.line(&id).contains("canary-71"));
    assert_eq!(log.lines("hook panicked").len(), 4);
}
