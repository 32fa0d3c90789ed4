//! Format 3.0 beside 2.x: shared types, their cost, and routes of an unknown kind.

use serde_json::{Map, Value, json};

use crate::support::{Folder, changes, client, document, of_type, open, with};

const SHOP_2: &str = include_str!("../fixtures/shop-2.0.callspec.json");
const SHOP_3: &str = include_str!("../fixtures/shop-3.0.callspec.json");

fn refer(index: usize) -> Value {
    json!({"$ref": format!("#/$defs/T{index}")})
}

fn shared(routes: Value, defs: Value) -> Value {
    with(document(routes), json!({"callspec": "3.0", "$defs": defs}))
}

/// `T0` holds a `leaf`, and each later type holds the earlier ones that `held` gives.
fn graph(leaf: &str, types: usize, routes: usize, held: fn(usize) -> Vec<usize>) -> Value {
    let mut defs = json!({"T0": open(json!({"leaf": of_type(leaf)}))});
    for index in 1..types {
        let fields = held(index).into_iter().enumerate();
        let fields: Map<_, _> = fields.map(|(at, held)| (format!("f{at}"), refer(held))).collect();
        defs[format!("T{index}")] = open(fields.into());
    }
    let route = |at| {
        let root = refer(types - 1 - at % types.min(10));
        (format!("r{at}"), json!({"input": root, "output": root}))
    };
    shared(Value::Object((0..routes).map(route).collect()), defs)
}

#[test]
fn the_work_is_linear_in_the_number_of_types() {
    let web =
        |leaf| graph(leaf, 60, 100, |at| (1..=3).map(|back| at.saturating_sub(back)).collect());
    let tower = |leaf| graph(leaf, 41, 1, |at| vec![at - 1; 2]);
    let graphs: [(&dyn Fn(&'static str) -> Value, _); 2] = [(&web, 100), (&tower, 1)];
    for (contract, routes) in graphs {
        let client = client(contract("integer"));
        assert!(client.len() < 200_000, "{} bytes", client.len());
        assert_eq!(client.matches("export type T0 ").count(), 1);
        assert_eq!(changes(&contract("integer"), &contract("integer")), [""; 0]);
        // Once in each input, and once in each output.
        assert_eq!(changes(&contract("integer"), &contract("number")).len(), 2 * routes);
    }
}

#[test]
fn a_shared_type_is_named_by_its_title_and_an_alias_keeps_its_own_name() {
    let defs = json!({
        "Alias": {"$ref": "#/$defs/UserInput"},
        "UserInput": with(open(json!({"id": of_type("string")})), json!({"title": "User"})),
    });
    let route =
        json!({"input": {"$ref": "#/$defs/Alias"}, "output": {"$ref": "#/$defs/UserInput"}});
    let client = client(shared(json!({"a": route}), defs));
    assert!(
        client.contains("export type AInput = Alias;\nexport type AOutput = User;"),
        "{client}"
    );
}

#[test]
fn a_route_of_an_unknown_kind_is_left_out_with_a_warning() {
    let routes = json!({"call": {}, "talk": {"kind": "socket", "method": "GET", "auth": 7}});
    let folder = Folder::new();
    let run = folder.write("callspec.json", shared(routes, json!({}))).run(&[".", "-o", "api.ts"]);
    run.succeeded();
    let warning = "warning: `talk` is left out: its kind, \"socket\", needs a newer callspec\n";
    assert_eq!(run.stderr, warning);
    let client = folder.read("api.ts");
    assert!(client.contains("CallInput") && !client.contains("TalkInput"));
}

#[test]
fn any_change_to_a_route_of_an_unknown_kind_is_breaking() {
    let contract = |route: Value, leaf| {
        shared(json!({"talk": route}), json!({"T1": {"items": refer(0)}, "T0": of_type(leaf)}))
    };
    let socket = json!({"kind": "socket", "frames": refer(1)});
    let old = contract(socket.clone(), "string");
    let changed = ["breaking : changed, and this version does not know its kind"];
    assert_eq!(changes(&old, &old), [""; 0]);
    assert_eq!(changes(&old, &contract(socket.clone(), "null")), changed);
    assert_eq!(changes(&old, &contract(with(socket, json!({"x": 1})), "string")), changed);
    assert_eq!(changes(&old, &contract(json!({}), "string")), changed);
    assert_eq!(
        changes(&contract(json!({}), "string"), &old),
        ["breaking kind: changed to a kind that this version does not know"]
    );
    assert_eq!(changes(&old, &document(json!({}))), ["breaking : route removed"]);
    assert_eq!(changes(&document(json!({})), &old), ["safe : route added"]);
}

#[test]
fn the_shop_in_format_2_gives_a_client() {
    let client = client(SHOP_2);
    let shop: Value = serde_json::from_str(SHOP_2).unwrap();
    for name in shop["routes"].as_object().unwrap().keys() {
        assert!(client.contains(&format!("\n  {name}(input")), "{name}");
    }
    assert!(client.contains("code: \"ORDER_CLOSED\";"));
}

#[test]
fn the_same_routes_in_formats_2_and_3_are_no_change_and_have_the_same_types() {
    let [old, new] = [SHOP_2, SHOP_3].map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert_eq!([&old["callspec"], &new["callspec"]], ["2.0", "3.0"]);
    assert_eq!(changes(&old, &new), [""; 0]);
    assert_eq!(changes(&new, &old), [""; 0]);

    let exports = |document| {
        let client = client(document);
        let lines = client.lines().filter(|line| line.starts_with("export "));
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(exports(old), exports(new));
}
