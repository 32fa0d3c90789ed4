//! `callspec diff`: routes, errors, paths and the report.

use serde_json::{Value, json};

use crate::support::{Folder, SIGNUP, changes, closed, document, of_type, open, with};

fn route_changes(old: Value, new: Value) -> Vec<String> {
    changes(&document(json!({"a": old})), &document(json!({"a": new})))
}

fn variant(tag: &str, fields: Value) -> Value {
    open(with(fields, json!({"kind": {"type": "string", "const": tag}})))
}

#[test]
fn a_new_code_and_a_new_output_variant_break_and_a_new_optional_input_does_not() {
    let card = variant("card", json!({}));
    let old = document(json!({"pay": {"output": {"oneOf": [card]}}, "refund": {}}));
    let new = document(json!({"quote": {}, "pay": {
        "input": closed(json!({"coupon?": of_type("string")})),
        "output": {"oneOf": [variant("bank", json!({})), card]},
        "errors": {"DECLINED": {"status": 402}},
    }}));
    let folder = Folder::new();
    folder.write("old.json", old).write("new.json", new);

    let text = folder.run(&["diff", "old.json", "new.json"]);
    assert_eq!(text.code, Some(1));
    insta::assert_snapshot!(text.stdout, @r#"
    breaking  pay errors.DECLINED: error code added
    breaking  pay output: variant kind="bank" added
    breaking  refund: route removed
    safe      pay input.coupon: optional field added
    safe      quote: route added

    3 breaking, 2 safe.
    "#);

    let json = folder.run(&["diff", "old.json", "new.json", "--format", "json"]);
    let report: Value = serde_json::from_str(&json.stdout).unwrap();
    assert_eq!((json.code, &report["breaking"], &report["safe"]), (Some(1), &json!(3), &json!(2)));
    let first = json!({
        "severity": "breaking", "route": "pay", "path": "errors.DECLINED", "message": "error code added",
    });
    assert_eq!(report["changes"][0], first);
}

#[test]
fn equal_contracts_exit_with_0_and_bad_arguments_with_2() {
    let folder = Folder::new();
    folder.write("callspec.json", SIGNUP).write("page.html", "<html>");
    let same = folder.run(&["diff", ".", "callspec.json"]);
    assert_eq!((same.code, same.stdout.as_str()), (Some(0), "No changes.\n"));
    folder.run(&["diff", "."]).failed(2, "<NEW>");
    folder.run(&["diff", ".", ".", "--format", "xml"]).failed(2, "possible values");
    folder.run(&["diff", ".", "page.html"]).failed(2, "cannot read page.html: this is HTML");
}

#[test]
fn words_names_and_listed_builtins_are_no_changes() {
    let id = of_type("string");
    let old =
        json!({"summary": "Old", "output": with(open(json!({"id": id})), json!({"title": "A"}))});
    let new = json!({
        "output": {"$ref": "#/$defs/B", "$defs": {"B": open(json!({"id": id}))}, "description": "B"},
        "errors": {"NOT_FOUND": {"status": 404}},
    });
    assert_eq!(route_changes(old, new), [""; 0]);
}

#[test]
fn what_a_route_is_reached_by() {
    let plain = json!({"mcp": {"enabled": true}});
    let locked = json!({"auth": "bearer", "path": "/v2/a", "scope": "private"});
    let forth = [
        "breaking auth: a token is now required",
        "breaking mcp: no longer offered as a tool",
        "breaking path: moved from /a to /v2/a",
        "safe scope: now private",
    ];
    assert_eq!(route_changes(plain.clone(), locked.clone()), forth);
    let back = [
        "breaking path: moved from /v2/a to /a",
        "safe auth: a token is no longer required",
        "safe mcp: now offered as a tool",
        "safe scope: now public",
    ];
    assert_eq!(route_changes(locked, plain), back);
}

#[test]
fn errors_and_their_data() {
    let bare = json!({"status": 400});
    let required = json!({"status": 400, "data": open(json!({"n": of_type("integer")}))});
    let optional = with(required.clone(), json!({"dataRequired": false}));
    let emptied = json!({"status": 400, "data": open(json!({}))});
    let cases = [
        (&bare, &json!({"status": 409}), "safe errors.E: status changed from 400 to 409"),
        (&bare, &required, "safe errors.E.data: data added"),
        (&required, &bare, "breaking errors.E.data: data removed"),
        (&optional, &bare, "safe errors.E.data: data removed"),
        (&required, &optional, "breaking errors.E.data: now optional"),
        (&optional, &required, "safe errors.E.data: now required"),
        (&required, &emptied, "breaking errors.E.data.n: field removed"),
    ];
    let route = |error: &Value| json!({"errors": {"E": error}});
    for (old, new, expected) in cases {
        assert_eq!(route_changes(route(old), route(new)), [expected]);
    }
    assert_eq!(route_changes(route(&bare), json!({})), ["safe errors.E: error code removed"]);
}

#[test]
fn a_path_leads_through_lists_options_variants_maps_and_tuples() {
    let route = |leaf| {
        let pair = json!({"type": "array", "prefixItems": [true, of_type(leaf)]});
        let card =
            variant("card", json!({"fees": {"type": "object", "additionalProperties": pair}}));
        let payment =
            json!({"anyOf": [{"oneOf": [variant("cash", json!({})), card]}, of_type("null")]});
        json!({"output": {"type": "array", "items": open(json!({"payment": payment}))}})
    };
    assert_eq!(
        route_changes(route("string"), route("boolean")),
        [
            r#"breaking output[].payment(kind="card").fees.*[1]: type changed from string to boolean"#
        ]
    );
}

#[test]
fn a_type_in_two_places_is_reported_in_both_and_a_recursive_one_once() {
    let route = |leaf| {
        let zip = json!({"title": "Zip", "type": leaf});
        let node = open(json!({"next?": {"$ref": "#/$defs/Node"}, "value": of_type(leaf)}));
        let fields = json!({"from": zip, "to": zip, "list": {"$ref": "#/$defs/Node"}});
        json!({"output": with(open(fields), json!({"$defs": {"Node": node}}))})
    };
    let expected = ["from", "list.value", "to"]
        .map(|path| format!("breaking output.{path}: type changed from integer to number"));
    assert_eq!(route_changes(route("integer"), route("number")), expected);
}

#[test]
fn exports_break_no_call() {
    let exporting = |exports| with(document(json!({})), json!({"exports": exports}));
    let old = exporting(json!({"A": of_type("string"), "B": true}));
    let new = exporting(json!({"A": of_type("null"), "C": true}));
    let expected = [
        "safe exports.A: type changed from string to null",
        "safe exports.B: export removed",
        "safe exports.C: export added",
    ];
    assert_eq!(changes(&old, &new), expected);
}

#[test]
fn a_null_that_begins_or_ceases_to_clear_a_field_is_breaking() {
    let contract = |is_patch: bool| {
        let field = json!({"type": ["string", "null"], "x-patch": is_patch});
        let route = json!({"input": open(json!({"note?": field}))});
        with(document(json!({"save": route})), json!({"callspec": "3.0"}))
    };
    let [option, patch] = [false, true].map(contract);
    assert_eq!(
        changes(&option, &patch),
        ["breaking input.note: null no longer means the same as absent"]
    );
    assert_eq!(
        changes(&patch, &option),
        ["breaking input.note: null now means the same as absent"]
    );
}
