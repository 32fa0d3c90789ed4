//! Whom each change to a schema breaks. Every pair is tried both ways, as input and as output.

use serde_json::{Value, json};

use crate::support::{changes, closed, document, of_type, open, with};

const NOBODY: [bool; 2] = [false, false];
const INPUT: [bool; 2] = [true, false];
const OUTPUT: [bool; 2] = [false, true];
const BOTH: [bool; 2] = [true, true];

#[track_caller]
fn assert_breaks(a: Value, b: Value, forth: [bool; 2], back: [bool; 2]) {
    let contract = |schema: &Value| document(json!({"a": {"input": schema, "output": schema}}));
    for (old, new, expected) in [(&a, &b, forth), (&b, &a, back)] {
        let found = changes(&contract(old), &contract(new));
        let breaks = ["breaking input", "breaking output"]
            .map(|start| found.iter().any(|change| change.starts_with(start)));
        assert!(!found.is_empty(), "nothing found from {old} to {new}");
        assert_eq!(breaks, expected, "from {old} to {new}: {found:#?}");
    }
}

fn string(rules: Value) -> Value {
    with(of_type("string"), rules)
}

fn integer(rules: Value) -> Value {
    with(of_type("integer"), rules)
}

#[test]
fn fields() {
    let id = of_type("string");
    let none = closed(json!({}));
    assert_breaks(none.clone(), closed(json!({"id": id})), INPUT, BOTH);
    assert_breaks(none, closed(json!({"id?": id})), NOBODY, INPUT);
    assert_breaks(open(json!({})), open(json!({"id?": id})), NOBODY, INPUT);
    assert_breaks(closed(json!({"id?": id})), closed(json!({"id": id})), INPUT, OUTPUT);
    assert_breaks(closed(json!({"id": id})), closed(json!({"key": id})), BOTH, BOTH);
    assert_breaks(open(json!({"id": id})), closed(json!({"id": id})), INPUT, NOBODY);
    let sized = |default| closed(json!({"size?": integer(json!({"default": default}))}));
    assert_breaks(sized(10), sized(20), NOBODY, NOBODY);
}

#[test]
fn types() {
    assert_breaks(of_type("string"), of_type("integer"), BOTH, BOTH);
    assert_breaks(of_type("integer"), of_type("number"), OUTPUT, INPUT);
    assert_breaks(of_type("string"), json!({"type": ["string", "null"]}), OUTPUT, INPUT);
    assert_breaks(open(json!({"id": true})), json!(true), OUTPUT, INPUT);
    assert_breaks(json!(false), of_type("null"), OUTPUT, INPUT);
    assert_breaks(json!({"const": true}), of_type("boolean"), OUTPUT, INPUT);
}

#[test]
fn variants() {
    let words = |words| string(json!({"enum": words}));
    assert_breaks(words(json!(["a", "b"])), words(json!(["c", "b", "a"])), OUTPUT, INPUT);
    assert_breaks(words(json!(["a", "b"])), words(json!(["a", "c"])), BOTH, BOTH);
    assert_breaks(words(json!(["a", "b"])), of_type("string"), OUTPUT, INPUT);
    assert_breaks(words(json!(["a", "long"])), string(json!({"maxLength": 2})), BOTH, INPUT);
    assert_breaks(json!({"enum": [1, 2]}), integer(json!({"minimum": 0})), OUTPUT, INPUT);

    let wrapped = |name: &str| closed(json!({name: of_type("string")}));
    let one_of = |all: &[Value]| json!({"oneOf": all});
    let two = one_of(&[wrapped("Card"), wrapped("Cash")]);
    assert_breaks(two.clone(), one_of(&["Bank", "Card", "Cash"].map(wrapped)), OUTPUT, INPUT);
    assert_breaks(two, one_of(&["Bank", "Card"].map(wrapped)), BOTH, BOTH);

    let tagged = |tag, more| closed(with(json!({"kind": {"const": tag}}), more));
    let before = one_of(&[tagged("a", json!({})), tagged("b", json!({}))]);
    let after = one_of(&[tagged("b", json!({"note?": true})), tagged("a", json!({}))]);
    assert_breaks(before, after, NOBODY, INPUT);
}

#[test]
fn rules_bind_inputs_only() {
    let list = |rules| with(json!({"type": "array", "items": true}), rules);
    let loose_and_tight = [
        (string(json!({"maxLength": 9})), string(json!({"maxLength": 5}))),
        (of_type("string"), string(json!({"minLength": 1}))),
        (of_type("string"), string(json!({"pattern": "^a"}))),
        (of_type("string"), string(json!({"format": "email"}))),
        (integer(json!({"minimum": 0})), integer(json!({"exclusiveMinimum": 0}))),
        (integer(json!({"maximum": u64::MAX})), integer(json!({"maximum": u64::MAX - 1}))),
        (integer(json!({"multipleOf": 5})), integer(json!({"multipleOf": 10}))),
        (list(json!({})), list(json!({"maxItems": 3}))),
        (list(json!({})), list(json!({"uniqueItems": true}))),
        (of_type("object"), json!({"type": "object", "minProperties": 1})),
    ];
    for (loose, tight) in loose_and_tight {
        assert_breaks(loose, tight, INPUT, NOBODY);
    }
    assert_breaks(string(json!({"pattern": "^a"})), string(json!({"pattern": "^b"})), INPUT, INPUT);
}

