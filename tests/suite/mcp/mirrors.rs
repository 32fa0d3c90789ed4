//! An argument with `x-mcp-header` must be the same in its header.

use super::*;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Lookup {
    #[schemars(extend("x-mcp-header" = "Region"))]
    region: Option<String>,
    #[schemars(extend("x-mcp-header" = "Shard"))]
    shard: Option<u64>,
}

#[route(auth = none, mcp)]
fn look_up(input: Lookup) -> Result<Lookup, _> {
    Ok(input)
}

#[tokio::test]
async fn a_call_runs_only_if_header_and_argument_agree() {
    let app = support::http::mount(LookUpRoute);
    assert_eq!(tools(&app).await[0]["inputSchema"]["properties"]["region"]["type"], "string");
    for (field, value, headers, agree) in [
        ("region", json!("eu"), &["eu"][..], true),
        ("region", json!("Köln"), &["=?base64?S8O2bG4=?="], true),
        ("region", json!(null), &[], true),
        ("shard", json!(42), &["42.0"], true),
        ("region", json!("eu"), &["us"], false),
        ("region", json!("eu"), &["eu", "eu"], false),
        ("region", json!("eu"), &[], false),
        ("region", json!("Köln"), &["Köln"], false),
        ("region", json!(null), &["eu"], false),
        ("region", json!("42"), &["42.0"], false),
        ("shard", json!(42), &["43"], false),
        ("shard", json!((1_u64 << 53) + 1), &["9007199254740992.0"], false),
    ] {
        let (head, body) = tool_call(NEWEST, "lookUp", json!({ field: value }));
        let head = headers
            .iter()
            .fold(head, |head, it| head.header(format!("mcp-param-{field}"), it.as_bytes()));
        let answer = send(&app, head, body).await;
        if agree {
            assert_eq!(answer.json()["result"]["structuredContent"][field], value, "{answer:?}");
        } else {
            assert_eq!(
                (answer.status, answer.json()["error"]["code"].take()),
                (400, json!(-32020))
            );
        }
    }
    let older = call(&app, "2025-11-25", "lookUp", r#"{"region":"eu"}"#).await;
    assert_eq!(older.json()["result"]["structuredContent"]["region"], "eu");
}

#[test]
fn a_mark_for_which_clients_would_drop_the_tool_fails_the_mount() {
    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Weight {
        #[schemars(extend("x-mcp-header" = "Kilos"))]
        kilos: f64,
    }

    #[route(auth = none, mcp)]
    fn weigh(_input: Weight) -> Result<(), _> {
        Ok(())
    }

    #[route(auth = none, mcp)]
    fn look_up_all(_input: Vec<Lookup>) -> Result<(), _> {
        Ok(())
    }

    let spec = Spec::new("Test", "1").route(WeighRoute).route(LookUpAllRoute);
    let problems = spec.mount("/v1", (), Options::default()).unwrap_err().to_string();
    assert!(problems.contains("`kilos` has `x-mcp-header`: make it a string"), "{problems}");
    assert!(problems.contains("look_up_all`: `x-mcp-header` is inside a list"), "{problems}");
}
