//! serde makes a flattened `Option` `None`, or takes a later variant, when it cannot read a value.
//! No value is lost that way.

use callspec::AllOrNone;
use serde::{Deserialize, Deserializer, de};
use serde_json::json;
use uuid::Uuid;

use super::{Even, assert_says, published, refusal};

crate::inputs! {
    route pay(Pay);
    route pay_all(Vec<PayWithNote>);
    route pay_by(PayBy);
    route narrowing(Narrowing);
    route stepped(Stepped);
    route slow(Vec<Slow>);
    route coded(Coded);
    route command(Command);
    route adjacent(Adjacent);
    route whole(Whole);
    route beside(Beside);
    route by_hand(ByHand);
    route tried(Vec<Tried>);

    types {
        pub struct Pay { #[serde(flatten)] cap: Option<Cap> }
        pub struct Cap { max_cents: u32 }
        pub struct PayWithNote { note: Option<String>, #[serde(flatten)] cap: Option<FullCap>, #[serde(flatten)] tip: Option<Tip> }
        pub struct FullCap { max_cents: u32, currency: String, step: Option<Even> }
        pub struct Tip { tip_cents: u32, #[serde(default, skip_serializing_if = "Vec::is_empty")] waiters: Vec<u8> }

        pub struct PayBy { id: Option<Id>, #[serde(flatten)] method: Option<Method>, #[serde(flatten)] cap: Option<FullCap> }
        #[serde(tag = "kind")]
        pub enum Method { Cash, Card { digits: u8, code: Even } }
        #[serde(untagged)]
        pub enum Id { Number(u8), Text(String) }
        #[serde(untagged)]
        pub enum Narrowing { Named { page: String, name: String }, Page { page: u8, step: Even }, Plain { page: u8, size: u8 }, First {} }

        pub struct Stepped { start: Even, #[serde(flatten)] limit: Option<Limit> }
        pub struct Limit { id: Id, step: Even }

        pub struct Slow { #[serde(flatten)] limit: Option<SlowLimit> }
        pub struct SlowLimit { id: Id, #[serde(deserialize_with = "slowly")] wait: u16 }

        pub struct Coded { #[serde(flatten)] code: Option<Code> }
        pub struct Code { #[serde(default, deserialize_with = "known")] colour: String }

        #[serde(tag = "do")]
        pub enum Command { Rest, Limit(Stepped) }
        #[serde(tag = "t", content = "c")]
        pub enum Adjacent { Rest, Limit(Stepped) }

        pub struct Whole { #[serde(flatten)] owned: AllOrNone<Owned>, #[serde(flatten)] tip: AllOrNone<Tip> }
        pub struct Owned { owner: Owner, step: Even }
        #[serde(untagged)]
        pub enum Owner { Id(Uuid), Name(String) }

        pub struct ByHand { #[serde(flatten)] paint: Option<Paint>, search: Option<Search> }
        pub struct Paint { id: Id, #[serde(default, deserialize_with = "picky")] colour: Option<String> }
        #[serde(untagged)]
        pub enum Search { Id(u8), Coloured { q: u8, #[serde(deserialize_with = "picky")] shade: Option<String> }, Plain { q: u8 } }

        pub struct Tried { #[serde(flatten)] held: Option<Held> }
        pub struct Held { value: Many }
        #[serde(untagged)]
        pub enum Many { Nothing, Flag(bool), Small(u8), Float(f64), Pair(u8, bool), Bytes(Vec<u16>), Side(Side), Method(Method), Text(String) }
        pub enum Side { Left, Right(u8) }

        pub struct Beside { owner: Owner, #[serde(flatten)] limit: Option<Limit> }
    }
}

fn slowly<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    let wait = u16::deserialize(deserializer)?;
    std::thread::sleep(std::time::Duration::from_millis(wait.into()));
    Ok(wait)
}

fn known<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let colour = String::deserialize(deserializer)?;
    if colour == "red" { Ok(colour) } else { Err(de::Error::custom("is no colour of ours")) }
}

/// Refuses in each of the ways that serde offers beside `custom`.
fn picky<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Option::<String>::deserialize(deserializer)?.as_deref() {
        Some("red") => Ok(Some("red".into())),
        None => Ok(None),
        Some("blue") => Err(de::Error::unknown_variant("blue", &["red"])),
        Some("7") => Err(de::Error::invalid_type(de::Unexpected::Str("7"), &"a word")),
        Some(other) => Err(de::Error::invalid_length(other.len(), &"three letters")),
    }
}

#[tokio::test]
async fn a_refusal_is_told_from_the_errors_of_the_variants_that_serde_tries() {
    let arrived =
        check("byHand", json!({ "id": "a", "colour": "red", "search": { "q": 1 } })).await;
    let paint = r#"Some(Paint { id: Text("a"), colour: Some("red") })"#;
    assert_eq!(arrived, format!("ByHand {{ paint: {paint}, search: Some(Plain {{ q: 1 }}) }}"));
    for (bad, keys) in
        [("blue", ["colour", "search"]), ("?", ["colour", "search"]), ("7", ["root", "search"])]
    {
        let bodies =
            [json!({ "id": "a", "colour": bad }), json!({ "search": { "q": 1, "shade": bad } })];
        for (body, key) in bodies.into_iter().zip(keys) {
            assert_eq!(check("byHand", &body).await, json!({ key: "is not valid" }), "{body}");
        }
    }

    for (value, arrived) in [
        (json!(null), "Nothing"),
        (json!(true), "Flag(true)"),
        (json!(300), "Float(300.0)"),
        (json!(-0.5), "Float(-0.5)"),
        (json!({ "Right": 1 }), "Side(Right(1))"),
        (json!([1, true]), "Pair(1, true)"),
        (json!([]), "Bytes([])"),
        (json!([1, 2, 3]), "Bytes([1, 2, 3])"),
        (json!({ "kind": "Cash" }), "Method(Cash)"),
        (json!("Right"), r#"Text("Right")"#),
        (json!("up"), r#"Text("up")"#),
    ] {
        let arrived = format!("[Tried {{ held: Some(Held {{ value: {arrived} }}) }}]");
        assert_eq!(check("tried", json!([{ "value": value }])).await, arrived);
    }
}

#[tokio::test]
async fn a_bad_flattened_option_is_refused_and_not_dropped() {
    assert_eq!(check("pay", "{}").await, "Pay { cap: None }");
    let errors = check("pay", r#"{"max_cents":"500"}"#).await;
    assert_eq!(errors, json!({ "max_cents": "must be a whole number" }));
    for body in [r#"{"max_cents":5.0}"#, r#"{"max_cents":"500","max_cents":5}"#] {
        assert_eq!(check("pay", body).await, "Pay { cap: Some(Cap { max_cents: 5 }) }");
    }
}

#[tokio::test]
async fn part_of_a_flattened_option_is_refused_and_not_dropped() {
    let whole = json!({ "max_cents": 5, "currency": "EUR" });
    assert_eq!(
        check("payAll", json!([{ "note": "x" }, { "tip_cents": 1 }, whole])).await,
        r#"[PayWithNote { note: Some("x"), cap: None, tip: None }, "#.to_owned()
            + "PayWithNote { note: None, cap: None, tip: Some(Tip { tip_cents: 1, waiters: [] }) }, "
            + r#"PayWithNote { note: None, cap: Some(FullCap { max_cents: 5, currency: "EUR", step: None }), tip: None }]"#
    );
    let halves =
        json!([whole, { "tip_cents": 1, "max_cents": 5 }, { "step": 2 }, { "waiters": [] }]);
    let required = ["1.currency", "2.currency", "2.max_cents", "3.tip_cents"];
    assert_eq!(
        check("payAll", halves).await,
        serde_json::Value::from_iter(required.map(|key| (key, "is required")))
    );
    assert_eq!(
        published(routes::routes(), "PayWithNote")["dependentRequired"],
        json!({ "currency": ["max_cents"], "max_cents": ["currency"], "step": ["currency", "max_cents"], "waiters": ["tip_cents"] })
    );
}

#[tokio::test]
async fn a_value_that_only_its_type_refuses_does_not_drop_its_group_or_variant() {
    let even = |key: &str| json!({ key: "must be even" });
    for (route, body, expected) in [
        ("stepped", r#"{"start":2,"id":"a","step":3}"#, even("step")),
        ("stepped", r#"{"start":2,"id":"a"}"#, json!({ "step": "is required" })),
        (
            "stepped",
            r#"{"start":2,"id":"a","step":4}"#,
            json!(
                r#"Stepped { start: Even(2), limit: Some(Limit { id: Text("a"), step: Even(4) }) }"#
            ),
        ),
        ("payAll", r#"[{},{"currency":"EUR","step":3,"max_cents":5}]"#, even("1.step")),
        (
            "payBy",
            r#"{"id":"a"}"#,
            json!(r#"PayBy { id: Some(Text("a")), method: None, cap: None }"#),
        ),
        (
            "payBy",
            r#"{"kind":"Card","digits":1.0,"code":2}"#,
            json!("PayBy { id: None, method: Some(Card { digits: 1, code: Even(2) }), cap: None }"),
        ),
        ("payBy", r#"{"kind":"Card","digits":1,"code":3}"#, even("code")),
        ("payBy", r#"{"kind":"Cash","max_cents":1}"#, json!({ "currency": "is required" })),
        ("payBy", r#"{"max_cents":1,"currency":"EUR","step":3,"id":"a"}"#, even("step")),
        ("narrowing", r#"{"page":1,"step":2}"#, json!("Page { page: 1, step: Even(2) }")),
        ("narrowing", r#"{"size":1,"page":1}"#, json!("Plain { page: 1, size: 1 }")),
        ("narrowing", r#"{"page":1,"step":3}"#, even("step")),
        ("coded", r#"{"colour":"blue"}"#, json!({ "colour": "is no colour of ours" })),
        ("coded", r#"{"colour":"red"}"#, json!(r#"Coded { code: Some(Code { colour: "red" }) }"#)),
        ("command", r#"{"do":"Limit","start":2,"id":1,"step":3}"#, even("step")),
        ("command", r#"{"do":"Limit","start":2,"step":2}"#, json!({ "id": "is required" })),
        ("adjacent", r#"{"c":{"start":2,"id":1,"step":3},"t":"Limit"}"#, even("c.step")),
        (
            "beside",
            r#"{"owner":"ann","id":1,"step":2}"#,
            json!(
                r#"Beside { owner: Name("ann"), limit: Some(Limit { id: Number(1), step: Even(2) }) }"#
            ),
        ),
    ] {
        assert_eq!(check(route, body).await, expected, "{route} {body}");
    }
}

#[tokio::test]
async fn a_pause_changes_no_verdict() {
    let around = [r#"{"wait":0,"id":"a"}"#; 300].join(",");
    let among_others = async |row| check("slow", format!("[{around},{row},{around}]")).await;
    assert_eq!(among_others(r#"{"wait":800}"#).await, json!({ "300.id": "is required" }));

    let row =
        |wait| format!(r#"Slow {{ limit: Some(SlowLimit {{ id: Text("a"), wait: {wait} }}) }}"#);
    let others = vec![row(0); 300].join(", ");
    let arrived = format!("[{others}, {}, {others}]", row(800));
    assert_eq!(among_others(r#"{"wait":800,"id":"a"}"#).await, arrived);
}

#[test]
fn where_a_loss_could_not_be_seen_mount_names_a_type_that_works() {
    let overlapping = refusal! { struct Input { #[serde(flatten)] owned: Option<Owned> } };
    assert_says(&overlapping, &["may drop `owner`", "AllOrNone<T>"]);
    let nested = refusal! {
        struct Input { #[serde(flatten)] outer: Option<Outer> }
        struct Outer { id: u8, #[serde(flatten)] cap: Option<Cap> }
    };
    assert_says(&nested, &["`max_cents` is flattened into a flattened `Option`"]);
    let hidden = refusal! {
        struct Input { #[serde(deserialize_with = "known")] colour: String, #[serde(flatten)] cap: Option<Cap> }
    };
    assert_says(
        &hidden,
        &["`max_cents` may be in a flattened `Option`", "example", "AllOrNone<T>"],
    );
    let shown = refusal! {
        struct Input { #[serde(deserialize_with = "known")] #[schemars(example = &"red")] colour: String, #[serde(flatten)] cap: Option<Cap> }
    };
    assert_eq!(shown, "");
    let misused = refusal! { struct Input { #[serde(flatten)] method: AllOrNone<Method> } };
    assert_says(&misused, &["needs a struct with no flattened field inside `AllOrNone`"]);
}

#[tokio::test]
async fn all_or_none_is_whole_or_absent() {
    assert_eq!(
        check("whole", "{}").await,
        "Whole { owned: AllOrNone(None), tip: AllOrNone(None) }"
    );
    assert_eq!(
        check("whole", r#"{"owner":"ann","step":2}"#).await,
        r#"Whole { owned: AllOrNone(Some(Owned { owner: Name("ann"), step: Even(2) })), tip: AllOrNone(None) }"#
    );
    let halves = check("whole", r#"{"owner":"ann","waiters":[1]}"#).await;
    assert_eq!(halves, json!({ "step": "is required", "tip_cents": "is required" }));
    assert_eq!(
        check("whole", r#"{"owner":"ann","step":3}"#).await,
        json!({ "step": "must be even" })
    );
}
