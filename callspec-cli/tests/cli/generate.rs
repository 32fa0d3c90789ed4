//! What the generated file says. That it compiles and works is tested with Node.

use serde_json::{Value, json};

use crate::support::{Folder, SIGNUP, client, closed, document, of_type, open, with};

/// The part of a client that depends on the document.
fn printed_part(document: &str) -> String {
    client(document).split("\n// --- Runtime").next().unwrap().to_owned()
}

fn named(title: &str, schema: Value) -> Value {
    with(schema, json!({"title": title}))
}

fn declared_types(routes: Value) -> Vec<String> {
    let client = client(document(routes));
    let types = client.lines().take_while(|line| !line.starts_with("// --- Routes"));
    types.filter_map(|line| line.strip_prefix("export type ")).map(str::to_owned).collect()
}

#[test]
fn every_kind_of_schema() {
    insta::assert_snapshot!(printed_part(include_str!("../fixtures/kinds.callspec.json")));
}

#[test]
fn awkward_names_and_comments() {
    let client = client(include_str!("../fixtures/awkward.callspec.json"));
    insta::assert_snapshot!(client.split("\n// --- Errors of").next().unwrap());
}

#[test]
fn the_client_imports_only_zod() {
    let client = client(include_str!("../fixtures/kinds.callspec.json"));
    let imports: Vec<_> = client.lines().filter(|line| line.contains(" from \"")).collect();
    assert_eq!(imports, ["import * as z from \"zod\";"]);
}

#[test]
fn a_type_is_declared_once_however_its_rules_and_comments_differ() {
    let user = |object: fn(Value) -> Value, id| named("User", object(json!({"id": id})));
    let types = declared_types(json!({
        "a": {"input": user(closed, json!({"type": "string", "maxLength": 3}))},
        "b": {"output": user(open, json!({"type": "string", "description": "Opaque."}))},
    }));
    assert_eq!(types, ["User = { id: string };"]);
}

#[test]
fn an_input_form_gets_a_second_name_and_so_do_the_types_that_hold_it() {
    let team = |user| named("Team", open(json!({"lead": named("User", user)})));
    let types = declared_types(json!({"save": {
        "input": team(closed(json!({"id?": of_type("string")}))),
        "output": team(open(json!({"id": of_type("string")}))),
    }}));
    let expected = [
        "Team = { lead: User };",
        "TeamInput = { lead: UserInput };",
        "User = { id: string };",
        "UserInput = { id?: string | undefined };",
    ];
    assert_eq!(types, expected);
}

#[test]
fn a_second_name_does_not_take_the_name_of_another_type() {
    let types = declared_types(json!({
        "a": {"input": named("Id", of_type("number")), "output": named("Id", of_type("string"))},
        "b": {"input": named("IdInput", of_type("boolean"))},
    }));
    assert_eq!(types, ["Id = string;", "IdInput = boolean;", "IdInput2 = number;"]);
}

#[test]
fn types_that_refer_to_each_other_are_declared_once_across_routes() {
    let definitions = json!({"$defs": {
        "File": open(json!({"parent?": {"$ref": "#/$defs/Folder"}})),
        "Folder": open(json!({"files": {"type": "array", "items": {"$ref": "#/$defs/File"}}})),
    }});
    let root = |name| with(definitions.clone(), json!({"$ref": format!("#/$defs/{name}")}));
    let types = declared_types(json!({"a": {"input": root("File"), "output": root("Folder")}}));
    assert_eq!(types, ["File = { parent?: Folder | undefined };", "Folder = { files: File[] };"]);
}

#[test]
fn a_rule_that_is_left_out_gives_a_warning() {
    let input = json!({"type": "string", "not": {"const": "root"}, "x-color": "red"});
    let folder = Folder::new();
    folder.write("callspec.json", document(json!({"a": {"input": input}})));
    let run = folder.run(&[".", "--output", "api.ts"]);
    run.succeeded();
    assert_eq!(run.stderr, "warning: at `routes.a.input`: `not` is left for the server to check\n");
    assert!(folder.read("api.ts").contains("export type AInput = string;"));
}

#[test]
fn a_bad_schema_is_named_with_its_place() {
    let either = json!({"anyOf": [{"required": ["a"]}, {"required": ["b"]}]});
    let cases = [
        (json!({"type": "text"}), "\"text\" is not a `type` of JSON Schema"),
        (json!({"required": "id"}), "`required` must be a list of names"),
        (json!({"items": 3}), "a schema must be an object or a boolean"),
        (json!({"$ref": "#/$defs/Gone"}), "`#/$defs/Gone` does not exist"),
        (json!({"title": "A", "anyOf": [{"$ref": "#"}]}), "`A` is one of its own alternatives"),
        (json!({"allOf": vec![either; 40]}), "the schema combines too many alternatives"),
        (json!({"allOf": vec![json!({"anyOf": [true]}); 500]}), "the schema is nested too deeply"),
    ];
    for (output, message) in cases {
        let folder = Folder::new();
        folder.write("callspec.json", document(json!({"a": {"output": output}})));
        let run = folder.run(&[".", "--output", "api.ts"]);
        run.failed(2, &format!("at `routes.a.output`: {message}"));
    }
}

#[test]
fn the_class_can_have_any_name_that_is_free() {
    let folder = Folder::new();
    folder.write("callspec.json", SIGNUP);
    let run = |name| folder.run(&[".", "--output", "api.ts", "--class-name", name]);
    run("Signup").succeeded();
    assert!(folder.read("api.ts").contains("export class Signup {"));
    run("Headers").succeeded();
    assert!(folder.read("api.ts").contains("export { Headers_ as Headers };"));
    run("my-client").failed(2, "not a TypeScript identifier");
    run("class").failed(2, "not a TypeScript identifier");
    run("ClientConfig").failed(2, "exports something else");
}

#[test]
fn the_file_for_tanstack_query_imports_the_client_from_where_it_is() {
    let folder = Folder::new();
    folder.write("callspec.json", SIGNUP);
    let run = |client, queries, more: &[&str]| {
        folder.run(&[&[".", "--output", client, "--tanstack-query", queries], more].concat())
    };
    run("src/api.ts", "src/queries.ts", &["--check"]).failed(1, "queries.ts is missing");
    let places = [
        ("src/api.ts", "src/queries.ts", "./api.js"),
        ("src/api.mts", "src/data/queries.ts", "../api.mjs"),
        ("src/../lib/api.ts", "./queries.ts", "./lib/api.js"),
    ];
    for (client, queries, import) in places {
        run(client, queries, &[]).succeeded();
        run(client, queries, &["--check"]).succeeded();
        assert!(folder.read(queries).contains(&format!(" from \"{import}\";")), "{queries}");
    }
    run("api.ts", "./api.ts", &[]).failed(2, "must be two files");
    run("api.ts", "callspec.json", &[]).failed(2, "is the source");
}

#[test]
fn the_note_of_a_deprecated_route_stays_a_comment() {
    let route = json!({"deprecated": true, "deprecationNote": "use b */\n@internal"});
    let client = client(document(json!({"a": route})));
    assert!(client.contains("/** @deprecated use b *\\/ \\@internal */\n  a(input"), "{client}");
}
