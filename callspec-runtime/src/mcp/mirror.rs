//! Arguments that a client repeats in headers, for a gateway to route by.
//!
//! A field with `"x-mcp-header": "Region"` also comes as `Mcp-Param-Region`. A gateway trusts the
//! header and the resolver the body, so a call in which they differ is refused.

use std::collections::HashMap;

use http::{HeaderMap, HeaderName};
use serde_json::value::RawValue;
use serde_json::{Number, Value};

use super::refusal::Refusal;
use super::revision::{expect, text_of};
use crate::json::Decimal;
use crate::schema::tree;

const KEYWORD: &str = "x-mcp-header";

pub(super) struct Mirror {
    /// The keys that lead from the arguments to the field.
    path: Vec<String>,
    header: HeaderName,
}

impl Mirror {
    /// Those of a tool's arguments. A client drops a tool that has a wrong one, so that is an error.
    pub(super) fn all_in(schema: &mut Value) -> Result<Vec<Self>, String> {
        let mut found = Vec::new();
        gather(schema, &[], &mut found)?;
        let mut marked = 0;
        tree::each(schema, &mut |part| marked += usize::from(part.contains_key(KEYWORD)));
        if marked > found.len() {
            return Err(format!(
                "`{KEYWORD}` is inside a list, a map, an enum or a shared type, where clients do not \
                 look for it: move it to a field of the input itself"
            ));
        }
        Ok(found)
    }

    pub(super) fn check(
        &self,
        headers: &HeaderMap,
        arguments: Option<&RawValue>,
    ) -> Result<(), Refusal> {
        let Some(json) = self.find(arguments).map(RawValue::get).filter(|it| *it != "null") else {
            let message = format!("the header `{}` has no argument in the body", self.header);
            return match headers.get(&self.header) {
                Some(_) => Err(Refusal::header_mismatch(&message)),
                None => Ok(()),
            };
        };
        // `42.0` is the integer 42. `Decimal` alone would also take `4_2`.
        let number = |text: &str| text.parse::<Number>().ok().and(Decimal::parse(text));
        let in_header = text_of(headers, &self.header).and_then(|text| number(&text));
        if in_header.is_some() && in_header == number(json) {
            return Ok(());
        }
        let text = serde_json::from_str::<String>(json);
        expect(headers, &self.header, text.as_deref().unwrap_or(json))
    }

    /// A key that comes twice is for the input's check to refuse.
    fn find<'a>(&self, arguments: Option<&'a RawValue>) -> Option<&'a RawValue> {
        self.path.iter().try_fold(arguments?, |object, key| {
            serde_json::from_str::<HashMap<String, &RawValue>>(object.get()).ok()?.remove(key)
        })
    }
}

fn gather(object: &mut Value, path: &[String], found: &mut Vec<Mirror>) -> Result<(), String> {
    let Some(Value::Object(fields)) = object.get_mut("properties") else { return Ok(()) };
    for (key, field) in fields {
        let path = [path, std::slice::from_ref(key)].concat();
        gather(field, &path, found)?;
        let Some(name) = field.get(KEYWORD) else { continue };
        let header = name.as_str().filter(|name| !name.is_empty());
        let header = header.and_then(|name| HeaderName::try_from(format!("mcp-param-{name}")).ok());
        let Some(header) = header.filter(|it| found.iter().all(|other| other.header != it)) else {
            return Err(format!(
                "the `{KEYWORD}` of `{key}` is {name}: give it a name of its own, such as \"Region\""
            ));
        };
        // Clients take only one type here. An agent leaves an optional field out, in place of `null`.
        let types = ["string", "integer", "boolean"];
        let Some(only) = types.into_iter().find(|name| tree::has_type(field, name)) else {
            return Err(format!(
                "`{key}` has `{KEYWORD}`: make it a string, an integer or a boolean"
            ));
        };
        field["type"] = only.into();
        found.push(Mirror { path, header });
    }
    Ok(())
}
