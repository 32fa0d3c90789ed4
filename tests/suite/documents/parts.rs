//! Schemes, headers, REST paths, streams and files, in both documents.

use std::sync::LazyLock;

use callspec::{Headers, Spec, Visibility, route};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use support::office;

use super::{both, follow, keys};

static OFFICE: LazyLock<[Value; 2]> = LazyLock::new(|| {
    let documents = office::spec().documents("/v1", Visibility::Public).unwrap();
    [documents.callspec(), documents.openapi()].map(|text| text.parse().unwrap())
});

fn entry(name: &str) -> &'static Value {
    &OFFICE[0]["routes"][name]
}

fn operation(method: &str, path: &str) -> &'static Value {
    &OFFICE[1]["paths"][format!("/v1/{path}")][method]
}

/// The place, the name, and whether it is required.
fn parameters(operation: &Value) -> Value {
    let all = operation["parameters"].as_array().unwrap().iter();
    all.map(|it| json!([it["in"], it["name"], it["required"]])).collect()
}

#[test]
fn schemes_are_listed_in_their_order() {
    let schemes = json!([
        { "type": "bearer" },
        { "type": "header", "name": "x-api-key" },
        { "type": "cookie", "name": "session" },
    ]);
    for (route, auth) in [("whoAmI", "required"), ("greet", "none")] {
        assert_eq!((&entry(route)["auth"], &entry(route)["schemes"]), (&json!(auth), &schemes));
    }
    assert_eq!(entry("signIn").get("schemes"), None);

    assert_eq!(
        operation("post", "greet")["security"],
        json!([{}, { "bearer": [] }, { "xApiKeyHeader": [] }, { "sessionCookie": [] }])
    );
    assert_eq!(
        OFFICE[1]["components"]["securitySchemes"]["sessionCookie"],
        json!({ "type": "apiKey", "in": "cookie", "name": "session" })
    );
}

#[test]
fn marks_are_in_both() {
    assert_eq!(entry("greet")["deprecationNote"], "use `whoAmI`");
    assert_eq!(operation("post", "greet")["description"], "Deprecated: use `whoAmI`");
    for (route, ours, theirs) in [
        ("greet", "deprecated", "deprecated"),
        ("whoAmI", "readOnly", "x-read-only"),
        ("signOut", "idempotent", "x-idempotent"),
    ] {
        assert!(entry(route)[ours] == true && operation("post", route)[theirs] == true, "{route}");
        assert!(entry("signIn")[ours].is_null() && operation("post", "signIn")[theirs].is_null());
    }
}

#[test]
fn headers_are_fields_in_one_and_parameters_in_the_other() {
    let headers = &entry("tenant")["headers"];
    assert_eq!(keys(&headers["properties"]), ["x-labels", "x-tenant"]);
    assert_eq!(headers["required"], json!(["x-tenant"]));

    let tenant = operation("post", "tenant");
    assert_eq!(
        parameters(tenant),
        json!([["header", "x-labels", false], ["header", "x-tenant", true]])
    );
    assert_eq!(tenant["parameters"][0]["schema"]["description"], "A comma-separated list.");
    assert_eq!(tenant["parameters"][1]["description"], "The number of the tenant.");
}

#[test]
fn the_headers_of_several_types_are_listed_together_in_lower_case() {
    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Team {
        #[serde(rename = "X-Team")]
        team: String,
    }

    #[route(auth = none, guards(Headers<Team>, Headers<office::projects::Once>))]
    fn play() -> Result<(), _> {
        Ok(())
    }

    let (document, openapi) = both(&Spec::new("Test", "1").route(PlayRoute));
    let headers = &document["routes"]["play"]["headers"];
    assert_eq!(keys(&headers["properties"]), ["idempotency-key", "x-team"]);
    assert_eq!(
        parameters(&openapi["paths"]["/v1/play"]["post"])[0],
        json!(["header", "x-team", true])
    );
}

#[test]
fn a_rest_path_takes_the_place_of_the_post() {
    assert_eq!(entry("createProject")["path"], "/v1/createProject");
    assert_eq!(
        entry("createProject")["rest"],
        json!({ "method": "POST", "path": "/v1/projects", "status": 201 })
    );
    assert_eq!(operation("post", "createProject"), &Value::Null);
    assert_eq!(keys(&OFFICE[1]["paths"]["/v1/projects/{id}"]), ["delete", "get", "patch"]);
    assert_eq!(keys(&operation("post", "projects")["responses"])[0], "201");
    assert_eq!(
        operation("delete", "projects/{id}")["responses"]["204"],
        json!({ "description": "Success." })
    );

    let list = operation("get", "projects");
    let query =
        json!([["query", "ids", false], ["query", "limit", false], ["query", "text", false]]);
    assert_eq!((parameters(list), list.get("requestBody")), (query, None));

    let rename = operation("patch", "projects/{id}");
    let body = follow(&OFFICE[1], &rename["requestBody"]["content"]["application/json"]["schema"]);
    assert_eq!(parameters(rename), json!([["path", "id", true]]));
    assert_eq!((keys(&body["properties"]), &body["required"]), (vec!["name"], &json!(["name"])));
}