#[test]
fn formats_that_name_a_type_bind_replies_too() {
    let int = |format| integer(json!({"format": format}));
    assert_breaks(int("uint32"), int("uint64"), OUTPUT, INPUT);
    assert_breaks(int("uint32"), int("int32"), BOTH, BOTH);
    assert_breaks(int("uint8"), int("int16"), OUTPUT, INPUT);
    let percent = |format| with(int(format), json!({"maximum": 100}));
    assert_breaks(percent("uint8"), percent("uint64"), NOBODY, NOBODY);
    let text = |format| string(json!({"format": format}));
    assert_breaks(text("uuid"), of_type("string"), OUTPUT, INPUT);
    assert_breaks(text("ipv4"), text("ip"), OUTPUT, INPUT);
    assert_breaks(text("date"), text("date-time"), BOTH, BOTH);
}

#[test]
fn tuples_and_maps() {
    let tuple = |length| {
        let items = vec![of_type("string"); length];
        json!({"type": "array", "prefixItems": items, "minItems": length, "maxItems": length})
    };
    assert_breaks(tuple(2), tuple(3), BOTH, BOTH);
    assert_breaks(tuple(2), json!({"type": "array", "items": of_type("string")}), OUTPUT, INPUT);

    let map = |value| json!({"type": "object", "additionalProperties": of_type(value)});
    assert_breaks(map("integer"), map("number"), OUTPUT, INPUT);
    let by_id =
        with(closed(json!({})), json!({"patternProperties": {"^\\d+$": of_type("string")}}));
    assert_breaks(by_id, map("string"), OUTPUT, INPUT);
    let with_field = with(map("string"), open(json!({"count?": of_type("integer")})));
    assert_breaks(map("string"), with_field, BOTH, BOTH);
}

#[test]
fn a_rule_that_cannot_be_judged_is_taken_to_break() {
    let not = |word| string(json!({"not": {"const": word}}));
    assert_breaks(of_type("string"), not("a"), INPUT, OUTPUT);
    assert_breaks(not("a"), not("b"), BOTH, BOTH);
}

#[test]
fn rules_that_may_be_part_of_a_rust_type_bind_replies_too() {
    let array = |n| json!({"type": "array", "items": true, "minItems": n, "maxItems": n});
    assert_breaks(array(3), array(4), BOTH, BOTH);
    assert_breaks(array(3), json!({"type": "array", "items": true}), OUTPUT, INPUT);
    let from = |min| integer(json!({"format": "uint32", "minimum": min}));
    assert_breaks(from(1), from(0), OUTPUT, INPUT);
    assert_breaks(from(5), from(1), NOBODY, INPUT);
    assert_breaks(
        string(json!({"minLength": 1, "maxLength": 1})),
        of_type("string"),
        OUTPUT,
        INPUT,
    );
    let decimal = string(json!({"pattern": r"^-?\d+(\.\d+)?$"}));
    assert_breaks(decimal.clone(), of_type("string"), OUTPUT, INPUT);
    assert_breaks(string(json!({"pattern": r"^\d+$"})), decimal, OUTPUT, INPUT);
    assert_breaks(
        closed(json!({"red?": true})),
        closed(json!({"red?": true, "blue?": true})),
        OUTPUT,
        INPUT,
    );
    let keyed = |keys| json!({"type": "object", "propertyNames": keys});
    assert_breaks(keyed(json!({"enum": ["a"]})), keyed(json!({"enum": ["a", "b"]})), OUTPUT, INPUT);
    assert_breaks(keyed(string(json!({"format": "uuid"}))), of_type("object"), OUTPUT, INPUT);
}

#[test]
fn trimming_bounds_on_text_and_fields_that_need_each_other() {
    let filled = |trims| string(json!({"minLength": 1, "x-trim": trims}));
    assert_breaks(filled(false), filled(true), INPUT, INPUT);
    assert_breaks(of_type("string"), string(json!({"minimum": 1})), INPUT, NOBODY);
    let pair = open(json!({"a?": true, "b?": true}));
    assert_breaks(
        pair.clone(),
        with(pair, json!({"dependentRequired": {"a": ["b"]}})),
        INPUT,
        OUTPUT,
    );
}
