//! Headers on the way in and on the way out.

use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use callspec::{
    CallInfo, Cookie, Failure, Headers, Internal, Internalize, Options, ResponseHeaders,
};
use callspec::{SameSite, Spec, err, route};
use serde_json::json;
use support::http::{mount, mount_with, post, request, send};
use support::log::Captures;
use support::office::accounts::{Login, Tenant, routes::sign_in};

use super::{as_ann, call_tool, office, tool_message};

#[tokio::test]
async fn headers_arrive_with_their_types() {
    let request = || as_ann("tenant").header("X-Tenant", "007").header("x-other", "x");
    let answer =
        send(&office(), request().header("x-labels", "a, 007").header("x-labels", "c"), "{}").await;
    assert_eq!(answer.json(), json!({ "x-tenant": 7, "x-labels": ["a", "007", "c"] }));
    assert_eq!(answer.headers["x-seen-tenant"], "7");
    let over_mcp =
        call_tool(&office(), as_ann("mcp").header("x-tenant", 7), "tenant", json!({})).await;
    assert_eq!(over_mcp, json!({ "x-tenant": 7 }));
}

#[tokio::test]
async fn a_bad_header_is_refused_under_its_name() {
    let cases: [(&[&[u8]], _); 5] = [
        (&[], "is required"),
        (&[b"0"], "must be at least 1"),
        (&[b"seven"], "must be a whole number"),
        (&[b"1", b"2"], "must be given once"),
        (&[b"\xFF"], "must be UTF-8 text"),
    ];
    for (values, message) in cases {
        let request = values
            .iter()
            .fold(as_ann("tenant"), |request, value| request.header("x-tenant", *value));
        assert_eq!(
            send(&office(), request, "{}").await.errors(400),
            json!({ "x-tenant": message })
        );
    }
}

pub struct InTenant;

impl<S: Sync> FromRequestParts<S> for InTenant {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Failure> {
        let Headers(tenant) = Headers::<Tenant>::from_request_parts(request, state).await?;
        ResponseHeaders::from_request_parts(request, state)
            .await?
            .insert("x-guard", tenant.x_tenant);
        if tenant.x_tenant == 1 { Ok(Self) } else { Err(err::forbidden().into()) }
    }
}

#[tokio::test]
async fn a_guard_reads_only_headers_that_are_in_the_contract() {
    type TenantHeaders = Headers<Tenant>;

    #[route(auth = none, guards(TenantHeaders, InTenant))]
    fn declared() -> Result<(), _> {
        Ok(())
    }

    #[route(auth = none, guards(InTenant))]
    fn undeclared() -> Result<(), _> {
        Ok(())
    }

    let captures = Captures::default();
    let spec = Spec::new("T", "1").route(DeclaredRoute).route(UndeclaredRoute);
    let app = spec.mount("/v1", (), Options::default().capture(captures.clone())).unwrap();
    for (tenant, status) in [("1", 200), ("2", 403)] {
        let answer = send(&app, request("/v1/declared").header("x-tenant", tenant), "{}").await;
        assert_eq!((answer.status, answer.headers["x-guard"].to_str().unwrap()), (status, tenant));
    }
    send(&app, request("/v1/undeclared").header("x-tenant", 1), "{}").await.trace_id();
    assert!(captures.all()[0].contains("add it to `guards(..)`"));
}

#[test]
fn mount_refuses_what_a_header_cannot_hold() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    #[expect(dead_code)]
    struct Nested {
        login: Login,
    }

    #[route(auth = none, guards(Headers<Nested>))]
    fn nested() -> Result<(), _> {
        Ok(())
    }

    #[route(auth = none, guards(Headers<String>))]
    fn bare() -> Result<(), _> {
        Ok(())
    }

    let spec = Spec::<()>::new("T", "1").route(NestedRoute).route(BareRoute);
    let problems = spec.documents("/v1", Default::default()).unwrap_err().to_string();
    assert!(
        problems.contains("`login` is nested") && problems.contains("not a struct"),
        "{problems}"
    );
}

