//! The one place where the `jsonschema` crate is set up.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{LazyLock, OnceLock};

use jsonschema::json::{Json, JsonText, JsonTextNode, Node as _};
use jsonschema::{Draft, Keyword, PatternCache, PatternOptions, ValidationError};
use serde_json::{Value, json};

use super::formats;
use crate::json::{Decimal, Node};

type Compiled = jsonschema::Validator<JsonText>;

/// Routes repeat their patterns, and compiling one is most of the cost of mounting it.
static PATTERNS: LazyLock<PatternCache> = LazyLock::new(PatternCache::new);

fn options()
-> jsonschema::ValidationOptions<'static, std::sync::Arc<dyn jsonschema::Retrieve>, JsonText> {
    let options = jsonschema::options_for::<JsonText>()
        .with_draft(Draft::Draft202012)
        // Another crate may have turned on the feature that fetches a `$ref`.
        .offline()
        .should_validate_formats(true)
        // The default engine backtracks, which a crafted body can make take for ever.
        .with_pattern_options(PatternOptions::regex())
        .with_pattern_cache(PATTERNS.clone());
    formats::ALL.into_iter().fold(options, |all, (name, is_valid)| all.with_format(name, is_valid))
}

/// With every keyword as `jsonschema` has it, for our checks to be tested against.
#[cfg(test)]
pub(in crate::input) fn authority(schema: &Value) -> Compiled {
    options().build(schema).expect("a valid schema")
}

fn compile(schema: &Value) -> Result<Compiled, String> {
    let options = options()
        .with_keyword("uniqueItems", |_, is_on, _| Ok(Box::new(ByDigits::Unique(*is_on == true))))
        .with_keyword("multipleOf", |_, step, _| match step.as_number() {
            Some(step) => Ok(Box::new(ByDigits::MultipleOf(Decimal::of(step)))),
            None => Err(ValidationError::custom("`multipleOf` must be a number")),
        });
    options.build(schema).map_err(|error| {
        let place = error.instance_path().to_string();
        let hint = if place.contains("pattern") {
            "; patterns run in linear time, so they cannot look around or refer back"
        } else {
            ""
        };
        format!("its schema is not usable at `{place}`: {error}{hint}")
    })
}

/// The keywords that `jsonschema` checks through floats. To it, 2^64 and 2^64 + 1 are a repeat, and a
/// set of numbers near 2^63 takes quadratic time.
enum ByDigits {
    Unique(bool),
    MultipleOf(Decimal),
}

impl<'i> Keyword<'i, JsonText> for ByDigits {
    fn is_valid(&self, instance: JsonTextNode<'i>) -> bool {
        let value = instance.to_value();
        let text = value.to_string();
        let holds = match self {
            Self::Unique(is_on) => {
                !is_on || Node::parse(&text).is_ok_and(|it| it.has_distinct_items())
            }
            Self::MultipleOf(step) => {
                Decimal::parse(&text).is_none_or(|it| it.is_multiple_of(step))
            }
        };
        // The walk has seen the digits that are lost here.
        holds || is_rounded(&value)
    }

    fn validate(&self, instance: JsonTextNode<'i>) -> Result<(), ValidationError<'i>> {
        self.is_valid(instance).then_some(()).ok_or_else(|| ValidationError::custom("is not valid"))
    }
}

/// Whether a value has a number that is too wide for its float to be exact.
fn is_rounded(value: &Value) -> bool {
    match value {
        Value::Number(number) => {
            number.is_f64() && number.as_f64().is_some_and(|it| it.abs() > 9e15)
        }
        Value::Array(items) => items.iter().any(is_rounded),
        Value::Object(members) => members.values().any(is_rounded),
        _ => false,
    }
}

/// Most routes never need theirs, so until then it is kept as text.
pub(super) struct Validator {
    schema: String,
    compiled: OnceLock<Option<Compiled>>,
}

impl Validator {
    fn new(schema: &Value) -> Self {
        Self { schema: schema.to_string(), compiled: OnceLock::new() }
    }

    /// The error says what is wrong with the schema.
    pub(super) fn of_whole(schema: &Value) -> Result<Self, String> {
        compile(schema).map(|_| Self::new(schema))
    }

    /// Each keyword comes with its value as JSON text.
    pub(super) fn of_keywords(keywords: &BTreeSet<(String, String)>) -> Self {
        // It depends on the keywords beside it, so only the whole schema can judge by it.
        let own = keywords.iter().filter(|(keyword, _)| keyword != "unevaluatedItems");
        Self::new(
            &own.filter_map(|(keyword, it)| Some((keyword, it.parse::<Value>().ok()?))).collect(),
        )
    }

    fn compiled(&self) -> Option<&Compiled> {
        self.compiled.get_or_init(|| compile(&self.schema.parse().ok()?).ok()).as_ref()
    }

    /// `None` for a piece of a schema that means nothing by itself, as it refers to another.
    pub(super) fn accepts(&self, json: &str) -> Option<bool> {
        let compiled = self.compiled()?;
        Some(JsonText::parse(json.as_bytes()).is_ok_and(|json| compiled.is_valid(json.root())))
    }
}

/// A regular expression, read as JSON Schema reads it.
pub(in crate::input) struct Pattern(Validator);

impl Pattern {
    pub(in crate::input) fn new(pattern: &str) -> Self {
        Self(Validator::new(&json!({ "pattern": pattern })))
    }

    pub(in crate::input) fn matches(&self, text: &str) -> bool {
        thread_local! {
            /// Spares each match two allocations.
            static ROOM: RefCell<<JsonText as Json>::StringBuffer> = RefCell::default();
        }
        self.0.compiled().is_some_and(|pattern| {
            ROOM.with_borrow_mut(|room| {
                JsonText::with_string_node(room, text, |it| pattern.is_valid(it))
            })
        })
    }
}
