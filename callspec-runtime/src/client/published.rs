//! Holding a reply to the schemas that the documents publish.
//!
//! They are made from the route's types, as the documents' are. So a private route is checked too,
//! and so is a mount that serves no documents.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use jsonschema::json::{JsonText, JsonTextNode};

use super::reply::{Reply, envelope};
use super::response::{Part, Reason};
use crate::err::{BUILTINS, ValidationError};
use crate::failure::{Data, ErrorCode};
use crate::input::{Check, at_root};
use crate::schema::SchemaFn;
use crate::schema::{Direction, TypeSchema};
use crate::text::without_mark;

/// Each schema is compiled when a reply first needs it.
#[derive(Default)]
pub(super) struct Schemas(Mutex<HashMap<usize, Result<Check, String>>>);

impl Schemas {
    /// A reply that no schema describes passes, and is left to the steps that every client takes.
    pub(super) fn check_reply(
        &self,
        reply: &Reply,
        output: SchemaFn,
        declared: &mut dyn Iterator<Item = &'static ErrorCode>,
    ) -> Result<(), Reason> {
        let Ok(document) = JsonText::parse(without_mark(&reply.body)) else { return Ok(()) };
        let described = if reply.status.is_success() {
            Some((Part::Output, output, document.root()))
        } else {
            error_data(document.root(), declared)
        };
        described.map_or(Ok(()), |(part, source, value)| {
            self.check(source, value).map_err(|found| Reason::Schema(part, found))
        })
    }

    fn check(&self, source: SchemaFn, value: JsonTextNode<'_>) -> Result<(), ValidationError> {
        let compile = || Check::of_output(&TypeSchema::of(source, Direction::Output)?);
        let mut compiled = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Two functions share an address only if they do the same.
        match compiled.entry(source as usize).or_insert_with(compile) {
            Ok(check) => check.check(value),
            Err(problem) => Err(at_root(format!("cannot be checked, as {problem}"))),
        }
    }
}

fn error_data<'a>(
    json: JsonTextNode<'a>,
    declared: &mut dyn Iterator<Item = &'static ErrorCode>,
) -> Option<(Part, SchemaFn, JsonTextNode<'a>)> {
    let (code, data) = envelope(json)?;
    let known = BUILTINS.iter().chain(declared).find(|known| known.code == code)?;
    match known.data {
        Data::None => None,
        Data::Required(source) | Data::Optional(source) => {
            Some((Part::Data { code: known.code }, source, data?))
        }
    }
}
