//! Choices as enums, in the tagging that the server's own enum has.

use serde_json::Value;

use super::syntax::{self, VARIANT_CASES, braces, string};
use super::types::{Fields, Printer};
use crate::nominal::{Choice, Doc, Record, Tagging, Type, Variant, type_name};
use crate::print::Scope;

/// rustfmt's `struct_variant_width`.
const VARIANT_WIDTH: usize = 35;

/// What a plain list of values can derive, so that it can be the key of a map.
const ORDERED: &str = "Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash";

/// One variant, up to its comma.
struct Printed {
    /// Its comment, its attributes and its name.
    head: String,
    body: Body,
}

enum Body {
    /// Nothing, or types in parentheses.
    Inline(String),
    Fields(String),
}

impl Printer {
    /// A literal is an enum of one variant, and `Never` is one of none.
    pub fn enumeration(&mut self, name: &str, ty: &Type) -> String {
        let only = |value: &Value| {
            let name = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            Variant { name, doc: Doc::default(), ty: ty.clone() }
        };
        let external = |variants| Choice { tagging: Tagging::External, variants };
        let choice = match ty {
            Type::Choice(choice) => choice,
            Type::Literal(value) => &external(vec![only(value)]),
            _ => &external(Vec::new()),
        };
        let mut scope = Scope::new(["Self"]);
        let names =
            choice.variants.iter().map(|variant| scope.claim_or(&variant_name(variant), "Value"));
        let names: Vec<_> = names.collect();

        let literals = choice.variants.iter().map(|variant| match &variant.ty {
            Type::Literal(value) => Some(value),
            _ => None,
        });
        match literals.collect::<Option<Vec<_>>>() {
            Some(values) if !values.iter().all(|value| value.is_string()) => {
                self.constants(name, choice, &names, &values)
            }
            Some(_) => self.derived(name, choice, &names, ORDERED),
            None => self.derived(name, choice, &names, "Debug, PartialEq"),
        }
    }

    fn derived(&mut self, name: &str, choice: &Choice, names: &[String], derives: &str) -> String {
        let is_untagged = matches!(choice.tagging, Tagging::Untagged);
        // Words come first in an untagged choice. They are tagged, and the rest say that they are not.
        let has_words = choice.variants.iter().any(|variant| variant.ty.word().is_some());
        let tags = choice.variants.iter().zip(names).map_while(|(variant, name)| {
            let tag = variant.ty.word().or((!is_untagged).then_some(&variant.name))?;
            Some((name.as_str(), tag))
        });
        let (case, renames) = syntax::renames(&Vec::from_iter(tags), &VARIANT_CASES);

        let mut variants = Vec::new();
        for (at, (variant, own)) in choice.variants.iter().zip(names).enumerate() {
            let mut options = match renames.get(at) {
                Some(rename) => Vec::from_iter(rename.clone()),
                None => Vec::from_iter(has_words.then(|| "untagged".to_owned())),
            };
            let content = content(&choice.tagging, &variant.ty);
            let body = self.body(content, &format!("{name}{own}"), &mut options);
            let head = syntax::doc(&variant.doc) + &syntax::serde(&options) + own;
            variants.push(Printed { head, body });
        }

        let mut options = match &choice.tagging {
            Tagging::Internal { tag } => vec![format!("tag = {}", string(tag))],
            Tagging::Adjacent { tag, content } => {
                vec![format!("tag = {}", string(tag)), format!("content = {}", string(content))]
            }
            Tagging::Untagged if !has_words => vec!["untagged".to_owned()],
            Tagging::Untagged | Tagging::External => Vec::new(),
        };
        options.extend(case);
        let attributes = self.derive(derives) + &syntax::serde(&options);
        format!("{attributes}pub enum {name} {}", braces(&lay_out(&variants)))
    }

    fn body(&mut self, content: Option<Type>, hint: &str, options: &mut Vec<String>) -> Body {
        match content {
            None => Body::Inline(String::new()),
            Some(Type::Record(record)) => {
                let Fields { case, lines } = self.fields(&record, hint, "");
                options.extend(case);
                Body::Fields(lines)
            }
            Some(Type::Tuple(items)) if items.len() > 1 => {
                Body::Inline(format!("({})", self.list(&items, hint)))
            }
            Some(ty) => Body::Inline(format!("({})", self.print(&ty, hint))),
        }
    }

