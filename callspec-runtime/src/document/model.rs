//! The typed model of `callspec.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The version of the format that this crate writes. It reads every `2.x`.
pub const VERSION: &str = "2.0";

/// A whole `callspec.json`. Its schemas are JSON Schema 2020-12, each self-contained.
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
    /// Whether a token is required.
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

/// Whether a route requires a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Auth {
    /// Anyone may call.
    None,
    /// A bearer token is required.
    Bearer,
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
