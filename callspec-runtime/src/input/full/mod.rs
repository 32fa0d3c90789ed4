//! The full check, for a body that one pass could not confirm.
//!
//! A [`walk`] of the body beside the model finds every fault by its key, and compares numbers by their
//! digits. Where the model says less than the schema, the [`validator`] has the last word.

mod findings;
pub(super) mod formats;
mod pattern;
pub(super) mod rules;
mod unions;
mod validator;
mod walk;

use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::Value;

use super::explain::messages;
use crate::json::Node;
use crate::model::{Kind, Schema, Types};
use crate::schema::{self, Habits};
pub(crate) use findings::MAX_FAULTS;
pub(super) use findings::{Edit, Findings, write_key};
pub(crate) use pattern::Pattern;
pub(super) use pattern::Patterns;
use validator::Validator;
use walk::Walk;

pub(super) struct FullCheck {
    pub(super) types: Types,
    pub(super) root: Schema,
    pub(super) patterns: Patterns,
    /// The rules that the model has no place for, such as a `not`, by their text.
    unmodelled: HashMap<String, Validator>,
    /// Whether the model admits more than the schema, even of a value that fits just one variant.
    pub(super) is_loose: bool,
    /// Most routes never need the validator, so until then its schema is kept as text.
    schema: String,
    whole: OnceLock<Validator>,
}

impl FullCheck {
    /// The error says what is wrong with the schema.
    pub(super) fn new(schema: Value) -> Result<Self, String> {
        let (text, whole) = (schema.to_string(), Validator::new(&schema)?);
        let (types, root) = schema::model_of(schema)?;
        let (mut patterns, mut unmodelled, mut is_loose) = (Patterns::new(), HashMap::new(), false);
        let named = types.ids().map(|id| &types[id].schema);
        for part in named.chain([&root]).flat_map(Schema::descendants) {
            is_loose |= part.loose || !part.unsupported.is_empty();
            if let Kind::String(text) = &part.kind {
                patterns.extend(pattern::of(text)?);
            }
            // That one depends on all the keywords beside it, so only the whole schema can judge by it.
            for (_, rule) in part.unsupported.iter().filter(|(it, _)| it != "unevaluatedItems") {
                let validator = serde_json::from_str(rule).map_err(|error| error.to_string())?;
                unmodelled.insert(rule.clone(), validator);
            }
        }
        let whole = if is_loose { whole.into() } else { OnceLock::new() };
        Ok(Self { types, root, patterns, unmodelled, is_loose, schema: text, whole })
    }

    fn whole(&self) -> &Validator {
        self.whole.get_or_init(|| serde_json::from_str(&self.schema).expect("`new` has read it"))
    }

    /// The faults that the model knows of.
    pub(super) fn faults(&self, body: &Node<'_>, habits: &Habits) -> Findings {
        Walk::new(self, Some(habits)).run(body)
    }

    /// If the body is valid, gives its text as serde should read it. Only an input has `habits`.
    pub(super) fn check(
        &self,
        body: &Node<'_>,
        habits: Option<&Habits>,
    ) -> Result<(Findings, String), Findings> {
        let mut walk = Walk::new(self, habits);
        let findings = walk.run(body);
        if findings.has_faults() {
            return Err(findings);
        }
        let mut plain = String::with_capacity(body.text.len());
        findings.write(body, &mut plain);
        let is_sure = !self.is_loose && !walk.has_chosen;
        if is_sure || Node::parse(&plain).is_ok_and(|it| self.whole().accepts(&it, self.whole())) {
            return Ok((findings, plain));
        }
        // The model reads `oneOf` as `anyOf`, which is the likeliest reason that the walk saw no fault.
        walk.refuses_overlaps = true;
        let mut again = walk.run(body);
        if !again.has_faults() {
            again.blame(&[], body, messages::INVALID);
        }
        Err(again)
    }
}
