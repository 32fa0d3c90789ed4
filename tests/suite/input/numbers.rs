//! Numbers are compared by their digits, however they are written, and arrive unrounded.

use std::collections::{BTreeMap, BTreeSet};

use callspec::IntString;
use rust_decimal::Decimal;
use serde_json::{Number, json};

crate::inputs! {
    route price(Price);
    route share(Share);
    route cents(Vec<Line>);
    route scale(Scale);
    route limit(Limit);
    route wide(Vec<u128>);
    route either(Vec<Either>);
    route set(BTreeSet<u128>);
    route sets(BTreeSet<Vec<String>>);
    route exact(Vec<Number>);
    route flat(Flat);
    route picked(Picked);
    route keyed(BTreeMap<IntString<u64>, u8>);

    types {
        pub struct Price(#[schemars(range(min = 1, max = 500), extend("multipleOf" = 0.01))] Decimal);
        pub struct Share(#[schemars(extend("exclusiveMinimum" = 0))] Decimal);
        pub struct Cents(IntString<u64>);
        pub struct Line { #[schemars(range(max = 500))] price: Option<Cents>, #[schemars(range(min = -1))] change: Option<IntString<i128>> }
        pub struct Scale { #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))] single: f32 }
        #[serde(tag = "kind")]
        pub enum Limit { Rows { limit: u32, after: i64 } }
        #[serde(untagged)]
        pub enum Either { Whole(u8), Float(f64) }
        pub struct Flat { #[serde(flatten)] inner: Inner }
        pub struct Inner { float: f64 }
    }
}

#[serde_with::serde_as]
#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
#[expect(dead_code)]
pub struct Picked {
    #[serde_as(as = "serde_with::PickFirst<(_, serde_with::DisplayFromStr)>")]
    #[schemars(extend("minimum" = 1))]
    either: u8,
    #[serde_as(as = "serde_with::DisplayFromStr")]
    #[schemars(extend("minimum" = 1))]
    text: u8,
}

#[tokio::test]
async fn a_bound_that_is_spelled_out_holds_for_each_way_to_send_a_number() {
    let low = json!({ "either": "must be at least 1", "text": "must be at least 1" });
    assert_eq!(check("picked", r#"{"either":0,"text":"0"}"#).await, low);
    assert_eq!(check("picked", r#"{"either":"0","text":"+0"}"#).await, low);
    assert_eq!(
        check("picked", r#"{"either":"1","text":"2"}"#).await,
        "Picked { either: 1, text: 2 }"
    );
}

#[tokio::test]
async fn a_range_holds_for_a_decimal_as_a_string_or_a_number() {
    for (body, expected) in [
        (r#""-5""#, json!({ "root": "must be at least 1" })),
        ("-5", json!({ "root": "must be at least 1" })),
        (r#""500.000000000000000001""#, json!({ "root": "must be at most 500" })),
        ("500.000000000000000001", json!({ "root": "must be at most 500" })),
        (r#""6e2""#, json!({ "root": "must be at most 500" })),
        (r#""19.991""#, json!({ "root": "must be a multiple of 0.01" })),
        (r#""1,5""#, json!({ "root": "must be a decimal number, such as 12.50" })),
        (r#""500.00""#, json!("Price(500.00)")),
        ("19.99", json!("Price(19.99)")),
    ] {
        assert_eq!(check("price", body).await, expected, "{body}");
    }
    assert_eq!(check("share", r#""1E-7""#).await, "Share(0.0000001)");
    assert_eq!(check("share", r#""1E+2""#).await, "Share(100)");
    let rounds_to_zero = format!(r#""0.{}1""#, "0".repeat(30));
    assert_eq!(
        check("share", rounds_to_zero).await,
        json!({ "root": "must have at most 28 digits" })
    );
}

#[tokio::test]
async fn a_range_holds_for_an_integer_that_travels_as_a_string() {
    let errors =
        check("cents", r#"[{"price":"501","change":"-2"},{"price":5},{"price":"05"}]"#).await;
    let expected = json!({
        "0.price": "must be at most 500",
        "0.change": "must be at least -1",
        "1.price": "must be a string",
        "2.price": "must be a whole number in plain digits",
    });
    assert_eq!(errors, expected);
    assert_eq!(
        check("cents", r#"[{"price":"500","change":"-1"}]"#).await,
        "[Line { price: Some(Cents(IntString(500))), change: Some(IntString(-1)) }]"
    );
    assert_eq!(check("keyed", r#"{"1":1}"#).await, "{IntString(1): 1}");
    assert_eq!(check("keyed", r#"{"1":1,"01":2}"#).await, json!({ "01": "is not a known field" }));
}

#[tokio::test]
async fn a_float_cannot_round_onto_an_exclusive_bound() {
    assert_eq!(
        check("scale", r#"{"single":1e-50}"#).await,
        json!({ "single": "must be more than 0" })
    );
    let errors = check("scale", r#"{"single":0.999999999}"#).await;
    assert_eq!(errors, json!({ "single": "must be less than 1" }));
    assert_eq!(check("scale", r#"{"single":1e-45}"#).await, "Scale { single: 1e-45 }");
}

#[tokio::test]
async fn a_whole_number_is_an_integer_however_it_is_written() {
    let rows =
        |limit: &str, after: &str| format!(r#"{{"kind":"Rows","limit":{limit},"after":{after}}}"#);
    let arrived = check("limit", rows("30.0", "-9007199254740993.0")).await;
    assert_eq!(arrived, "Rows { limit: 30, after: -9007199254740993 }");
    assert_eq!(check("limit", rows("3e1", "-0")).await, "Rows { limit: 30, after: 0 }");
    assert_eq!(
        check("limit", rows("30.000000000000000001", "1e19")).await,
        json!({ "limit": "must be a whole number", "after": "must be at most 9223372036854775807" })
    );
    assert_eq!(check("wide", "[1e20]").await, "[100000000000000000000]");
    assert_eq!(check("wide", "[1e39]").await, json!({ "0": "is out of range" }));
    assert_eq!(check("either", "[30, 30.0]").await, "[Whole(30), Float(30.0)]");
}

#[tokio::test]
async fn items_of_a_set_are_told_apart_by_their_values() {
    let wide = "18446744073709551616, 18446744073709551617";
    assert_eq!(check("set", format!("[{wide}]")).await, format!("{{{wide}}}"));
    let repeated = json!({ "root": "must not repeat an item" });
    assert_eq!(check("set", "[100, 1e2]").await, repeated);
    assert_eq!(check("sets", r#"[["a"], [ "\u0061" ]]"#).await, repeated);
}

/// This holds with serde_json's `arbitrary_precision` and without it.
#[tokio::test]
async fn a_number_arrives_as_serde_json_alone_gives_it() {
    let body = "[12345678901234567.89, 1.10, 0.5, 7, -0, 123456789012345678901234567890]";
    let alone: Vec<Number> = serde_json::from_str(body).unwrap();
    assert_eq!(check("exact", body).await, format!("{alone:?}"));
    for body in [r#"{"float":1.10}"#, r#"{"float":0,"float":1.10}"#] {
        assert_eq!(check("flat", body).await, "Flat { inner: Inner { float: 1.1 } }");
    }
}
