//! `callspec.json` and OpenAPI say what the server does.

use axum::http::Request;
use axum::http::request::Parts;
use callspec::document::Document;
use callspec::{
    Auth, Authenticate, Failure, Options, Spec, Visibility, define_errors, group, route,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use support::gallery::{self, Point, echo};
use support::http::{get, mount, post, send};

use super::{both, follow, keys};

pub struct User;

impl Authenticate<()> for User {
    async fn authenticate(_: &str, _: &Parts, (): &()) -> Result<Option<Self>, Failure> {
        Ok(Some(Self))
    }
}

macro_rules! status {
    ($module:ident, $variant:ident) => {
        pub mod $module {
            #[derive(serde::Serialize, schemars::JsonSchema)]
            pub enum Status {
                $variant,
            }
        }
    };
}
status!(billing, Paid);
status!(shipping, Sent);

#[derive(Serialize, JsonSchema)]
pub struct Batch<T>(Vec<T>);

#[derive(Serialize, JsonSchema)]
pub struct Secret;

#[derive(Serialize, JsonSchema)]
pub struct Status2;

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code)]
pub struct Draft {
    #[serde(default = "fresh")]
    key: u64,
    #[serde(default = "letters")]
    letters: std::collections::HashSet<char>,
}

fn fresh() -> u64 {
    fastrand::u64(..)
}

fn letters() -> std::collections::HashSet<char> {
    "fedcba".chars().collect()
}

define_errors! {
    pub enum Refusal { Closed, TooSoon { days: u8 } }
}

#[group(auth = none)]
mod shop {
    use super::*;

    /// Pay a bill
    ///
    /// Twice,
    ///     if need be.
    #[route(auth = User, errors(Refusal), tags("billing"))]
    pub fn pay(_input: Draft) -> Result<(billing::Status, Batch<u8>), _> {
        Ok((billing::Status::Paid, Batch(vec![])))
    }

    #[route]
    pub fn ship(
        _: Option<Auth<User>>,
    ) -> Result<(shipping::Status, Option<billing::Status>, Batch<Point>, Status2), _> {
        Ok((shipping::Status::Sent, None, Batch(vec![]), Status2))
    }

    #[route(scope = private, tags("staff"))]
    pub fn audit() -> Result<Secret, _> {
        Ok(Secret)
    }
}

fn shop() -> Spec {
    Spec::new("Shop", "1.0.0")
        .description("Sells things.")
        .routes(shop::routes())
        .export::<gallery::Colour>()
}

#[test]
fn a_route_is_described_whole() {
    let (mut document, _) = both(&shop());
    assert_eq!(
        document["info"],
        json!({ "title": "Shop", "version": "1.0.0", "description": "Sells things." })
    );
    assert_eq!(document["callspec"], "3.0");
    assert_eq!(document["exports"], json!({ "Colour": { "$ref": "#/$defs/Colour" } }));
    assert_eq!(
        document["$defs"]["Colour"],
        json!({ "title": "Colour", "type": "string", "enum": ["red", "deep_blue"] })
    );
    let route = document["routes"]["pay"].as_object_mut().unwrap();
    let [input, _, errors] = ["input", "output", "errors"].map(|key| route.remove(key).unwrap());
    let expected = json!({
        "name": "pay", "path": "/v1/pay", "method": "POST", "summary": "Pay a bill", "description": "Twice,\n    if need be.",
        "tags": ["billing"], "auth": "bearer", "scope": "public", "mcp": { "enabled": false },
    });
    assert_eq!(json!(route), expected);
    assert_eq!(follow(&document, &input)["additionalProperties"], false);
    assert_eq!(keys(&errors), ["CLOSED", "TOO_SOON"]);
    assert_eq!(errors["TOO_SOON"]["dataRequired"], true);
}

