//! From bytes to a typed input: the published schema is the check.
//!
//! A body is tokenized once. The schema is checked against those tokens, and serde then reads the
//! same tokens, so the two cannot disagree about what was sent. Only a body that fails pays for
//! [`explain`], which finds the fields and words the messages.

mod de;
mod explain;
mod messages;
mod misread;
mod path;
mod shape;
mod swallowed;
mod validator;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use jsonschema::json::{JsonText, JsonTextNode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::err::{self, ValidationError};
use de::Reader;
use misread::Misread;
pub(crate) use path::ROOT;
use shape::Shapes;
use validator::Validator;

/// Runs one type's `Deserialize`, so that everything around it is compiled once for all types.
type Fill<'a> = dyn FnMut(Reader<'_>) -> Result<(), Misread> + 'a;

/// A schema, ready to check bodies.
pub(crate) struct Check {
    validator: Validator,
    schema: Value,
    shapes: OnceLock<Shapes>,
    signs: OnceLock<BTreeMap<shape::Id, swallowed::Signs>>,
}

impl Check {
    /// The error says what is wrong with the schema.
    pub(crate) fn new(schema: Value) -> Result<Self, String> {
        Ok(Self {
            validator: validator::compile(&schema)?,
            schema,
            shapes: OnceLock::new(),
            signs: OnceLock::new(),
        })
    }

    pub(crate) fn read<T: DeserializeOwned>(&self, body: &[u8]) -> Result<T, ValidationError> {
        let mut input = None;
        self.fill(body, &mut |reader| {
            input.get_or_insert(T::deserialize(reader)?);
            Ok(())
        })?;
        Ok(input.expect("`fill` succeeds only after a value was read"))
    }

    fn fill(&self, body: &[u8], fill: &mut Fill<'_>) -> Result<(), ValidationError> {
        let body = body.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(body);
        let body = if body.trim_ascii_start().is_empty() { b"{}" } else { body };
        let document =
            JsonText::parse(body).map_err(|error| at_root(messages::malformed(&error, body)))?;
        let root = document.root();
        self.check(root)?;
        match misread::attempt(body.len(), || fill(Reader::new(root))) {
            Ok(0) => Ok(()),
            Ok(_) => {
                let signs = self.signs.get_or_init(|| swallowed::signs(self.shapes()));
                swallowed::check(self.shapes(), signs, root, body.len(), fill)
            }
            // Inside a flattened struct or a tagged enum, only the schema knows the way.
            Err(misread) => {
                Err(explain::faults(self.shapes(), root).unwrap_or_else(|| misread.into()))
            }
        }
    }

    pub(crate) fn check(&self, root: JsonTextNode<'_>) -> Result<(), ValidationError> {
        if self.validator.is_valid(root) {
            return Ok(());
        }
        Err(explain::faults(self.shapes(), root).unwrap_or_else(|| at_root(messages::INVALID)))
    }

    fn shapes(&self) -> &Shapes {
        self.shapes.get_or_init(|| Shapes::new(&self.schema))
    }
}

/// A refusal of the body as a whole.
pub(crate) fn at_root(message: impl Into<String>) -> ValidationError {
    err::validation([(ROOT, message)])
}
