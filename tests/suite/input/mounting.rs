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

use super::{assert_says, refusal};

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
    let error = error.replace(concat!(module_path!(), "::"), "");
    for problem in [
        "`orders::list` and `users::list` are both named `list`: give one of them another `name",
        "`orders::docs` is in the spec twice",
        "`orders::docs` and the explorer are both at",
        "the base path \"/{tenant}\" is not a plain path",
        "the input of `users::sign_in`: in `password`, the pattern `^(?=.*[0-9])`",
        "they cannot look around",
        "in `Find`, an earlier untagged variant would take a body with `page` and drop that field",
        "the input of `users::endless`: `Endless` contains itself",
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
    macro_rules! refused {
        ($(#[$attr:meta])* { $($variants:tt)* }) => {
            refusal! { #[serde(untagged)] $(#[$attr])* enum Input { $($variants)* } }
        };
    }
    use support::gallery::{Point, Wide};

    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Wider {
        seq: u8,
        more: u8,
    }

    assert_says(
        &refused!({ A { q: Option<String> }, B { q: String, page: u8 } }),
        &["`page` and drop"],
    );
    assert_says(&refused!({ A(Vec<Wide>), B(Vec<Wider>) }), &["`more` and drop"]);
    assert_says(&refused!({ A { inner: Wide }, B { inner: Wider } }), &["`more` and drop"]);
    assert_says(&refused!({ A(Point), B(Vec<u8>) }), &["fill a struct"]);

    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Email(#[schemars(email)] String);

    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Nick(String);

    assert_says(&refused!({ A(#[schemars(email)] String), B(String) }), &["own `format`"]);
    assert_says(&refused!({ A(Vec<Email>), B(Vec<Nick>) }), &["own `format`"]);
    assert_says(&refused!({ A(#[schemars(length(max = 3))] Nick), B(Nick) }), &["own `maxLength`"]);
    assert_says(
        &refused!({ A { #[schemars(range(max = 9))] q: u8 }, B { q: u8 } }),
        &["own `maximum`"],
    );
    assert_says(
        &refused!({ A(#[schemars(length(max = 2))] Vec<u8>), B(Vec<u8>) }),
        &["own `maxItems`"],
    );
    assert_says(
        &refused!({ A { q: u8 }, B { q: serde_json::Value, page: u8 } }),
        &["`page` and drop"],
    );
    assert_says(
        &refused!({ A { to: Email }, #[doc = "The rest"] Other(serde_json::Value) }),
        &["own `format`"],
    );
    assert_says(
        &refused!({ A { to: Option<Email> }, Other(BTreeMap<String, String>) }),
        &["own `format`"],
    );
    assert_says(&refused!({ A(#[schemars(url)] String), B(String) }), &["own `format`"]);
    assert_says(
        &refused!({ A(#[schemars(length(equal = 2))] Vec<u8>), B(Vec<u8>) }),
        &["own `minItems`"],
    );
    assert_says(
        &refused!({ A(#[schemars(extend("multipleOf" = 2))] u8), B(u8) }),
        &["own `multipleOf`"],
    );

    assert_eq!(refused!({ A(url::Url), B(uuid::Uuid), C(String) }), "");
    assert_eq!(refused!({ A(u8), B(i16), C(u64), D(f64) }), "");
    assert_eq!(refused!({ A(char), B(IntString<u64>), C(IpAddr), D(String) }), "");
    assert_eq!(refused!({ A([u8; 2]), B((u8, u8, u8)), C(Vec<u8>) }), "");
    assert_eq!(refused!({ One(Email), Many(Vec<Email>), Id(#[schemars(range(min = 1))] u32) }), "");
    assert_eq!(refused!({ A { to: Email, n: u8 }, B { to: Email } }), "");
    assert_eq!(refused!({ A { to: Email, n: u8 }, B { to: String, n: bool } }), "");
    assert_eq!(refused!({ B(Vec<Wider>), A(Vec<Wide>) }), "");
    assert_eq!(refused!({ A { q: u8 }, B { q: String, page: u8 } }), "");
    assert_eq!(refused!({ One(Point), Many(Vec<Point>), Other(serde_json::Value) }), "");
    assert_eq!(refused!(#[serde(deny_unknown_fields)] { A { q: u8 }, B { q: u8, page: u8 } }), "");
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
