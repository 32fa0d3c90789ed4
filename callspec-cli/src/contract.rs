//! A document whose schemas have been read: what the generators and the diff all work on.

use std::collections::BTreeMap;

use anyhow::Result;
use callspec::code::{CLIENT_ONLY, VALIDATION_ERROR};
use callspec::document::{
    Auth, Document, ErrorEntry, FileEntry, Info, RestEntry, RouteEntry, RouteKind, SchemeEntry,
    Scope, builtin_errors,
};
use callspec::model::{Direction, Kind, Object, Reader, Schema, Types};
use serde_json::Value;

#[derive(Debug)]
pub struct Contract {
    /// Format 2.x does not say which routes are read-only, or take an optional credential.
    pub is_format_2: bool,
    pub info: Info,
    pub routes: BTreeMap<String, Route>,
    /// The routes of a kind that this version does not know.
    pub skipped: BTreeMap<String, Skipped>,
    pub exports: BTreeMap<String, Schema>,
    /// The same for every route, whether or not the document lists them.
    pub builtins: Errors,
    pub types: Types,
}

/// See [`RouteEntry`] for what each field means.
#[derive(Debug)]
pub struct Route {
    pub path: String,
    pub summary: String,
    pub description: String,
    pub kind: RouteKind,
    pub auth: Auth,
    /// Listed in full, also where the document only says `bearer`.
    pub schemes: Vec<SchemeEntry>,
    pub scope: Scope,
    pub mcp: bool,
    pub rest: Option<RestEntry>,
    pub read_only: bool,
    pub idempotent: bool,
    /// The note of a deprecated route, which may be empty.
    pub deprecated: Option<String>,
    pub headers: Option<Schema>,
    pub input: Schema,
    pub files: BTreeMap<String, FileEntry>,
    /// Set for a stream, and for nothing else.
    pub events: Option<Schema>,
    pub output: Schema,
    /// The route's own errors. One may have a builtin's code, and then takes that builtin's place.
    pub errors: Errors,
}

/// A route that can only be compared as it was written.
#[derive(Debug, PartialEq)]
pub struct Skipped {
    pub entry: Value,
    /// The types that it refers to, at any depth.
    pub defs: BTreeMap<String, Value>,
}

/// Errors by code.
pub type Errors = BTreeMap<String, Error>;

#[derive(Debug)]
pub struct Error {
    pub status: u16,
    pub description: String,
    pub data: Option<Schema>,
    pub requires_data: bool,
}

type Entries = BTreeMap<String, ErrorEntry>;

impl Contract {
    pub fn new(document: &Document) -> Result<Self> {
        let mut builtin_entries = builtin_errors();
        // Their Rust names are no part of the user's API, and must not take a name from it.
        for entry in builtin_entries.values_mut() {
            if let Some(Value::Object(data)) = &mut entry.data {
                data.remove("title");
            }
        }
        let mut reader = Reader::new(&document.defs);
        let mut builtins = Errors::new();
        for (code, entry) in &builtin_entries {
            builtins.insert(code.clone(), Error::new(entry, code, &mut reader)?);
        }
        let mut routes = BTreeMap::new();
        for (name, entry) in &document.routes {
            routes.insert(name.clone(), Route::new(entry, &builtin_entries, &mut reader)?);
        }
        let mut exports = BTreeMap::new();
        for (name, json) in &document.exports {
            let schema = reader.read(json, Direction::Input, &format!("exports.{name}"))?;
            exports.insert(name.clone(), schema);
        }
        let skipped = document.skipped.iter();
        let skipped = skipped.map(|(name, entry)| (name.clone(), Skipped::new(entry, document)));
        Ok(Self {
            is_format_2: document.callspec.starts_with('2'),
            info: document.info.clone(),
            routes,
            skipped: skipped.collect(),
            exports,
            builtins,
            types: reader.finish(),
        })
    }
}

impl Route {
    /// The input's object if `{}` is a valid one, so that a caller may leave it out.
    pub fn optional_input<'a>(&'a self, types: &'a Types) -> Option<&'a Object> {
        let Kind::Object(object) = &types.resolve(&self.input).kind else { return None };
        let needs_field = object.fields.values().any(|field| field.required);
        (object.size.min == 0 && !needs_field).then_some(&**object)
    }

