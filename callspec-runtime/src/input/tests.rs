//! Holds both checks to the `jsonschema` crate, on random schemas as well as random bodies.

use fastrand::Rng;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use jsonschema::json::JsonText;

use super::*;

const KEYS: [&str; 3] = ["a", "b", "7"];
const KEYS_AS_WRITTEN: [&str; 7] =
    [r#""a":"#, "\r\n\t\"a\":", r#" "b": "#, r#""7":"#, r#""b":"#, "\n\"a\" :", r#""\u0061":"#];

fn pick(values: Value, rng: &mut Rng) -> Value {
    rng.choice(values.as_array().unwrap()).unwrap().clone()
}

fn scalar(rng: &mut Rng) -> Value {
    pick(
        json!([
            null,
            true,
            0,
            1,
            -1,
            2,
            1.5,
            2.0,
            u64::MAX,
            1e300,
            "",
            "a",
            "b",
            "é😀",
            "é\n",
            "abc",
            "a@b.c",
            "::1"
        ]),
        rng,
    )
}

fn schema(rng: &mut Rng, depth: u8) -> Value {
    let inner =
        |rng: &mut Rng| if depth == 0 { json!(rng.u8(..4) > 0) } else { schema(rng, depth - 1) };
    let some_keys =
        |rng: &mut Rng| -> Vec<&str> { KEYS.into_iter().filter(|_| rng.bool()).collect() };
    let (name, keywords) = match rng.u8(..9) {
        0 => {
            return json!({ *rng.choice(&["oneOf", "anyOf"]).unwrap(): [inner(rng), inner(rng), inner(rng)] });
        }
        1 => return json!({ "properties": { "a": { "$ref": "#" } } }),
        2 => (
            pick(json!(["integer", "number"]), rng),
            json!({ "minimum": pick(json!([0, 0.5, 2]), rng), "maximum": pick(json!([1, 1.5, u64::MAX]), rng) }),
        ),
        3 => (
            json!("string"),
            json!({ "minLength": rng.u8(..3), "maxLength": rng.u8(..4), "pattern": "^a", "format": pick(json!(["email", "ip", "ipv6"]), rng) }),
        ),
        4 => (
            pick(json!(["string", "boolean", ["string", "null"]]), rng),
            json!({ "const": scalar(rng), "enum": ["a", scalar(rng)] }),
        ),
        5 => (
            json!("array"),
            json!({ "items": inner(rng), "prefixItems": [inner(rng)], "minItems": 1, "maxItems": 2, "uniqueItems": true }),
        ),
        6 => (
            json!("object"),
            json!({ "patternProperties": { "^\\d+$": inner(rng) }, "additionalProperties": false, "maxProperties": 1 }),
        ),
        _ => {
            let fields: serde_json::Map<_, _> =
                some_keys(rng).into_iter().map(|key| (key.to_owned(), inner(rng))).collect();
            (
                json!("object"),
                json!({ "properties": fields, "required": some_keys(rng), "additionalProperties": if rng.bool() { json!(false) } else { inner(rng) } }),
            )
        }
    };
    let mut schema = keywords.as_object().unwrap().clone();
    schema.retain(|_, _| rng.u8(..3) > 0);
    schema.extend((rng.u8(..8) > 0).then(|| ("type".to_owned(), name)));
    schema.into()
}

/// With the keywords that the model has no place for, or reads loosely together.
fn intricate_schema(rng: &mut Rng, depth: u8) -> Value {
    let inner = |rng: &mut Rng| match depth {
        0 => schema(rng, 0),
        _ => intricate_schema(rng, depth - 1),
    };
    let mut whole = schema(rng, depth.min(1));
    for _ in 0..rng.u8(1..3) {
        let key = *rng.choice(&KEYS).unwrap();
        let keywords = match rng.u8(..13) {
            0 => json!({ "not": inner(rng) }),
            1 => json!({ "if": inner(rng), "then": inner(rng) }),
            2 => json!({ "if": inner(rng), "else": inner(rng), "unevaluatedProperties": false }),
            3 => json!({ "contains": inner(rng), "unevaluatedItems": inner(rng) }),
            4 => json!({ "contains": inner(rng), "minContains": rng.u8(..3), "maxContains": 2 }),
            5 => json!({ "dependentSchemas": { key: inner(rng) } }),
            6 => json!({ "dependentRequired": { key: ["a"] } }),
            7 => json!({ "allOf": [inner(rng), inner(rng)] }),
            8 => json!({ "enum": [[], [1], {}, { key: scalar(rng) }, scalar(rng)] }),
            9 => json!({ "propertyNames": inner(rng) }),
            10 => json!({ "patternProperties": { "^a": inner(rng), "[ab]": inner(rng) } }),
            11 => json!({ "anyOf": [inner(rng), inner(rng)], "unevaluatedProperties": inner(rng) }),
            _ => json!({ "oneOf": [inner(rng), inner(rng)], "multipleOf": 0.5 }),
        };
        whole.as_object_mut().unwrap().extend(keywords.as_object().unwrap().clone());
    }
    whole
}

/// Text and not a `Value`, so that a key can be repeated.
fn body(rng: &mut Rng, depth: u8) -> String {
    let count = rng.usize(..4);
    match rng.u8(..if depth == 0 { 1 } else { 3 }) {
        0 => scalar(rng).to_string(),
        1 => {
            format!("[{}]", (0..count).map(|_| body(rng, depth - 1)).collect::<Vec<_>>().join(", "))
        }
        _ => {
            let member = |_| format!("{}{}", KEYS_AS_WRITTEN[rng.usize(..7)], body(rng, depth - 1));
            format!("{{{}}}", (0..count).map(member).collect::<Vec<_>>().join(","))
        }
    }
}

/// A check, and `jsonschema` by itself on the same schema.
struct Pair {
    check: Check,
    authority: jsonschema::Validator<JsonText>,
    schema: Value,
}

impl Pair {
    fn new(schema: Value) -> Self {
        let options = jsonschema::options_for::<JsonText>().should_validate_formats(true);
        let options = options.with_format("ip", |text| text.parse::<std::net::IpAddr>().is_ok());
        let authority = options.build(&schema).unwrap();
        Self { check: Check::new(schema.clone()).unwrap(), authority, schema }
    }
}

fn is_confirmed(pair: &Pair, text: &str) -> bool {
    pair.check.read_in_one_pass(text, &mut None::<IgnoredAny>).is_ok()
}

/// Says whether the text is valid.
fn assert_agreement(pair: &Pair, text: &str) -> bool {
    let (value, mut read) = (text.parse::<Value>().unwrap(), None::<Value>);
    let is_valid = pair.authority.is_valid(JsonText::parse(text.as_bytes()).unwrap().root());
    let read = pair.check.read(text.as_bytes(), &mut read).ok().and(read);
    // Where an integer belongs, `2.0` arrives as `2`.
    let plain = |value: Value| value.to_string().replace("2.0", "2");
    assert_eq!(read.map(plain), is_valid.then(|| plain(value)), "{text} against {}", pair.schema);
    is_valid
}

#[test]
fn a_body_is_read_exactly_if_the_full_check_accepts_it() {
    let (mut rng, mut valid, mut confirmed) = (Rng::with_seed(6), 0, 0);
    for _ in 0..1500 {
        let check = Pair::new(schema(&mut rng, 2));
        for _ in 0..40 {
            let text = body(&mut rng, 2);
            valid += usize::from(assert_agreement(&check, &text));
            confirmed += usize::from(is_confirmed(&check, &text));
        }
    }
    assert!(
        (10_000..50_000).contains(&valid) && confirmed > valid * 2 / 3,
        "{confirmed} of {valid}"
    );
}

#[test]
fn every_keyword_means_what_the_standard_says() {
    let (mut rng, mut valid) = (Rng::with_seed(7), 0);
    for round in 0..3000 {
        let check = Pair::new(intricate_schema(&mut rng, (round % 2) as u8));
        valid += (0..20).filter(|_| assert_agreement(&check, &body(&mut rng, 2))).count();
    }
    assert!((6000..54_000).contains(&valid), "{valid}");
}

#[test]
fn only_json_is_confirmed() {
    let check = Pair::new(json!(true));
    let deep = |levels| "[".repeat(levels) + &"]".repeat(levels);
    let texts = [
        "01",
        "1.",
        "-",
        "+1",
        "1e999",
        "NaN",
        "-Infinity",
        "[1,]",
        "{\"a\":1,}",
        "[1 2]",
        "nul",
        "\"\\ud800\"",
        "\"\\udc00\"",
        "\"\t\"",
        "\"é\t\"",
        "\"é",
        "\"",
        "1 1",
        "{1:1}",
    ];
    for text in texts.map(str::to_owned).into_iter().chain([deep(128), "9".repeat(400)]) {
        assert!(
            !is_confirmed(&check, &text) && JsonText::parse(text.as_bytes()).is_err(),
            "{text}"
        );
    }
    assert!(is_confirmed(&check, &deep(127)));
}

#[test]
fn a_variant_is_read_exactly_if_the_full_check_accepts_it() {
    let (mut rng, mut openings, mut confirmed) = (Rng::with_seed(8), 0, 0);
    let variant = |rng: &mut Rng| {
        let fields = json!([{ "const": "a" }, { "const": "b" }, { "enum": ["a", "b"] }, true]);
        let keys: Vec<&str> = KEYS.into_iter().filter(|_| rng.bool()).collect();
        let fields: Value = keys.iter().map(|key| (*key, pick(fields.clone(), rng))).collect();
        let required = &keys[..rng.usize(..=keys.len())];
        json!({ "type": "object", "properties": fields, "required": required, "additionalProperties": rng.u8(..4) == 0 })
    };
    for _ in 0..500 {
        let variants: Vec<Value> = (0..rng.u8(2..4)).map(|_| variant(&mut rng)).collect();
        let check = Pair::new(json!({ "oneOf": variants }));
        let objects = &check.check.plans.all[check.check.plans.root].objects;
        openings += objects.iter().filter(|variant| variant.opening.is_some()).count();
        for _ in 0..40 {
            let members = (0..rng.u8(..4)).map(|_| {
                format!("{:?}:{}", KEYS[rng.usize(..3)], pick(json!(["a", "b", "ab", 0]), &mut rng))
            });
            let text = format!("{{{}}}", members.collect::<Vec<_>>().join(","));
            assert_agreement(&check, &text);
            confirmed += usize::from(is_confirmed(&check, &text));
        }
    }
    assert!(openings > 300 && confirmed > 2000, "{openings} and {confirmed}");
}

#[test]
fn keys_of_any_length_are_told_from_those_that_start_alike() {
    let names: Vec<String> = (0..24).map(|length| "k".repeat(length)).collect();
    let fields: Value = names.iter().step_by(2).map(|name| (name, json!(true))).collect();
    let check = Pair::new(json!({ "properties": fields, "additionalProperties": false }));
    for (length, name) in names.iter().enumerate() {
        for value in ["1", "[1, 2, 3, 4, 5, 6, 7]"] {
            let text = format!(r#"{{"{name}":{value}}}"#);
            assert_eq!(is_confirmed(&check, &text), length % 2 == 0, "{text}");
            assert_agreement(&check, &text);
        }
    }
}
