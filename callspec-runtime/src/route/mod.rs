//! What a route is, and who may call it.

mod auth;
mod definition;
mod origins;
mod scheme;

pub use auth::{Auth, AuthRejection, Authenticate, AuthenticatedBy};
pub(crate) use auth::{Caller, Lent, user_in};
pub use definition::{Access, FileCount, FilePart, HeadersType, OutputType, Rest, RouteDef, Tool};
pub(crate) use definition::{Segment, dedent, split_doc};
pub(crate) use origins::TrustedOrigins;
#[cfg(feature = "mcp")]
pub(crate) use origins::as_browsers_write;
pub use scheme::Scheme;
