//! What `mount` refuses, and how its router lives inside a larger app.

use std::collections::BTreeMap;
use std::net::IpAddr;

use axum::Router;
use axum::http::Request;
use axum::http::request::Parts;
use callspec::{Authenticate, Failure, IntString, Options, Spec, group, route};
use schemars::JsonSchema;
use serde::Deserialize;
use support::http::{get, mount, request, send};
use tower_http::cors::CorsLayer;

pub struct User;

impl Authenticate<()> for User {
    async fn authenticate(_: &str, _: &Parts, (): &()) -> Result<Option<Self>, Failure> {
        Ok(Some(Self))
    }
}

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code)]
pub struct Password {
    #[schemars(regex(pattern = "^(?=.*[0-9])"))]
    password: String,
}

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code)]
pub struct Endless(Option<Box<Endless>>);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[expect(dead_code)]
pub enum Find {
    First { q: String },
    Page { q: String, page: u32 },
}

#[group(auth = none)]
mod orders {
    use super::*;

    #[route]
    pub fn list() -> Result<u8, _> {
        Ok(1)
    }

    #[route]
    pub fn docs() -> Result<(), _> {
        Ok(())
    }
}

#[group(auth = User)]
mod users {
    use super::*;

    #[route]
    pub fn list() -> Result<(), _> {
        panic!("in a route")
    }

    #[route]
    pub fn sign_in(_input: Password) -> Result<(), _> {
        Ok(())
    }

    #[route]
    pub fn find(_input: Find) -> Result<(), _> {
        Ok(())
    }

    #[route]
    pub fn endless(_input: Endless) -> Result<(), _> {
        Ok(())
    }
}

#[test]
fn the_error_names_every_problem_and_its_fix() {
    let spec = Spec::new("Test", "1")
        .routes(orders::routes())
        .routes(users::routes())
        .route(orders::DocsRoute);
    let error = spec.mount("/{tenant}", (), Options::default()).unwrap_err().to_string();
    for problem in [
        "`suite::mounting::orders::list` and `suite::mounting::users::list` are both named `list`: give one of them another `name",
        "`suite::mounting::orders::docs` is in the spec twice",
        "`suite::mounting::orders::docs` and the explorer are both at",
        "the base path \"/{tenant}\" is not a plain path",
        "the input of `suite::mounting::users::sign_in`: its schema is not usable at `/properties/password/pattern`",
        "they cannot look around",
        "in `Find`, an earlier untagged variant would take a body with `page` and drop that field",
        "the input of `suite::mounting::users::endless`: `Endless` contains itself",
    ] {
        assert!(error.contains(problem), "{problem} in {error}");
    }
}

#[tokio::test]
async fn without_documents_their_names_are_free() {
    let app = Spec::new("Test", "1")
        .routes(orders::routes())
        .mount("/v1", (), Options::default().docs(false))
        .unwrap();
    assert_eq!(send(&app, request("/v1/docs"), "").await.status, 200);
    assert_eq!(get(&app, "/v1/callspec.json").await.json()["error"], "ROUTE_NOT_FOUND");
    assert_eq!(get(&app, "/v1/openapi.json").await.status, 404);
}

#[tokio::test]
async fn nested_or_merged_it_leaves_the_fallback_of_the_app_alone() {
    let api = mount(orders::ListRoute);
    let app =
        Router::new().fallback(async || "the app's own").nest("/shop", api.clone()).merge(api);
    for base in ["/shop/v1", "/v1"] {
        assert_eq!(send(&app, request(&format!("{base}/list")), "").await.text, "1");
        assert_eq!(
            send(&app, request(&format!("{base}/lost")), "").await.json()["data"]["route"],
            "lost"
        );
        assert_eq!(
            get(&app, &format!("{base}/callspec.json")).await.json()["routes"]["list"]["path"],
            format!("{base}/list")
        );
    }
    let openapi = get(&app, "/shop/v1/openapi.json").await.json();
    assert!(openapi["servers"][0]["url"] == "/shop" && openapi["paths"]["/v1/list"].is_object());
    for path in ["/other", "/shop/other", "/v10"] {
        assert_eq!(get(&app, path).await.text, "the app's own");
    }
}

#[tokio::test]
async fn behind_cors_the_preflight_passes_and_failures_carry_its_headers() {
    let app = mount(users::ListRoute).layer(CorsLayer::permissive());
    let preflight = Request::options("/v1/list").header("access-control-request-method", "POST");
    let with_token = request("/v1/list").header("authorization", "Bearer x");
    for (request, status) in [(preflight, 200), (request("/v1/list"), 401), (with_token, 500)] {
        let answer = send(&app, request.header("origin", "https://app.example"), "").await;
        assert_eq!(
            (answer.status, answer.headers["access-control-allow-origin"].as_bytes()),
            (status, &b"*"[..])
        );
    }
}

