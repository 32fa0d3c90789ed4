//! Each rule of the schema is enforced, also where schemars would drop it.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use serde_json::json;

crate::inputs! {
    route named(Named);
    route nested(Nested);
    route plain(Plain);
    route ruled(Ruled);

    types {
        pub struct Nick(String);
        pub struct Short(#[schemars(length(max = 3))] Nick);
        pub struct Age(u8);
        pub struct Tags(Vec<String>);

        pub struct Named {
            #[schemars(length(max = 5))]
            nick: Option<Nick>,
            free: Option<Nick>,
            short: Option<Short>,
            #[schemars(range(min = 18, max = 300))]
            age: Option<Age>,
            #[schemars(length(max = 2), inner(length(max = 1)))]
            tags: Option<Tags>,
            #[schemars(inner(regex(pattern = "^a")))]
            nicks: Option<Vec<Nick>>,
        }

        #[serde(tag = "kind")]
        pub enum Nested {
            Inline { #[schemars(length(min = 2))] nick: Nick, more: Option<Box<Nested>> },
            Wrapped(Named),
        }

        #[schemars(extend("if" = { "required": ["name"] }, "then" = { "required": ["scores"] }))]
        pub struct Ruled {
            #[schemars(extend("not" = { "enum": ["admin", "root"] }))]
            name: Option<String>,
            #[schemars(extend("contains" = { "minimum": 5 }, "maxContains" = 1))]
            scores: Option<Vec<u8>>,
        }

        pub struct Plain {
            #[schemars(length(max = 2))]
            text: Option<String>,
            ip: Option<IpAddr>,
            set: Option<BTreeSet<u8>>,
            #[schemars(extend("maxProperties" = 1))]
            map: Option<BTreeMap<String, u8>>,
            #[schemars(url)]
            link: Option<String>,
        }
    }
}

#[tokio::test]
async fn a_rule_on_a_field_of_a_named_type_is_enforced() {
    let body = json!({ "nick": "123456", "free": "123456", "short": "1234", "age": 17, "tags": ["a", "bc", "d"], "nicks": ["a", "b"] });
    let expected = json!({
        "nick": "must be at most 5 characters",
        "short": "must be at most 3 characters",
        "age": "must be at least 18",
        "tags": "must have at most 2 items",
        "tags.1": "must be at most 1 character",
        "nicks.1": "must match the pattern ^a",
    });
    assert_eq!(check("named", body).await, expected);
    assert_eq!(
        check("named", json!({ "age": 256 })).await,
        json!({ "age": "must be at most 255" })
    );
    assert_eq!(
        check("named", json!({ "nick": "12345", "short": null, "age": 18, "tags": ["a"] })).await,
        r#"Named { nick: Some(Nick("12345")), free: None, short: None, age: Some(Age(18)), tags: Some(Tags(["a"])), nicks: None }"#
    );
}

#[tokio::test]
async fn such_a_rule_holds_inside_variants_and_recursion() {
    let body =
        json!({ "kind": "Inline", "nick": "a", "more": { "kind": "Wrapped", "nick": "123456" } });
    let expected = json!({ "nick": "must be at least 2 characters", "more.nick": "must be at most 5 characters" });
    assert_eq!(check("nested", body).await, expected);
}

#[tokio::test]
async fn lengths_count_characters_and_formats_are_checked() {
    assert_eq!(
        check("plain", json!({ "text": "😀é", "ip": "::1", "link": "https://example.com" })).await,
        r#"Plain { text: Some("😀é"), ip: Some(::1), set: None, map: None, link: Some("https://example.com") }"#
    );
    let body = json!({ "text": "abc", "ip": "1.2.3", "set": [1, 1], "map": { "a": 1, "b": 2 }, "link": "example" });
    let expected = json!({
        "text": "must be at most 2 characters",
        "ip": "must be an IP address",
        "set": "must not repeat an item",
        "map": "must have at most 1 key",
        "link": "must be a URL",
    });
    assert_eq!(check("plain", body).await, expected);
}

#[tokio::test]
async fn any_other_keyword_is_enforced() {
    let arrived = r#"Ruled { name: Some("ann"), scores: Some([1, 5]) }"#;
    assert_eq!(check("ruled", json!({ "name": "ann", "scores": [1, 5] })).await, arrived);
    assert_eq!(
        check("ruled", json!({ "name": "root", "scores": [5, 6] })).await,
        json!({ "name": "is not allowed", "scores": "is not allowed" })
    );
    assert_eq!(check("ruled", json!({ "name": "ann" })).await, json!({ "root": "is not allowed" }));
    assert_eq!(check("ruled", json!({ "other": 1 })).await, json!({ "root": "is not valid" }));

    let outdated = super::refusal! {
        #[schemars(extend("dependencies" = { "a": ["b"] }))]
        struct Input { a: Option<u8>, b: Option<u8> }
    };
    super::assert_says(&outdated, &["`dependencies` is not checked"]);
}
