//! From bytes to a typed input: the published schema is the check.
//!
//! Most bodies are read in one pass, in which a [`cursor`] confirms each value by a [`plan`] made
//! from the schema just before serde gets it. At the first doubt that pass is given up, and the
//! [`validator`] decides. If it refuses, [`explain`] finds the fields and words the messages.

mod canonical;
mod cursor;
mod de;
mod explain;
mod messages;
mod misread;
mod path;
mod plan;
mod planner;
#[cfg(feature = "client")]
pub(crate) mod reply;
mod shape;
mod swallowed;
mod validator;
mod variant;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use jsonschema::json::{JsonText, JsonTextDocument, JsonTextNode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::err::{self, ValidationError};
use crate::schema::{InputType, TypeSchema};
use crate::{Failure, text};
use cursor::Cursor;
use de::Reader;
use misread::Misread;
pub(crate) use path::ROOT;
use plan::Plans;
use shape::Shapes;
use validator::Validator;

/// Runs one type's `Deserialize`, so that everything around it is compiled once for all types.
pub(crate) trait Fill {
    fn fill(&mut self, reader: Reader<'_, '_>) -> Result<(), Misread>;
}

impl<T: DeserializeOwned> Fill for Option<T> {
    fn fill(&mut self, reader: Reader<'_, '_>) -> Result<(), Misread> {
        // The runs that test for lost fields come later, and must not replace the real one.
        let is_real = reader.cursor.spoiled.is_none();
        match T::deserialize(reader) {
            Ok(value) => {
                if is_real {
                    *self = Some(value);
                }
                Ok(())
            }
            Err(misread) => Err(misread),
        }
    }
}

/// A schema, ready to check bodies.
pub(crate) struct Check {
    plans: Plans,
    validator: Validator,
    schema: Value,
    shapes: OnceLock<Shapes>,
    suspects: OnceLock<BTreeMap<shape::Id, swallowed::Suspects>>,
}

impl Check {
    /// The error says what is wrong with the schema.
    pub(crate) fn new(schema: Value) -> Result<Self, String> {
        let (validator, plans) = (validator::compile(&schema)?, Plans::new(&schema));
        Ok(Self { plans, validator, schema, shapes: OnceLock::new(), suspects: OnceLock::new() })
    }

    /// The check of a route's input. The error says what is wrong with the type.
    pub(crate) fn of_input(_: InputType, schema: &TypeSchema) -> Result<Self, String> {
        Self::new(schema.standalone())
    }

    /// The check of a reply, for the test client.
    pub(crate) fn of_output(schema: &TypeSchema) -> Result<Self, String> {
        Self::new(schema.standalone())
    }

    /// Fails with a `VALIDATION_ERROR`, or with an internal error if the fault is the type's.
    pub(crate) fn input(&self, body: &[u8], fill: &mut dyn Fill) -> Result<(), Failure> {
        Ok(self.read(body, fill)?)
    }

    pub(crate) fn read(&self, body: &[u8], fill: &mut dyn Fill) -> Result<(), ValidationError> {
        let text = text::of_body(body).ok_or_else(|| at_root(messages::NOT_UTF_8))?;
        let text = if text.trim_ascii_start().is_empty() { "{}" } else { text };
        if let Ok(dropped) = run(Cursor::new(text, &self.plans), self.plans.root, fill) {
            return self.check_dropped(dropped, text, fill);
        }

        let document = parse(text)?;
        self.check(document.root())?;
        let text = canonical::text(document.root(), text.len());
        match run(Cursor::unchecked(&text), plan::ANY, fill) {
            Ok(dropped) => self.check_dropped(dropped, &text, fill),
            // Inside a flattened struct or a tagged enum, only the schema knows the way.
            Err(misread) => {
                Err(explain::faults(self.shapes(), document.root())
                    .unwrap_or_else(|| misread.into()))
            }
        }
    }

    /// The full check.
    pub(crate) fn check(&self, root: JsonTextNode<'_>) -> Result<(), ValidationError> {
        if self.validator.is_valid(root) {
            return Ok(());
        }
        Err(explain::faults(self.shapes(), root).unwrap_or_else(|| at_root(messages::INVALID)))
    }

    fn check_dropped(
        &self,
        errors: u64,
        text: &str,
        fill: &mut dyn Fill,
    ) -> Result<(), ValidationError> {
        if errors == 0 {
            return Ok(());
        }
        let suspects = self.suspects.get_or_init(|| swallowed::suspects(self.shapes()));
        swallowed::check(self.shapes(), suspects, text, fill)
    }

    fn shapes(&self) -> &Shapes {
        self.shapes.get_or_init(|| Shapes::new(&self.schema))
    }
}

/// Reads the whole text, and says how many errors serde dropped on the way.
fn run(mut cursor: Cursor<'_>, plan: plan::Id, fill: &mut dyn Fill) -> Result<u64, Misread> {
    misread::attempt(cursor.length(), || {
        fill.fill(Reader { cursor: &mut cursor, plan }).and_then(|()| cursor.finish())
    })
}

fn parse(text: &str) -> Result<JsonTextDocument<'_>, ValidationError> {
    JsonText::parse(text.as_bytes()).map_err(|error| at_root(messages::malformed(&error)))
}

/// A refusal of the body as a whole.
pub(crate) fn at_root(message: impl Into<String>) -> ValidationError {
    err::validation([(ROOT, message)])
}

#[cfg(test)]
mod tests;
