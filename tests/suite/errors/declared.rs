//! What `define_errors!` makes, and how failures travel up by `?`.

use std::io;

use callspec::{
    DomainError, Failure, Internalize, Options, Spec, Visibility, define_errors, err, fail, route,
};
use serde_json::{Value, json};
use support::gallery::Behind;
use support::http::{mount, mount_with, post};

#[derive(Clone, Debug, PartialEq, serde::Serialize, schemars::JsonSchema)]
pub struct Quota {
    limit: u32,
}

define_errors! {
    /// That email already has an account.
    ///
    /// Sign in instead.
    #[error(status = 409)]
    #[derive(Clone, Debug, PartialEq)]
    #[serde(rename_all = "camelCase")]
    pub struct UserExists {
        pub email_address: String,
        #[serde(skip)]
        pub row: u64,
        #[cfg(any())]
        pub absent: Missing,
    }

    #[serde(rename_all_fields = "camelCase")]
    pub enum SignupError {
        SignupClosed,
        #[cfg(any())]
        Absent(Missing),
        #[error(status = 402)]
        QuotaReached(Option<Quota>),
        #[error(status = 422, code = "PWNED")]
        #[serde(rename = "ignored")]
        #[schemars(rename = "ignored too")]
        Breached { times_seen: u32 },
        Reserved(&'static str),
    }

    #[cfg(any())]
    pub struct Absent(Missing);

    #[derive(serde::Serialize)]
    pub struct Wait(Option<u8>);

    pub type CheckoutFailure = UserExists | billing::Error as Billing | internal(io::Error);
}

pub mod billing {
    callspec::define_errors! {
        #[error(code = "DECLINED")]
        pub struct Error;
    }
}

fn exists() -> UserExists {
    UserExists { email_address: "a@example.com".into(), row: 7 }
}

fn helper(step: &str) -> Result<(), Failure<SignupError>> {
    bare_helper(step)?;
    match step {
        "closed" => fail!(SignupError::SignupClosed),
        "no quota" => fail!(SignupError::QuotaReached(None)),
        "quota" => fail!(SignupError::QuotaReached(Some(Quota { limit: 3 }))),
        "pwned" => fail!(SignupError::Breached { times_seen: 2 }),
        "reserved" => fail!(SignupError::Reserved("admin")),
        _ => Ok(()),
    }
}

fn bare_helper(step: &str) -> Result<(), Failure> {
    if step == "missing" { Err(err::not_found().into()) } else { Ok(()) }
}

fn service(step: &str) -> Result<(), CheckoutFailure> {
    bare_helper(step)?;
    match step {
        "exists" => fail!(exists()),
        "declined" => fail!(billing::Error),
        "disk" => Err(io::Error::other("disk full"))?,
        _ => Ok(()),
    }
}

#[route(auth = none, errors(UserExists, SignupError, billing::Error as Billing, Behind, Wait))]
fn register(input: String) -> Result<(), RegisterFailure> {
    helper(&input)?;
    service(&input)?;
    match input.as_str() {
        "behind" => Err(Behind { seq: 1 })?,
        "wait" => fail!(Wait(None)),
        "wait 3" => fail!(Wait(Some(3))),
        _ => Ok(()),
    }
}

#[route(auth = none, errors(billing::Error))]
fn charge(input: bool) -> ChargeResult<u8> {
    if input { fail!(billing::Error) } else { Ok("x".parse::<u8>().internal()?) }
}

#[route(auth = none, errors(Wait, billing::Error as Declined))]
fn renew(input: bool) -> Result<u8, _> {
    charge(input).map_err(ChargeFailure::widen)
}

#[tokio::test]
async fn a_failure_from_any_depth_arrives_with_its_code_and_data() {
    let app = mount(RegisterRoute);
    for (step, status, body) in [
        ("exists", 409, r#"{"error":"USER_EXISTS","data":{"emailAddress":"a@example.com"}}"#),
        ("closed", 400, r#"{"error":"SIGNUP_CLOSED"}"#),
        ("no quota", 402, r#"{"error":"QUOTA_REACHED"}"#),
        ("quota", 402, r#"{"error":"QUOTA_REACHED","data":{"limit":3}}"#),
        ("pwned", 422, r#"{"error":"PWNED","data":{"timesSeen":2}}"#),
        ("reserved", 400, r#"{"error":"RESERVED","data":"admin"}"#),
        ("declined", 400, r#"{"error":"DECLINED"}"#),
        ("behind", 409, r#"{"error":"BEHIND","data":{"seq":1}}"#),
        ("wait", 400, r#"{"error":"WAIT"}"#),
        ("wait 3", 400, r#"{"error":"WAIT","data":3}"#),
        ("missing", 404, r#"{"error":"NOT_FOUND"}"#),
    ] {
        let answer = post(&app, "register", json!(step)).await;
        assert_eq!((answer.status, answer.text.as_str()), (status, body));
    }
    post(&app, "register", json!("disk")).await.trace_id();
}

#[test]
fn a_resolver_is_a_plain_function_whose_failures_can_be_matched() {
    let result: RegisterResult = register("exists".into());
    let failure = result.unwrap_err();
    assert_eq!((failure.code(), failure.status().as_u16()), ("USER_EXISTS", 409));
    assert!(matches!(failure, RegisterFailure::UserExists(error) if error == exists()));
    assert!(matches!(register("declined".into()), Err(RegisterFailure::Billing(billing::Error))));
    assert!(matches!(register("missing".into()), Err(RegisterFailure::NotFound(_))));

    let Err(RegisterFailure::Internal(error)) = register("disk".into()) else { panic!() };
    assert_eq!(error.downcast_ref::<io::Error>().unwrap().to_string(), "disk full");
    let line =
        include_str!("declared.rs").lines().nth(error.location().unwrap().line() as usize - 1);
    assert!(line.unwrap().contains("io::Error::other"));
}

#[test]
fn widen_carries_domain_and_internal_failures_to_another_route() {
    assert!(matches!(renew(true), Err(RenewFailure::Declined(_))));
    assert!(
        matches!(renew(false), Err(RenewFailure::Internal(error)) if error.downcast_ref::<std::num::ParseIntError>().is_some())
    );
}

#[test]
fn errors_are_ordinary_rust_errors() {
    let boxed: Box<dyn std::error::Error> = exists().into();
    assert_eq!(boxed.to_string(), "USER_EXISTS: That email already has an account.");
    assert_eq!(
        (
            SignupError::SignupClosed.to_string().as_str(),
            SignupError::QuotaReached(None).status().as_u16()
        ),
        ("SIGNUP_CLOSED", 402)
    );
    assert_eq!(
        format!("{:#}", anyhow::Error::from(service("disk").unwrap_err())),
        "INTERNAL_ERROR: disk full"
    );
    assert_eq!(json!(Wait(Some(1))), 1);
}

#[test]
fn the_contract_has_each_code_with_its_data_and_doc_comment() {
    let documents = Spec::<()>::new("Test", "1")
        .route(RegisterRoute)
        .documents("/v1", Visibility::Public)
        .unwrap();
    let errors = serde_json::from_str::<Value>(&documents.callspec()).unwrap()["routes"]["register"]["errors"].take();
    let expected = json!({
        "status": 409,
        "data": { "type": "object", "properties": { "emailAddress": { "type": "string" } }, "required": ["emailAddress"] },
        "dataRequired": true,
        "description": "That email already has an account.\n\nSign in instead.",
    });
    assert_eq!(errors["USER_EXISTS"], expected);
    assert_eq!(errors["SIGNUP_CLOSED"], json!({ "status": 400 }));
    assert_eq!(
        (&errors["QUOTA_REACHED"]["dataRequired"], &errors["QUOTA_REACHED"]["data"]["$ref"]),
        (&json!(false), &json!("#/$defs/Quota"))
    );
    assert_eq!(errors["WAIT"]["data"]["type"], "integer");
    assert_eq!(errors["PWNED"]["data"]["required"], json!(["timesSeen"]));
    assert_eq!(errors.as_object().unwrap().len(), 8);
}

#[tokio::test]
async fn attributes_behind_cfg_attr_count_where_their_condition_holds() {
    define_errors! {
        #[cfg_attr(test, error(status = 409), derive(Debug, serde::Serialize))]
        #[cfg_attr(not(test), error(status = 410))]
        #[cfg_attr(any(), serde(rename_all = "UPPERCASE"))]
        struct Moved {
            #[cfg_attr(test, cfg_attr(all(), serde(rename = "to")))]
            target: u8,
            #[cfg_attr(true, serde(skip))]
            secret: u8,
        }
    }

    #[route(auth = none, errors(Moved))]
    fn find() -> Result<(), _> {
        fail!(Moved { target: 1, secret: 2 })
    }

    let app = Spec::new("Test", "1").route(FindRoute).mount("/v1", (), Default::default());
    let answer = post(&app.unwrap(), "find", "{}").await;
    assert_eq!((answer.status, &answer.json()["data"]), (409, &json!({ "to": 1 })));
    assert_eq!(json!(Moved { target: 1, secret: 2 }), json!({ "to": 1 }));
}

#[tokio::test]
async fn a_hook_cannot_answer_with_another_error_of_the_same_code() {
    mod a {
        callspec::define_errors! { pub struct Busy { pub retry: u8 } }
    }
    mod b {
        callspec::define_errors! { pub struct Busy; }
    }

    #[route(auth = none, errors(a::Busy))]
    fn work(input: String) -> Result<(), _> {
        fail!(err::internal(input))
    }

    let options = Options::default().logging(false).handle_unhandled(|error, _| {
        Some(if format!("{error:#}") == "a" { a::Busy { retry: 1 }.into() } else { b::Busy.into() })
    });
    let app = mount_with(WorkRoute, options);
    let declared = post(&app, "work", json!("a")).await;
    assert_eq!(declared.parts(), (400, json!({ "error": "BUSY", "data": { "retry": 1 } })));
    assert_eq!(post(&app, "work", json!("b")).await.trace_id(), "");
}

#[test]
fn a_value_becomes_an_internal_failure_with_its_place() {
    let (error, line) = (err::internal(io::Error::other("disk full")), line!());
    assert_eq!(error.downcast_ref::<io::Error>().unwrap().to_string(), "disk full");
    assert_eq!(error.location().map(|at| (at.file(), at.line())), Some((file!(), line)));
    assert_eq!(format!("{:#}", err::internal("no rows")), "no rows");
}

#[tokio::test]
async fn a_field_may_name_self() {
    define_errors! {
        #[derive(serde::Serialize, schemars::JsonSchema)]
        struct Cycle { next: Option<Box<Self>> }
    }

    #[route(auth = none, errors(Cycle))]
    fn walk() -> Result<(), _> {
        fail!(Cycle { next: Some(Box::new(Cycle { next: None })) })
    }

    let answer = post(&mount(WalkRoute), "walk", "{}").await;
    assert_eq!(answer.json()["data"], json!({ "next": { "next": null } }));
}

#[tokio::test]
async fn data_that_can_only_be_written_is_served_with_the_client_feature_on() {
    #[derive(serde::Serialize)]
    #[serde(remote = "std::ops::Range<u8>")]
    struct RangeDef {
        start: u8,
        end: u8,
    }

    #[serde_with::serde_as]
    #[derive(Debug, thiserror::Error, callspec::Errors)]
    #[error("one way")]
    #[callspec(status = 422)]
    struct OneWay {
        #[serde(with = "RangeDef")]
        #[schemars(with = "Value")]
        range: std::ops::Range<u8>,
        #[serde_as(as = "serde_with::DisplayFromStr")]
        #[schemars(with = "String")]
        kind: io::ErrorKind,
    }

    #[route(auth = none, errors(OneWay))]
    fn send() -> Result<(), _> {
        fail!(OneWay { range: 1..2, kind: io::ErrorKind::TimedOut })
    }

    let answer = post(&mount(SendRoute), "send", "{}").await;
    assert_eq!(
        answer.json()["data"],
        json!({ "range": { "start": 1, "end": 2 }, "kind": "timed out" })
    );
}
