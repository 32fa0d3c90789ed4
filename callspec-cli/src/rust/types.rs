//! Types, and the structs and aliases that they need.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::syntax::{self, FIELD_CASES, braces};
use crate::nominal::{Declaration, Doc, Failure, Field, Format, Record, Type, type_name};
use crate::print::Scope;

pub struct Printer {
    pub items: Vec<String>,
    pub scope: Scope,
    recursive: HashSet<String>,
    /// The types in the data of errors, which `define_errors!` wants a schema of.
    described: HashSet<String>,
    /// Whether the item in hand is among those, or is an error.
    pub needs_schema: bool,
    /// Whether the item in hand is recursive, and has no `Vec` or map around this place.
    needs_box: bool,
    uses_map: bool,
    uses_schemars: bool,
    uses_serde: bool,
}

/// The fields of a struct or a variant.
pub struct Fields {
    /// The `rename_all` that they need.
    pub case: Option<String>,
    pub lines: String,
}

impl Printer {
    pub fn new(scope: Scope, declarations: &[Declaration], failures: &[Failure<'_>]) -> Self {
        let recursive = declarations.iter().filter(|declaration| declaration.is_recursive);
        Self {
            items: Vec::new(),
            scope,
            recursive: recursive.map(|declaration| declaration.name.clone()).collect(),
            described: named_in_data(declarations, failures),
            needs_schema: false,
            needs_box: false,
            uses_map: false,
            uses_schemars: false,
            uses_serde: false,
        }
    }

    /// The imports, and then the items.
    pub fn finish(self) -> impl Iterator<Item = String> {
        let line = |is_used, path| if is_used { format!("use {path};\n") } else { String::new() };
        let of_std = line(self.uses_map, "std::collections::BTreeMap");
        let others = line(self.uses_schemars, "schemars::JsonSchema")
            + &line(self.uses_serde, "serde::{Deserialize, Serialize}");
        [of_std, others].into_iter().filter(|group| !group.is_empty()).chain(self.items)
    }

    pub fn declare(&mut self, Declaration { name, doc, ty, is_recursive }: &Declaration) {
        (self.needs_schema, self.needs_box) = (self.described.contains(name), *is_recursive);
        self.item(name, doc, ty);
        (self.needs_schema, self.needs_box) = (false, false);
    }

    pub fn item(&mut self, name: &str, doc: &Doc, ty: &Type) {
        let code = match ty {
            Type::Record(record) => {
                let Fields { case, lines } = self.fields(record, name, "pub ");
                let has_default = record.fields.iter().all(|field| !field.is_required);
                let derive = self.derive(if has_default {
                    "Debug, Default, PartialEq"
                } else {
                    "Debug, PartialEq"
                });
                let serde = syntax::serde(case.as_slice());
                format!("{derive}{serde}pub struct {name} {}", braces(&lines))
            }
            Type::Choice(_) | Type::Literal(_) | Type::Never => self.enumeration(name, ty),
            _ => {
                let inner = self.print(ty, &format!("{name}Value"));
                if self.recursive.contains(name) {
                    // An alias cannot hold itself.
                    let derive = self.derive("Debug, PartialEq");
                    format!("{derive}#[serde(transparent)]\npub struct {name}(pub {inner});")
                } else {
                    format!("pub type {name} = {inner};")
                }
            }
        };
        self.items.push(syntax::item(doc, &code));
    }

    /// rustfmt keeps four columns spare on the line of a derive.
    pub fn derive(&mut self, more: &str) -> String {
        self.uses_serde = true;
        self.uses_schemars |= self.needs_schema;
        let schema = if self.needs_schema { ", JsonSchema" } else { "" };
        let traits = format!("Clone, {more}, Serialize, Deserialize{schema}");
        let line = format!("#[derive({traits})]\n");
        if line.len() <= 97 { line } else { format!("#[derive(\n    {traits},\n)]\n") }
    }

    /// A struct or enum in `ty` is declared now, and called `hint` if that is free.
    pub fn print(&mut self, ty: &Type, hint: &str) -> String {
        match ty {
            Type::Any => "serde_json::Value".to_owned(),
            Type::Null => "()".to_owned(),
            Type::Boolean => "bool".to_owned(),
            Type::Integer(name) => (*name).to_owned(),
            Type::Float { is_single } => if *is_single { "f32" } else { "f64" }.to_owned(),
            // The schema does not say whether it has 64 bits or 128.
            Type::Text(Format::Integer { is_signed }) => {
                format!("callspec::IntString<{}128>", if *is_signed { 'i' } else { 'u' })
            }
            Type::Text(_) => "String".to_owned(),
            Type::List(item) => format!("Vec<{}>", self.on_heap(item, &format!("{hint}Item"))),
            Type::Tuple(items) => {
                let comma = if items.len() == 1 { "," } else { "" };
                format!("({}{comma})", self.list(items, hint))
            }
            Type::Map(keys, values) => self.map(keys, values, hint),
            Type::Nullable(inner) => format!("Option<{}>", self.print(inner, hint)),
            Type::Named(name) if self.needs_box && self.recursive.contains(name) => {
                format!("Box<{name}>")
            }
            Type::Named(name) => name.clone(),
            Type::Record(_) | Type::Choice(_) | Type::Literal(_) | Type::Never => {
                let name = self.scope.claim(hint);
                self.item(&name, &Doc::default(), ty);
                name
            }
        }
    }

    pub fn list(&mut self, items: &[Type], hint: &str) -> String {
        let items = items.iter().map(|item| self.print(item, &format!("{hint}Item")));
        items.collect::<Vec<_>>().join(", ")
    }

    fn on_heap(&mut self, ty: &Type, hint: &str) -> String {
        let outer = mem::take(&mut self.needs_box);
        let printed = self.print(ty, hint);
        self.needs_box = outer;
        printed
    }

    fn map(&mut self, keys: &Type, values: &Type, hint: &str) -> String {
        self.uses_map = true;
        let keys = match keys {
            // serde cannot read integer keys inside a tagged or untagged enum.
            Type::Integer(_) => "String".to_owned(),
            _ => self.print(keys, &format!("{hint}Key")),
        };
        format!("BTreeMap<{keys}, {}>", self.on_heap(values, &format!("{hint}Value")))
    }

    pub fn fields(&mut self, record: &Record, owner: &str, visibility: &str) -> Fields {
        let wire_names: Vec<_> = record.fields.iter().map(|field| field.name.as_str()).collect();
        let names = syntax::field_names(&wire_names, record.rest.is_some());
        let pairs: Vec<_> = names.iter().map(String::as_str).zip(wire_names).collect();
        let (case, renames) = syntax::renames(&pairs, &FIELD_CASES);

        let mut lines = String::new();
        for ((field, name), rename) in record.fields.iter().zip(&names).zip(renames) {
            let (ty, options) = self.field(field, &format!("{owner}{}", type_name(name)));
            let options: Vec<_> = rename.into_iter().chain(options).collect();
            lines.extend([syntax::doc(&field.doc), syntax::serde(&options)]);
            lines += &format!("{visibility}{}: {ty},\n", syntax::raw(name));
        }
        if let (Some(values), Some(name)) = (&record.rest, names.last()) {
            let map = self.map(&Type::Text(Format::Plain), values, owner);
            lines += &format!("#[serde(flatten)]\n{visibility}{name}: {map},\n");
        }
        Fields { case, lines }
    }

    /// The type of a field, and its options for serde.
    fn field(&mut self, field: &Field, hint: &str) -> (String, Vec<String>) {
        if field.is_required {
            return (self.print(&field.ty, hint), Vec::new());
        }
        let inner = match &field.ty {
            Type::Nullable(inner) => self.print(inner, hint),
            ty => self.print(ty, hint),
        };
        let skip = |test: &str| format!("skip_serializing_if = {test:?}");
        if field.is_patch {
            let options = vec!["default".to_owned(), skip("callspec::Patch::is_keep")];
            (format!("callspec::Patch<{inner}>"), options)
        } else {
            (format!("Option<{inner}>"), vec![skip("Option::is_none")])
        }
    }
}

fn named_in_data(declarations: &[Declaration], failures: &[Failure<'_>]) -> HashSet<String> {
    let by_name: HashMap<_, _> = declarations.iter().map(|one| (&one.name, &one.ty)).collect();
    let mut pending: Vec<_> = failures.iter().filter_map(|failure| failure.data.as_ref()).collect();
    let mut found = HashSet::new();
    while let Some(ty) = pending.pop() {
        match ty {
            Type::Named(name) if found.insert(name.clone()) => pending.extend(by_name.get(name)),
            _ => pending.extend(ty.children()),
        }
    }
    found
}
