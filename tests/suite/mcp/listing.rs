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
                "title": "Booking", "type": "object", "properties": booking, "required": ["seats"],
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
