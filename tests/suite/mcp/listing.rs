//! Which tools there are, and what is said about them.

use callspec::Visibility;

use super::*;

#[tokio::test]
async fn a_tool_has_its_route_s_words_errors_hints_and_schemas() {
    let tools = tools(&theatre(Options::default())).await;
    let booking = json!({ "seats": { "type": "integer", "minimum": 1, "maximum": 255 } });
    assert_eq!(
        tools[1],
        json!({
            "name": "book",
            "title": "Book seats",
            "description": "Book seats\n\nThey are held for an hour.\n\nNeeds a bearer token.\n\n\
                It can fail with:\n- SOLD_OUT (data: left): There are too few seats left.\n- WRONG_PIN",
            "annotations": { "destructiveHint": false, "idempotentHint": true },
            "inputSchema": {
                "title": "Booking", "type": "object", "properties": booking, "required": ["seats"],
                "additionalProperties": false,
            },
            "outputSchema": {
                "title": "Booking", "type": "object", "properties": { "seats": { "type": "integer" } },
                "required": ["seats"],
            },
        })
    );
    assert_eq!(tools[0]["annotations"], json!({ "readOnlyHint": true }));
}

#[tokio::test]
async fn every_schema_is_one_plain_object_that_needs_no_other() {
    let gallery = support::gallery::spec().mount("/v1", (), Options::default()).unwrap();
    let tools = tools(&gallery).await;
    for schema in tools.iter().flat_map(|tool| [&tool["inputSchema"], &tool["outputSchema"]]) {
        assert_eq!(schema["type"], "object");
        assert!(["oneOf", "anyOf", "allOf", "$ref"].iter().all(|key| schema.get(key).is_none()));
        assert!(schema["properties"].as_object().unwrap().values().all(Value::is_object));
        assert_eq!(schema.to_string().contains("$ref"), schema.get("$defs").is_some());
        jsonschema::draft202012::new(schema).unwrap();
    }
}

#[tokio::test]
async fn only_routes_that_opted_in_and_are_visible_can_be_listed_or_called() {
    for (visibility, listed) in [
        (Visibility::Public, &["add_up", "book"][..]),
        (Visibility::All, &["add_up", "book", "takings"]),
    ] {
        let app = theatre(Options::default().visibility(visibility));
        assert!(tools(&app).await.iter().map(|tool| &tool["name"]).eq(listed));
        for name in ["takings", "close", "sum"] {
            let answer = call(&app, NEWEST, name, "{}").await;
            if listed.contains(&name) {
                assert_eq!(answer.json()["result"]["structuredContent"], json!({ "result": 900 }));
            } else {
                let error = json!({ "code": -32602, "message": format!("Unknown tool: {name}") });
                assert_eq!(answer.json()["error"], error);
            }
        }
    }
}

#[tokio::test]
async fn a_route_s_own_marks_are_the_defaults_of_its_hints() {
    #[route(auth = none, mcp, read_only)]
    #[deprecated = "use `peek`"]
    fn look() -> Result<(), _> {
        Ok(())
    }

    #[route(auth = none, mcp(read_only = false), read_only, idempotent)]
    fn peek() -> Result<(), _> {
        Ok(())
    }

    #[allow(deprecated)]
    let spec = Spec::new("Test", "1").route(LookRoute).route(PeekRoute);
    let tools = tools(&spec.mount("/v1", (), Options::default()).unwrap()).await;
    assert_eq!(tools[0]["annotations"]["readOnlyHint"], true);
    assert_eq!(tools[0]["description"], "look\n\nDeprecated: use `peek`");
    assert_eq!(tools[1]["annotations"], json!({ "readOnlyHint": false, "idempotentHint": true }));
}

#[tokio::test]
async fn a_result_s_schema_has_its_structure_and_none_of_its_rules() {
    let app = support::gallery::spec().mount("/v1", (), Options::default()).unwrap();
    let tools = tools(&app).await;
    let fields = |name: &str, schema: &str| {
        tools.iter().find(|tool| tool["name"] == name).unwrap()[schema]["properties"].clone()
    };
    assert_eq!(fields("rules", "inputSchema")["slug"]["pattern"], "^[a-z]{2,4}$");
    assert_eq!(fields("rules", "outputSchema")["slug"], json!({ "type": "string" }));
    assert_eq!(fields("formats", "outputSchema")["link"], json!({ "type": "string" }));
    assert_eq!(
        fields("collections", "outputSchema")["by_number"],
        json!({ "type": "object", "additionalProperties": { "type": "string" } })
    );
}
