//! A set of routes, before it is mounted or described.

use std::fmt;

use schemars::JsonSchema;

use crate::document::Info;
use crate::pipeline::Defined;
use crate::route::RouteDef;
use crate::schema::SchemaFn;
use crate::schema::schema;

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

/// Stands in the bounds of a group's `routes()` for a route that `cfg` removed.
#[derive(Debug)]
pub enum Absent {}

#[diagnostic::do_not_recommend]
impl<S> Route<S> for Absent {
    fn define() -> Defined<S> {
        unreachable!("`routes()` leaves an absent route out")
    }
}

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

    /// Adds the routes and exports of another spec, so that one contract has both. The title, the
    /// version and the description stay this one's.
    pub fn merge(mut self, other: Self) -> Self {
        self.exports.extend(other.exports);
        self.routes(other.routes)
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

/// The routes of a [`#[group]`](crate::group), or of several.
#[must_use]
pub struct Routes<S>(pub(crate) Vec<Defined<S>>);

impl<S> Routes<S> {
    /// Adds one route.
    pub fn route<R: Route<S>>(mut self, _route: R) -> Self {
        self.add::<R>();
        self
    }

    /// Adds the routes of another group, as a crate does that hands out all its routes in one.
    pub fn merge(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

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
