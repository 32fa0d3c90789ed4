//! What `#[route]` says about a function.

use std::any::TypeId;
use std::time::Duration;

use http::StatusCode;

use super::Scheme;
use crate::document::Scope;
use crate::failure::ErrorCode;
use crate::schema::{self, InputType, ReadBack, SchemaFn};

/// Everything about a route but its behaviour.
#[derive(Debug)]
#[doc(hidden)]
pub struct RouteDef {
    pub name: &'static str,
    /// The path of the Rust function, for messages.
    pub function: &'static str,
    pub doc: &'static str,
    pub tags: &'static [&'static str],
    pub access: Access,
    /// Empty for an open route.
    pub schemes: &'static [Scheme],
    pub scope: Scope,
    pub input: InputType,
    /// An entry for each guard, which is `Some` if the guard is a `Headers<T>`.
    pub headers: &'static [Option<HeadersType>],
    pub files: &'static [FilePart],
    pub events: Option<SchemaFn>,
    pub output: OutputType,
    pub reads_event: ReadBack,
    pub reads_output: ReadBack,
    /// The codes of each type in `errors(..)`.
    pub errors: &'static [&'static [ErrorCode]],
    pub body_limit: Option<usize>,
    pub timeout: Option<Duration>,
    pub cancellable: bool,
    pub read_only: bool,
    pub idempotent: bool,
    /// The note of `#[deprecated]`, which may be empty.
    pub deprecated: Option<&'static str>,
    pub rest: Option<Rest>,
    pub tool: Option<Tool>,
}

impl RouteDef {
    /// Lets an expansion name only the fields that its route sets.
    pub const DEFAULT: Self = Self {
        name: "",
        function: "",
        doc: "",
        tags: &[],
        access: Access::Open,
        schemes: &[],
        scope: Scope::Public,
        input: InputType::NONE,
        headers: &[],
        files: &[],
        events: None,
        output: OutputType { schema: schema::schema::<()>, is_download: false },
        reads_event: ReadBack::NONE,
        reads_output: ReadBack::NONE,
        errors: &[],
        body_limit: None,
        timeout: None,
        cancellable: false,
        read_only: false,
        idempotent: false,
        deprecated: None,
        rest: None,
        tool: None,
    };
}

/// What a route does with a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Access {
    Open,
    Optional,
    Required,
}

/// The `T` of a `Headers<T>`.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct HeadersType {
    pub(crate) input: InputType,
    pub(crate) id: TypeId,
}

/// What a route gives on success.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct OutputType {
    pub(crate) schema: SchemaFn,
    pub(crate) is_download: bool,
}

impl OutputType {
    /// Refuses, in a constant, a download on a route that must answer in JSON or in events.
    #[track_caller]
    pub const fn refuse_download(self, message: &str) {
        assert!(!self.is_download, "{}", message);
    }
}

/// A parameter that takes files.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct FilePart {
    pub name: &'static str,
    pub count: FileCount,
}

/// `Upload`, `Option<Upload>` or `Vec<Upload>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum FileCount {
    One,
    Optional,
    Many,
}

/// An option such as `get = "/projects/{id}"`.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Rest {
    /// In upper case.
    pub method: &'static str,
    /// Under the base. It starts with a slash, and each segment is plain text or a whole `{name}`.
    pub path: &'static str,
    pub status: u16,
}

impl Rest {
    /// Whether the fields that are not in the path come from the query, and not from a body.
    pub(crate) fn has_query(self) -> bool {
        matches!(self.method, "GET" | "DELETE")
    }

    pub(crate) fn success(self) -> StatusCode {
        StatusCode::from_u16(self.status).expect("statuses are checked at compile time")
    }

    pub(crate) fn segments(self) -> impl DoubleEndedIterator<Item = Segment> {
        self.path[1..].split('/').map(|text| {
            let name = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            name.map_or(Segment::Text(text), Segment::Parameter)
        })
    }
}

/// What stands between two slashes of a REST path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Segment {
    Text(&'static str),
    Parameter(&'static str),
}

/// The `mcp(..)` option. A hint that is not given is not published.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Tool {
    pub name: &'static str,
    pub read_only: Option<bool>,
    pub destructive: Option<bool>,
    pub idempotent: Option<bool>,
}

/// A doc comment without the indent that its lines share.
pub(crate) fn dedent(doc: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = doc.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<_> = doc.lines().map(|line| line.get(shared..).unwrap_or_default()).collect();
    lines.join("\n").trim().to_owned()
}

/// The first line of a doc comment, and the rest.
pub(crate) fn split_doc(doc: &str) -> (String, String) {
    let doc = dedent(doc);
    let (summary, rest) = doc.split_once('\n').unwrap_or((&doc, ""));
    (summary.trim_end().to_owned(), rest.trim_start_matches('\n').to_owned())
}
