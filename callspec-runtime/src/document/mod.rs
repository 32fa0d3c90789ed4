//! `callspec.json`: its typed model, and its reader.

mod model;
mod read;

pub use model::{Auth, Document, ErrorEntry, Info, Mcp, RouteEntry, Scope, VERSION};
pub use read::ReadError;
