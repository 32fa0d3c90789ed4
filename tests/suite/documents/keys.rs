//! The keys of maps in what a route sends, where schemars leaves them out.

#![allow(dead_code)]

use std::collections::{BTreeMap, HashMap};

use callspec::{Events, IntString, Spec, define_errors, group};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use uuid::Uuid;

use super::{both, follow, keys};

#[derive(Debug, Serialize, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    /// With this comment, schemars writes a map by sizes as one by any string.
    S,
    L,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Stock {
    by_name: BTreeMap<String, u8>,
    by_shelf: Option<HashMap<Uuid, BTreeMap<Size, u8>>>,
    by_order: BTreeMap<IntString<u64>, u8>,
    by_change: BTreeMap<i16, u8>,
}

#[derive(Serialize, JsonSchema)]
pub struct OnlyWritten {
    stock: Stock,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub enum Change {
    Cleared,
    Counted(BTreeMap<Size, u8>),
    Guessed(Guess),
}

/// `Size` refuses a key too, as the name of a variant.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Guess {
    Size(Size),
    ByName(BTreeMap<String, u8>),
}

define_errors! { pub struct TooFew { stock: Stock } }

type Label = &'static str;

#[group(auth = none)]
mod routes {
    use super::*;

    #[callspec::route(errors(TooFew))]
    pub fn first() -> Result<Option<OnlyWritten>, _> {
        Ok(None)
    }

    #[callspec::route]
    pub fn second() -> Result<Vec<Stock>, _> {
        Ok(Vec::new())
    }

    #[callspec::route]
    pub fn labels(_: Events<BTreeMap<Size, u8>>) -> Result<BTreeMap<Uuid, Label>, _> {
        Ok(BTreeMap::new())
    }
}

#[test]
fn a_named_type_has_its_keys_wherever_it_is_sent() {
    let (document, _) = both(&Spec::new("Test", "1").routes(routes::routes()));
    assert_eq!(keys(&document["$defs"]), ["OnlyWritten", "Stock"]);
    let fields = &document["$defs"]["Stock"]["properties"];
    assert_eq!(keys(&fields["by_name"]), ["additionalProperties", "type"]);
    assert_eq!(fields["by_shelf"]["propertyNames"], json!({ "type": "string", "format": "uuid" }));
    let by_size = &fields["by_shelf"]["additionalProperties"];
    assert_eq!(by_size["propertyNames"], json!({ "enum": ["S", "L"] }));
    assert_eq!(fields["by_order"]["x-integer"], "uint64");
    assert_eq!(fields["by_change"]["x-integer"], "int16");
}

#[test]
fn so_has_a_map_that_is_a_whole_output_or_event() {
    let (document, _) = both(&Spec::new("Test", "1").routes(routes::routes()));
    let route = &document["routes"]["labels"];
    assert_eq!(route["output"]["propertyNames"]["format"], "uuid");
    assert_eq!(route["events"]["propertyNames"], json!({ "enum": ["S", "L"] }));
}

#[test]
fn a_variant_has_the_keys_of_its_own_map_and_not_those_of_another_variant() {
    #[callspec::route(auth = none)]
    fn change(input: Change) -> Result<Change, _> {
        Ok(input)
    }

    let (document, _) = both(&Spec::new("Test", "1").route(ChangeRoute));
    for side in ["input", "output"] {
        let variants = &follow(&document, &document["routes"]["change"][side])["oneOf"];
        let counted = &variants[1]["properties"]["Counted"];
        assert_eq!(counted["propertyNames"], json!({ "enum": ["S", "L"] }));
    }
    assert_eq!(keys(&document["$defs"]["Guess"]["anyOf"][1]), ["additionalProperties", "type"]);
}
