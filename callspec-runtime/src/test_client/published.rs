//! Holding a reply to the schemas that the documents publish.
//!
//! They are made from the route's types, as the documents' are. So a private route is checked too,
//! and so is a mount that serves no documents.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::failure::err::ValidationError;
use crate::input::{Check, at_root};
use crate::json::Node;
use crate::schema::{Direction, SchemaFn, TypeSchema};

/// Each schema is compiled when a reply first needs it.
#[derive(Default)]
pub(super) struct Schemas(Mutex<HashMap<usize, Result<Check, String>>>);

impl Schemas {
    /// Text that is not JSON passes, and is left to the steps that every client takes.
    pub(super) fn check(&self, source: SchemaFn, json: &str) -> Result<(), ValidationError> {
        if Node::parse(json).is_err() {
            return Ok(());
        }
        let compile = || Check::of_output(&TypeSchema::of(source, Direction::Output)?);
        let mut compiled = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Two functions share an address only if they do the same.
        match compiled.entry(source as usize).or_insert_with(compile) {
            Ok(check) => check.output(json),
            Err(problem) => Err(at_root(format!("cannot be checked, as {problem}"))),
        }
    }
}
