//! Each kind of type goes to a server and comes back.

use std::collections::BTreeMap;

use axum::Router;
use axum::routing::post;
use callspec::client::{Client, TestClient};
use callspec::{Options, Patch};
use serde_json::{Value, json};

use super::modules::{corners, gallery};

/// Calls each route with its samples, of which none may be left over.
macro_rules! assert_echoes {
    ($client:ident, $file:literal, $($name:literal: $route:expr,)*) => {
        let mut samples: BTreeMap<String, Vec<Value>> =
            serde_json::from_str(include_str!($file)).unwrap();
        $(for sample in samples.remove($name).unwrap() {
            let input = serde_json::from_value(sample.clone()).unwrap();
            let output = $client.call($route, &input).await.unwrap();
            assert_eq!([json!(input), json!(output)], [sample.clone(), sample]);
        })*
        assert_eq!(samples, BTreeMap::new());
    };
}

#[tokio::test]
async fn every_type_of_the_gallery_makes_the_trip_unchanged() {
    let app = support::gallery::spec().mount("/v1", (), Options::default()).unwrap();
    let client = Client::new(format!("http://{}/v1", support::http::serve(app).await)).unwrap();
    assert_echoes! {
        client, "samples.json",
        "scalars": gallery::ScalarsRoute,
        "rules": gallery::RulesRoute,
        "formats": gallery::FormatsRoute,
        "wrappers": gallery::WrappersRoute,
        "external": gallery::ExternalRoute,
        "internal": gallery::InternalRoute,
        "adjacent": gallery::AdjacentRoute,
        "untagged": gallery::UntaggedRoute,
        "flattened": gallery::FlattenedRoute,
        "optionalGroup": gallery::OptionalGroupRoute,
        "open": gallery::OpenRoute,
        "renamed": gallery::RenamedRoute,
        "defaults": gallery::DefaultsRoute,
        "collections": gallery::CollectionsRoute,
        "generics": gallery::GenericsRoute,
        "thread": gallery::ThreadRoute,
        "expression": gallery::ExpressionRoute,
        "loose": gallery::LooseRoute,
        "update": gallery::UpdateRoute,
        "wide": gallery::WideRoute,
        "wideText": gallery::WideTextRoute,
        "points": gallery::PointsRoute,
    }
}

#[tokio::test]
#[expect(deprecated, reason = "the contract says so of `from`")]
async fn awkward_names_and_recursive_types_make_the_trip_unchanged() {
    let client =
        TestClient::new(Router::new().route("/{route}", post(async |body: String| body)), "");
    assert_echoes! {
        client, "corner-samples.json",
        "from": corners::FromRoute,
        "money": corners::MoneyRoute,
        "list": corners::ListRoute,
        "close": corners::CloseRoute,
        "options": corners::OptionsRoute,
        "stock": corners::StockRoute,
    }
}

#[test]
fn unions_are_enums_and_a_patch_is_a_patch() {
    use corners::OptionType;
    use gallery::{Adjacent, Colour, Expression, External};

    let negated = Expression::Negate { operand: Box::new(Expression::Number { value: 1 }) };
    assert_eq!(
        json!(negated),
        json!({ "op": "Negate", "operand": { "op": "Number", "value": 1 } })
    );
    assert_eq!(json!(External::Tuple(1, "a".into())), json!({ "Tuple": [1, "a"] }));
    assert_eq!(json!(Adjacent::Newtype("a".into())), json!({ "t": "Newtype", "c": "a" }));
    assert_eq!(json!(Colour::DeepBlue), json!("deep_blue"));
    assert_eq!(json!(corners::Level::ValueMinus3), json!(-3));
    assert!(serde_json::from_value::<corners::Level>(json!(3)).is_err());
    let options = OptionType { limit: Patch::Keep, must: None, never: None, nick: Patch::Clear };
    assert_eq!(json!(options), json!({ "must": null, "nick": null }));
}
