//! OpenAPI has the names and forms that client generators need. `tests/documents` runs some.

use callspec::{Spec, route};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use support::gallery;

use super::{both, follow};

fn link(key: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{key}") })
}

#[test]
fn a_tagged_enum_has_named_variants_and_a_discriminator() {
    let (_, openapi) = both(&gallery::spec());
    let schemas = &openapi["components"]["schemas"];
    let variants = ["InternalUnitInput", "InternalNewTypeInput", "InternalStructInput"].map(link);
    let mapping = json!({
        "unit": variants[0]["$ref"], "new-type": variants[1]["$ref"], "struct": variants[2]["$ref"],
    });
    assert_eq!(
        schemas["InternalInput"],
        json!({ "oneOf": variants, "discriminator": { "propertyName": "kind", "mapping": mapping } })
    );
    assert_eq!(follow(&openapi, &variants[2])["required"], json!(["kind", "radius"]));
    assert_eq!(schemas["Adjacent"]["discriminator"]["propertyName"], "t");
    assert_eq!(schemas["Flattened"]["oneOf"], json!(["FlattenedCash", "FlattenedCard"].map(link)));
}

#[test]
fn other_enums_have_named_variants_and_no_discriminator() {
    let (_, openapi) = both(&gallery::spec());
    let external = &openapi["components"]["schemas"]["External"];
    assert_eq!(external["oneOf"][0], json!({ "type": "string", "const": "Unit" }));
    assert_eq!(external["oneOf"][2], link("ExternalNewtype"));
    assert_eq!(external.get("discriminator"), None);
}

#[test]
fn a_variant_does_not_take_the_name_of_a_type() {
    #[derive(Serialize, JsonSchema)]
    #[serde(tag = "kind")]
    enum Pay {
        Card { card: PayCard },
    }

    #[derive(Serialize, JsonSchema)]
    struct PayCard(u8);

    #[route(auth = none)]
    fn pay() -> Result<Pay, _> {
        Ok(Pay::Card { card: PayCard(1) })
    }

    let (_, openapi) = both(&Spec::new("Test", "1").route(PayRoute));
    let variant = follow(&openapi, &openapi["components"]["schemas"]["Pay"]["oneOf"][0]);
    assert_eq!(follow(&openapi, &variant["properties"]["card"])["type"], "integer");
}

#[test]
fn an_enum_of_words_is_one_list_whatever_its_doc_comments() {
    /// How far an order has come.
    #[derive(JsonSchema)]
    #[expect(dead_code)]
    enum Stage {
        Placed,
        /// It has left
        /// the house.
        Sent,
    }

    let (_, openapi) = both(&Spec::new("Test", "1").export::<Stage>());
    assert_eq!(
        openapi["components"]["schemas"]["Stage"],
        json!({
            "type": "string",
            "enum": ["Placed", "Sent"],
            "description": "How far an order has come.\n\n- `Sent`: It has left\n  the house.",
        })
    );
}

#[test]
fn a_body_is_asked_for_only_where_there_is_something_to_send() {
    let (_, openapi) = both(&gallery::spec());
    let body = |name: &str| &openapi["paths"][format!("/v1/{name}")]["post"]["requestBody"];
    assert_eq!(body("wideOutput"), &Value::Null);
    assert_eq!(body("defaults")["required"], false);
    assert_eq!(body("wide")["required"], true);
    assert_eq!(body("points")["required"], true);
}

#[test]
fn an_optional_map_is_named_after_its_field() {
    #[derive(JsonSchema)]
    #[expect(dead_code)]
    struct Pod {
        labels: Option<std::collections::BTreeMap<String, String>>,
    }

    let (_, openapi) = both(&Spec::new("Test", "1").export::<Pod>());
    assert_eq!(openapi["components"]["schemas"]["Pod"]["properties"]["labels"]["title"], "Labels");
}
