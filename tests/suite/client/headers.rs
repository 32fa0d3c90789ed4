//! Credentials, typed headers and cookies, in both clients.

use std::collections::BTreeMap;
use std::error::Error;

use axum::http::HeaderMap;
use callspec::client::{Client, TestClient};
use callspec::{Options, ResponseHeaders, Spec, route};
use opentelemetry::trace::{TraceContextExt, TracerProvider};
use serde_json::json;
use support::http::mount;
use support::office::accounts::routes::{SignInRoute, SignOutRoute, TenantRoute, WhoAmIRoute};
use support::office::accounts::{Login, Tenant};
use tracing::Instrument;
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::layer::SubscriberExt;

use super::{as_ann, both, office};

fn login(password: &str) -> Login {
    Login { name: "ann".into(), password: password.into() }
}

#[route(auth = none)]
fn sent(input: String, headers: HeaderMap) -> Result<Option<String>, _> {
    Ok(headers.get(input).map(|value| String::from_utf8_lossy(value.as_bytes()).into()))
}

async fn header(client: &Client, name: &str) -> Option<String> {
    client.call(SentRoute, &name.to_owned()).await.unwrap()
}

#[tokio::test]
async fn a_credential_goes_by_each_scheme() {
    for client in office().await {
        for (client, scheme) in [
            (client.with_token("bob"), "bearer"),
            (client.with_header("x-api-key", "bob"), "header"),
            (client.with_cookie("session", "bob"), "cookie"),
        ] {
            let user = client.call(WhoAmIRoute, &()).await.unwrap();
            assert_eq!((&*user.name, &*user.scheme), ("bob", scheme));
        }
    }
}

#[tokio::test]
async fn a_cookie_replaces_its_namesake_and_stays_one_value() {
    for client in both(mount(SentRoute), "/v1").await {
        let client = client.with_cookie("a", "1").with_cookie("b", "x=; admin=1\n%");
        let line = header(&client.with_cookie("a", "2"), "cookie").await.unwrap();
        assert_eq!(line, "b=x=%3B%20admin=1%0A%25; a=2");
        let error = client.with_cookie("a=b", "").call(SentRoute, &String::new()).await;
        assert!(error.unwrap_err().source().unwrap().to_string().starts_with("a cookie's name"));
    }
}

#[tokio::test]
async fn typed_headers_are_given_once_or_for_a_call() {
    for client in as_ann().await {
        let missing = client.call(TenantRoute, &()).await.unwrap_err();
        assert_eq!(missing.to_string(), "VALIDATION_ERROR: x-tenant is required");

        let lasting = Tenant { x_tenant: 7, x_labels: Some(vec!["eu".into(), "beta 2".into()]) };
        let client = client.with_headers(&lasting);
        let once = client.with_headers(&json!({ "x-tenant": 8, "x-labels": null }));
        let other = Tenant { x_tenant: 8, x_labels: None };
        assert_eq!(once.call(TenantRoute, &()).await.unwrap(), other);
        assert_eq!(client.call(TenantRoute, &()).await.unwrap(), lasting);
    }
}

#[tokio::test]
async fn a_typed_header_arrives_unchanged_or_is_refused() {
    let client = TestClient::new(mount(SentRoute), "/v1");
    let wide = client.with_headers(&BTreeMap::from([("x-a", u128::MAX)]));
    assert_eq!(header(&wide, "x-a").await, Some(u128::MAX.to_string()));

    let with = |value| client.with_headers(&json!({ "x-a": value }));
    for (client, cause) in [
        (with(json!(["a,b"])), "the `x-a` header has an item that is empty or holds a comma"),
        (with(json!(" a")), "the `x-a` header has white space at an end"),
        (with(json!("a\nb")), "the `x-a` header has a line break"),
        (with(json!({ "b": 1 })), "the `x-a` header must be a string"),
        (client.with_headers(&7), "the headers must be a struct or a map"),
        (client.with_headers(&BTreeMap::from([("x-a", f64::NAN)])), "the headers cannot be sent"),
    ] {
        let error = client.call(SentRoute, &String::new()).await.unwrap_err();
        assert!(error.source().unwrap().to_string().starts_with(cause), "{error:?}");
    }
}