#[tokio::test]
async fn a_cookie_is_safe_by_default_and_a_failure_has_its_headers() {
    let signed_in = post(&office(), "signIn", json!({ "name": "ann", "password": "secret" })).await;
    assert_eq!(
        signed_in.headers["set-cookie"],
        "session=ann; HttpOnly; SameSite=Lax; Secure; Path=/"
    );
    assert_eq!(signed_in.headers["cache-control"], "no-store");
    let refused = post(&office(), "signIn", json!({ "name": "ann", "password": "" })).await;
    assert_eq!((refused.status, refused.headers["x-attempts-left"].as_bytes()), (403, &b"2"[..]));
    let signed_out = send(&office(), as_ann("signOut"), "{}").await;
    assert!(signed_out.headers["set-cookie"].to_str().unwrap().ends_with("Max-Age=0"));
}

#[tokio::test]
async fn a_test_calls_a_resolver_with_headers_directly() {
    let headers = ResponseHeaders::new();
    sign_in(Login { name: "bob".into(), password: "secret".into() }, headers.clone())
        .await
        .unwrap();
    assert!(headers.to_map()["set-cookie"].to_str().unwrap().starts_with("session=bob;"));
}

#[route(auth = none, mcp)]
fn set(input: (String, String), headers: ResponseHeaders) -> Result<(), _> {
    headers.insert("x-first", "set");
    let cookie =
        Cookie::new("note", "x").max_age(Duration::from_secs(9)).same_site(SameSite::Strict);
    match input.0.as_str() {
        "value" => headers.set_cookie(Cookie::new("note", input.1)),
        "name" => headers.set_cookie(Cookie::new(input.1, "x")),
        "path" => headers.set_cookie(cookie.path(input.1)),
        "fail" => Err(input.1).internal()?,
        name => headers.insert(name, input.1),
    }
    Ok(())
}

#[tokio::test]
async fn a_line_break_stays_text_or_is_refused() {
    let (captures, text) = (Captures::default(), "canary\r\nset-cookie: admin=1; Domain=x");
    let app = mount_with(SetRoute, Options::default().capture(captures.clone()));
    let kept = post(&app, "set", json!(["value", text])).await;
    let cookies: Vec<_> = kept.headers.get_all("set-cookie").iter().collect();
    assert!(
        matches!(cookies[..], [only] if only.as_bytes().starts_with(b"note=canary%0D%0Aset-cookie%3A%20admin%3D1%3B%20Domain%3Dx;"))
    );

    let long = "x".repeat(5000);
    for input in [
        ("x-note", text),
        ("path", text),
        ("content-length", "1"),
        ("value", &long),
        ("a b", "c"),
        ("name", "a=b"),
        ("fail", ""),
    ] {
        let refused = post(&app, "set", json!(input)).await;
        refused.trace_id();
        assert!(!refused.headers.contains_key("x-first"), "{input:?}");
    }
    assert!(captures.all().len() == 7 && !captures.all().concat().contains("canary"));
}

#[tokio::test]
async fn mcp_sets_headers_but_no_cookie() {
    let message = tool_message("set", &json!({ "input": ["value", "x"] }));
    let answer = send(&mount(SetRoute), request("/v1/mcp"), message).await;
    assert!(answer.headers["x-first"] == "set" && !answer.headers.contains_key("set-cookie"));
}

#[tokio::test]
async fn error_hooks_see_the_request() {
    #[route(auth = none)]
    fn boom() -> Result<(), _> {
        panic!("boom")
    }

    let capture = |_: &Internal, call: &CallInfo| {
        assert!(!format!("{call:?}").contains("r-7"));
        format!("{:?} {:?}", call.headers()["x-request-id"], call.extensions().get::<u8>())
    };
    let options = Options::default().capture(capture);
    let plain = axum::routing::post(async || Err::<(), _>("boom").internal());
    let app = mount_with(BoomRoute, options.clone()).route("/plain", plain).layer(options.layer());
    for path in ["/v1/boom", "/plain"] {
        let answer =
            send(&app, request(path).header("x-request-id", "r-7").extension(9_u8), "{}").await;
        assert_eq!(answer.trace_id(), "\"r-7\" Some(9)");
    }
}
