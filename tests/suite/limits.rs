//! Bodies that are made to be costly. Each of these would hang if its cost were not linear.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use callspec::{Options, route};
use serde_json::json;
use support::gallery::Expression;
use support::http::{mount_with, post};

const FULL: usize = 2 << 20;

crate::inputs! {
    route tagged(Expression);
    route two_tags(Tree);
    route untagged(Nest);
    route ambiguous(Ambiguous);
    route bytes(Vec<u8>);
    route slug(Slug);
    route set(HashSet<u32>);
    route closed(Slug);
    route rows(Vec<Row>);
    route points(BTreeSet<Point>);
    route any(Json);
    route open(Open);
    route tower(Box<T20>);

    types {
        #[serde(tag = "t", content = "c")]
        pub enum Tree { Leaf(u8), Node(Vec<Tree>) }
        #[serde(untagged)]
        pub enum Nest { Leaf(u8), All { all: Vec<Nest> }, Any { any: Vec<Nest> } }
        #[serde(untagged)]
        pub enum Ambiguous { Flag { inner: Option<Box<Ambiguous>>, z: bool }, Count { inner: Option<Box<Ambiguous>>, #[serde(deserialize_with = "counted")] z: u8 } }
        pub struct Slug { #[schemars(regex(pattern = "^(a+)+$"))] slug: String }
        pub struct Row { id: Id, #[serde(deserialize_with = "counted")] n: u8, a: Option<u8>, b: Option<u8>, #[serde(flatten)] cap: Option<Cap> }
        pub struct Cap { cents: u8 }
        #[serde(untagged)]
        pub enum Id { Number(u8), Text(String) }
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        pub struct Point { x: u64, y: u64 }
        #[serde(untagged)]
        pub enum Json { Number(u8), List(Vec<Json>), Object(BTreeMap<String, Json>) }
        pub struct Open { id: u8, #[serde(flatten)] rest: BTreeMap<String, std::num::NonZeroU8>, #[serde(flatten)] last: Last }
        pub struct Last { #[serde(deserialize_with = "never")] #[schemars(with = "u8")] last: () }
        pub struct Nick(String);
        pub struct T0 { #[schemars(length(max = 1))] nick: Nick }
    }
}

/// Each type holds the one before it twice.
macro_rules! tower {
    ($below:ident $above:ident $($rest:ident)*) => {
        #[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
        #[allow(dead_code)]
        pub struct $above { left: Option<Box<$below>>, right: Option<Box<$below>> }
        tower!($above $($rest)*);
    };
    ($top:ident) => {};
}
tower!(T0 T1 T2 T3 T4 T5 T6 T7 T8 T9 T10 T11 T12 T13 T14 T15 T16 T17 T18 T19 T20);

thread_local! {
    static READS: Cell<usize> = const { Cell::new(0) };
}

fn counted<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    READS.set(READS.get() + 1);
    serde::Deserialize::deserialize(deserializer)
}

#[tokio::test]
async fn a_body_is_deserialized_at_most_twice() {
    assert_eq!(check("rows", "[]").await, "[]");
    let arrived =
        r#"Row { id: Text("a"), n: 1, a: Some(2), b: None, cap: Some(Cap { cents: 3 }) }"#;
    let row = r#"{"id":"a","n":1,"a":2,"cents":3}"#;
    let all = json!(format!("[{}]", [arrived; 100].join(", ")));
    for (last, expected, reads) in [
        (row.to_owned(), all.clone(), 100),
        (row.replace('3', "3.0"), all, 200),
        (row.replace('3', "-3"), json!({ "99.cents": "must be at least 0" }), 200),
    ] {
        READS.set(0);
        assert_eq!(check("rows", format!("[{},{last}]", [row; 99].join(","))).await, expected);
        assert_eq!(READS.get(), reads);
    }
}

#[tokio::test]
async fn a_full_set_of_numbers_that_floats_cannot_tell_apart_is_read() {
    let point = |index: u64| format!(r#"{{"x":{},"y":0}}"#, (1 << 63) + index);
    let points: Vec<_> = (0..60_000).map(point).collect();
    // The `0.0` takes it through the full check too.
    let arrived = check("points", format!(r#"[{},{{"x":0,"y":0.0}}]"#, points.join(","))).await;
    assert_eq!(arrived.as_str().unwrap().matches("Point").count(), 60_001);
}

#[tokio::test]
async fn an_enum_that_serde_would_copy_at_each_level_is_refused_by_count() {
    let nested =
        |depth, items| format!("{}{}1{}", "[".repeat(depth), "1,".repeat(items), "]".repeat(depth));
    assert_eq!(
        check("any", nested(120, 250_000)).await,
        json!({ "root": "is too deeply nested for its type" })
    );
    for (depth, items) in [(120, 100), (3, 250_000)] {
        let arrived = check("any", nested(depth, items)).await;
        assert_eq!(arrived.as_str().unwrap().matches("Number(1)").count(), items + 1);
    }
}

fn never<'de, D: serde::Deserializer<'de>>(_: D) -> Result<(), D::Error> {
    Err(serde::de::Error::custom("is never right"))
}

#[tokio::test]
async fn the_search_for_a_refusal_among_very_many_keys_gives_up() {
    let keys: String = (0..150_000).map(|index| format!(r#""k{index}":1,"#)).collect();
    let errors = check("open", format!(r#"{{{keys}"last":1,"id":1}}"#)).await;
    assert_eq!(errors, json!({ "root": "is never right" }));
}

#[tokio::test]
async fn a_type_that_doubles_at_each_level_is_checked_to_its_depth() {
    let body =
        |nick| format!(r#"{}{{"nick":"{nick}"}}{}"#, r#"{"left":"#.repeat(20), "}".repeat(20));
    assert!(
        check("tower", body("a")).await.as_str().unwrap().contains(r#"T0 { nick: Nick("a") }"#)
    );
    assert_eq!(
        check("tower", body("ab")).await,
        json!({ "left.".repeat(20) + "nick": "must be at most 1 character" })
    );
}

/// Spines 30 levels deep, side by side, until the body is nearly `size` bytes. The last leaf is `last`.
fn spines((open, close): (&str, &str), leaf: &str, last: &str, size: usize) -> String {
    let spine = |leaf| format!("{}{leaf}{}", open.repeat(30), close.repeat(30));
    format!(
        "{open}{}{}{close}",
        (spine(leaf) + ",").repeat(size / (spine(leaf).len() + 1) - 2),
        spine(last)
    )
}

#[tokio::test]
async fn a_full_body_of_nested_recursive_enums_is_answered_valid_or_not() {
    for (route, wrap, leaf, bad, key) in [
        (
            "tagged",
            (r#"{"op":"Sum","terms":["#, "]}"),
            r#"{"op":"Number","value":1}"#,
            r#"{"op":"Number"}"#,
            ".0.value",
        ),
        (
            "twoTags",
            (r#"{"t":"Node","c":["#, "]}"),
            r#"{"t":"Leaf","c":1}"#,
            r#"{"t":"Leaf","c":-1}"#,
            ".0.c",
        ),
        ("untagged", (r#"{"any":["#, "]}"), "1", "-1", ".any.0"),
    ] {
        assert!(check(route, spines(wrap, leaf, leaf, FULL)).await.is_string());
        let errors = check(route, spines(wrap, leaf, bad, FULL)).await;
        assert!(
            matches!(&errors.as_object().unwrap().keys().collect::<Vec<_>>()[..], [only] if only.ends_with(key)),
            "{errors}"
        );
    }
}

#[tokio::test]
async fn an_enum_on_which_serde_takes_exponential_time_is_refused_by_count() {
    let chain = |last| format!("{}{last}{}", r#"{"inner":"#.repeat(100), r#","z":1}"#.repeat(100));
    assert_eq!(
        check("ambiguous", r#"{"inner":{"z":true},"z":1}"#).await,
        "Count { inner: Some(Flag { inner: None, z: true }), z: 1 }"
    );
    READS.set(0);
    assert_eq!(
        check("ambiguous", chain("null") + &" ".repeat(FULL / 2)).await,
        json!({ "root": "is too deeply nested for its type" })
    );
    assert_eq!(READS.get(), 0);
}

#[tokio::test]
async fn the_deepest_body_that_is_allowed_fits_the_stack() {
    let chain =
        |last| format!("{}{last}{}", r#"{"op":"Negate","operand":"#.repeat(126), "}".repeat(126));
    assert!(check("tagged", chain(r#"{"op":"Number","value":1}"#)).await.is_string());
    assert!(check("tagged", chain("{}")).await.is_object());
    assert_eq!(
        check("tagged", "[".repeat(100_000)).await,
        json!({ "root": "must be nested at most 127 levels deep" })
    );
}

#[tokio::test]
async fn the_number_and_length_of_reported_errors_are_capped() {
    let errors = check("bytes", format!("[{}-1]", "-1,".repeat(FULL / 3 - 2))).await;
    assert_eq!(
        (errors.as_object().unwrap().len(), &errors["99"]),
        (100, &json!("must be at least 0"))
    );
    let errors = check("closed", json!({ "slug": "a", "é".repeat(FULL / 3): 1 })).await;
    assert_eq!(errors, json!({ "é".repeat(254) + "…": "is not a known field" }));
}

#[tokio::test]
async fn a_full_body_against_a_pattern_or_a_set_is_refused() {
    assert!(
        check("slug", json!({ "slug": "a".repeat(FULL - 20) + "!" })).await["slug"].is_string()
    );
    let numbers: Vec<u32> = (0..300_000).chain([299_999]).collect();
    assert_eq!(check("set", json!(numbers)).await, json!({ "root": "must not repeat an item" }));
}

#[route(auth = none, body_limit = 2 * 4)]
fn small(input: String) -> Result<String, _> {
    Ok(input)
}

#[tokio::test]
async fn a_route_can_have_its_own_body_limit() {
    let app = mount_with(SmallRoute, Options::default().body_limit(2));
    assert_eq!(post(&app, "small", json!("123456")).await.status, 200);
    assert_eq!(
        post(&app, "small", json!("1234567")).await.errors(413),
        json!({ "root": "must be at most 8 bytes" })
    );
}