    /// A sentence on who may call the route, or nothing if it reads no credential.
    pub fn credential(&self) -> String {
        let ways = self.schemes.iter().filter_map(|scheme| match scheme {
            SchemeEntry::Bearer => Some("a bearer token".to_owned()),
            SchemeEntry::Header { name } => Some(format!("the header `{name}`")),
            SchemeEntry::Cookie { name } => Some(format!("the cookie `{name}`")),
            _ => None,
        });
        let ways = Vec::from_iter(ways).join(" or ");
        match self.auth {
            _ if ways.is_empty() => ways,
            Auth::None => format!("May be called with {ways}."),
            _ => format!("Needs {ways}."),
        }
    }

    fn new<'a>(entry: &'a RouteEntry, builtins: &Entries, reader: &mut Reader<'a>) -> Result<Self> {
        let place = |part: &str| format!("routes.{}.{part}", entry.name);
        let mut errors = Errors::new();
        for (code, error) in
            entry.errors.iter().filter(|(code, error)| is_own(code, error, builtins))
        {
            let place = place(&format!("errors.{code}.data"));
            let mut error = Error::new(error, &place, reader)?;
            // A builtin's code also comes bare, as from a proxy.
            error.requires_data &= builtins.get(code).is_none_or(ErrorEntry::requires_data);
            errors.insert(code.clone(), error);
        }
        let mut read = |json, direction, part| reader.read(json, direction, &place(part));
        let headers = entry.headers.as_ref();
        let events = entry.events.as_ref().filter(|_| entry.kind == RouteKind::Stream);
        Ok(Self {
            path: entry.path.clone(),
            summary: entry.summary.clone(),
            description: entry.description.clone(),
            kind: entry.kind,
            auth: entry.auth,
            schemes: match entry.auth {
                Auth::Bearer => vec![SchemeEntry::Bearer],
                _ => entry.schemes.clone(),
            },
            scope: entry.scope,
            mcp: entry.mcp.enabled,
            rest: entry.rest.clone(),
            read_only: entry.read_only,
            idempotent: entry.idempotent,
            deprecated: entry
                .deprecated
                .then(|| entry.deprecation_note.clone().unwrap_or_default()),
            headers: headers.map(|json| read(json, Direction::Input, "headers")).transpose()?,
            input: read(&entry.input, Direction::Input, "input")?,
            files: entry.files.clone(),
            events: events.map(|json| read(json, Direction::Output, "events")).transpose()?,
            output: read(&entry.output, Direction::Output, "output")?,
            errors,
        })
    }
}

/// Whether an entry says more than the builtins do. A document may list those on each route, and a
/// server on callspec for TypeScript may give one of their codes data of its own.
fn is_own(code: &str, entry: &ErrorEntry, builtins: &Entries) -> bool {
    match (builtins.get(code), &entry.data) {
        (None, _) => !CLIENT_ONLY.contains(&code),
        (Some(builtin), Some(data)) if code != VALIDATION_ERROR => {
            let usual = &builtin.data.as_ref().unwrap_or(&Value::Null)["properties"];
            let fields = data["properties"].as_object();
            fields.is_none_or(|fields| {
                fields
                    .iter()
                    .any(|(name, own)| own["type"] != usual[name]["type"] || usual[name].is_null())
            })
        }
        (Some(_), _) => false,
    }
}

impl Skipped {
    fn new(entry: &Value, document: &Document) -> Self {
        let (mut defs, mut pending) = (BTreeMap::new(), vec![entry]);
        while let Some(json) = pending.pop() {
            match json {
                Value::Array(items) => pending.extend(items),
                Value::Object(entries) => pending.extend(entries.values()),
                Value::String(text) => {
                    if let Some(name) = text.strip_prefix("#/$defs/")
                        && let Some(def) = document.defs.get(name)
                        && defs.insert(name.to_owned(), def.clone()).is_none()
                    {
                        pending.push(def);
                    }
                }
                _ => {}
            }
        }
        Self { entry: entry.clone(), defs }
    }
}

impl Error {
    fn new<'a>(entry: &'a ErrorEntry, place: &str, reader: &mut Reader<'a>) -> Result<Self> {
        let data = entry.data.as_ref();
        let data = data.map(|json| reader.read(json, Direction::Output, place));
        Ok(Self {
            status: entry.status,
            description: entry.description.clone().unwrap_or_default(),
            data: data.transpose()?,
            requires_data: entry.requires_data(),
        })
    }
}
