//! Where schemars and serde disagree about a type, the contract follows serde, or `mount` says why not.

use std::collections::BTreeMap;

use callspec::client::TestClient;
use callspec::{IntString, route};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use support::http::{mount, post};
use support::log::Log;

use super::{assert_says, published, refusal};

crate::inputs! {
    route stamped(Stamped);
    route by_hand(ByHand);
    route adjacent(Adjacent);
    route dated(Dated);
    route stock(Stock);
    route flags(Flags);

    types {
        pub struct Stamped {
            id: u8,
            #[serde(with = "chrono::serde::ts_seconds_option")]
            #[schemars(with = "Option<i64>")]
            at: Option<chrono::DateTime<chrono::Utc>>,
            note: Option<String>,
        }
        pub struct ByHand {
            #[serde(default)] #[schemars(schema_with = "any_object")] meta: Value,
            #[serde(default)] #[schemars(schema_with = "any_object")] map: serde_json::Map<String, Value>,
            #[serde(default)] #[schemars(schema_with = "one_of_two")] size: Value,
            #[schemars(extend("not" = { "const": "root" }))] user: Option<String>,
            empty: Option<Empty>,
        }
        pub struct Empty {}
        #[serde(tag = "t", content = "c")]
        pub enum Adjacent { None, Wide(u128) }
        pub struct Dated { #[serde(default = "today")] day: chrono::NaiveDate, #[serde(default = "now")] since: i64, #[serde(default = "ten")] limit: u8, #[serde(default = "ten")] #[schemars(transform = |schema: &mut schemars::Schema| { schema.remove("default"); })] hidden: u8 }
        pub struct Stock { by_size: BTreeMap<Size, u8> }
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        pub enum Size { #[doc = "Small"] S, L }
        #[serde(tag = "kind")]
        pub enum Flags { Set { by_answer: BTreeMap<bool, u8> } }
    }
}

fn any_object(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "object" })
}

fn one_of_two(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "oneOf": [{ "type": "integer", "maximum": 5 }, { "type": "integer", "minimum": 5 }] })
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

fn today() -> chrono::NaiveDate {
    chrono::DateTime::from_timestamp(now(), 0).unwrap().date_naive()
}

fn ten() -> u8 {
    10
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "object", rename = "invoice")]
pub struct Invoice {
    #[serde(skip_deserializing)]
    id: u32,
    cents: u32,
}

#[route(auth = none)]
fn bill(input: Invoice) -> Result<Invoice, _> {
    Ok(input)
}

#[tokio::test]
async fn a_tag_on_a_struct_and_a_skipped_field_are_taken_as_serde_writes_them() {
    let app = mount(BillRoute);
    let client = TestClient::new(app.clone(), "/v1");
    let billed = client.call(BillRoute, &Invoice { id: 7, cents: 5 }).await.unwrap();
    assert_eq!(billed, Invoice { id: 0, cents: 5 });
    let errors =
        post(&app, "bill", json!({ "object": "refund", "idd": 7, "cents": 5 })).await.errors(400);
    assert_eq!(errors, json!({ "object": "is not a known field", "idd": "is not a known field" }));
}

#[tokio::test]
async fn an_option_that_serde_requires_is_required_in_the_contract() {
    assert_eq!(published(routes::routes(), "Stamped")["required"], json!(["id", "at"]));
    assert_eq!(check("stamped", "{}").await, json!({ "id": "is required", "at": "is required" }));
    assert_eq!(
        check("stamped", r#"{"id":1,"at":null}"#).await,
        "Stamped { id: 1, at: None, note: None }"
    );
}

#[tokio::test]
async fn what_serde_cannot_read_from_its_buffer_is_refused_at_mount() {
    let keys = refusal! {
        struct Input { id: u8, #[serde(flatten)] inner: Inner }
        struct Inner { counts: Option<BTreeMap<u32, u8>> }
    };
    assert_says(&keys, &["`counts` is a map with integer keys", "`IntString`"]);
    let flattened = refusal! { struct Input { #[serde(flatten)] counts: BTreeMap<u32, u8> } };
    assert_says(&flattened, &["`root` is a map with integer keys"]);
    let wide = refusal! {
        struct Input { direct: Inner, all: Vec<Tagged> }
        #[serde(tag = "kind")] enum Tagged { None, Some { inner: Inner } }
        struct Inner { wide: u128 }
    };
    assert_says(&wide, &["`all.0.inner.wide` is a 128-bit integer", "`IntString<u128>`"]);
    let raw = refusal! { #[serde(untagged)] enum Input { Id(u8), Raw { json: Box<RawValue> } } };
    assert_says(&raw, &["`json` is a `RawValue`"]);
    let fine = refusal! {
        struct Input { wide: u128, counts: BTreeMap<u32, u8>, json: Box<RawValue>, #[serde(flatten)] inner: Inner }
        struct Inner { by_id: BTreeMap<IntString<u64>, Value> }
    };
    assert_eq!(fine, "");
    assert_eq!(check("adjacent", r#"{"c":7,"t":"Wide"}"#).await, "Wide(7)");
}

#[tokio::test]
async fn any_other_body_that_serde_cannot_read_is_logged() {
    let log = Log::start();
    let errors = check("flags", r#"{"kind":"Set","by_answer":{"true":1}}"#).await;
    assert_eq!(errors, json!({ "root": "is not valid" }));
    assert!(log.line("cannot read a body that its schema accepts").contains("a boolean"));
}

#[tokio::test]
async fn a_schema_written_by_hand_means_what_it_says() {
    let arrived =
        check("byHand", json!({ "meta": { "x": 1 }, "map": { "y": true }, "size": 6 })).await;
    let (meta, map, size) = (json!({ "x": 1 }), json!({ "y": true }), json!(6));
    let map = map.as_object().unwrap();
    assert_eq!(
        arrived,
        format!(
            "ByHand {{ meta: {meta:?}, map: {map:?}, size: {size:?}, user: None, empty: None }}"
        )
    );
    let several = "matches several of the allowed forms, and must match only one";
    assert_eq!(check("byHand", json!({ "size": 5 })).await, json!({ "size": several }));
    let errors = check("byHand", json!({ "user": "root", "empty": { "x": 1 } })).await;
    assert_eq!(errors, json!({ "user": "is not allowed", "empty.x": "is not a known field" }));
}

#[test]
fn a_default_that_follows_the_clock_is_not_published() {
    let fields = &published(routes::routes(), "Dated")["properties"];
    let defaults = ["day", "since", "hidden", "limit"].map(|name| fields[name].get("default"));
    assert_eq!(defaults, [None, None, None, Some(&json!(10))]);
}

#[tokio::test]
async fn keys_that_schemars_says_nothing_of_are_published() {
    let keys = &published(routes::routes(), "Stock")["properties"]["by_size"]["propertyNames"];
    assert_eq!(*keys, json!({ "enum": ["S", "L"] }));
    assert_eq!(check("stock", r#"{"by_size":{"S":1}}"#).await, "Stock { by_size: {S: 1} }");
    assert_eq!(
        check("stock", r#"{"by_size":{"M":1}}"#).await,
        json!({ "by_size.M": "is not a known field" })
    );
}
