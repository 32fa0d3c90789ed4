//! The typed model of `callspec.json`, and its reader.

mod builtins;
mod model;
mod read;

pub use builtins::builtin_errors;
pub use model::{Auth, Document, ErrorEntry, FileEntry, Info, Mcp, RestEntry, RouteEntry};
pub use model::{RouteKind, SchemeEntry, Scope, VERSION};
pub use read::ReadError;
