//! The routes, failures and named types of a contract, each with its name.

use std::collections::{HashMap, HashSet};

use callspec::document::RouteKind;
use callspec::model::{Kind, Schema, TypeId, Types};

use super::lower::Lowering;
use super::names::{Style, failures, fingerprint, forms, name_types};
use super::{Doc, Type, type_name};
use crate::contract::{Contract, Error, Route};
use crate::print::Scope;

pub struct Api<'c> {
    pub endpoints: Vec<Endpoint<'c>>,
    /// The routes' own errors. Routes share one that has the same code and data.
    pub failures: Vec<Failure<'c>>,
    /// The named types, each after those that it holds, as far as cycles allow. Then the exports,
    /// and the routes' headers.
    pub declarations: Vec<Declaration>,
    /// All names so far, for the records and choices that still need one.
    pub scope: Scope,
}

pub struct Declaration {
    pub name: String,
    pub doc: Doc,
    pub ty: Type,
    pub is_recursive: bool,
}

pub struct Endpoint<'c> {
    /// As on the wire.
    pub name: &'c str,
    /// `GetOrder`. Nothing else is called this with a suffix of the [`Style`].
    pub stem: String,
    pub route: &'c Route,
    /// `None` if the route takes nothing, which is sent as `{}`.
    pub input: Option<Type>,
    /// `None` for a download.
    pub output: Option<Type>,
    pub event: Option<Type>,
    /// The name of the type of its headers.
    pub headers: Option<String>,
    /// Positions in [`Api::failures`].
    pub failures: Vec<usize>,
}

pub struct Failure<'c> {
    pub name: String,
    pub code: &'c str,
    pub error: &'c Error,
    pub data: Option<Type>,
}

impl<'c> Api<'c> {
    /// Routes choose their names first, then failures: code that calls a route, or matches on its
    /// result, must not change because some type was added.
    pub fn new(contract: &'c Contract, mut style: Style) -> Self {
        let types = &contract.types;
        let forms = forms(types);
        let stems: Vec<_> = contract.routes.keys().map(|name| style.claim_stem(name)).collect();
        let (mut failures, by_route) = failures(contract, &stems, &forms, &mut style);
        let mut scope = style.taken;
        for name in style.no_types {
            scope.try_claim(name);
        }
        let (names, exports) = name_types(contract, &stems, &failures, &forms, &mut scope);

        let refer = |id| names[&forms.of(id)].clone();
        let input = Lowering { types, refer: &refer, keeps_required: true, keeps_docs: true };
        let output = Lowering { keeps_required: false, ..input };
        for failure in &mut failures {
            failure.data = failure.error.data.as_ref().map(|data| output.lower(data));
        }

        let mut seen = HashSet::new();
        let ordered = types.ordered().iter().map(|id| forms.of(*id)).filter(|id| seen.insert(*id));
        let named = ordered.map(|id| Declaration {
            name: refer(id),
            doc: Doc::of(&types[id].schema.notes),
            ty: if types[id].is_input { input } else { output }.lower(&types[id].schema),
            is_recursive: types[id].cycle.is_some(),
        });
        let exports = exports.into_iter().map(|(name, schema)| Declaration {
            name,
            doc: Doc::of(&schema.notes),
            ty: input.lower(schema),
            is_recursive: false,
        });
        let mut declarations: Vec<_> = named.chain(exports).collect();

        // Routes that read the same headers take the same type, under a name for each.
        let mut first_names = HashMap::new();
        let mut declare_headers = |stem: &str, schema: &Schema| {
            let name = format!("{stem}Headers");
            let first =
                first_names.entry(fingerprint(schema, types, &refer)).or_insert(name.clone());
            let ty = if *first == name { input.lower(schema) } else { Type::Named(first.clone()) };
            let doc = Doc::default();
            declarations.push(Declaration { name: name.clone(), doc, ty, is_recursive: false });
            name
        };

        let routes = contract.routes.iter().zip(stems).zip(by_route);
        let endpoints = routes.map(|(((name, route), stem), failures)| Endpoint {
            name,
            route,
            input: (!is_nothing(&route.input)).then(|| input.lower(&route.input)),
            output: (route.kind != RouteKind::Download).then(|| output.lower(&route.output)),
            event: route.events.as_ref().map(|event| output.lower(event)),
            headers: route.headers.as_ref().map(|headers| declare_headers(&stem, headers)),
            stem,
            failures,
        });
        let endpoints = endpoints.collect();
        Self { endpoints, failures, declarations, scope }
    }
}

impl<'c> Failure<'c> {
    /// The data of a builtin holds no named type.
    pub fn builtin(code: &'c str, error: &'c Error, types: &Types) -> Self {
        let refer = |id: TypeId| type_name(&types[id].name);
        let lowering = Lowering { types, refer: &refer, keeps_required: false, keeps_docs: true };
        let data = error.data.as_ref().map(|data| lowering.lower(data));
        Self { name: type_name(code), code, error, data }
    }
}

impl Endpoint<'_> {
    /// The route's own words, who may call it, and then `more`.
    pub fn doc(&self, more: &str) -> Doc {
        let Route { summary, description, .. } = self.route;
        Doc::new([summary, description, &self.route.credential(), more])
    }
}

fn is_nothing(input: &Schema) -> bool {
    matches!(&input.kind, Kind::Object(object) if object.fields.is_empty() && object.entries().is_none())
}
