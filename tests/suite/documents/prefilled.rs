//! The server accepts what the explorer fills a request with.

#![expect(dead_code)]

use std::collections::{BTreeMap, BTreeSet};

use axum::Router;
use callspec::{IntString, Options, Spec, route};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use support::gallery::{self, Colour};
use support::http::{get, mount, post, request, send};

async fn examples(app: &Router) -> Value {
    get(app, "/v1/docs/facts.json").await.json()["examples"].take()
}

#[tokio::test]
async fn every_form_of_the_gallery_passes() {
    let app = gallery::spec().mount("/v1", (), Options::default()).unwrap();
    let examples = examples(&app).await;
    for route in super::keys(&get(&app, "/v1/callspec.json").await.json()["routes"]) {
        let answer = post(&app, route, &examples[route]["input"]).await;
        assert_ne!(answer.status, 400, "{route}: {} for {}", answer.text, examples[route]);
    }
}

#[derive(Deserialize, JsonSchema)]
struct Strict {
    #[schemars(length(min = 12))]
    password: String,
    #[schemars(length(max = 2))]
    short: String,
    #[schemars(regex(pattern = r"^[A-Z]{2}\d+(-[a-f]{3}|_x)$"), length(min = 10))]
    code: String,
    #[schemars(email, regex(pattern = r"^\w+@shop\.example$"))]
    staff: String,
    #[schemars(range(min = 18, max = 120))]
    age: u8,
    #[schemars(range(max = -5))]
    debt: i64,
    #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))]
    share: f64,
    #[schemars(range(min = 7), extend("multipleOf" = 5))]
    step: u32,
    #[schemars(length(min = 3))]
    ids: BTreeSet<uuid::Uuid>,
    #[schemars(length(min = 2))]
    colours: BTreeSet<Colour>,
    #[schemars(extend("minProperties" = 2))]
    by_number: BTreeMap<u8, bool>,
    wide: IntString<u64>,
    price: rust_decimal::Decimal,
    local: chrono::NaiveDateTime,
    time: chrono::NaiveTime,
    pause: jiff::SignedDuration,
    zoned: jiff::Zoned,
    link: url::Url,
    #[schemars(example = &"Oslo")]
    city: String,
    key: Option<String>,
}

#[route(auth = none)]
fn strict(_input: Strict) -> Result<(), _> {
    Ok(())
}

#[tokio::test]
async fn rules_and_formats_are_met_and_a_given_example_is_kept() {
    let app = mount(StrictRoute);
    let input = examples(&app).await["strict"]["input"].take();
    assert_eq!(post(&app, "strict", &input).await.parts(), (200, json!(null)), "{input}");
    assert_eq!((&input["city"], &input["step"]), (&json!("Oslo"), &json!(10)));
    assert_eq!(input.get("key"), None);
}

#[tokio::test]
async fn an_input_that_is_too_large_to_read_gets_none() {
    #[derive(Deserialize, JsonSchema)]
    struct Huge(#[schemars(length(min = 1_000_000))] Vec<u8>);

    #[route(auth = none)]
    fn huge(_input: Huge) -> Result<(), _> {
        Ok(())
    }

    let spec = Spec::new("Test", "1").route(HugeRoute).route(StrictRoute);
    let app = spec.mount("/v1", (), Options::default()).unwrap();
    assert_eq!(super::keys(&examples(&app).await), ["strict"]);
}

#[tokio::test]
async fn the_field_types_of_real_services_pass() {
    let app = support::fields::router().unwrap();
    let examples = get(&app, "/fields/docs/facts.json").await.json()["examples"].take();
    for route in super::keys(&get(&app, "/fields/callspec.json").await.json()["routes"]) {
        let input = examples[route]["input"].to_string();
        let answer = send(&app, request(&format!("/fields/{route}")), input).await;
        // No schema tells what a `try_from` or a `FromStr` wants.
        let passes = answer.status == 200 || ["steps", "with"].contains(&route);
        assert!(passes, "{route}: {} for {}", answer.text, examples[route]);
    }
}
