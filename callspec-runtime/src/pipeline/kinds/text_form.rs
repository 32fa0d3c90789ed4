//! From the text of a path, a query or a header to JSON, by the schema and never by its looks.
//!
//! `007` is `"007"` for a string and `7` for a number. Text that fits nothing becomes a string, for the
//! input check to refuse in its usual words.

use serde_json::Value;

use crate::api::{Parameter, Place};
use crate::json;
use crate::model::{Kind, Schema, Types};
use crate::pipeline::intake::Received;

/// A field that comes as text.
pub(super) struct TextField {
    pub(super) name: String,
    /// The name as JSON.
    key: String,
    pub(super) place: Place,
    required: bool,
    /// What one value may be, if the field may be a scalar.
    one: Option<Scalars>,
    /// What an item may be, if it may be a list.
    items: Option<Scalars>,
}

#[derive(Default)]
struct Scalars {
    any_string: bool,
    /// The strings of an enum, which may stand beside a number: `all` or `20`.
    choices: Vec<String>,
    number: bool,
    boolean: bool,
}

impl TextField {
    /// `root` is the model of the parameter's owner. The error says why text cannot hold the field.
    pub(super) fn new(parameter: &Parameter, root: &Schema, types: &Types) -> Result<Self, String> {
        let Parameter { name, place, required, .. } = parameter;
        let mut field = Self {
            name: name.clone(),
            key: json::quoted(name),
            place: *place,
            required: *required,
            one: None,
            items: None,
        };
        let schemas = kinds(root, types).into_iter().filter_map(|kind| match kind {
            Kind::Object(object) => object.fields.get(name),
            _ => None,
        });
        let mut fits = true;
        for kind in schemas.flat_map(|field| kinds(&field.schema, types)) {
            fits &= match kind {
                Kind::Null => true,
                Kind::Array(list) if list.prefix.is_empty() && *place != Place::Path => {
                    let items = field.items.get_or_insert_default();
                    kinds(&list.rest, types).into_iter().all(|item| items.add(item))
                }
                scalar => field.one.get_or_insert_default().add(scalar),
            };
        }
        let fix = match place {
            _ if fits => return Ok(field),
            Place::Path => "a path holds only a string, a number or a boolean",
            Place::Query => {
                "a query holds only strings, numbers, booleans and lists of them: \
                 flatten the field, or use `post`"
            }
            Place::Header => "a header holds only a string, a number, a boolean or a list of them",
        };
        Err(format!("`{name}` is nested, but {fix}"))
    }

    pub(super) fn is_list(&self) -> bool {
        self.items.is_some()
    }

    /// Adds the field to `object`, unless it is absent.
    pub(super) fn write<'a>(
        &self,
        texts: impl Iterator<Item = &'a str> + Clone,
        object: &mut ObjectText,
        faults: &mut Received,
    ) {
        let mut ahead = texts.clone();
        let (first, is_repeated) = (ahead.next(), ahead.next().is_some());
        // A form sends an input that was left empty as `limit=`.
        let scalars = self.one.as_ref().or(self.items.as_ref());
        let is_blank =
            first == Some("") && !is_repeated && scalars.is_none_or(|it| !it.takes_text(""));
        match (first.filter(|_| !is_blank), &self.one, &self.items) {
            // No text at all is the only way to send an empty list.
            (None, None, Some(_)) if self.required || is_blank => {
                object.written_member(&self.key).push_str("[]")
            }
            (None, _, _) => {}
            (Some(text), Some(one), _) if !is_repeated => {
                one.write(text, object.written_member(&self.key))
            }
            (_, _, Some(items)) => {
                let json = object.written_member(&self.key);
                for (index, text) in texts.enumerate() {
                    json.push(if index == 0 { '[' } else { ',' });
                    items.write(text, json);
                }
                json.push(']');
            }
            (Some(text), _, _) if !is_repeated => {
                write_string(text, object.written_member(&self.key))
            }
            _ => faults.blame(&self.name, "must be given once"),
        }
    }
}

/// What a schema may be, seen through names and unions.
fn kinds<'a>(schema: &'a Schema, types: &'a Types) -> Vec<&'a Kind> {
    types.alternatives(schema).into_iter().map(|schema| &schema.kind).collect()
}

impl Scalars {
    /// Says whether text can hold this kind.
    fn add(&mut self, kind: &Kind) -> bool {
        match kind {
            Kind::Any | Kind::String(_) => self.any_string = true,
            Kind::Literal(Value::String(choice)) => self.choices.push(choice.clone()),
            Kind::Number(_) | Kind::Literal(Value::Number(_)) => self.number = true,
            Kind::Boolean | Kind::Literal(_) => self.boolean = true,
            Kind::Null | Kind::Never => {}
            _ => return false,
        }
        true
    }

    fn takes_text(&self, text: &str) -> bool {
        self.any_string || self.choices.iter().any(|choice| choice == text)
    }

    fn write(&self, text: &str, json: &mut String) {
        if self.takes_text(text) {
            write_string(text, json);
        } else if self.number
            && let Some(number) = as_number(text)
        {
            json.extend(number);
        } else if self.boolean
            && let Some(boolean) = as_boolean(text)
        {
            json.push_str(boolean);
        } else {
            write_string(text, json);
        }
    }
}

/// The sign and the rest of a number as JSON writes it. The digits are kept, so nothing is rounded.
fn as_number(text: &str) -> Option<[&str; 2]> {
    let (sign, digits) = match text.split_at_checked(1)? {
        ("-", digits) => ("-", digits),
        ("+", digits) => ("", digits),
        _ => ("", text),
    };
    let zeros = digits.as_bytes().windows(2).take_while(|pair| matches!(pair, [b'0', b'0'..=b'9']));
    let digits = &digits[zeros.count()..];
    let is_bare = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.ends_with(|c: char| c.is_ascii_digit());
    let is_whole = || digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_bare && (is_whole() || serde_json::from_str::<f64>(digits).is_ok()))
        .then_some([sign, digits])
}

/// Python writes `True`.
fn as_boolean(text: &str) -> Option<&'static str> {
    ["true", "false"].into_iter().find(|boolean| text.eq_ignore_ascii_case(boolean))
}

pub(super) fn write_string(text: &str, json: &mut String) {
    if text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
        json.extend(["\"", text, "\""]);
    } else {
        json.push_str(&json::quoted(text));
    }
}

/// A JSON object that is being written.
pub(super) struct ObjectText(String);

impl ObjectText {
    pub(super) fn new() -> Self {
        let mut json = String::with_capacity(128);
        json.push('{');
        Self(json)
    }

    /// Writes the key. The caller writes the value.
    pub(super) fn member(&mut self, key: &str) -> &mut String {
        self.written_member(&json::quoted(key))
    }

    fn written_member(&mut self, quoted_key: &str) -> &mut String {
        if self.0.len() > 1 {
            self.0.push(',');
        }
        self.0.push_str(quoted_key);
        self.0.push(':');
        &mut self.0
    }

    pub(super) fn finish(mut self) -> String {
        self.0.push('}');
        self.0
    }
}
