//! Tests of the `callspec` command, run as a user runs it. They need Rust alone; what needs Node is
//! in `tests/typescript` at the root of the repository.

mod diff;
mod diff_calls;
mod diff_rules;
mod formats;
mod generate;
mod output;
mod random_documents;
mod sources;
mod support;
