//! Guards, wrappers and timeouts, on HTTP and MCP alike.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::{FromRequestParts, State};
use axum::http::request::{Builder, Parts};
use callspec::{Around, Auth, Authenticate, Call, Failure, Reply, ResponseHeaders, Spec};
use callspec::{Cookie, define_errors, fail, group, route};
use serde_json::{Value, json};
use support::http::{request, send};
use support::log::{Captures, Log};
use tokio::time::sleep;

use super::{Journal, begin, call_tool, tool_message};

#[derive(Clone, Default)]
pub struct Bank {
    journal: Journal,
    kept: Arc<Mutex<HashMap<String, Reply>>>,
}

/// Not `Clone`, which a wrapper does not need.
pub struct User(String);

impl Authenticate<Bank> for User {
    async fn authenticate(token: &str, _: &Parts, _: &Bank) -> Result<Option<Self>, Failure> {
        Ok(Some(Self(token.into())))
    }
}

define_errors! {
    #[error(status = 403)]
    pub struct Frozen;
    #[error(status = 422)]
    pub struct TooMuch;
}

pub struct Unfrozen;

impl FromRequestParts<Bank> for Unfrozen {
    type Rejection = Frozen;

    async fn from_request_parts(request: &mut Parts, _: &Bank) -> Result<Self, Frozen> {
        if request.headers.contains_key("x-frozen") { Err(Frozen) } else { Ok(Self) }
    }
}

pub struct Audit;

impl Around<Bank> for Audit {
    type Rejection = Failure;

    async fn around(call: Call<'_>, bank: &Bank) -> Result<Reply, Failure> {
        let (route, user) = (call.route(), call.caller::<User>().unwrap().0.clone());
        let (input, headers) = (call.input_json(), call.response_headers());
        let reply = call.run().await;
        headers.insert("x-audited", "yes");
        let end = if reply.is_cancelled() { "cancelled" } else { reply.code().unwrap_or("ok") };
        bank.journal.note(format!("audit {user} {route} {input} {end}"));
        Ok(reply)
    }
}

pub struct Replay;

impl Around<Bank> for Replay {
    type Rejection = Failure<TooMuch>;

    async fn around(call: Call<'_>, bank: &Bank) -> Result<Reply, Failure<TooMuch>> {
        match call.input::<u32>() {
            Some(1000..) => fail!(TooMuch),
            Some(999) => panic!("in a wrapper"),
            _ => {}
        }
        let key = call.request().headers["idempotency-key"].to_str().unwrap();
        if let Some(kept) = bank.kept.lock().unwrap().get(key) {
            return Ok(kept.clone());
        }
        let reply = call.run().await;
        bank.kept.lock().unwrap().insert(key.to_owned(), reply.clone());
        Ok(reply)
    }
}

#[group(auth = User, errors(Frozen), guards(Unfrozen), around(Audit), mcp, timeout = Duration::from_secs(5))]
mod routes {
    use super::*;

    /// Takes as many seconds as the amount.
    #[route(errors(TooMuch), around(Replay))]
    pub async fn pay(
        input: u32,
        Auth(user): Auth<User>,
        headers: ResponseHeaders,
        State(bank): State<Bank>,
    ) -> Result<String, _> {
        bank.journal.note("debit");
        headers.insert("x-receipt", input);
        headers.set_cookie(Cookie::new("paid", "yes"));
        assert!(input != 0, "nothing to pay");
        sleep(Duration::from_secs(input.into())).await;
        bank.journal.note("credit");
        Ok(format!("{} paid {input}", user.0))
    }

    #[route(errors(TooMuch), around(Replay))]
    pub fn balance() -> Result<u32, _> {
        Ok(7)
    }

    #[route]
    pub fn scribble(headers: ResponseHeaders) -> Result<(), _> {
        headers.insert("x-note", "two\nlines");
        Ok(())
    }

    #[route(read_only)]
    pub async fn search(State(bank): State<Bank>) -> Result<(), _> {
        sleep(Duration::from_secs(1)).await;
        bank.journal.note("searched");
        Ok(())
    }
}

fn bank() -> (Router, Journal, Captures) {
    let (bank, captures) = (Bank::default(), Captures::default());
    let (journal, options) =
        (bank.journal.clone(), bank.journal.options().capture(captures.clone()));
    (
        Spec::new("Bank", "1").routes(routes::routes()).mount("/v1", bank, options).unwrap(),
        journal,
        captures,
    )
}

fn keyed(route: &str, key: &str) -> Builder {
    request(&format!("/v1/{route}"))
        .header("authorization", "Bearer ann")
        .header("idempotency-key", key)
}

#[derive(Clone, Copy)]
enum Way {
    Http,
    Mcp,
}

const WAYS: [Way; 2] = [Way::Http, Way::Mcp];

impl Way {
    fn payment(self, key: &str, amount: u32) -> (Builder, String) {
        match self {
            Self::Http => (keyed("pay", key), amount.to_string()),
            Self::Mcp => (keyed("mcp", key), tool_message("pay", &json!({ "input": amount }))),
        }
    }