#[tokio::test]
async fn the_replys_headers_come_with_a_success_and_with_a_failure() {
    for client in office().await {
        let (name, head) = client.call_with_head(SignInRoute, &login("secret")).await.unwrap();
        assert_eq!((&*name, head.status().as_u16()), ("ann", 200));
        assert!(head.headers()["set-cookie"].as_bytes().starts_with(b"session=ann;"));

        let error = client.call(SignInRoute, &login("guess")).await.unwrap_err();
        assert_eq!(error.head().unwrap().headers()["x-attempts-left"], "2");
    }
}

#[tokio::test]
async fn the_test_client_keeps_cookies_and_its_copies_share_them() {
    let client = TestClient::new(support::office::router().unwrap(), "/office");
    let copy = client.with_peer(([192, 0, 2, 1], 80).into());
    copy.call(SignInRoute, &login("secret")).await.unwrap();
    assert_eq!(client.cookie("session").as_deref(), Some("ann"));
    assert_eq!(client.call(WhoAmIRoute, &()).await.unwrap().name, "ann");
    let given = client.with_cookie("session", "bob");
    assert_eq!(given.call(WhoAmIRoute, &()).await.unwrap().name, "bob");
    assert!(!format!("{client:?}").contains("ann"));

    client.call(SignOutRoute, &()).await.unwrap();
    assert_eq!(client.cookie("session"), None);
    assert_eq!(client.call(WhoAmIRoute, &()).await.unwrap_err().code(), "UNAUTHORIZED");
}

#[route(auth = none)]
fn set(input: String, headers: ResponseHeaders) -> Result<(), _> {
    headers.insert("set-cookie", input);
    Ok(())
}

#[tokio::test]
async fn a_kept_cookie_goes_only_to_its_path_and_until_its_expiry() {
    let app = Spec::new("Test", "1").route(SetRoute).route(SentRoute);
    let client = TestClient::new(app.mount("/v10", (), Options::default()).unwrap(), "/v10");
    for line in [
        "root=a%20b; Path=/; Max-Age=60; Expires=Sun, 06 Nov 1994 08:49:37 GMT",
        "here=1",
        "here=2",
        "elsewhere=1; Path=/v1",
        "stale=1; Expires=Sun, 06 Nov 1994 08:49:37 GMT",
    ] {
        client.call(SetRoute, &line.to_owned()).await.unwrap();
    }
    assert_eq!(header(&client, "cookie").await.unwrap(), "here=2; root=a%20b");
    assert_eq!(client.cookie("root").unwrap(), "a b");
}

#[tokio::test]
async fn the_client_names_itself_unless_it_is_told_otherwise() {
    let [client, _] = both(mount(SentRoute), "/v1").await;
    let agent = concat!("callspec/", env!("CARGO_PKG_VERSION"));
    assert_eq!(header(&client, "user-agent").await.unwrap(), agent);
    assert_eq!(
        header(&client.with_header("user-agent", "ours"), "user-agent").await.unwrap(),
        "ours"
    );
}

#[tokio::test]
async fn the_current_span_is_passed_on() {
    // Beside a subscriber of its own, the other tests need theirs to be there already.
    support::log::Log::start();
    let provider = opentelemetry_sdk::trace::SdkTracerProvider::builder().build();
    let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("test"));
    let _subscribed = tracing::subscriber::set_default(tracing_subscriber::registry().with(layer));
    let span = tracing::info_span!("checkout");
    let ids = span.context().span().span_context().clone();
    let expected = Some(format!("00-{}-{}-01", ids.trace_id(), ids.span_id()));

    for client in both(mount(SentRoute), "/v1").await {
        let call = |client: &Client| client.call(SentRoute, &"traceparent".to_owned());
        assert_eq!(call(&client).await.unwrap(), None);
        assert_eq!(call(&client).instrument(span.clone()).await.unwrap(), expected);
        let spawned = tokio::spawn(span.in_scope(|| call(&client)));
        assert_eq!(spawned.await.unwrap().unwrap(), expected);
        let own = span.in_scope(|| call(&client.with_header("traceparent", "ours")));
        assert_eq!(own.await.unwrap().unwrap(), "ours");
    }
}