#[test]
fn what_may_be_left_out_of_a_rest_call_is_not_required() {
    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Lists {
        any: Vec<u8>,
        #[schemars(length(min = 1))]
        some: Vec<u8>,
    }

    #[derive(Deserialize, JsonSchema)]
    #[expect(dead_code)]
    struct Touch {
        id: u8,
        note: Option<String>,
    }

    #[route(auth = none, get = "/lists")]
    fn find(_input: Lists) -> Result<(), _> {
        Ok(())
    }

    #[route(auth = none, put = "/lists/{id}")]
    fn touch(_input: Touch) -> Result<(), _> {
        Ok(())
    }

    #[route(auth = none, post = "/lists/{id}")]
    fn poke(_input: office::projects::ProjectId) -> Result<(), _> {
        Ok(())
    }

    let (_, openapi) =
        both(&Spec::new("Test", "1").route(FindRoute).route(TouchRoute).route(PokeRoute));
    let paths = &openapi["paths"];
    assert_eq!(
        parameters(&paths["/v1/lists"]["get"]),
        json!([["query", "any", false], ["query", "some", true]])
    );
    assert_eq!(paths["/v1/lists/{id}"]["put"]["requestBody"]["required"], false);
    assert_eq!(paths["/v1/lists/{id}"]["post"].get("requestBody"), None);
}

#[test]
fn files_go_up_as_parts_and_come_down_as_bytes() {
    assert_eq!(
        entry("attach")["files"],
        json!({
            "scan": { "required": true, "multiple": false },
            "cover": { "required": false, "multiple": false },
            "pages": { "required": false, "multiple": true },
        })
    );
    let bytes = json!({ "type": "string", "format": "binary", "contentMediaType": "application/octet-stream" });
    assert_eq!(
        (&entry("export")["kind"], &entry("export")["output"]),
        (&json!("download"), &bytes)
    );

    let content = &operation("post", "attach")["requestBody"]["content"];
    let form = &content["multipart/form-data"];
    assert_eq!(keys(content), ["multipart/form-data"]);
    assert_eq!(form["encoding"]["input"]["contentType"], "application/json");
    assert_eq!(form["schema"]["required"], json!(["scan"]));
    assert_eq!(form["schema"]["properties"]["pages"]["items"], bytes);
    let download = &operation("get", "exports")["responses"]["200"]["content"];
    assert_eq!(download["application/octet-stream"]["schema"], bytes);
}

#[test]
fn a_stream_has_its_events_its_output_and_every_failure() {
    assert_eq!(entry("count")["kind"], "stream");
    assert_eq!(entry("count")["events"], json!({ "$ref": "#/$defs/Step" }));

    let stream = &operation("post", "count")["responses"]["200"]["content"]["text/event-stream"];
    let [event, done, failure] = [0, 1, 2].map(|index| {
        let fields = &follow(&OFFICE[1], &stream["schema"]["oneOf"][index])["properties"];
        (fields["event"]["const"].as_str().unwrap(), &fields["data"]["contentSchema"])
    });
    assert_eq!(event, ("message", &json!({ "$ref": "#/components/schemas/Step" })));
    assert_eq!(done, ("done", &json!({ "$ref": "#/components/schemas/Usage" })));
    assert_eq!((failure.0, &failure.1["required"]), ("failure", &json!(["status"])));
    let codes = keys(&failure.1["discriminator"]["mapping"]);
    assert!(codes.contains(&"NO_CREDIT") && codes.contains(&"INTERNAL_ERROR"), "{codes:?}");
}

#[test]
fn a_parameter_has_no_null_and_an_example_has_no_field_of_the_path() {
    #[derive(Deserialize, JsonSchema)]
    #[schemars(example = json!({ "id": 1, "price": "2" }))]
    #[expect(dead_code)]
    struct Price {
        id: u32,
        price: Option<rust_decimal::Decimal>,
    }

    #[route(auth = none, get = "/prices/{id}")]
    fn find(_input: Price) -> Result<(), _> {
        Ok(())
    }

    #[route(auth = none, put = "/prices/{id}")]
    fn set(_input: Price) -> Result<(), _> {
        Ok(())
    }

    let spec = Spec::<()>::new("Test", "1").route(FindRoute).route(SetRoute);
    let openapi: Value = spec.documents("/v1", Visibility::All).unwrap().openapi().parse().unwrap();
    let path = &openapi["paths"]["/v1/prices/{id}"];
    assert_eq!(path["get"]["parameters"][1]["schema"]["type"], json!(["string", "number"]));
    let body =
        follow(&openapi, &path["put"]["requestBody"]["content"]["application/json"]["schema"]);
    assert_eq!(body["examples"], json!([{ "price": "2" }]));
}