#[test]
fn one_type_has_a_true_schema_for_each_direction() {
    let (document, openapi) =
        both(&Spec::new("Test", "1").route(echo::DefaultsRoute).route(echo::ExternalRoute));
    let route = &document["routes"]["defaults"];
    let [input, output] = ["input", "output"].map(|key| follow(&document, &route[key]));
    assert_eq!(route["input"], json!({ "$ref": "#/$defs/DefaultsInput" }));
    assert_eq!((&input["title"], &input["required"]), (&json!("Defaults"), &json!(null)));
    assert_eq!(output["required"], json!(["retries", "note"]));
    let schemas = &openapi["components"]["schemas"];
    assert_eq!(schemas["DefaultsInput"]["additionalProperties"], false);
    assert_eq!(schemas["Defaults"]["required"], json!(["retries", "note"]));
    assert!(schemas["Colour"].is_object() && schemas["ColourInput"].is_null());
}

#[test]
fn namesakes_get_names_that_tell_them_apart() {
    let (document, openapi) = both(&shop());
    let titles = |route: &str| -> Vec<Value> {
        let items = document["routes"][route]["output"]["prefixItems"].as_array().unwrap().iter();
        let named = items.map(|item| item["anyOf"].get(0).unwrap_or(item));
        named.map(|item| follow(&document, item)["title"].clone()).collect()
    };
    assert_eq!(titles("pay"), ["BillingStatus", "BatchUint8"]);
    assert_eq!(titles("ship"), ["ShippingStatus", "BillingStatus", "BatchPoint", "Status2"]);
    assert_eq!(openapi["components"]["schemas"]["ShippingStatus"]["enum"], json!(["Sent"]));
}

#[test]
fn the_bytes_depend_on_neither_the_order_of_routes_nor_the_run() {
    let text = |spec: Spec| {
        spec.documents("/v1", Visibility::All)
            .map(|documents| documents.callspec() + &documents.openapi())
            .unwrap()
    };
    let new = || Spec::new("Shop", "1");
    let forwards = text(new().route(shop::PayRoute).route(shop::ShipRoute).routes(echo::routes()));
    assert_eq!(
        forwards,
        text(new().routes(echo::routes()).route(shop::ShipRoute).route(shop::PayRoute))
    );
    let draft = &both(&shop()).0["$defs"]["Draft"]["properties"];
    assert_eq!(
        (&draft["key"]["default"], &draft["letters"]["default"]),
        (&json!(null), &json!(["a", "b", "c", "d", "e", "f"]))
    );
}

