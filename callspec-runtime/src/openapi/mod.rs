//! Writing OpenAPI 3.1.
//!
//! Each route becomes an [`operation`], of a [`request`], a [`success`] and its [`failures`]. What
//! operations share goes to the [`components`], where [`unions`] get names for their variants.

mod components;
mod failures;
mod operation;
mod request;
mod success;
mod unions;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use serde_json::{Value, json};

use crate::api::ApiRoute;
use crate::document::Info;
use crate::documents::{Documents, pretty, sorted};
use crate::route::{Rest, Segment};
use components::Components;
use failures::Failures;

/// Its fields are in the order in which people read them. Within them, keys are sorted.
#[derive(Serialize)]
struct OpenApi<'a> {
    openapi: &'static str,
    info: &'a Info,
    servers: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Value>,
    paths: BTreeMap<String, BTreeMap<String, Value>>,
    components: Value,
}

impl Documents {
    /// The text of `openapi.json`, in OpenAPI 3.1.
    pub fn openapi(&self) -> String {
        self.openapi_under("")
    }

    /// `prefix` is the path under which the router is nested.
    pub(crate) fn openapi_under(&self, prefix: &str) -> String {
        let (api, names) = (&self.api, self.names());
        let mut components = Components::new(api, &names);
        let mut failures = Failures::new();
        let mut templates = Templates::default();
        let mut paths = BTreeMap::<_, BTreeMap<_, _>>::new();
        for route in &api.routes {
            let address = templates.address(route);
            let operation = operation::of(route, &address, &mut components, &mut failures);
            let methods = paths.entry(format!("{}{}", api.base, address.path)).or_default();
            methods.insert(address.method.to_ascii_lowercase(), sorted(operation));
        }
        let tags: BTreeSet<_> = api.routes.iter().flat_map(|route| route.def.tags).collect();
        pretty(&OpenApi {
            openapi: "3.1.0",
            info: &api.info,
            servers: json!([{ "url": if prefix.is_empty() { "/" } else { prefix } }]),
            tags: tags.into_iter().map(|name| json!({ "name": name })).collect(),
            paths,
            components: sorted(components.finish()),
        })
    }
}

/// Where an operation is, under the base path.
struct Address {
    method: &'static str,
    path: String,
    /// The names between braces in `path`.
    variables: Vec<&'static str>,
}

/// OpenAPI forbids `/projects/{id}` beside `/projects/{project}`. The name of a variable never
/// travels, so paths of one pattern all take the names of the first.
#[derive(Default)]
struct Templates(HashMap<Vec<Option<&'static str>>, Rest>);

impl Templates {
    fn address(&mut self, route: &ApiRoute) -> Address {
        let Some(rest) = route.def.rest else {
            let path = format!("/{}", route.def.name);
            return Address { method: "POST", path, variables: Vec::new() };
        };
        let pattern = rest.segments().map(|segment| match segment {
            Segment::Text(text) => Some(text),
            Segment::Parameter(_) => None,
        });
        let first = *self.0.entry(pattern.collect()).or_insert(rest);
        let variables = first.segments().filter_map(|segment| match segment {
            Segment::Text(_) => None,
            Segment::Parameter(name) => Some(name),
        });
        Address { method: rest.method, path: first.path.to_owned(), variables: variables.collect() }
    }
}
