//! The data and the one function that `#[route]` generates.

use crate::document::Scope;
use crate::failure::ErrorCode;
use crate::pipeline::Defined;
use crate::schema::SchemaFn;
use crate::schema::{self, InputType};

/// A route that can be mounted with the state `S`. [`#[route]`](crate::route) implements it for
/// the unit struct that it generates.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a route",
    label = "pass the struct that `#[route]` generates: `GetOrderRoute` for `fn get_order`"
)]
pub trait Route<S> {
    #[doc(hidden)]
    fn define() -> Defined<S>;
}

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
    pub scope: Scope,
    pub input: InputType,
    pub output: SchemaFn,
    /// The codes of each type in `errors(..)`.
    pub errors: &'static [&'static [ErrorCode]],
    pub body_limit: Option<usize>,
    pub cancellable: bool,
    pub tool: Option<Tool>,
}

impl RouteDef {
    /// Lets an expansion name only the fields that its route sets.
    pub const DEFAULT: Self = Self {
        name: "",
        function: "",
        doc: "",
        tags: &[],
        access: Access::Bearer,
        scope: Scope::Public,
        input: InputType::NONE,
        output: schema::schema::<()>,
        errors: &[],
        body_limit: None,
        cancellable: false,
        tool: None,
    };
}

/// What a route does with a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Access {
    Open,
    Optional,
    Bearer,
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

/// Stands in the bounds of a group's `routes()` for a route that `cfg` removed.
#[derive(Debug)]
pub enum Absent {}

#[diagnostic::do_not_recommend]
impl<S> Route<S> for Absent {
    fn define() -> Defined<S> {
        unreachable!("`routes()` leaves an absent route out")
    }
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