#[test]
fn each_named_type_is_written_once_under_its_key_in_openapi() {
    let (document, openapi) = both(&gallery::spec());
    assert_eq!(document.to_string().matches(r#""title":"Thread""#).count(), 2);
    assert!(!document["routes"].to_string().contains("title"));
    for key in keys(&document["$defs"]) {
        assert!(openapi["components"]["schemas"][key].is_object(), "{key}");
    }
    let replies = &document["$defs"]["Thread"]["properties"]["replies"];
    assert_eq!(replies["items"], json!({ "$ref": "#/$defs/Thread" }));
    let replies =
        &openapi["components"]["schemas"]["ThreadInput"]["properties"]["replies"]["items"];
    assert_eq!(replies["$ref"], "#/components/schemas/ThreadInput");
}

#[test]
fn openapi_lists_every_error_by_status_and_security_by_route() {
    let (_, openapi) = both(&shop());
    let operation = |name: &str| &openapi["paths"][format!("/v1/{name}")]["post"];
    let responses = &operation("pay")["responses"];
    assert_eq!(
        keys(responses),
        ["200", "400", "401", "403", "404", "405", "408", "409", "413", "415", "429", "500", "503"]
    );
    let schema = &follow(&openapi, &responses["400"])["content"]["application/json"]["schema"];
    let cases: Vec<&Value> =
        schema["oneOf"].as_array().unwrap().iter().map(|case| follow(&openapi, case)).collect();
    let codes: Vec<&Value> =
        cases.iter().map(|case| &case["properties"]["error"]["const"]).collect();
    assert_eq!(codes, ["CLOSED", "TOO_SOON", "VALIDATION_ERROR"]);
    assert_eq!(cases[1]["properties"]["data"]["required"], json!(["days"]));
    assert_eq!(responses["404"], operation("ship")["responses"]["404"]);

    assert_eq!(
        (&operation("pay")["operationId"], &operation("pay")["security"]),
        (&json!("pay"), &json!([{ "bearer": [] }]))
    );
    assert_eq!(operation("ship")["security"], json!([{}, { "bearer": [] }]));
}

#[tokio::test]
async fn private_routes_and_what_only_they_use_appear_only_on_request() {
    for (visibility, shown) in [(Visibility::Public, false), (Visibility::All, true)] {
        let app = shop().mount("/v1", (), Options::default().visibility(visibility)).unwrap();
        for file in ["/v1/callspec.json", "/v1/openapi.json"] {
            let text = get(&app, file).await.text;
            assert_eq!(["audit", "Secret", "staff"].map(|word| text.contains(word)), [shown; 3]);
        }
        assert_eq!(post(&app, "audit", "").await.status, 200);
    }
}

#[tokio::test]
async fn the_served_documents_are_those_of_the_spec_with_an_etag() {
    let documents =
        Spec::new("Test", "1").route(shop::PayRoute).documents("/v1", Visibility::Public).unwrap();
    let app = mount(shop::PayRoute);
    for (path, text) in
        [("/v1/callspec.json", documents.callspec()), ("/v1/openapi.json", documents.openapi())]
    {
        let answer = get(&app, path).await;
        assert_eq!(
            (answer.text, answer.headers["content-type"].as_bytes()),
            (text, &b"application/json"[..])
        );
        let etag = answer.headers["etag"].to_str().unwrap();
        for (known, status) in [
            (etag.to_owned(), 304),
            (format!("\"old\", W/{etag}"), 304),
            ("\"old\"".to_owned(), 200),
        ] {
            assert_eq!(
                send(&app, Request::get(path).header("if-none-match", known), ()).await.status,
                status
            );
        }
        let refused = send(&app, Request::post(path), ()).await;
        assert_eq!((refused.status, refused.headers["allow"].as_bytes()), (405, &b"GET, HEAD"[..]));
    }
}

#[test]
fn the_reader_gives_back_what_was_written() {
    let text = gallery::spec().documents("/v1", Visibility::All).unwrap().callspec();
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(
        serde_json::to_string_pretty(&Document::from_slice(saved.as_bytes()).unwrap()).unwrap()
            + "\n",
        text
    );
}

#[test]
fn the_reader_names_the_place_of_a_fault() {
    let good: Value = include_str!("../../vectors/signup.callspec.json").parse().unwrap();
    assert!(Document::from_slice(good.to_string().as_bytes()).unwrap().routes["register"].errors["USER_EXISTS"].requires_data());
    for (pointer, value, message) in [
        (
            "/routes/register/errors/USER_EXISTS/status",
            json!("409"),
            "at `routes.register.errors.USER_EXISTS.status`: invalid type",
        ),
        (
            "/routes/register/errors/USER_EXISTS/status",
            json!(200),
            "at `routes.register.errors.USER_EXISTS.status`: must be from 400",
        ),
        ("/routes/register/auth", json!("basic"), "at `routes.register.auth`: unknown variant"),
        ("/routes/register/input", json!([]), "at `routes.register.input`: a schema must be"),
        ("/info", json!({}), "at `info`: missing field `title`"),
        ("/callspec", json!("4.0"), "at `callspec`: the format's version is \"4.0\""),
    ] {
        let mut bad = good.clone();
        *bad.pointer_mut(pointer).unwrap() = value;
        let error = Document::from_slice(bad.to_string().as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
