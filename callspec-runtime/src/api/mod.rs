//! A spec with its schemas generated and its names checked: the one source of both documents, of
//! the input checks and of the tools.

mod parameters;
pub(crate) mod paths;
mod problems;
mod rules;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::document::{Info, Scope};
use crate::failure::ErrorCode;
use crate::route::RouteDef;
use crate::schema::{Direction, InputType, OutputKeys, SchemaFn, TypeSchema, tree};
pub(crate) use parameters::{Parameter, Place};
pub(crate) use problems::Problems;
pub use problems::SpecError;

/// Which routes are described. Private routes are mounted either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// Leave out routes with `scope = private`, and the types and tags that only they use.
    #[default]
    Public,
    /// Describe every route.
    All,
}

impl Visibility {
    pub(crate) fn shows(self, scope: Scope) -> bool {
        self == Self::All || scope == Scope::Public
    }
}

#[derive(Debug)]
pub(crate) struct Api {
    pub(crate) info: Info,
    /// Empty, or with a first slash and no last one.
    pub(crate) base: String,
    /// In the order of the spec.
    pub(crate) routes: Vec<ApiRoute>,
    pub(crate) exports: Vec<(String, Arc<TypeSchema>)>,
}

#[derive(Debug)]
pub(crate) struct ApiRoute {
    pub(crate) def: &'static RouteDef,
    pub(crate) input: Arc<TypeSchema>,
    /// The `T` of each `Headers<T>`.
    pub(crate) headers: Vec<Arc<TypeSchema>>,
    /// Those of the REST path in its order, then those of its query, then the headers.
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) events: Option<Arc<TypeSchema>>,
    pub(crate) output: Arc<TypeSchema>,
    /// The domain errors only.
    pub(crate) errors: Vec<ApiError>,
}

#[derive(Debug)]
pub(crate) struct ApiError {
    pub(crate) def: &'static ErrorCode,
    pub(crate) data: Option<Arc<TypeSchema>>,
}

impl ApiRoute {
    pub(crate) fn parameters_in(&self, place: Place) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(move |field| field.place == place)
    }

    /// The fields of one of its `headers`.
    pub(crate) fn header_parameters(
        &self,
        owner: &Arc<TypeSchema>,
    ) -> impl Iterator<Item = &Parameter> {
        let headers = self.parameters_in(Place::Header);
        headers.filter(|field| Arc::ptr_eq(&field.owner, owner))
    }
}

impl ApiError {
    pub(crate) fn builtins() -> Vec<Self> {
        let mut schemas = Schemas::default();
        let builtin = |def| schemas.error(def).expect("the builtins have plain schemas");
        crate::failure::err::BUILTINS.iter().map(builtin).collect()
    }
}

impl Api {
    /// What cannot be described is left out, and added to `problems`.
    pub(crate) fn new(
        info: Info,
        base: &str,
        defs: &[&'static RouteDef],
        exports: &[(String, SchemaFn)],
        problems: &mut Problems,
    ) -> Self {
        check_names(defs, problems);
        paths::check_rest(defs, problems);
        let mut schemas = Schemas::default();
        for def in defs {
            schemas.keys.learn(def.output.schema, def.reads_output);
            if let Some(event) = def.events {
                schemas.keys.learn(event, def.reads_event);
            }
        }
        let routes = defs.iter().filter_map(|def| schemas.route(def, problems)).collect();
        let mut export = |(name, source): &(String, SchemaFn)| match schemas.output(*source) {
            Ok(schema) => Some((name.clone(), schema)),
            Err(problem) => {
                problems.0.push(format!("the export `{name}`: {problem}"));
                None
            }
        };
        let exports: Vec<_> = exports.iter().filter_map(&mut export).collect();
        check_exports(&exports, problems);
        Self { info, base: paths::check_base(base, problems), routes, exports }
    }

    /// Refuses a route whose name or REST path a surface needs for itself.
    pub(crate) fn reserve(
        &self,
        name: &str,
        surface: &str,
        other_fix: &str,
        problems: &mut Problems,
    ) {
        for def in self.routes.iter().map(|route| route.def) {
            let under = def.rest.and_then(|rest| rest.path[1..].strip_prefix(name));
            let setting = match under {
                _ if def.name == name => "`name = \"..\"`",
                Some(rest) if rest.is_empty() || rest.starts_with('/') && !rest.contains('{') => {
                    "path"
                }
                _ => continue,
            };
            problems.0.push(format!(
                "`{}` and {surface} are both at `{}/{name}`: give the route another {setting}, or {other_fix}",
                def.function, self.base,
            ));
        }
    }

    /// Each schema once.
    pub(crate) fn schemas(&self) -> impl Iterator<Item = &TypeSchema> {
        let of_routes = self.routes.iter().flat_map(|route| {
            [&route.input, &route.output]
                .into_iter()
                .chain(route.headers.iter().chain(&route.events))
                .chain(route.errors.iter().flat_map(|error| &error.data))
        });
        let mut seen = HashSet::new();
        let all = of_routes.chain(self.exports.iter().map(|(_, schema)| schema));
        all.filter(move |schema| seen.insert(Arc::as_ptr(schema))).map(Arc::as_ref)
    }
}

/// Routes share types, and each is generated once.
#[derive(Default)]
struct Schemas {
    by_source: HashMap<(usize, Direction), Result<Arc<TypeSchema>, String>>,
    definitions: HashSet<Arc<serde_json::Value>>,
    keys: OutputKeys,
}

impl Schemas {
    fn output(&mut self, source: SchemaFn) -> Result<Arc<TypeSchema>, String> {
        let generate = || {
            let mut schema = TypeSchema::of(source, Direction::Output)?;
            self.keys.state(source, &mut schema);
            Ok(schema.shared(&mut self.definitions))
        };
        // Two functions share an address only if they do the same.
        self.by_source.entry((source as usize, Direction::Output)).or_insert_with(generate).clone()
    }

