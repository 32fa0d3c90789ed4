//! A document whose schemas have been read: what the generator and the diff both work on.

use std::collections::BTreeMap;

use anyhow::Result;
use callspec::code::CLIENT_ONLY;
use callspec::document::{Auth, Document, ErrorEntry, Info, RouteEntry, Scope, builtin_errors};

use callspec::model::{Direction, Schema, Types};

#[derive(Debug)]
pub struct Contract {
    pub info: Info,
    pub routes: BTreeMap<String, Route>,
    pub exports: BTreeMap<String, Schema>,
    /// The same for every route, whether or not the document lists them.
    pub builtins: Errors,
    pub types: Types,
}

#[derive(Debug)]
pub struct Route {
    pub path: String,
    pub summary: String,
    pub description: String,
    pub auth: Auth,
    pub scope: Scope,
    pub mcp: bool,
    pub input: Schema,
    pub output: Schema,
    /// The domain errors only.
    pub errors: Errors,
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

impl Contract {
    pub fn new(document: &Document) -> Result<Self> {
        let mut types = Types::default();
        let mut builtins = Errors::new();
        for (code, mut entry) in builtin_errors() {
            // Their Rust names are no part of the user's API, and must not take a name from it.
            if let Some(data) = entry.data.as_mut().and_then(|data| data.as_object_mut()) {
                data.remove("title");
            }
            let error = Error::new(&entry, &code, &mut types)?;
            builtins.insert(code, error);
        }
        let mut routes = BTreeMap::new();
        for (name, entry) in &document.routes {
            routes.insert(name.clone(), Route::new(entry, &builtins, &mut types)?);
        }
        let mut exports = BTreeMap::new();
        for (name, json) in &document.exports {
            let schema = types.read(json, Direction::Input, &format!("exports.{name}"))?;
            exports.insert(name.clone(), schema);
        }
        Ok(Self { info: document.info.clone(), routes, exports, builtins, types })
    }
}

impl Route {
    fn new(entry: &RouteEntry, builtins: &Errors, types: &mut Types) -> Result<Self> {
        let place = |part: &str| format!("routes.{}.{part}", entry.name);
        let mut errors = Errors::new();
        for (code, error) in &entry.errors {
            if !builtins.contains_key(code) && !CLIENT_ONLY.contains(&code.as_str()) {
                let place = place(&format!("errors.{code}.data"));
                errors.insert(code.clone(), Error::new(error, &place, types)?);
            }
        }
        Ok(Self {
            path: entry.path.clone(),
            summary: entry.summary.clone(),
            description: entry.description.clone(),
            auth: entry.auth,
            scope: entry.scope,
            mcp: entry.mcp.enabled,
            input: types.read(&entry.input, Direction::Input, &place("input"))?,
            output: types.read(&entry.output, Direction::Output, &place("output"))?,
            errors,
        })
    }
}

impl Error {
    fn new(entry: &ErrorEntry, place: &str, types: &mut Types) -> Result<Self> {
        let data = entry.data.as_ref();
        let data = data.map(|json| types.read(json, Direction::Output, place));
        Ok(Self {
            status: entry.status,
            description: entry.description.clone().unwrap_or_default(),
            data: data.transpose()?,
            requires_data: entry.requires_data(),
        })
    }
}
