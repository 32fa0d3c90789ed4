//! A refused input names each bad field, at any depth, in words for a form.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;
use support::gallery::{Adjacent, External, Flattened, Internal, OptionalGroup, Update};

crate::inputs! {
    route order(Order);
    route book(Book);
    route moves(Moves);
    route find(Find);
    route external(External);
    route internal(Internal);
    route adjacent(Adjacent);
    route flattened(Flattened);
    route optional_group(OptionalGroup);
    route update(Update);
    route aliased(Aliased);
    route open(Open);
    route numbers(Numbers);
    route raw(Raw);

    types {
        pub struct Order { #[schemars(email)] email: String, items: Vec<Item>, gift: Option<Gift> }
        pub struct Item { #[schemars(range(min = 1))] quantity: u32 }
        #[serde(rename_all = "camelCase")]
        pub struct Gift { #[schemars(length(min = 12))] card_text: String }

        pub struct Book { seats: u32, guest: String, #[serde(flatten)] stay: Stay }
        pub struct Stay { nights: u8 }

        pub struct Moves { first: Move, rest: Vec<Option<Move>> }
        pub struct Move { from: String, to: String }

        #[serde(try_from = "u8")]
        pub struct Even(u8);

        #[serde(untagged)]
        pub enum Find { Any { q: String }, Page { page: u32 } }

        pub struct Aliased { #[serde(alias = "nick")] #[schemars(length(max = 3))] name: Option<String> }

        pub struct Open { flattened: Option<ByMap>, declared: Option<ByKeyword> }
        pub struct ByMap { id: u8, #[serde(flatten)] rest: BTreeMap<String, u8> }
        #[schemars(extend("additionalProperties" = true))]
        pub struct ByKeyword { id: u8 }

        pub struct Numbers { whole: Option<u8>, single: Option<f32>, huge: Option<u128>, even: Option<Even>, by_id: Option<HashMap<u8, bool>> }
        pub struct Raw { json: Box<serde_json::value::RawValue> }
    }
}

impl TryFrom<u8> for Even {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        if number.is_multiple_of(2) {
            Ok(Self(number))
        } else {
            Err(format!("{number} is not an Even"))
        }
    }
}

#[tokio::test]
async fn one_reply_lists_every_bad_field_by_its_wire_path() {
    let body = json!({ "items": [{ "quantity": 1 }, {}, { "quantity": 0 }], "gift": { "cardText": "secret" }, "emial": 1 });
    let expected = json!({
        "email": "is required",
        "emial": "is not a known field",
        "items.1.quantity": "is required",
        "items.2.quantity": "must be at least 1",
        "gift.cardText": "must be at least 12 characters",
    });
    assert_eq!(check("order", body).await, expected);
    assert_eq!(check("order", "7").await, json!({ "root": "must be an object" }));
    let body = json!({ "email": "Ann <ann@example.com>", "items": {}, "gift": 5 });
    let expected = json!({ "email": "must be an email address", "items": "must be a list", "gift": "must be an object" });
    assert_eq!(check("order", body).await, expected);
}

#[tokio::test]
async fn a_flattened_struct_is_checked_with_the_fields_around_it() {
    let expected = json!({ "seats": "must be at most 4294967295", "guest": "is required", "nights": "must be a whole number" });
    assert_eq!(check("book", r#"{"seats":4294967296,"nights":"two"}"#).await, expected);
}

#[tokio::test]
async fn a_list_never_fills_a_struct() {
    assert_eq!(check("moves", r#"[["b","a"],[]]"#).await, json!({ "root": "must be an object" }));
    let expected = json!({ "first": "must be an object", "rest.1": "must be an object" });
    assert_eq!(check("moves", r#"{"first":["b","a"],"rest":[null,["b","a"]]}"#).await, expected);
}

#[tokio::test]
async fn the_key_reaches_into_the_variant_that_was_meant() {
    let whole = "must be a whole number";
    for (route, body, expected) in [
        ("find", json!({ "q": 1 }), json!({ "q": "must be a string" })),
        ("find", json!({ "page": 1, "pgae": 2 }), json!({ "pgae": "is not a known field" })),
        ("find", json!({}), json!({ "root": "does not match any of the allowed forms" })),
        (
            "external",
            json!({ "Struct": { "point": { "x": "1", "y": 1 } } }),
            json!({ "Struct.point.x": whole }),
        ),
        ("external", json!({ "Tuple": [1, 2] }), json!({ "Tuple.1": "must be a string" })),
        ("external", json!("unit"), json!({ "root": r#"must be one of "Unit", "Documented""# })),
        ("external", json!(1), json!({ "root": "must be a string or an object" })),
        (
            "internal",
            json!({ "kind": "new-type", "x": "1" }),
            json!({ "x": whole, "y": "is required" }),
        ),
        (
            "internal",
            json!({ "kind": "oval" }),
            json!({ "kind": r#"must be one of "unit", "new-type", "struct""# }),
        ),
        ("internal", json!({ "kind": "unit", "x": 1 }), json!({ "x": "is not a known field" })),
        ("internal", json!({ "radius": 1 }), json!({ "kind": "is required" })),
        ("internal", json!({}), json!({ "kind": "is required" })),
        (
            "adjacent",
            json!({ "t": "Struct", "c": { "point": { "x": 1 } } }),
            json!({ "c.point.y": "is required" }),
        ),
        (
            "flattened",
            json!({ "id": "1", "x": 1, "y": 1, "method": "Card" }),
            json!({ "id": whole, "last4": "is required" }),
        ),
        (
            "flattened",
            json!({ "x": 1, "y": 1, "method": 5 }),
            json!({ "id": "is required", "method": r#"must be one of "Cash", "Card""# }),
        ),
        (
            "optionalGroup",
            json!({ "id": 1, "method": "Card", "last4": 4 }),
            json!({ "last4": "must be a string" }),
        ),
        ("optionalGroup", json!({ "id": 1, "last4": "4" }), json!({ "method": "is required" })),
        ("optionalGroup", json!({ "id": "1" }), json!({ "id": whole })),
    ] {
        assert_eq!(check(route, &body).await, expected, "{route} {body}");
    }
}

#[tokio::test]
async fn an_update_tells_missing_from_null_from_a_value() {
    assert_eq!(check("update", "{}").await, "Update { nickname: Keep }");
    assert_eq!(check("update", r#"{"nickname":null}"#).await, "Update { nickname: Clear }");
    assert_eq!(check("update", r#"{"nickname":"Al"}"#).await, r#"Update { nickname: Set("Al") }"#);
}

#[tokio::test]
async fn an_alias_cannot_get_round_a_rule() {
    assert_eq!(
        check("aliased", r#"{"nick":"too long"}"#).await,
        json!({ "nick": "is not a known field" })
    );
}

#[tokio::test]
async fn a_type_can_accept_unknown_keys() {
    let body = json!({ "flattened": { "id": 1, "more": 2 }, "declared": { "id": 1, "more": [] } });
    let expected = r#"Open { flattened: Some(ByMap { id: 1, rest: {"more": 2} }), declared: Some(ByKeyword { id: 1 }) }"#;
    assert_eq!(check("open", body).await, expected);
    let body = json!({ "flattened": { "id": 1, "more": "2" } });
    assert_eq!(check("open", body).await, json!({ "flattened.more": "must be a whole number" }));
}

#[tokio::test]
async fn what_only_serde_refuses_has_a_path_and_quotes_nothing() {
    assert_eq!(check("numbers", r#"{"even":77}"#).await, json!({ "even": "is not valid" }));
    assert_eq!(
        check("numbers", r#"{"by_id":{"256":true}}"#).await,
        json!({ "by_id.256": "is out of range" })
    );
    assert_eq!(
        check("numbers", r#"{"by_id":{"1":true,"01":false}}"#).await,
        json!({ "by_id.01": "is not a known field" })
    );
}

#[tokio::test]
async fn numbers_keep_the_range_of_their_type() {
    assert_eq!(
        check("numbers", r#"{"single":1e300}"#).await,
        json!({ "single": "must be at most 3.4028235e+38" })
    );
    let got = check("numbers", format!(r#"{{"huge":{},"single":3.4028235e38}}"#, u128::MAX)).await;
    let fields = format!("single: Some(3.4028235e38), huge: Some({})", u128::MAX);
    assert_eq!(got, format!("Numbers {{ whole: None, {fields}, even: None, by_id: None }}"));
}

#[tokio::test]
async fn a_raw_value_keeps_its_text() {
    assert_eq!(
        check("raw", r#"{"json":[1.50, "a"]}"#).await,
        r#"Raw { json: RawValue([1.50, "a"]) }"#
    );
}