    fn input(&mut self, input: InputType) -> Result<Arc<TypeSchema>, String> {
        let generate = || Ok(TypeSchema::of_input(input)?.shared(&mut self.definitions));
        self.by_source
            .entry((input.schema as usize, Direction::Input))
            .or_insert_with(generate)
            .clone()
    }

    fn error(&mut self, def: &'static ErrorCode) -> Result<ApiError, String> {
        let data = def.data.schema().map(|it| self.output(it)).transpose()?;
        Ok(ApiError { def, data })
    }

    fn route(&mut self, def: &'static RouteDef, problems: &mut Problems) -> Option<ApiRoute> {
        let input = problems.keep(def, "input", self.input(def.input));
        let output = problems.keep(def, "output", self.output(def.output.schema));
        let events = def.events.map(|source| self.output(source)).transpose();
        let events = problems.keep(def, "events", events);
        let errors = ErrorCode::distinct(def.errors).map(|error| self.error(error)).collect();
        let errors = problems.keep(def, "error data", errors);
        let headers = def.headers.iter().flatten().map(|headers| self.input(headers.input));
        let headers: Vec<_> = problems.keep(def, "headers", headers.collect())?;

        let input = input?;
        let mut parameters = match def.rest {
            Some(rest) => problems.keep(def, "input", parameters::of_rest(&input, rest))?,
            None => Vec::new(),
        };
        for (index, schema) in headers.iter().enumerate() {
            // A group's `guards(..)` and a parameter may name the same type.
            if headers[..index].iter().any(|earlier| Arc::ptr_eq(earlier, schema)) {
                continue;
            }
            parameters.extend(problems.keep(def, "headers", parameters::of_headers(schema))?);
        }
        let (output, events, errors) = (output?, events?, errors?);
        let route = ApiRoute { def, input, headers, parameters, events, output, errors };
        rules::check(&route, problems);
        Some(route)
    }
}

fn check_names(defs: &[&RouteDef], problems: &mut Problems) {
    let mut functions = BTreeMap::new();
    for def in defs {
        match functions.insert(def.name, def.function) {
            None => {}
            Some(earlier) if earlier == def.function => {
                problems.0.push(format!("`{earlier}` is in the spec twice: add it once, by itself or with its group"));
            }
            Some(earlier) => problems.0.push(format!(
                "`{earlier}` and `{}` are both named `{}`: give one of them another `name = \"..\"`",
                def.function, def.name,
            )),
        }
    }
}

/// Named types are told apart later, but a list or a tuple of them has only the name it came with.
fn check_exports(exports: &[(String, Arc<TypeSchema>)], problems: &mut Problems) {
    let mut unnamed = BTreeMap::new();
    for (name, schema) in exports.iter().filter(|(_, it)| tree::reference(&it.root).is_none()) {
        let written = schema.standalone();
        if *unnamed.entry(name).or_insert_with(|| written.clone()) != written {
            problems.0.push(format!(
                "two exports are both named `{name}`: export the types inside them instead"
            ));
        }
    }
}