#[test]
fn an_untagged_enum_mounts_unless_an_earlier_variant_would_misread_a_later_one() {
    macro_rules! mounts {
        ($(#[$attr:meta])* { $($variants:tt)* }) => {{
            #[derive(Deserialize, JsonSchema)]
            #[serde(untagged)]
            #[allow(dead_code)]
            $(#[$attr])*
            enum Input { $($variants)* }

            #[route(auth = none)]
            fn call(_input: Input) -> Result<(), _> {
                Ok(())
            }
            Spec::new("Test", "1").route(CallRoute).mount("/v1", (), Options::default()).is_ok()
        }};
    }
    use support::gallery::{Point, Wide};

    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Wider {
        seq: u8,
        more: u8,
    }

    assert!(!mounts!({ A { q: Option<String> }, B { q: String, page: u8 } }));
    assert!(!mounts!({ A(Vec<Wide>), B(Vec<Wider>) }));
    assert!(!mounts!({ A { inner: Wide }, B { inner: Wider } }));
    assert!(!mounts!({ A(Point), B(Vec<u8>) }));

    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Email(#[schemars(email)] String);

    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Nick(String);

    assert!(!mounts!({ A(#[schemars(email)] String), B(String) }));
    assert!(!mounts!({ A(Vec<Email>), B(Vec<Nick>) }));
    assert!(!mounts!({ A(#[schemars(length(max = 3))] Nick), B(Nick) }));
    assert!(!mounts!({ A { #[schemars(range(max = 9))] q: u8 }, B { q: u8 } }));
    assert!(!mounts!({ A(#[schemars(length(max = 2))] Vec<u8>), B(Vec<u8>) }));
    assert!(!mounts!({ A { q: u8 }, B { q: serde_json::Value, page: u8 } }));
    assert!(!mounts!({ A { to: Email }, #[doc = "The rest"] Other(serde_json::Value) }));
    assert!(!mounts!({ A { to: Option<Email> }, Other(BTreeMap<String, String>) }));

    assert!(mounts!({ A(u8), B(i16), C(u64), D(f64) }));
    assert!(mounts!({ A(char), B(IntString<u64>), C(IpAddr), D(String) }));
    assert!(mounts!({ A([u8; 2]), B((u8, u8, u8)), C(Vec<u8>) }));
    assert!(mounts!({ One(Email), Many(Vec<Email>), Id(#[schemars(range(min = 1))] u32) }));
    assert!(mounts!({ A { to: Email, n: u8 }, B { to: Email } }));
    assert!(mounts!({ A { to: Email, n: u8 }, B { to: String, n: bool } }));
    assert!(mounts!({ B(Vec<Wider>), A(Vec<Wide>) }));
    assert!(mounts!({ A { q: u8 }, B { q: String, page: u8 } }));
    assert!(mounts!({ One(Point), Many(Vec<Point>), Other(serde_json::Value) }));
    assert!(mounts!(#[serde(deny_unknown_fields)] { A { q: u8 }, B { q: u8, page: u8 } }));
}

#[test]
fn a_range_on_an_integer_that_travels_as_a_string_is_refused_by_name() {
    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Cents(IntString<u64>);

    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Line {
        id: IntString<u64>,
        #[schemars(range(max = 500))]
        price: Option<Cents>,
    }

    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Order {
        lines: Vec<Line>,
    }

    #[route(auth = none)]
    fn order(_input: Order) -> Result<(), _> {
        Ok(())
    }

    let error = Spec::new("Test", "1").route(OrderRoute).mount("/v1", (), Options::default());
    let error = error.unwrap_err().to_string();
    assert!(error.contains("`price` is an `IntString` with a `range`"), "{error}");
}

#[test]
fn an_export_cannot_replace_another() {
    mod other {
        #[derive(schemars::JsonSchema)]
        pub struct Password;
    }

    let spec = || Spec::new("Test", "1").export::<Vec<Password>>().export::<Vec<Password>>();
    assert!(spec().mount("/v1", (), Options::default()).is_ok());
    let error = spec().export::<Vec<other::Password>>().mount("/v1", (), Options::default());
    assert!(
        error.unwrap_err().to_string().contains("two exports are both named `Array_of_Password`")
    );
}
