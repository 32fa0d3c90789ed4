//! From bytes to a typed input: the published schema is the check.
//!
//! 1. Most bodies are read in [one pass](one_pass), which confirms each value just before serde
//!    gets it, and gives up at the first doubt.
//! 2. Then the [`full`] check decides. If it accepts, serde reads the body a second time, written
//!    the way serde needs it: each key once, `30` for `30.0`.
//! 3. If either refuses, [`explain`] finds the fields and words the messages.

mod attempt;
mod cost;
mod explain;
mod full;
mod one_pass;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::err::{self, ValidationError};
use crate::json::path::ROOT;
use crate::json::read::Cursor;
use crate::json::read::plan::Plans;
use crate::json::read::watch::{Filter, Watch};
use crate::json::{Misread, Node, Reader, Run};
use crate::schema::{Habits, TypeSchema};
use crate::text;
use explain::messages;
use full::FullCheck;
pub(crate) use full::MAX_FAULTS;
#[cfg(feature = "explorer")]
pub(crate) use full::Pattern;

/// Runs one type's `Deserialize`, so that everything around it is compiled once for all types.
pub(crate) trait Fill {
    fn fill(&mut self, reader: Reader<'_, '_>) -> Result<(), Misread>;
}

impl<T: DeserializeOwned> Fill for Option<T> {
    fn fill(&mut self, reader: Reader<'_, '_>) -> Result<(), Misread> {
        match T::deserialize(reader) {
            Ok(value) => {
                *self = Some(value);
                Ok(())
            }
            Err(misread) => Err(misread),
        }
    }
}

/// A schema, ready to check bodies.
pub(crate) struct Check {
    plans: Plans,
    full: FullCheck,
    habits: Habits,
    telling: Filter,
}

impl Check {
    /// For a schema that no Rust type stands behind. The error says what is wrong with it.
    #[cfg(any(test, feature = "client", feature = "mcp"))]
    pub(crate) fn new(schema: Value) -> Result<Self, String> {
        Self::with_habits(schema, Habits::default())
    }

    /// The check of a route's input. The error says what is wrong with the type.
    pub(crate) fn of_input(schema: &TypeSchema) -> Result<Self, String> {
        Self::with_habits(schema.standalone(), schema.habits.clone())
    }

    /// The check of a reply, for the test client.
    #[cfg(feature = "client")]
    pub(crate) fn of_output(schema: &TypeSchema) -> Result<Self, String> {
        Self::new(schema.standalone())
    }

    fn with_habits(schema: Value, habits: Habits) -> Result<Self, String> {
        let full = FullCheck::new(schema)?;
        Ok(Self { plans: one_pass::plans(&full), full, telling: habits.telling(), habits })
    }

    /// After a refusal, what is in `fill` must not be used.
    pub(crate) fn read(&self, body: &[u8], fill: &mut dyn Fill) -> Result<(), ValidationError> {
        let text = text::of_body(body).ok_or_else(|| at_root(messages::NOT_UTF_8))?;
        let text = if text.trim_ascii_start().is_empty() { "{}" } else { text };
        if self.habits.copies_at_each_level
            && !cost::is_bounded(&self.full.types, &self.full.root, &parse(text)?)
        {
            return Err(at_root(messages::TOO_COSTLY));
        }
        self.read_in_one_pass(text, fill)
            .or_else(|confirmed| self.read_in_full(text, &confirmed, fill))
    }

    /// Holds the JSON text of a reply to the schema.
    #[cfg(feature = "client")]
    pub(crate) fn output(&self, text: &str) -> Result<(), ValidationError> {
        let tree = parse(text)?;
        self.full.check(&tree, None).map(drop).map_err(full::Findings::into_error)
    }

    /// The error has the items of a list that were confirmed all the same.
    fn read_in_one_pass<'a>(
        &'a self,
        text: &'a str,
        fill: &mut dyn Fill,
    ) -> Result<(), Vec<Run<'a>>> {
        let can_drop = !self.habits.droppable.is_empty();
        let mut cursor = Cursor::new(text, &self.plans);
        cursor.watch = can_drop.then(|| Watch::new(self.telling.clone()));
        cursor.patience = if can_drop || self.full.is_loose { 0 } else { MAX_FAULTS };
        let is_read = fill.fill(cursor.reader()).is_ok() && cursor.finish().is_ok();
        if is_read && cursor.dropped.is_empty() { Ok(()) } else { Err(cursor.confirmed) }
    }

    #[cold]
    fn read_in_full(
        &self,
        text: &str,
        confirmed: &[Run<'_>],
        fill: &mut dyn Fill,
    ) -> Result<(), ValidationError> {
        let mut read = |text: &str| attempt::read(text, self, fill);
        // This can only refuse. A later key may give a list another meaning than it was confirmed by.
        if !confirmed.is_empty()
            && let Ok(rest) = Node::parse_but_for(text, confirmed)
        {
            let findings = self.full.faults(&rest, &self.habits);
            if findings.has_faults() {
                return Err(explain::with_refusals(&rest, findings, None, &mut read));
            }
        }
        let tree = parse(text)?;
        let (findings, refusal) = match self.full.check(&tree, Some(&self.habits)) {
            Err(findings) => (findings, None),
            Ok((findings, plain)) => match read(&plain) {
                Ok(()) => return Ok(()),
                Err(refusal) => (findings, Some(refusal)),
            },
        };
        Err(explain::with_refusals(&tree, findings, refusal, &mut read))
    }
}

fn parse(text: &str) -> Result<Node<'_>, ValidationError> {
    Node::parse(text).map_err(|error| at_root(messages::malformed(&error)))
}

/// A refusal of the body as a whole.
pub(crate) fn at_root(message: impl Into<String>) -> ValidationError {
    err::validation([(ROOT, message)])
}

#[cfg(test)]
mod tests;
