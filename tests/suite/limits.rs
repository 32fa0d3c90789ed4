//! Bodies that are made to be costly. Each of these would hang if its cost were not linear.

use std::collections::HashSet;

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

    types {
        #[serde(tag = "t", content = "c")]
        pub enum Tree { Leaf(u8), Node(Vec<Tree>) }
        #[serde(untagged)]
        pub enum Nest { Leaf(u8), All { all: Vec<Nest> }, Any { any: Vec<Nest> } }
        #[serde(untagged)]
        pub enum Ambiguous { Flag { inner: Option<Box<Ambiguous>>, z: bool }, Count { inner: Option<Box<Ambiguous>>, z: u8 } }
        pub struct Slug { #[schemars(regex(pattern = "^(a+)+$"))] slug: String }
    }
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
async fn an_enum_on_which_serde_takes_exponential_time_is_stopped() {
    let chain = |last| format!("{}{last}{}", r#"{"inner":"#.repeat(100), r#","z":1}"#.repeat(100));
    assert!(check("ambiguous", r#"{"inner":{"z":1},"z":1}"#).await.is_string());
    assert_eq!(
        check("ambiguous", chain("null")).await,
        json!({ "root": "is too deeply nested for its type" })
    );
    assert_eq!(check("ambiguous", chain("5")).await.as_object().unwrap().len(), 1);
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
