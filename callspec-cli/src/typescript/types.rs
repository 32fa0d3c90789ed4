//! Schemas as TypeScript types.

use std::collections::{BTreeMap, HashSet};

use super::syntax::{self, fit_one_line, indent, spaced};
use crate::contract::Error;
use crate::print::Refer;
use callspec::document::FileEntry;
use callspec::model::{Array, Kind, Notes, Object, Schema};

#[derive(Clone, Copy)]
pub struct TypePrinter<'a> {
    refer: Refer<'a>,
    with_comments: bool,
}

impl<'a> TypePrinter<'a> {
    pub fn new(refer: Refer<'a>) -> Self {
        Self { refer, with_comments: true }
    }

    /// For comparing types, which comments do not make different.
    pub fn bare(refer: Refer<'a>) -> Self {
        Self { refer, with_comments: false }
    }

    /// A long union begins with a line break: see [`spaced`].
    pub fn print(self, schema: &Schema) -> String {
        union(self.options(schema))
    }

    /// One member of a union of failures, with its comment.
    pub fn failure(self, code: &str, error: &Error) -> (String, String) {
        let mut members = vec![format!("code: {}", syntax::string(code))];
        if let Some(data) = &error.data {
            let name = if error.requires_data { "data:" } else { "data?:" };
            members.push(spaced(name, &self.print(data)));
        }
        (syntax::comment(&error.description), braces(members))
    }

    fn comment(self, notes: &Notes) -> String {
        if self.with_comments { syntax::notes(notes) } else { String::new() }
    }

    /// The alternatives of a type, each with its comment.
    fn options(self, schema: &Schema) -> Vec<(String, String)> {
        let text = match &schema.kind {
            Kind::Any => "unknown".to_owned(),
            Kind::Never => "never".to_owned(),
            Kind::Null => "null".to_owned(),
            Kind::Boolean => "boolean".to_owned(),
            Kind::Number(_) => "number".to_owned(),
            Kind::String(_) => "string".to_owned(),
            Kind::Literal(value) => syntax::literal(value),
            Kind::Array(array) => self.array(array),
            Kind::Object(object) => self.object(object),
            Kind::Named(id) => (self.refer)(*id),
            Kind::Union(options) => {
                let options = options.iter().map(|option| match option.kind {
                    // Its comment is on its own declaration.
                    Kind::Named(_) => (String::new(), self.print(option)),
                    _ => (self.comment(&option.notes), self.print(option)),
                });
                return options.collect();
            }
        };
        vec![(String::new(), text)]
    }

    fn array(self, array: &Array) -> String {
        let rest = format!("{}[]", grouped(self.options(&array.rest)));
        if array.prefix.is_empty() {
            return rest;
        }
        let items = array.prefix.iter().enumerate().map(|(index, item)| {
            if index < array.required() {
                self.print(item).trim_start().to_owned()
            } else {
                format!("{}?", grouped(or_undefined(self.options(item))))
            }
        });
        syntax::array(items.chain((!array.rest.is_never()).then(|| format!("...{rest}"))))
    }

    fn object(self, object: &Object) -> String {
        let mut members = Vec::new();
        let mut field_types = Vec::new();
        for (name, field) in &object.fields {
            let mut options = self.options(&field.schema);
            let mut mark = "";
            if !field.required {
                // Under `exactOptionalPropertyTypes` too, `undefined` may stand for "absent".
                (options, mark) = (or_undefined(options), "?");
            }
            if object.entries().is_some() {
                field_types.extend(options.iter().map(|(_, text)| (String::new(), text.clone())));
            }
            let head = format!("{}{}{mark}:", self.comment(&field.schema.notes), syntax::key(name));
            members.push(spaced(&head, &union(options)));
        }
        if let Some(entries) = object.entries() {
            // TypeScript holds the fields to the index signature as well.
            let is_long = |(_, text): &(String, String)| !fit_one_line(std::slice::from_ref(text));
            let values = if field_types.iter().any(is_long) {
                "unknown".to_owned()
            } else {
                union([self.options(entries), field_types].concat())
            };
            members.push(spaced("[key: string]:", &values));
        } else if members.is_empty() {
            // `{}` would admit a string or a number.
            members.push("[key: string]: never".to_owned());
        }
        braces(members)
    }
}

/// The files of an upload. `ArrayLike` lets the `files` of an `<input>` be passed as they are.
pub fn files(files: &BTreeMap<String, FileEntry>) -> String {
    let members = files.iter().map(|(name, file)| {
        let (name, ty) =
            (syntax::key(name), if file.multiple { "ArrayLike<Blob>" } else { "Blob" });
        if file.required {
            format!("{name}: {ty}")
        } else {
            format!("{name}?: {ty} | null | undefined")
        }
    });
    braces(members.collect())
}

fn braces(members: Vec<String>) -> String {
    syntax::list("{ ", members, ';', " }")
}

fn or_undefined(mut options: Vec<(String, String)>) -> Vec<(String, String)> {
    options.retain(|(_, text)| text != "never");
    options.push((String::new(), "undefined".to_owned()));
    options
}

/// A type that can be followed by `[]` or `?`.
fn grouped(options: Vec<(String, String)>) -> String {
    match (options.len(), union(options)) {
        (1, text) => text,
        (_, text) if text.starts_with('\n') => format!("({text}\n)"),
        (_, text) => format!("({text})"),
    }
}

/// Joins types, each of which comes with its comment.
pub fn union(mut options: Vec<(String, String)>) -> String {
    if options.iter().any(|(_, text)| text == "unknown") {
        return "unknown".to_owned();
    }
    if options.len() > 1 {
        let mut seen = HashSet::new();
        options.retain(|(_, text)| seen.insert(text.clone()));
    }
    let (comments, texts): (Vec<_>, Vec<_>) = options.into_iter().unzip();
    if texts.len() == 1 || comments.iter().all(String::is_empty) && fit_one_line(&texts) {
        return texts.join(" | ");
    }
    let lines = comments.iter().zip(&texts);
    let lines = lines.map(|(comment, text)| format!("\n{comment}| {}", indent(text)));
    indent(&lines.collect::<String>())
}
