//! Writing `callspec.json`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::definitions::{Definition, Definitions, sorted};
use crate::api::{Api, ApiError, ApiRoute, Place};
use crate::document::{Auth, Document, ErrorEntry, FileEntry, Mcp, RestEntry, RouteEntry};
use crate::document::{RouteKind, SchemeEntry, VERSION};
use crate::route::{Access, FileCount, FilePart, RouteDef, Scheme, dedent, split_doc};
use crate::schema::{Names, tree};

/// `prefix` is the path under which the router is nested.
pub(super) fn document(api: &Api, names: &Names, prefix: &str) -> Document {
    let base = format!("{prefix}{}", api.base);
    let mut types = Definitions::new(names, "#/$defs/");
    let routes = (api.routes.iter())
        .map(|route| (route.def.name.to_owned(), route_entry(route, &base, &mut types)))
        .collect();
    let exports = (api.exports.iter())
        .map(|(name, schema)| {
            let title = tree::reference(&schema.root).map(|key| names.title(schema, key));
            (title.unwrap_or(name).to_owned(), types.root(schema))
        })
        .collect();
    Document {
        callspec: VERSION.to_owned(),
        info: api.info.clone(),
        exports,
        routes,
        defs: types.by_key.into_iter().map(|(key, it)| (key, with_title(it))).collect(),
        skipped: BTreeMap::new(),
    }
}

fn with_title(Definition { title, mut schema }: Definition) -> Value {
    tree::as_object(&mut schema).insert("title".to_owned(), title.into());
    sorted(schema)
}

fn route_entry(route: &ApiRoute, base: &str, types: &mut Definitions<'_>) -> RouteEntry {
    let def = route.def;
    let (summary, description) = split_doc(def.doc);
    let (auth, schemes) = auth(def);
    RouteEntry {
        name: def.name.to_owned(),
        path: format!("{base}/{}", def.name),
        method: "POST".to_owned(),
        summary,
        description,
        tags: def.tags.iter().map(|tag| (*tag).to_owned()).collect(),
        auth,
        scope: def.scope,
        input: types.root(&route.input),
        output: types.root(&route.output),
        errors: route.errors.iter().map(|error| error_entry(error, types)).collect(),
        mcp: Mcp { enabled: def.tool.is_some() },
        kind: kind(def),
        schemes,
        headers: headers(route, types),
        files: def.files.iter().map(file_entry).collect(),
        events: route.events.as_ref().map(|events| types.root(events)),
        rest: def.rest.map(|rest| RestEntry {
            method: rest.method.to_owned(),
            path: format!("{base}{}", rest.path),
            status: rest.status,
        }),
        read_only: def.read_only,
        idempotent: def.idempotent,
        deprecated: def.deprecated.is_some(),
        deprecation_note: def.deprecated.filter(|note| !note.is_empty()).map(str::to_owned),
    }
}

fn auth(def: &RouteDef) -> (Auth, Vec<SchemeEntry>) {
    let schemes = def.schemes.iter().map(|scheme| match *scheme {
        Scheme::Bearer => SchemeEntry::Bearer,
        Scheme::Header(name) => SchemeEntry::Header { name: name.to_ascii_lowercase() },
        Scheme::Cookie(name) => SchemeEntry::Cookie { name: name.to_owned() },
    });
    match (def.access, def.schemes) {
        (Access::Required, [Scheme::Bearer]) => (Auth::Bearer, Vec::new()),
        (Access::Required, _) => (Auth::Required, schemes.collect()),
        (Access::Optional | Access::Open, _) => (Auth::None, schemes.collect()),
    }
}

fn kind(def: &RouteDef) -> RouteKind {
    if def.events.is_some() {
        RouteKind::Stream
    } else if def.output.is_download {
        RouteKind::Download
    } else {
        RouteKind::Json
    }
}

fn headers(route: &ApiRoute, types: &mut Definitions<'_>) -> Option<Value> {
    let (mut fields, mut required) = (BTreeMap::new(), BTreeSet::new());
    for header in route.parameters_in(Place::Header) {
        let name = header.name.to_ascii_lowercase();
        required.extend(header.required.then(|| name.clone()));
        fields.insert(name, types.part(&header.owner, &header.schema));
    }
    let schema = json!({ "type": "object", "properties": fields, "required": required });
    (!fields.is_empty()).then(|| sorted(schema))
}

fn file_entry(part: &FilePart) -> (String, FileEntry) {
    let (required, multiple) = (part.count == FileCount::One, part.count == FileCount::Many);
    (part.name.to_owned(), FileEntry { required, multiple })
}

fn error_entry(error: &ApiError, types: &mut Definitions<'_>) -> (String, ErrorEntry) {
    let data = error.data.as_ref().map(|data| types.root(data));
    let entry = ErrorEntry {
        status: error.def.status,
        data_required: data.is_some().then_some(error.def.data.is_required()),
        data,
        description: error.description(),
    };
    (error.def.code.to_owned(), entry)
}

impl ApiError {
    pub(crate) fn description(&self) -> Option<String> {
        Some(dedent(self.def.doc)).filter(|description| !description.is_empty())
    }
}
