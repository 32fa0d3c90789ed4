//! Schemas as zod schemas, with all the rules that the server applies.

use std::cell::Cell;

use super::reserved::OBJECT_MEMBERS;
use super::runtime;
use super::syntax::{self, property};
use crate::print::Refer;
use callspec::model::{
    Array, Bound, Field, Kind, Numeric, Object, Schema, Size, Text, Types, Union,
};

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

#[derive(Clone, Copy)]
pub struct ZodPrinter<'a> {
    pub types: &'a Types,
    pub refer: Refer<'a>,
    /// Set once something from `runtime/rules.ts` has been printed.
    pub uses_rules: &'a Cell<bool>,
}

impl ZodPrinter<'_> {
    pub fn print(self, schema: &Schema) -> String {
        let zod = match &schema.kind {
            Kind::Any => "z.unknown()".to_owned(),
            Kind::Never => "z.never()".to_owned(),
            Kind::Null => "z.null()".to_owned(),
            Kind::Boolean => "z.boolean()".to_owned(),
            Kind::Literal(value) => format!("z.literal({})", syntax::literal(value)),
            Kind::Number(number) => self.number(number),
            Kind::String(text) => self.text(text),
            Kind::Array(array) => self.array(array),
            Kind::Object(object) => self.object(object),
            Kind::Union(options) => self.union(options),
            Kind::Named(id) => (self.refer)(*id),
        };
        match &schema.notes.message {
            Some(message) => zod + &self.check("message", &syntax::string(message)),
            None => zod,
        }
    }

    fn rule(self, name: &str, arguments: &str) -> String {
        self.uses_rules.set(true);
        format!("rule.{name}({arguments})")
    }

    fn check(self, name: &str, arguments: &str) -> String {
        format!(".check({})", self.rule(name, arguments))
    }

    fn text(self, text: &Text) -> String {
        let trim = if text.trimmed { self.check("trim", "") } else { String::new() };
        let mut zod = format!("z.string(){trim}{}", lengths(text.size));
        for pattern in &text.patterns {
            zod += &format!(".regex({})", self.rule("pattern", &syntax::string(pattern)));
        }
        for format in text.formats.iter().filter(|name| runtime::knows_format(name)) {
            zod += &self.check("format", &syntax::string(format));
        }
        if let Some(number) = &text.number {
            for (relation, bound) in bounds(number) {
                zod += &self.check("decimal", &format!("\"{relation}\", \"{}\"", bound.value));
            }
            for step in &number.multiple_of {
                zod += &self.check("decimal", &format!("\"multipleOf\", \"{step}\""));
            }
        }
        zod
    }

    fn number(self, number: &Numeric) -> String {
        let mut zod = if number.integer { "z.int()" } else { "z.number()" }.to_owned();
        for (relation, Bound { value, exclusive }) in bounds(number) {
            let sign = if matches!(relation, "min" | "gt") { -1.0 } else { 1.0 };
            // `z.int()` already stops at 2^53, and a bound beyond it could not be written exactly.
            if !number.integer || value.as_f64().is_some_and(|n| n * sign <= MAX_SAFE_INTEGER) {
                zod += &format!(".{relation}({value})");
            }
            if *exclusive && number.format.as_deref() == Some("float") {
                zod += &self.check("apartAsFloat", &value.to_string());
            }
        }
        for step in &number.multiple_of {
            zod += &format!(".multipleOf({step})");
        }
        zod
    }

    fn array(self, array: &Array) -> String {
        let mut zod = if array.prefix.is_empty() {
            format!("z.array({}){}", self.print(&array.rest), lengths(array.size))
        } else {
            self.tuple(array)
        };
        if array.unique {
            zod += &self.check("unique", "");
        }
        zod
    }

    fn tuple(self, array: &Array) -> String {
        let items = array.prefix.iter().enumerate().map(|(index, item)| {
            let optional = if index < array.required() { "" } else { ".optional()" };
            self.print(item) + optional
        });
        let mut zod = format!("z.tuple({})", syntax::array(items));
        if !array.rest.is_never() {
            zod += &format!(".rest({})", self.print(&array.rest));
        }
        let (Size { min, max }, length) = (array.size, array.prefix.len() as u64);
        if min > length {
            zod += &format!(".check(z.minLength({min}))");
        }
        if let Some(max) = max.filter(|max| *max != length) {
            zod += &format!(".check(z.maxLength({max}))");
        }
        zod
    }

    fn object(self, object: &Object) -> String {
        let fields = object.fields.iter();
        let fields = syntax::object(fields.map(|(name, field)| self.field(name, field)));
        let mut zod = match object.entries().map(|entries| self.print(entries)) {
            Some(values) if object.fields.is_empty() => format!("z.record(z.string(), {values})"),
            Some(values) => format!("z.object({fields}).catchall({values})"),
            None if object.rest.is_some() => format!("z.strictObject({fields})"),
            None => format!("z.object({fields})"),
        };
        if let Some(keys) = &object.keys {
            let mut arguments = self.print(keys);
            if !object.fields.is_empty() {
                let names = object.fields.keys().map(|name| syntax::string(name));
                arguments += &format!(", {}", syntax::array(names));
            }
            zod += &self.check("keys", &arguments);
        }
        for (key, others) in &object.needs {
            let others = syntax::array(others.iter().map(|other| syntax::string(other)));
            zod += &self.check("needs", &format!("{}, {others}", syntax::string(key)));
        }
        match (object.size.min, object.size.max) {
            (0, None) => zod,
            (min, None) => zod + &self.check("entryCount", &min.to_string()),
            (min, Some(max)) => zod + &self.check("entryCount", &format!("{min}, {max}")),
        }
    }

    fn field(self, name: &str, field: &Field) -> String {
        let zod = self.print(&field.schema);
        if field.required {
            property(name, &zod)
        } else if OBJECT_MEMBERS.contains(&name) {
            property(name, &self.rule("own", &zod))
        } else {
            property(name, &format!("{zod}.optional()"))
        }
    }

    /// Picks the form whose issues point at a field, where a plain union would only say "invalid".
    fn union(self, options: &[Schema]) -> String {
        let others: Vec<_> = options.iter().filter(|option| option.kind != Kind::Null).collect();
        let words = others.iter().map(|option| match &option.kind {
            Kind::Literal(word) if word.is_string() => Some(syntax::literal(word)),
            _ => None,
        });
        let are_in_place = others.iter().all(|option| matches!(option.kind, Kind::Object(_)));
        let list = || syntax::array(others.iter().map(|option| self.print(option)));
        let zod = match (others.as_slice(), words.collect::<Option<Vec<_>>>()) {
            ([], _) => return "z.null()".to_owned(),
            ([only], _) => self.print(only),
            (_, Some(words)) => format!("z.enum({})", syntax::array(words)),
            // zod cannot look into a lazy variant, which a named one may be.
            _ => match Union::new(options, self.types).tag().filter(|_| are_in_place) {
                Some(tag) => format!("z.discriminatedUnion({}, {})", syntax::string(tag), list()),
                None => format!("z.union({})", list()),
            },
        };
        if others.len() < options.len() { zod + ".nullable()" } else { zod }
    }
}

fn lengths(Size { min, max }: Size) -> String {
    match (min, max) {
        (0, None) => String::new(),
        (0, Some(max)) => format!(".max({max})"),
        (min, None) => format!(".min({min})"),
        (min, Some(max)) if min == max => format!(".length({min})"),
        (min, Some(max)) => format!(".min({min}).max({max})"),
    }
}

/// Each bound, with the name of zod's method for it.
fn bounds(number: &Numeric) -> impl Iterator<Item = (&'static str, &Bound)> {
    let min = number.min.iter().map(|bound| (if bound.exclusive { "gt" } else { "min" }, bound));
    min.chain(number.max.iter().map(|bound| (if bound.exclusive { "lt" } else { "max" }, bound)))
}
