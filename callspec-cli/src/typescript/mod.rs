//! The TypeScript client.
//!
//! Each schema is printed three ways: as a type, as a *shape* by which calls are trimmed and
//! checked, and as a zod schema for forms. Calls need no zod, so a bundler leaves it out of any
//! program that does not use `schemas`.

mod class;
mod mock;
mod names;
mod query;
mod reserved;
mod runtime;
mod sections;
mod shapes;
mod syntax;
mod tables;
mod types;
mod values;
mod zod;

pub use query::generate_queries;
pub use sections::generate;
