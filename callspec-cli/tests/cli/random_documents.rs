//! No document makes the command panic or hang.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Folder, changes, client, document, of_type, open, with};

const WORDS: [&str; 14] = [
    "a",
    "b",
    "kind",
    "User",
    "user",
    "Record",
    "then",
    "__proto__",
    "",
    "*/",
    "é 1",
    "\n",
    "7",
    "AInput",
];
const TYPES: [&str; 7] = ["object", "array", "string", "integer", "number", "boolean", "null"];
const TARGETS: [&str; 4] = ["#", "#/$defs/A", "#/$defs/B", "other.json"];

fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())]
}

fn junk(rng: &mut Rng) -> Value {
    match rng.u8(..7) {
        0 => json!(pick(rng, &[0, 1, -1, i64::MIN, i64::MAX])),
        1 => json!(pick(rng, &[0.5, -0.0, 1e308, 18_446_744_073_709_551_616.0])),
        2 => json!(rng.bool()),
        3 => Value::Null,
        4 => json!([junk(rng)]),
        5 => json!({pick(rng, &WORDS): junk(rng)}),
        _ => json!(pick(rng, &WORDS)),
    }
}

/// Any keywords side by side, whether or not they make sense together.
fn schema(rng: &mut Rng, depth: u8) -> Value {
    if depth == 0 {
        return if rng.bool() { json!({"$ref": pick(rng, &TARGETS)}) } else { json!(rng.bool()) };
    }
    let inner = |rng: &mut Rng| schema(rng, depth - 1);
    let mut schema = json!({});
    for _ in 0..rng.u8(1..5) {
        let (keywords, value): (&[&str], _) = match rng.u8(..14) {
            0..=2 => (&["type"], json!(pick(rng, &TYPES))),
            3 | 4 => (&["title", "description", "pattern", "format"], json!(pick(rng, &WORDS))),
            5 | 6 => (&["anyOf", "oneOf", "allOf", "prefixItems"], json!([inner(rng), inner(rng)])),
            7 | 8 => (&["properties", "patternProperties"], json!({pick(rng, &WORDS): inner(rng)})),
            9 => (&["items", "additionalProperties", "propertyNames", "not"], inner(rng)),
            10 => (&["required", "enum"], json!([pick(rng, &WORDS), pick(rng, &WORDS)])),
            11 => {
                (&["minimum", "maximum", "minItems", "maxItems", "maxLength"], json!(rng.u8(..4)))
            }
            _ => (&["const", "default", "deprecated", "x-other"], junk(rng)),
        };
        schema[pick(rng, keywords)] = value;
    }
    schema
}

fn random_document(rng: &mut Rng) -> Value {
    let root = |rng: &mut Rng| {
        with(schema(rng, 2), json!({"$defs": {"A": schema(rng, 1), "B": schema(rng, 2)}}))
    };
    let errors = json!({pick(rng, &WORDS): {"status": 400, "data": root(rng)}});
    let routes = json!({"a": {"input": root(rng), "errors": errors}, pick(rng, &WORDS): {}});
    with(document(routes), json!({"exports": {pick(rng, &WORDS): root(rng)}}))
}

/// Replaces one value, at any depth, with junk.
fn damage(rng: &mut Rng, value: &mut Value) {
    let children: Vec<_> = match value {
        Value::Object(entries) => entries.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    let descends = rng.u8(..8) > 0;
    match rng.choice(children).filter(|_| descends) {
        Some(child) => damage(rng, child),
        None => *value = junk(rng),
    }
}

#[test]
fn every_random_document_ends_in_a_client_or_an_error() {
    let folder = Folder::new();
    folder.write("old.json", document(json!({"a": {}})));
    let mut accepted = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut new = random_document(&mut rng);
        if seed % 3 == 0 {
            damage(&mut rng, &mut new["routes"]["a"]);
        }
        let run = folder.write("new.json", &new).run(&["new.json", "--output", "api.ts"]);
        if run.code != Some(0) {
            run.failed(2, "error: cannot read new.json");
            continue;
        }
        accepted += 1;
        assert_eq!(changes(&new, &new), [""; 0], "seed {seed}");
        let run = folder.run(&["diff", "old.json", "new.json"]);
        assert!(matches!(run.code, Some(0 | 1)), "seed {seed}: {run:#?}");
        folder.write("old.json", &new);
    }
    assert!(accepted > 100, "only {accepted} documents got past the reader");
}

/// Each type holds the next twice, so there are 2^2000 paths, and a chain too deep for recursion.
#[test]
fn references_are_never_expanded() {
    let contract = |leaf| {
        let mut output = json!({"$ref": "#/$defs/T0", "$defs": {"T2000": of_type(leaf)}});
        for index in 0..2000 {
            let next = json!({"$ref": format!("#/$defs/T{}", index + 1)});
            output["$defs"][format!("T{index}")] = open(json!({"l": next, "r": next}));
        }
        document(json!({"a": {"output": output}}))
    };
    assert!(client(contract("integer")).contains("export type T1999 = { l: T2000; r: T2000 };"));
    assert_eq!(changes(&contract("integer"), &contract("number")).len(), 1);
}