    async fn pay(self, app: &Router, key: &str, amount: u32) -> Value {
        match self {
            Self::Http => send(app, keyed("pay", key), amount.to_string()).await.json(),
            Self::Mcp => call_tool(app, keyed("mcp", key), "pay", json!({ "input": amount })).await,
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_key_is_replayed_and_each_call_is_audited_by_either_way() {
    for (first, second) in [(Way::Http, Way::Mcp), (Way::Mcp, Way::Http)] {
        let (app, journal, _) = bank();
        assert_eq!(
            [first.pay(&app, "k", 1).await, second.pay(&app, "k", 1).await],
            ["ann paid 1"; 2]
        );
        let audit = "audit ann pay 1 ok";
        assert_eq!(journal.all(), ["debit", "credit", audit, "success -", audit, "success -"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_replay_has_the_headers_of_the_first_reply_but_not_its_cookie() {
    let (app, ..) = bank();
    for has_cookie in [true, false] {
        let headers = send(&app, keyed("pay", "k"), "1").await.headers;
        assert!(headers["x-receipt"] == "1" && headers["x-audited"] == "yes");
        assert_eq!(headers.contains_key("set-cookie"), has_cookie);
    }
}

#[tokio::test(start_paused = true)]
async fn wrappers_run_to_their_end_after_a_hang_up() {
    for way in WAYS {
        let (app, journal, _) = bank();
        let (request, body) = way.payment("k", 1);
        drop(begin(&app, request, &body));
        journal.wait_for("undelivered -", 1).await;
        assert_eq!(journal.all(), ["debit", "credit", "audit ann pay 1 ok", "undelivered -"]);
        assert_eq!((way.pay(&app, "k", 1).await, journal.count("debit")), (json!("ann paid 1"), 1));
    }
}

#[tokio::test(start_paused = true)]
async fn a_read_only_resolver_is_stopped_but_still_audited() {
    let (app, journal, _) = bank();
    drop(begin(&app, keyed("search", "k"), "{}"));
    sleep(Duration::from_secs(2)).await;
    assert_eq!(journal.all(), ["audit ann search {} cancelled", "cancelled -"]);
}

#[tokio::test(start_paused = true)]
async fn a_panic_is_a_reply_that_is_captured_once() {
    for way in WAYS {
        let (app, journal, captures) = bank();
        let failure = json!({ "error": "INTERNAL_ERROR", "data": { "traceId": "trace-1" } });
        assert_eq!(
            [way.pay(&app, "k", 0).await, way.pay(&app, "k", 0).await],
            [failure.clone(), failure]
        );
        assert_eq!(
            (journal.count("debit"), journal.count("audit ann pay 0 INTERNAL_ERROR")),
            (1, 2)
        );

        assert_eq!(way.pay(&app, "other", 999).await["error"], "INTERNAL_ERROR");
        assert_eq!(journal.count("audit ann pay 999 INTERNAL_ERROR"), 1);
        assert_eq!(captures.all(), ["panicked: nothing to pay", "panicked: in a wrapper"]);
    }
}

#[tokio::test(start_paused = true)]
async fn guards_and_the_check_come_before_the_wrappers_and_a_group_is_outside() {
    let (app, journal, _) = bank();
    assert_eq!(
        send(&app, keyed("pay", "k").header("x-frozen", 1), "x").await.json()["error"],
        "FROZEN"
    );
    send(&app, keyed("pay", "k"), "-1").await.errors(400);
    assert_eq!(
        send(&app, keyed("pay", "k"), "1000").await.parts(),
        (422, json!({ "error": "TOO_MUCH" }))
    );
    let ends = [
        "failure FROZEN",
        "failure VALIDATION_ERROR",
        "audit ann pay 1000 TOO_MUCH",
        "failure TOO_MUCH",
    ];
    assert_eq!(journal.all(), ends);
}

#[tokio::test(start_paused = true)]
async fn the_reply_of_another_route_is_not_sent() {
    let (app, _, captures) = bank();
    assert_eq!(send(&app, keyed("balance", "k"), "").await.json(), 7);
    send(&app, keyed("pay", "k"), "1").await.trace_id();
    assert!(captures.all()[0].contains("a reply of `balance`"));
}

#[tokio::test(start_paused = true)]
async fn a_timed_out_debit_gets_its_credit_and_is_reported_as_timed_out() {
    for way in WAYS {
        let (log, (app, journal, _)) = (Log::start(), bank());
        assert_eq!(way.pay(&app, "k", 6).await["error"], "SERVICE_UNAVAILABLE");
        assert_eq!(journal.all(), ["debit"]);
        sleep(Duration::from_secs(2)).await;
        assert_eq!(
            journal.all(),
            ["debit", "credit", "audit ann pay 6 ok", "timed_out SERVICE_UNAVAILABLE"]
        );
        let line = log.line("callspec: method=");
        assert!(
            line.contains("status=503") && line.contains("outcome=timed_out late_result=success"),
            "{line}"
        );
        assert_eq!(way.pay(&app, "k", 6).await, "ann paid 6");
    }
}

#[tokio::test(start_paused = true)]
async fn a_timeout_sends_the_headers_so_far() {
    let answer = send(&bank().0, keyed("pay", "k"), "6").await;
    assert!(answer.status == 503 && answer.headers.contains_key("set-cookie"));
}

#[tokio::test]
async fn a_wrapper_sees_the_failure_of_a_header_that_cannot_be_sent() {
    let (app, journal, captures) = bank();
    send(&app, keyed("scribble", "k"), "{}").await.trace_id();
    assert_eq!(journal.all(), ["audit ann scribble {} INTERNAL_ERROR", "internal INTERNAL_ERROR"]);
    assert_eq!(captures.all().len(), 1);
}
