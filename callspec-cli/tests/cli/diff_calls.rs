//! `callspec diff`: schemes, headers, REST paths, promises, streams and files.

use serde_json::{Value, json};

use crate::support::{changes, document, of_type, open, with};

#[track_caller]
fn assert_changes(a: Value, b: Value, forth: &str, back: &str) {
    let [a, b] =
        [a, b].map(|route| with(document(json!({"a": route})), json!({"callspec": "3.0"})));
    assert_eq!([changes(&a, &b), changes(&b, &a)], [[forth], [back]]);
}

#[test]
fn schemes() {
    let (bearer, cookie) = (json!({"type": "bearer"}), json!({"type": "cookie", "name": "id"}));
    let both = json!({"auth": "required", "schemes": [bearer, cookie]});
    assert_changes(
        json!({"auth": "bearer"}),
        both.clone(),
        "safe auth: scheme cookie `id` added",
        "breaking auth: scheme cookie `id` removed",
    );
    assert_changes(
        json!({}),
        both.clone(),
        "breaking auth: a token is now required",
        "safe auth: a token is no longer required",
    );
    assert_changes(
        json!({}),
        json!({"schemes": [bearer]}),
        "safe auth: scheme bearer added",
        "breaking auth: scheme bearer removed",
    );
    let reordered = "breaking auth: the order of the schemes changed";
    assert_changes(
        both,
        json!({"auth": "required", "schemes": [cookie, bearer]}),
        reordered,
        reordered,
    );
}

#[test]
fn headers() {
    let route = |name: &str, ty| json!({"headers": open(json!({name: of_type(ty)}))});
    let (required, optional) = (route("x-n", "integer"), route("x-n?", "integer"));
    let removed = "safe headers.x-n: header removed";
    assert_changes(
        json!({}),
        required.clone(),
        "breaking headers.x-n: required header added",
        removed,
    );
    assert_changes(json!({}), optional.clone(), "safe headers.x-n: optional header added", removed);
    assert_changes(
        optional,
        required.clone(),
        "breaking headers.x-n: now required",
        "safe headers.x-n: now optional",
    );
    assert_changes(
        required,
        route("x-n", "number"),
        "safe headers.x-n: type changed from integer to number",
        "breaking headers.x-n: type changed from number to integer",
    );
}

#[test]
fn rest_paths() {
    let route =
        |method, path, status| json!({"rest": {"method": method, "path": path, "status": status}});
    let get = route("GET", "/a/{id}", 200);
    assert_changes(
        json!({}),
        get.clone(),
        "safe rest: GET /a/{id} added",
        "breaking rest: GET /a/{id} removed",
    );
    assert_changes(
        get.clone(),
        route("GET", "/b/{id}", 200),
        "breaking rest: moved from GET /a/{id} to GET /b/{id}",
        "breaking rest: moved from GET /b/{id} to GET /a/{id}",
    );
    assert_changes(
        get.clone(),
        route("PUT", "/a/{id}", 200),
        "breaking rest: moved from GET /a/{id} to PUT /a/{id}",
        "breaking rest: moved from PUT /a/{id} to GET /a/{id}",
    );
    assert_changes(
        get,
        route("GET", "/a/{id}", 201),
        "breaking rest: status changed from 200 to 201",
        "breaking rest: status changed from 201 to 200",
    );
}

#[test]
fn promises() {
    let (read_only, idempotent) = (json!({"readOnly": true}), json!({"idempotent": true}));
    assert_changes(
        idempotent.clone(),
        read_only,
        "safe readOnly: now read-only",
        "breaking readOnly: no longer read-only",
    );
    assert_changes(
        json!({}),
        idempotent,
        "safe idempotent: now idempotent",
        "breaking idempotent: no longer idempotent",
    );
    assert_changes(
        json!({}),
        json!({"deprecated": true}),
        "safe deprecated: now deprecated",
        "safe deprecated: no longer deprecated",
    );
}

#[test]
fn kinds_and_events() {
    let stream = |ty| json!({"kind": "stream", "events": of_type(ty)});
    assert_changes(
        json!({}),
        stream("null"),
        r#"breaking kind: changed from "json" to "stream""#,
        r#"breaking kind: changed from "stream" to "json""#,
    );
    assert_changes(
        stream("integer"),
        stream("number"),
        "breaking events: type changed from integer to number",
        "safe events: type changed from number to integer",
    );
}

#[test]
fn files() {
    let route = |required, multiple| json!({"files": {"scan": {"required": required, "multiple": multiple}}});
    let removed = "breaking files.scan: file removed";
    assert_changes(
        json!({}),
        route(true, false),
        "breaking files.scan: required file added",
        removed,
    );
    assert_changes(json!({}), route(false, false), "safe files.scan: optional file added", removed);
    assert_changes(
        route(false, false),
        route(true, false),
        "breaking files.scan: now required",
        "safe files.scan: now optional",
    );
    assert_changes(
        route(false, false),
        route(false, true),
        "safe files.scan: now takes several files",
        "breaking files.scan: now takes only one file",
    );
}
