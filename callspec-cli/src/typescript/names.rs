//! The name of everything that a client exports.

use std::collections::{BTreeMap, HashMap};

use super::reserved::{self, ClassName, OBJECT_MEMBERS};
use super::syntax::is_identifier;
use super::types::TypePrinter;
use crate::contract::Contract;
use crate::print::{Forms, Scope, camel, pascal};
use callspec::model::{Kind, Schema, TypeId};

/// An exported name, and the one that it has inside the file.
///
/// They differ for a type called `Promise` or `Record`, which would hide what the client itself
/// needs. It is declared as `Promise_`, and exported under its own name.
#[derive(Clone, Debug)]
pub struct Export {
    pub name: String,
    pub local: String,
}

#[derive(Debug)]
pub struct RouteNames {
    pub method: String,
    pub input: Export,
    pub output: Export,
    pub error: Export,
    pub result: Export,
    pub headers: Option<Export>,
    pub files: Option<Export>,
    /// The event and the step of a stream.
    pub stream: Option<(Export, Export)>,
    /// The constant that describes the route to the runtime.
    pub constant: String,
}

#[derive(Debug)]
pub struct Names<'c> {
    pub class: Export,
    /// The type of the class's methods, without its private field.
    pub interface: Export,
    pub routes: BTreeMap<&'c str, RouteNames>,
    pub exports: BTreeMap<&'c str, Export>,
    pub forms: Forms,
    /// By the first occurrence of each form.
    pub types: BTreeMap<TypeId, Export>,
}

impl<'c> Names<'c> {
    /// Routes choose first: code that calls one must not change because some type was added.
    pub fn new(contract: &'c Contract, class: &ClassName, module: &mut Scope) -> Self {
        let types = &contract.types;
        let forms = Forms::new(
            types,
            |id| &types[id].name,
            |schema, refer| TypePrinter::bare(refer).print(schema),
        );
        let mut namer = Namer {
            exports: reserved::of_exports(),
            module,
            forms: &forms,
            aliases: HashMap::new(),
        };
        let class = namer.export(&class.0);

        let mut stems = Scope::default();
        let mut routes = BTreeMap::new();
        for (name, method) in method_names(contract) {
            let route = &contract.routes[name];
            let stem = stems.claim(&pascal(name));
            let headers = route.headers.as_ref();
            let events = route.events.as_ref();
            let names = RouteNames {
                method,
                input: namer.alias(&format!("{stem}Input"), &route.input),
                output: namer.alias(&format!("{stem}Output"), &route.output),
                error: namer.export(&format!("{stem}Error")),
                result: namer.export(&format!("{stem}Result")),
                headers: headers.map(|schema| namer.alias(&format!("{stem}Headers"), schema)),
                files: (!route.files.is_empty()).then(|| namer.export(&format!("{stem}Files"))),
                stream: events.map(|schema| {
                    let event = namer.alias(&format!("{stem}Event"), schema);
                    (event, namer.export(&format!("{stem}Step")))
                }),
                constant: namer.module.claim(&(camel(name) + "Route")),
            };
            routes.insert(name, names);
        }
        let exports = contract.exports.iter();
        let exports =
            exports.map(|(name, schema)| (&**name, namer.alias(&type_name(name), schema)));
        let exports = exports.collect();
        let types = forms.name(types, type_name, |wanted, form| namer.try_name(wanted, form));
        let interface = namer.export(&format!("{}Interface", class.name));
        Self { class, interface, routes, exports, types, forms }
    }

    pub fn of(&self, id: TypeId) -> &Export {
        &self.types[&self.forms.of(id)]
    }
}

impl Export {
    /// Declares `{keyword} {name}{rest}`, and exports it.
    pub fn declare(&self, keyword: &str, rest: &str) -> String {
        let Self { name, local } = self;
        if name == local {
            return format!("export {keyword} {name}{rest}");
        }
        let export = if keyword == "type" { "export type" } else { "export" };
        format!("{keyword} {local}{rest}\n{export} {{ {local} as {name} }};")
    }
}

struct Namer<'a> {
    exports: Scope,
    module: &'a mut Scope,
    forms: &'a Forms,
    /// The aliases that stand for a named type. Where it wants the same name, the two are one.
    aliases: HashMap<(String, TypeId), Export>,
}

impl Namer<'_> {
    fn export(&mut self, wanted: &str) -> Export {
        let name = self.exports.claim(wanted);
        let local = self.module.claim_or(&name, "_");
        Export { name, local }
    }

    fn alias(&mut self, wanted: &str, schema: &Schema) -> Export {
        let form = match schema.kind {
            Kind::Named(id) => Some(self.forms.of(id)),
            _ => None,
        };
        let known = form.and_then(|form| self.try_name(wanted, form));
        let export = known.unwrap_or_else(|| self.export(wanted));
        if let Some(form) = form {
            self.aliases.insert((export.name.clone(), form), export.clone());
        }
        export
    }

    fn try_name(&mut self, wanted: &str, form: TypeId) -> Option<Export> {
        let alias = self.aliases.get(&(wanted.to_owned(), form)).cloned();
        alias.or_else(|| (!self.exports.has(wanted)).then(|| self.export(wanted)))
    }
}

fn type_name(title: &str) -> String {
    let is_fit = is_identifier(title) && title.starts_with(char::is_uppercase);
    if is_fit { title.to_owned() } else { pascal(title) }
}

/// Each route with its method, beginning with the routes whose names can be kept.
fn method_names(contract: &Contract) -> Vec<(&str, String)> {
    // With a `then`, `await` would take the client for a promise. `$key` is in `Queries`.
    let mut members = Scope::new(OBJECT_MEMBERS.into_iter().chain(["then", "toJSON", "$key"]));
    let mut names: Vec<_> = contract.routes.keys().map(String::as_str).collect();
    names.sort_by_key(|name| !is_identifier(name) || members.has(name));
    let methods = names.into_iter().map(|name| {
        let wanted = if is_identifier(name) { name.to_owned() } else { camel(name) };
        (name, members.claim_or(&wanted, "_"))
    });
    methods.collect()
}
