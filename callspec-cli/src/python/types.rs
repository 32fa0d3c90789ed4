//! Types as annotations, and the classes and aliases that they need.

use std::collections::HashSet;
use std::mem;

use serde_json::Value;

use super::syntax::{self, Expr, INDENT, KEYWORDS, Module, docstring, string};
use crate::nominal::{Choice, Declaration, Doc, Field, Format, Record, Type, members, type_name};
use crate::print::Scope;

/// What a model has from pydantic, and the modules that its annotations name.
const MODEL_MEMBERS: &str = "construct copy dict from_orm json model_computed_fields model_config \
    model_construct model_copy model_dump model_dump_json model_extra model_fields \
    model_fields_set model_json_schema model_parametrized_name model_post_init model_rebuild \
    model_validate model_validate_json model_validate_strings mro parse_file parse_obj parse_raw \
    register schema schema_json update_forward_refs validate builtins dt pydantic";

pub struct Printer {
    pub module: Module,
    scope: Scope,
    /// The named types that are not declared yet.
    pending: HashSet<String>,
    /// Whether the annotation in hand names one of those, so that it must be quoted.
    looks_ahead: bool,
    /// The members of the class in hand. One called `list` hides the builtin from the others.
    pub members: HashSet<String>,
}

impl Printer {
    pub fn new(scope: Scope, declarations: &[Declaration]) -> Self {
        let pending = declarations.iter().map(|declaration| declaration.name.clone()).collect();
        let (module, members) = Default::default();
        Self { module, scope, pending, looks_ahead: false, members }
    }

    /// Declares a class or an alias, after whatever it needs.
    pub fn declare(&mut self, name: &str, doc: &Doc, ty: &Type) {
        match ty {
            Type::Record(record) => self.model(name, doc, record, None),
            _ => {
                let alias = self.alias(name, ty) + &docstring(doc, "");
                self.module.statements(&alias);
            }
        }
        self.pending.remove(name);
    }

    /// The name of a type, which is declared as `hint` unless it has one.
    pub fn named(&mut self, ty: &Type, hint: &str) -> String {
        if let Type::Named(name) = ty {
            return name.clone();
        }
        let name = self.claim(hint);
        self.declare(&name, &Doc::default(), ty);
        name
    }

    pub fn claim(&mut self, name: &str) -> String {
        self.scope.claim(name)
    }

    fn alias(&mut self, name: &str, ty: &Type) -> String {
        let outer = (mem::take(&mut self.members), mem::take(&mut self.looks_ahead));
        let value = match ty {
            Type::Choice(choice) => self.choice(choice, name),
            _ => self.annotation(ty, &format!("{name}Value")),
        };
        let line = if self.looks_ahead {
            // Before Python 3.12, this is the only alias that may hold itself.
            let arguments = [string(name).into(), string(&value.flat()).into()];
            let alias = Expr::call("typing_extensions.TypeAliasType", arguments);
            alias.statement("", &format!("{name} = "), "")
        } else {
            value.statement("", &format!("{name}: TypeAlias = "), "")
        };
        (self.members, self.looks_ahead) = outer;
        line
    }

    /// A record in `ty` is declared now, and called `hint` if that is free.
    pub fn annotation(&mut self, ty: &Type, hint: &str) -> Expr {
        match ty {
            Type::Any => "pydantic.JsonValue".into(),
            Type::Never => "Impossible".into(),
            Type::Null => "None".into(),
            Type::Boolean => self.builtin("bool").into(),
            Type::Literal(value) => match literal(value) {
                Some(value) => Expr::subscript("Literal", [value]),
                None => self.builtin("float").into(),
            },
            Type::Integer(_) => self.builtin("int").into(),
            Type::Float { .. } => self.builtin("float").into(),
            Type::Text(format) => self.text(*format).into(),
            Type::List(item) => Expr::subscript(
                &self.builtin("list"),
                [self.annotation(item, &format!("{hint}Item"))],
            ),
            Type::Tuple(items) => {
                let tuple = self.builtin("tuple");
                let items = items.iter().map(|item| self.annotation(item, &format!("{hint}Item")));
                Expr::subscript(&tuple, items)
            }
            Type::Map(keys, values) => {
                let keys = self.annotation(keys, &format!("{hint}Key"));
                let values = self.annotation(values, &format!("{hint}Value"));
                Expr::subscript(&self.builtin("dict"), [keys, values])
            }
            Type::Nullable(inner) => Expr::union([self.annotation(inner, hint), "None".into()]),
            Type::Record(record) => self.unnamed_model(hint, &Doc::default(), record, None),
            Type::Choice(choice) => self.choice(choice, hint),
            Type::Named(name) => {
                self.looks_ahead |= self.pending.contains(name);
                name.as_str().into()
            }
        }
    }

    pub fn builtin(&mut self, name: &str) -> String {
        if !self.members.contains(name) {
            return name.to_owned();
        }
        self.module.imports.insert("builtins");
        format!("builtins.{name}")
    }

