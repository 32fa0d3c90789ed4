//! What `#[route]` says about a function, and the [`Spec`] that gathers routes.

mod auth;
mod definition;
mod spec;

pub use auth::{Auth, AuthRejection, Authenticate, AuthenticatedBy};
pub(crate) use auth::{Caller, Lent};
pub use definition::{Absent, Access, Route, RouteDef, Tool};
pub(crate) use definition::{dedent, split_doc};
pub use spec::{Routes, Spec, SpecError};
