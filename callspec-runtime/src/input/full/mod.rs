//! The full check, for a body that one pass could not confirm.
//!
//! A [`walk`] of the body beside the schema finds every fault by its key, and compares numbers by
//! their digits. What it accepts must also pass the [`validator`], which knows all of JSON Schema.

mod findings;
pub(super) mod formats;
pub(super) mod rules;
mod unions;
mod validator;
mod walk;

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::explain::messages;
use crate::json::Node;
use crate::model::{Kind, Schema, Types};
use crate::schema::{self, Habits};
pub(crate) use findings::MAX_FAULTS;
pub(super) use findings::{Edit, Findings, write_key};
pub(super) use validator::Pattern;
use validator::Validator;
#[cfg(test)]
pub(super) use validator::authority;
use walk::Walk;

pub(super) struct FullCheck {
    pub(super) types: Types,
    pub(super) root: Schema,
    whole: Validator,
    patterns: HashMap<String, Pattern>,
    /// For each set of keywords that the model has no place for, such as `not`.
    unmodelled: HashMap<BTreeSet<(String, String)>, Validator>,
}

impl FullCheck {
    /// The error says what is wrong with the schema.
    pub(super) fn new(schema: Value) -> Result<Self, String> {
        let whole = Validator::of_whole(&schema)?;
        let (types, root) = schema::model_of(schema)?;
        let (mut patterns, mut unmodelled) = (HashMap::new(), HashMap::new());
        for part in
            types.ids().map(|id| &types[id].schema).chain([&root]).flat_map(Schema::descendants)
        {
            if let Kind::String(text) = &part.kind {
                patterns.extend(text.patterns.iter().map(|it| (it.clone(), Pattern::new(it))));
            }
            if !part.unsupported.is_empty() {
                unmodelled
                    .insert(part.unsupported.clone(), Validator::of_keywords(&part.unsupported));
            }
        }
        Ok(Self { types, root, whole, patterns, unmodelled })
    }

    /// If the body is valid, gives its text as serde should read it. Only an input has `habits`.
    pub(super) fn check(
        &self,
        body: &Node<'_>,
        habits: Option<&Habits>,
    ) -> Result<(Findings, String), Findings> {
        let findings = Walk::new(self, habits).run(body);
        if findings.has_faults() {
            return Err(findings);
        }
        let mut plain = String::with_capacity(body.text.len());
        findings.write(body, &mut plain);
        if self.whole.accepts(&plain) == Some(true) {
            return Ok((findings, plain));
        }
        // The model reads `oneOf` as `anyOf`, which is the likeliest reason that the walk saw no fault.
        let mut again = Walk::new(self, habits).refusing_overlaps().run(body);
        if !again.has_faults() {
            again.blame(&[], body, messages::INVALID);
        }
        Err(again)
    }
}
