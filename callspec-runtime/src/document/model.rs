//! The typed model of `callspec.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The version of the format that this crate writes. It reads every `2.x` and `3.x`.
pub const VERSION: &str = "3.0";

/// A whole `callspec.json`. Its schemas are JSON Schema 2020-12.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    /// The version of the format.
    pub callspec: String,
    /// What the API is called.
    pub info: Info,
    /// Types that a front end wants though no route uses them, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub exports: BTreeMap<String, Value>,
    /// The routes, by name.
    pub routes: BTreeMap<String, RouteEntry>,
    /// Each named type, which a schema refers to as `#/$defs/Name`. Its `title` is the name of its
    /// Rust type, which an input and an output form share.
    #[serde(rename = "$defs", default, skip_serializing_if = "BTreeMap::is_empty")]
    pub defs: BTreeMap<String, Value>,
    /// The routes of a kind that this version does not know, as they were written.
    #[serde(skip)]
    pub skipped: BTreeMap<String, Value>,
}

/// The title and version of an API.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Info {
    /// The name of the API.
    pub title: String,
    /// The version of the API, not of the format.
    pub version: String,
    /// An introduction, in Markdown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// One route of a [`Document`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RouteEntry {
    /// The wire name.
    pub name: String,
    /// The absolute path.
    pub path: String,
    /// Always `POST`.
    pub method: String,
    /// The first line of the doc comment.
    #[serde(default)]
    pub summary: String,
    /// The rest of the doc comment.
    #[serde(default)]
    pub description: String,
    /// The headings under which the route is listed.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Whether a credential is required.
    pub auth: Auth,
    /// Who may see the route in documents.
    #[serde(default)]
    pub scope: Scope,
    /// The schema of the request body.
    pub input: Value,
    /// The schema of a success.
    pub output: Value,
    /// The failures, by code. A document may leave the builtins out.
    #[serde(default)]
    pub errors: BTreeMap<String, ErrorEntry>,
    /// Whether the route is a tool for agents.
    #[serde(default)]
    pub mcp: Mcp,
    /// How it answers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: RouteKind,
    /// The ways to send a credential, in the order in which the server looks for one. With `auth`
    /// at `none`, a credential is optional. With `auth` at `bearer`, the list is left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub schemes: Vec<SchemeEntry>,
    /// The schema of an object with a field for each request header, by its name in lower case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub headers: Option<Value>,
    /// The files of an upload, by the names of their parts.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, FileEntry>,
    /// The schema of each event of a stream.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub events: Option<Value>,
    /// A second way in, beside `POST` at `path`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rest: Option<RestEntry>,
    /// Whether a call changes nothing.
    #[serde(rename = "readOnly", default, skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// Whether a repeated call changes nothing more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub idempotent: bool,
    /// Whether callers should move away from it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: bool,
    /// What callers of a deprecated route should do.
    #[serde(rename = "deprecationNote", default, skip_serializing_if = "Option::is_none")]
    pub deprecation_note: Option<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// How a route answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RouteKind {
    /// With its output as JSON.
    #[default]
    Json,
    /// With server-sent events, of which the last has the output or the failure.
    Stream,
    /// With a file.
    Download,
}

/// One way to send a credential.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum SchemeEntry {
    /// `Authorization: Bearer ..`
    Bearer,
    /// A header of its own, such as an API key.
    Header {
        /// The header's name, in lower case.
        name: String,
    },
    /// A cookie.
    Cookie {
        /// The cookie's name.
        name: String,
    },
}

/// One part of an upload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileEntry {
    /// Whether a call must have it.
    pub required: bool,
    /// Whether a call may have any number of them.
    pub multiple: bool,
}

/// The REST path of a route.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RestEntry {
    /// `GET`, `POST`, `PUT`, `PATCH` or `DELETE`.
    pub method: String,
    /// The absolute path, in which `{x}` stands for the input's field `x`.
    pub path: String,
    /// The status of a success.
    pub status: u16,
}

/// One error code of a route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ErrorEntry {
    /// The HTTP status that comes with the code.
    pub status: u16,
    /// The schema of the code's data, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    /// As written in the document. Ask [`requires_data`](Self::requires_data) for its meaning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data_required: Option<bool>,
    /// The doc comment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl ErrorEntry {
    /// Whether every failure with this code carries data.
    pub fn requires_data(&self) -> bool {
        self.data.is_some() && self.data_required.unwrap_or(true)
    }
}

/// Whether a route requires a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Auth {
    /// Anyone may call.
    None,
    /// A bearer token is required.
    Bearer,
    /// A credential in one of the route's `schemes` is required.
    Required,
}

/// Whether a route is in the documents by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Listed everywhere.
    #[default]
    Public,
    /// Mounted, but listed only where all routes are asked for.
    Private,
}

/// How a route is offered to agents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mcp {
    /// Whether the route is an MCP tool.
    pub enabled: bool,
}