    fn text(&mut self, format: Format) -> String {
        let name = match format {
            Format::Plain => return self.builtin("str"),
            Format::Integer { .. } => return "IntString".to_owned(),
            Format::Uuid => "UUID",
            Format::Decimal => "Decimal",
            Format::Date => return "dt.date".to_owned(),
            Format::Time => return "ExactTime".to_owned(),
            Format::DateTime => return "ExactDateTime".to_owned(),
        };
        self.module.imports.insert(name);
        name.to_owned()
    }

    fn choice(&mut self, choice: &Choice, hint: &str) -> Expr {
        let (mut literals, mut options) = (Vec::new(), Vec::<Expr>::new());
        for variant in &choice.variants {
            let hint = format!("{hint}{}", type_name(&variant.name));
            let option = match &variant.ty {
                Type::Literal(value) if literal(value).is_some() => {
                    literals.extend(literal(value));
                    continue;
                }
                Type::Record(record) => {
                    self.unnamed_model(&hint, &variant.doc, record, choice.tag())
                }
                other => self.annotation(other, &hint),
            };
            // `u8` and `i64` are both `int`.
            if options.iter().all(|known| known.flat() != option.flat()) {
                options.push(option);
            }
        }
        let literals = (!literals.is_empty()).then(|| Expr::subscript("Literal", literals));
        let union = Expr::union(literals.into_iter().chain(options));
        match choice.tag() {
            None => union,
            Some(tag) => {
                let tag = members(&[tag], model_scope()).concat();
                let by_tag = format!("pydantic.Discriminator({})", string(&tag));
                Expr::subscript("Annotated", [union, by_tag.into()])
            }
        }
    }

    fn unnamed_model(&mut self, hint: &str, doc: &Doc, record: &Record, tag: Option<&str>) -> Expr {
        let name = self.scope.claim(hint);
        self.model(&name, doc, record, tag);
        name.into()
    }

    /// A variant has its `tag` as its first field.
    fn model(&mut self, name: &str, doc: &Doc, record: &Record, tag: Option<&str>) {
        let (tags, others): (Vec<_>, Vec<_>) =
            record.fields.iter().partition(|field| Some(field.name.as_str()) == tag);
        // The tag chooses its name first, as it must have the same in each variant.
        let mut names = members(tag.as_slice(), model_scope());
        let mut scope = model_scope();
        names.iter().for_each(|tag| drop(scope.claim(tag)));
        names.extend(members(&Vec::from_iter(others.iter().map(|field| &*field.name)), scope));

        let outer =
            (mem::replace(&mut self.members, names.iter().cloned().collect()), self.looks_ahead);
        let mut body = String::new();
        for (at, (field, member)) in tags.iter().chain(&others).zip(&names).enumerate() {
            body += &self.field(field, member, name, at < tags.len());
        }
        if let Some(rest) = &record.rest {
            self.looks_ahead = false;
            let map = Type::Map(Type::Text(Format::Plain).into(), rest.clone());
            let map = self.annotation(&map, name);
            let default = " = pydantic.Field(init=False)";
            body += &self.quoted(map).statement(INDENT, "__pydantic_extra__: ", default);
        }
        (self.members, self.looks_ahead) = outer;

        let base = if tag.is_some() { "_Variant" } else { "_Model" };
        let extra = if record.rest.is_some() { ", extra=\"allow\"" } else { "" };
        self.module.class(&syntax::class(name, &format!("{base}{extra}"), doc, &[body]));
    }

    fn field(&mut self, field: &Field, member: &str, class: &str, is_tag: bool) -> String {
        self.looks_ahead = false;
        let mut annotation = self.annotation(&field.ty, &format!("{class}{}", type_name(member)));
        if !field.is_required && !field.may_be_null {
            annotation = Expr::subscript("Omittable", [annotation]);
        }
        annotation = self.quoted(annotation);
        // Python folds some letters in a name, such as `µ` into `μ`.
        if member != field.name || !member.is_ascii() {
            let wire = format!("_wire({})", string(&field.name));
            annotation = Expr::subscript("Annotated", [annotation, wire.into()]);
        }
        let default = match field.ty.word() {
            Some(word) if is_tag => format!(" = {}", string(word)),
            _ if field.is_required => String::new(),
            _ => " = None".to_owned(),
        };
        annotation.statement(INDENT, &format!("{member}: "), &default)
            + &docstring(&field.doc, INDENT)
    }

    fn quoted(&self, annotation: Expr) -> Expr {
        if self.looks_ahead { string(&annotation.flat()).into() } else { annotation }
    }
}

fn model_scope() -> Scope {
    Scope::new(KEYWORDS.split(' ').chain(MODEL_MEMBERS.split(' ')))
}

/// `None` for a float, which `Literal` cannot hold.
fn literal(value: &Value) -> Option<Expr> {
    match value {
        Value::String(text) => Some(string(text).into()),
        Value::Bool(true) => Some("True".into()),
        Value::Bool(false) => Some("False".into()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string().into()),
        _ => None,
    }
}
