//! A set of routes, before it is mounted or described.

use std::fmt;

use schemars::JsonSchema;

use super::{Route, RouteDef};
use crate::document::Info;
use crate::pipeline::Defined;
use crate::schema::SchemaFn;
use crate::schema::schema;

/// An API: its name and its routes, for the state `S`.
///
/// [`mount`](Self::mount) serves it, and [`documents`](Self::documents) describes it.
#[must_use]
pub struct Spec<S = ()> {
    pub(crate) info: Info,
    pub(crate) routes: Routes<S>,
    pub(crate) exports: Vec<(String, SchemaFn)>,
}

impl<S> Spec<S> {
    /// An API with no routes yet.
    pub fn new(title: impl Into<String>, version: impl Into<String>) -> Self {
        let info = Info { title: title.into(), version: version.into(), description: None };
        Self { info, routes: Routes::default(), exports: Vec::new() }
    }

    /// An introduction for the documents, in Markdown.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.info.description = Some(description.into());
        self
    }

    /// Adds one route.
    pub fn route<R: Route<S>>(mut self, _route: R) -> Self {
        self.routes.0.push(R::define());
        self
    }

    /// Adds the `routes()` of a [`#[group]`](crate::group).
    pub fn routes(mut self, routes: Routes<S>) -> Self {
        self.routes.0.extend(routes.0);
        self
    }

    /// Publishes a type that a front end wants though no route uses it, in its serialized form.
    pub fn export<T: JsonSchema>(mut self) -> Self {
        self.exports.push((T::schema_name().into_owned(), schema::<T>));
        self
    }
}

impl<S> fmt::Debug for Spec<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spec").field("info", &self.info).field("routes", &self.routes).finish()
    }
}

/// The routes of a [`#[group]`](crate::group).
#[must_use]
pub struct Routes<S>(pub(crate) Vec<Defined<S>>);

impl<S> Routes<S> {
    #[doc(hidden)]
    pub fn add<R: Route<S>>(&mut self) {
        self.0.push(R::define());
    }

    pub(crate) fn defs(&self) -> Vec<&'static RouteDef> {
        self.0.iter().map(|route| route.def).collect()
    }
}

impl<S> Default for Routes<S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<S> fmt::Debug for Routes<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Every reason why a [`Spec`] cannot be mounted or described, each with its fix.
#[derive(Clone, PartialEq, Eq)]
pub struct SpecError(Vec<String>);

impl SpecError {
    pub(crate) fn unless_empty(problems: Vec<String>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self(problems)) }
    }
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the spec cannot be used:")?;
        self.0.iter().try_for_each(|problem| write!(f, "\n- {problem}"))
    }
}

/// The same as `Display`, because `?` in `main` and `unwrap` print this one.
impl fmt::Debug for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for SpecError {}
