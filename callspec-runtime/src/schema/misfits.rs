//! Refusing a rule that would do nothing, or not what its author meant.

use serde_json::Value;

use super::probe::is_text_format;
use super::tree::{self, Object};
use super::{TypeSchema, patterns};

/// The keywords that hold for one kind of value only, with the types that can be of that kind.
const KEYWORDS: [(&[&str], &[&str]); 4] = [
    (&["minLength", "maxLength", "pattern"], &["string"]),
    (&["minItems", "maxItems", "uniqueItems"], &["array"]),
    (&["minProperties", "maxProperties"], &["object"]),
    (
        &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
        &["number", "integer", "string"],
    ),
];

pub(super) fn check(schema: &TypeSchema) -> Result<(), String> {
    let mut problem = None;
    let parts = schema.defs.iter().map(|(name, def)| (format!("`{name}`"), &**def));
    for (place, part) in parts.chain([("it".to_owned(), &schema.root)]) {
        // An object comes before its fields, so a field's name is known first.
        tree::each(part, &mut |object| {
            let fields = object.get("properties").and_then(Value::as_object).into_iter().flatten();
            let mut fields = fields.filter_map(|(name, field)| Some((name, field.as_object()?)));
            let in_field = fields.find_map(|(name, field)| {
                check_one(field, schema).err().map(|problem| format!("in `{name}`, {problem}"))
            });
            let own = || check_one(object, schema).err().map(|it| format!("in {place}, {it}"));
            problem = problem.take().or(in_field).or_else(own);
        });
    }
    problem.map_or(Ok(()), Err)
}

fn check_one(object: &Object, schema: &TypeSchema) -> Result<(), String> {
    let keys = object.get("patternProperties").and_then(Value::as_object).into_iter().flatten();
    let own = object.get("pattern").and_then(Value::as_str);
    own.into_iter().chain(keys.map(|(key, _)| key.as_str())).try_for_each(patterns::check)?;

    let Some(types) = types(object, schema) else { return Ok(()) };
    let is_any_of = |names: &[&str]| {
        let listed = types.as_array().map_or(std::slice::from_ref(types), Vec::as_slice);
        listed.iter().any(|own| names.iter().any(|name| own == name))
    };
    let format = object.get("format").and_then(Value::as_str).filter(|it| is_text_format(it));
    if let Some(format) = format.filter(|_| !is_any_of(&["string"])) {
        return Err(format!(
            "the format `{format}` is on a value that is no string: for the items of a list, use `inner(..)`"
        ));
    }
    let unfit = KEYWORDS.iter().filter(|(_, names)| !is_any_of(names)).flat_map(|(all, _)| *all);
    match unfit.into_iter().find(|keyword| object.contains_key(**keyword)) {
        Some(keyword) => Err(format!(
            "`{keyword}` does not apply to a value of type {types}: a string has `maxLength`, \
             a list `maxItems`, a map `maxProperties` and a number `maximum`"
        )),
        None => Ok(()),
    }
}

/// Its `type`, or that of the named type which it stands for.
fn types<'a>(object: &'a Object, schema: &'a TypeSchema) -> Option<&'a Value> {
    object.get("type").or_else(|| {
        let inner = match object.get("anyOf").and_then(Value::as_array).map(Vec::as_slice) {
            Some([some, none]) if none["type"] == "null" => some,
            _ => &schema.defs[object.get("$ref")?.as_str()?],
        };
        types(inner.as_object()?, schema)
    })
}
