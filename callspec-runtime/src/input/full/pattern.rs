//! A regular expression, read as JSON Schema reads it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use regex::Regex;

use crate::model::Text;

/// By their text.
pub(in crate::input) type Patterns = BTreeMap<String, Pattern>;

pub(super) fn of(text: &Text) -> Result<Patterns, String> {
    text.patterns.iter().map(|it| Ok((it.clone(), Pattern::new(it)?))).collect()
}

#[derive(Clone)]
pub(crate) struct Pattern(Arc<Regex>);

impl Pattern {
    /// The error says what is wrong with it.
    pub(crate) fn new(pattern: &str) -> Result<Self, String> {
        /// Routes repeat their patterns, and compiling one is most of the cost of mounting it.
        static COMPILED: Mutex<Patterns> = Mutex::new(BTreeMap::new());

        let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = compiled.get(pattern) {
            return Ok(known.clone());
        }
        let translated = jsonschema_regex::to_standard_regex(pattern).ok();
        let regex = translated.and_then(|it| Regex::new(&it).ok());
        let regex =
            regex.ok_or_else(|| format!("the pattern `{pattern}` is malformed, or too large"))?;
        Ok(compiled.entry(pattern.to_owned()).or_insert(Self(regex.into())).clone())
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}