    /// serde derives nothing for an enum whose values are numbers or booleans.
    fn constants(
        &mut self,
        name: &str,
        choice: &Choice,
        names: &[String],
        values: &[&Value],
    ) -> String {
        let (mut variants, mut to_value, mut from_value) = <(String, String, String)>::default();
        for ((variant, own), value) in choice.variants.iter().zip(names).zip(values) {
            let literal = match value {
                Value::String(text) => string(text),
                Value::Number(number) if number.is_u64() => format!("{number}_u64"),
                Value::Number(number) if number.is_i64() => format!("{number}_i64"),
                other => other.to_string(),
            };
            variants += &format!("{}{own},\n", syntax::doc(&variant.doc));
            to_value += &format!("{name}::{own} => Self::from({literal}),\n");
            from_value += &format!("_ if value.eq(&{literal}) => Ok({name}::{own}),\n");
        }
        from_value += "_ => Err(\"unknown value\"),\n";
        let (to_value, from_value) = (matcher(&to_value), matcher(&from_value));
        let from = format!("fn from(value: {name}) -> Self {to_value}\n");
        let try_from = format!(
            "type Error = &'static str;\n\n\
             fn try_from(value: serde_json::Value) -> Result<Self, &'static str> {from_value}\n"
        );
        let serde = "#[serde(try_from = \"serde_json::Value\", into = \"serde_json::Value\")]";
        let impls = [
            format!("impl From<{name}> for serde_json::Value {}", braces(&from)),
            format!("impl TryFrom<serde_json::Value> for {name} {}", braces(&try_from)),
        ];
        let impls = impls.map(|code| syntax::item(&Doc::default(), &code)).join("\n");
        let derive = self.derive(ORDERED);
        format!("{derive}{serde}\npub enum {name} {}\n\n{}", braces(&variants), impls.trim_end())
    }
}

fn variant_name(variant: &Variant) -> String {
    match &variant.ty {
        Type::Literal(Value::Number(number)) => {
            format!("Value{number}").replace('-', "Minus").replace(['.', '+'], "Point")
        }
        Type::Literal(Value::Bool(value)) => type_name(&value.to_string()),
        _ => type_name(&variant.name),
    }
}

/// The body of a function that matches on `value`.
fn matcher(arms: &str) -> String {
    braces(&format!("match value {}\n", braces(arms)))
}

/// What a variant holds beside its tag.
fn content(tagging: &Tagging, whole: &Type) -> Option<Type> {
    match (tagging, whole) {
        _ if whole.word().is_some() => None,
        (Tagging::External, Type::Record(record)) => Some(record.fields.first()?.ty.clone()),
        (Tagging::Adjacent { content, .. }, Type::Record(record)) => {
            Some(record.fields.iter().find(|field| field.name == *content)?.ty.clone())
        }
        (Tagging::Internal { tag }, Type::Record(Record { fields, rest })) => {
            let fields: Vec<_> =
                fields.iter().filter(|field| field.name != *tag).cloned().collect();
            let is_unit = fields.is_empty() && rest.is_none();
            (!is_unit).then(|| Type::Record(Record { fields, rest: rest.clone() }))
        }
        _ => Some(whole.clone()),
    }
}

/// rustfmt puts short fields on their variant's line, unless only some variants then take one line.
fn lay_out(variants: &[Printed]) -> String {
    let print = |width: usize| -> Vec<String> {
        let print = |Printed { head, body }: &Printed| match body {
            Body::Inline(types) => format!("{head}{types}"),
            Body::Fields(lines) => {
                let flat = lines.trim_end_matches(",\n").replace('\n', " ");
                let is_plain = lines.lines().all(|line| !line.starts_with(['#', '/']));
                if is_plain && (1..=width).contains(&flat.len()) {
                    format!("{head} {{ {flat} }}")
                } else {
                    format!("{head} {}", braces(lines))
                }
            }
        };
        variants.iter().map(print).collect()
    };
    let short = print(VARIANT_WIDTH);
    let tall = short.iter().filter(|variant| variant.contains('\n')).count();
    let chosen = if tall == 0 || tall == short.len() { short } else { print(0) };
    chosen.iter().map(|variant| format!("{variant},\n")).collect()
}
