//! Specs beside each other, and beside the host's own routes.

use axum::Router;
use axum::http::Request;
use callspec::{Options, Routes, Spec, route};
use support::http::{get, mount, post, send};

#[route(auth = none)]
fn me() -> Result<&'static str, _> {
    Ok("route")
}

#[route(auth = none, get = "/you/{name}")]
fn you(input: Name) -> Result<String, _> {
    Ok(input.name)
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Name {
    name: String,
}

#[tokio::test]
async fn two_mounts_share_a_base() {
    let app = mount(MeRoute).merge(mount(YouRoute));
    assert_eq!(
        [post(&app, "me", "{}").await.json(), get(&app, "/v1/you/ann").await.json()],
        ["route", "ann"]
    );
    assert_eq!(post(&app, "them", "{}").await.json()["error"], "ROUTE_NOT_FOUND");
}

#[tokio::test]
async fn merged_specs_have_one_contract() {
    let other = Spec::new("Other", "2").routes(Routes::default().route(YouRoute)).export::<Name>();
    let app = Spec::new("One", "1")
        .route(MeRoute)
        .merge(other)
        .mount("/v1", (), Options::default())
        .unwrap();
    let contract = get(&app, "/v1/callspec.json").await.json();
    assert_eq!(contract["routes"].as_object().unwrap().keys().collect::<Vec<_>>(), ["me", "you"]);
    assert!(contract["info"]["title"] == "One" && contract["exports"].get("Name").is_some());
}

#[tokio::test]
async fn a_plain_method_lives_at_the_path_of_a_route() {
    let plain = || axum::routing::get(async || "plain");
    for app in [
        mount(MeRoute).route("/v1/me", plain()),
        Router::new().route("/v1/me", plain()).merge(mount(MeRoute)),
    ] {
        assert_eq!(get(&app, "/v1/me").await.text, "plain");
        assert_eq!(post(&app, "me", "{}").await.json(), "route");
        let refused = send(&app, Request::put("/v1/me"), ()).await;
        let allowed = refused.headers["allow"].to_str().unwrap();
        assert!(
            refused.status == 405 && allowed.contains("GET") && allowed.contains("POST"),
            "{refused:?}"
        );
    }
}

#[test]
fn a_route_is_a_plain_value() {
    let route = MeRoute;
    assert_eq!(format!("{:?}", [route, route]), "[MeRoute, MeRoute]");
}
