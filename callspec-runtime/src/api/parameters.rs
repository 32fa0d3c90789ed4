//! The fields that travel as text: in a path, in a query or in headers.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::route::{Rest, Segment};
use crate::schema::{TypeSchema, tree};

/// Where a [`Parameter`] travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Path,
    Query,
    Header,
}

/// One field of an input or of a `Headers<T>`.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    /// The field's wire name. A header's may have capitals, which mean nothing in HTTP.
    pub(crate) name: String,
    pub(crate) place: Place,
    pub(crate) required: bool,
    /// A part of `owner`, so its references are keys of that schema's definitions.
    pub(crate) schema: Value,
    pub(crate) owner: Arc<TypeSchema>,
}

impl Parameter {
    /// Whether a call without it is refused. An empty list is sent by leaving it out.
    pub(crate) fn must_be_sent(&self) -> bool {
        let named = |schema: &&Value| tree::reference(schema).map(|key| &*self.owner.defs[key]);
        let schemas: Vec<&Value> = std::iter::successors(Some(&self.schema), named).collect();
        let may_be_empty = schemas.iter().any(|it| it["type"] == "array")
            && schemas.iter().all(|it| it["minItems"].as_u64() <= Some(0));
        self.required && !may_be_empty
    }
}

/// The fields of the `T` of a `Headers<T>`.
pub(super) fn of_headers(owner: &Arc<TypeSchema>) -> Result<Vec<Parameter>, String> {
    all(owner, Place::Header)
}

/// The fields of an input that a REST call does not send in a body.
pub(super) fn of_rest(owner: &Arc<TypeSchema>, rest: Rest) -> Result<Vec<Parameter>, String> {
    let in_path: Vec<&str> = (rest.segments())
        .filter_map(|segment| match segment {
            Segment::Parameter(name) => Some(name),
            Segment::Text(_) => None,
        })
        .collect();
    if in_path.is_empty() && !rest.has_query() {
        return Ok(Vec::new());
    }
    let mut others = all(owner, Place::Query)?;
    let mut parameters = Vec::new();
    for name in in_path {
        let found = others.iter().position(|field| field.name == name && field.required);
        let Some(index) = found else {
            return Err(format!(
                "it has no required field whose wire name is `{name}`, as `{}` needs: \
                 add one, or correct the path",
                rest.path,
            ));
        };
        parameters.push(Parameter { place: Place::Path, ..others.remove(index) });
    }
    if rest.has_query() {
        parameters.extend(others);
    }
    Ok(parameters)
}

/// With a flattened enum there are several objects. A field is required if each of them says so.
fn all(owner: &Arc<TypeSchema>, place: Place) -> Result<Vec<Parameter>, String> {
    let mut objects = Vec::new();
    gather_objects(&owner.root, owner, &mut objects)
        .ok_or("it is not a struct, so it has no fields to send as text: make it one")?;
    let mut fields = BTreeMap::<&String, Vec<&Value>>::new();
    for object in &objects {
        for (name, schema) in object["properties"].as_object().into_iter().flatten() {
            let forms = fields.entry(name).or_default();
            if !forms.contains(&schema) {
                forms.push(schema);
            }
        }
    }
    let parameter = |(name, forms): (&String, Vec<&Value>)| Parameter {
        name: name.clone(),
        place,
        required: (objects.iter())
            .all(|object| tree::list(object, "required").iter().any(|required| required == name)),
        schema: match forms[..] {
            [only] => only.clone(),
            _ => json!({ "anyOf": forms }),
        },
        owner: Arc::clone(owner),
    };
    Ok(fields.into_iter().map(parameter).collect())
}

/// `None` if the schema admits anything but objects.
fn gather_objects<'a>(
    schema: &'a Value,
    owner: &'a TypeSchema,
    found: &mut Vec<&'a Value>,
) -> Option<()> {
    let branches = [tree::list(schema, "oneOf"), tree::list(schema, "anyOf")];
    if let Some(key) = tree::reference(schema) {
        gather_objects(&owner.defs[key], owner, found)
    } else if branches.iter().any(|list| !list.is_empty()) {
        branches.into_iter().flatten().try_for_each(|branch| gather_objects(branch, owner, found))
    } else {
        (schema["type"] == "object").then(|| found.push(schema))
    }
}
