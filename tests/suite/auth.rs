//! Tokens, guards and state.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::extract::{FromRef, FromRequestParts, State};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::{Extension, Router};
use callspec::{
    Auth, Authenticate, Failure, Internalize, Options, Spec, define_errors, fail, group, route,
};
use serde_json::json;
use support::http::{Answer, chunked, request, send};
use support::log::Captures;

#[derive(Clone, Default)]
struct App {
    hook_runs: Arc<AtomicUsize>,
    region: Region,
}

#[derive(Clone, Default)]
struct Region(u8);

impl FromRef<App> for Region {
    fn from_ref(app: &App) -> Self {
        app.region.clone()
    }
}

#[derive(Clone)]
struct User(String);

impl Authenticate<App> for User {
    async fn authenticate(token: &str, _: &Parts, app: &App) -> Result<Option<Self>, Failure> {
        app.hook_runs.fetch_add(1, Ordering::Relaxed);
        match token {
            "ann" | "bob" => Ok(Some(Self(token.to_owned()))),
            "fault" => Err(io::Error::other("sessions are down")).internal()?,
            "panic" => panic!("in the hook"),
            _ => Ok(None),
        }
    }
}

define_errors! {
    #[error(status = 402)]
    struct PlanExpired;
}

/// Works with one state only, and looks at the caller.
struct PaidPlan;

impl FromRequestParts<App> for PaidPlan {
    type Rejection = Failure<PlanExpired>;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        assert!(!request.headers.contains_key("panic"), "in the guard");
        let Auth(User(name)) = Auth::from_request_parts(request, app).await?;
        if name == "ann" { Ok(Self) } else { fail!(PlanExpired) }
    }
}

/// Works with any state that has a region.
struct Local(u8);

impl<S: Sync> FromRequestParts<S> for Local
where
    Region: FromRef<S>,
{
    type Rejection = PlanExpired;

    async fn from_request_parts(_: &mut Parts, state: &S) -> Result<Self, PlanExpired> {
        Ok(Self(Region::from_ref(state).0))
    }
}

type Me = Auth<User>;

#[group(auth = User, errors(PlanExpired))]
mod account {
    use super::*;

    #[route]
    pub async fn me(Auth(user): Auth<User>) -> Result<String, _> {
        Ok(user.0)
    }

    #[route]
    pub async fn secret() -> Result<u8, _> {
        Ok(42)
    }

    #[route]
    pub async fn report(_: PaidPlan, _input: Vec<u8>, Auth(user): Auth<User>) -> Result<String, _> {
        Ok(user.0)
    }

    #[route]
    pub async fn aliased(Auth(user): Me) -> Result<String, _> {
        Ok(user.0)
    }

    #[route(auth = none)]
    pub async fn greet(user: Option<Auth<User>>) -> Result<Option<String>, _> {
        Ok(user.map(|Auth(user)| user.0))
    }

    #[route(auth = none)]
    pub async fn local(Local(region): Local) -> Result<u8, _> {
        Ok(region)
    }

    #[route(auth = none)]
    pub async fn wired(
        State(region): State<Region>,
        headers: HeaderMap,
        Extension(flag): Extension<bool>,
    ) -> Result<(u8, usize, bool), _> {
        Ok((region.0, headers.len(), flag))
    }
}

fn setup() -> (Router, App, Captures) {
    let (state, captures) = (App { region: Region(7), ..App::default() }, Captures::default());
    let options = Options::default().capture(captures.clone());
    (
        Spec::new("Test", "1")
            .routes(account::routes())
            .mount("/v1", state.clone(), options)
            .unwrap(),
        state,
        captures,
    )
}

async fn call(
    app: &Router,
    route: &str,
    authorization: Option<&str>,
    body: &'static str,
) -> Answer {
    let request = request(&format!("/v1/{route}"));
    send(
        app,
        authorization
            .into_iter()
            .fold(request, |request, value| request.header("authorization", value)),
        body,
    )
    .await
}

#[tokio::test]
async fn a_missing_or_bad_token_is_a_401_whether_or_not_the_resolver_takes_the_caller() {
    let (app, _, captures) = setup();
    for route in ["me", "secret", "aliased"] {
        for header in [
            None,
            Some("Bearer nobody"),
            Some("Bearer"),
            Some("Bearer  "),
            Some("Basic ann"),
            Some("ann"),
        ] {
            let answer = call(&app, route, header, "").await;
            assert_eq!(answer.parts(), (401, json!({ "error": "UNAUTHORIZED" })), "{header:?}");
            assert_eq!(answer.headers["www-authenticate"], r#"Bearer realm="api""#);
        }
    }
    assert!(captures.all().is_empty());
}

#[tokio::test]
async fn the_scheme_may_have_any_case_and_spacing() {
    let (app, ..) = setup();
    for header in ["Bearer ann", "bearer ann", "BEARER   ann "] {
        assert_eq!(call(&app, "me", Some(header), "").await.json(), "ann");
    }
    assert_eq!(call(&app, "aliased", Some("Bearer bob"), "").await.json(), "bob");
}

#[tokio::test]
async fn optional_auth_is_none_without_a_token_and_a_401_with_a_bad_one() {
    let (app, ..) = setup();
    assert_eq!(call(&app, "greet", None, "").await.parts(), (200, json!(null)));
    assert_eq!(call(&app, "greet", Some("Bearer ann"), "").await.json(), "ann");
    assert_eq!(call(&app, "greet", Some("Bearer nobody"), "").await.status, 401);
}

#[tokio::test]
async fn a_fault_or_panic_in_the_hook_or_a_guard_is_a_500() {
    let (app, _, captures) = setup();
    call(&app, "me", Some("Bearer fault"), "").await.trace_id();
    call(&app, "me", Some("Bearer panic"), "").await.trace_id();
    send(
        &app,
        request("/v1/report").header("authorization", "Bearer ann").header("panic", "1"),
        "[]",
    )
    .await
    .trace_id();
    assert_eq!(
        captures.all(),
        ["sessions are down", "panicked: in the hook", "panicked: in the guard"]
    );
}

#[tokio::test]
async fn a_guard_sees_the_caller_and_rejects_with_its_declared_error() {
    let (app, state, _) = setup();
    assert_eq!(call(&app, "report", Some("Bearer ann"), "[]").await.json(), "ann");
    assert_eq!(state.hook_runs.load(Ordering::Relaxed), 1);
    assert_eq!(
        call(&app, "report", Some("Bearer bob"), "[]").await.parts(),
        (402, json!({ "error": "PLAN_EXPIRED" }))
    );
}

#[tokio::test]
async fn the_token_and_the_guards_come_before_the_body_is_read() {
    let (app, ..) = setup();
    for (token, status) in [("Bearer nobody", 401), ("Bearer bob", 402)] {
        let (_never_sent, body) = chunked();
        assert_eq!(
            send(&app, request("/v1/report").header("authorization", token), body).await.status,
            status
        );
    }
}

#[tokio::test]
async fn state_headers_and_extensions_need_no_declaration() {
    let (app, _, captures) = setup();
    assert_eq!(call(&app, "local", None, "").await.json(), 7);
    assert_eq!(
        call(&app.clone().layer(Extension(true)), "wired", None, "").await.json(),
        json!([7, 1, true])
    );
    call(&app, "wired", None, "").await.trace_id();
    assert!(captures.all()[0].contains("`bool` was not found"));
}
