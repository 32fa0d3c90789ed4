//! A route's function and options, checked against each other.

use proc_macro2::Ident;
use quote::{ToTokens, format_ident};
use syn::{
    GenericArgument, LitStr, PathArguments, ReturnType, Safety, Signature, Type, parse_quote,
};

use super::function::Function;
use super::options::{Auth, Options};
use super::params::{Kind, Param, params, unnameable};
use super::{advice, rest};
use crate::mistakes::Mistakes;
use crate::names::{self, bare, inside};

const MAX_NAME: usize = 128;

pub struct Route {
    /// With the failure enum in place of `_`.
    pub function: Function,
    pub options: Options,
    pub name: String,
    pub failure: Ident,
    pub output: Type,
    pub params: Vec<Param>,
    /// Of a success at the REST path.
    pub status: u16,
}

impl Route {
    pub fn new(mut function: Function, options: Options, mistakes: &mut Mistakes) -> Self {
        let ident = function.sig.ident.clone();
        if options.auth.is_none() && !options.incomplete {
            mistakes.at(&ident, "say who may call this route: add `auth = YourUser`, or `auth = none` to open it to anyone");
        }
        let name = options.name.as_ref().map_or_else(|| names::wire_name(&ident), LitStr::value);
        check_name(
            &name,
            options.name.as_ref().map_or(&ident, |name| name as &dyn ToTokens),
            mistakes,
        );
        check_signature(&function.sig, mistakes);

        let failure = names::generated(&ident, "Failure");
        let before = mistakes.count();
        let output = output(&mut function.sig, &failure, mistakes);
        if options.incomplete || mistakes.count() > before {
            function.return_mistake(mistakes);
        }
        let params = params(&function.sig, &options, mistakes);
        let status = options.status.as_ref().map_or(200, |status| rest::status(status, mistakes));
        let route = Self { function, options, name, failure, output, params, status };
        route.check_tool(mistakes);
        route.check_rest(mistakes);
        route
    }

    fn check_tool(&self, mistakes: &mut Mistakes) {
        let Some(tool) = self.options.tool() else { return };
        if let Some(name) = &tool.name {
            check_name(&name.value(), name, mistakes);
        }
        if let Some(file) = self.first_file() {
            mistakes.at(
                file,
                "a tool takes only JSON, so a route with files cannot be one: set `mcp = false`",
            );
        }
    }

    fn check_rest(&self, mistakes: &mut Mistakes) {
        match (&self.options.rest[..], &self.options.status) {
            ([], Some(status)) => mistakes.at(
                status,
                "`POST {base}/{name}` always answers 200: add a REST path such as `post = \"/orders\"`",
            ),
            ([], None) => {}
            ([rest], status) => {
                rest.check(mistakes);
                if self.first_file().is_some() && !rest.has_body() {
                    mistakes.at(&rest.method, "files come in a body: use `post`, `put` or `patch`");
                }
                if let (Some(status), Some(_), 201..) = (status, self.events(), self.status) {
                    mistakes.at(status, "a stream answers 200, before its outcome is known: remove `status`");
                }
            }
            ([_, second, ..], _) => {
                mistakes.at(&second.method, "a route has one REST path: remove this one");
            }
        }
    }

    fn first_file(&self) -> Option<&Type> {
        let files = self.params.iter().find(|param| matches!(param.kind, Kind::Files(..)));
        files.map(|param| &param.ty)
    }

    /// The name of each part, and its `FileCount`.
    pub fn files(&self) -> impl Iterator<Item = (&str, Ident)> {
        self.params.iter().filter_map(|param| match &param.kind {
            Kind::Files(part, count) => Some((part.as_str(), format_ident!("{count}"))),
            _ => None,
        })
    }

    pub fn events(&self) -> Option<&Type> {
        self.params.iter().find_map(|param| match &param.kind {
            Kind::Events(event) => Some(event),
            _ => None,
        })
    }

    pub fn input(&self) -> Option<&Type> {
        self.params.iter().find(|param| matches!(param.kind, Kind::Input)).map(|param| &param.ty)
    }

    /// Those of `guards(..)`, and then the parameters.
    pub fn guards(&self) -> impl Iterator<Item = &Type> {
        let taken = self.params.iter().filter(|param| matches!(param.kind, Kind::Guard(_)));
        self.options.guards.iter().chain(taken.map(|param| &param.ty))
    }

    pub fn states(&self) -> impl Iterator<Item = &Type> {
        self.params.iter().filter_map(|param| match &param.kind {
            Kind::State(state) => Some(state),
            _ => None,
        })
    }

    /// The type that a token stands for, and whether a token is required.
    pub fn caller(&self) -> Option<(&Type, bool)> {
        let optional = self.params.iter().find_map(|param| match &param.kind {
            Kind::OptionalCaller(user) => Some((user, false)),
            _ => None,
        });
        match &self.options.auth {
            Some(Auth::User(user)) => Some((user, true)),
            _ => optional,
        }
    }
}

fn check_name(name: &str, place: &dyn ToTokens, mistakes: &mut Mistakes) {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    if !is_plain || name.len() > MAX_NAME || name.chars().all(|c| c == '.') {
        let rule = format!("1 to {MAX_NAME} ASCII letters, digits and `_-.`");
        mistakes.at(
            place,
            format!("{name:?} cannot be a name on the wire: set `name = \"..\"` to {rule}"),
        );
    }
}

fn check_signature(sig: &Signature, mistakes: &mut Mistakes) {
    if !sig.generics.params.is_empty() {
        mistakes.at(
            &sig.generics,
            "a route cannot be generic, because it has one schema: use concrete types",
        );
    }
    if let Safety::Unsafe(keyword) = &sig.safety {
        mistakes.at(keyword, "a route cannot be `unsafe`, because anyone on the network calls it");
    }
}

/// Finds the `T` of `Result<T, _>`, and puts the failure enum in place of `_`.
fn output(sig: &mut Signature, failure: &Ident, mistakes: &mut Mistakes) -> Type {
    let ReturnType::Type(_, written) = &mut sig.output else {
        mistakes.at(&sig.ident, "a route returns a `Result`: add `-> Result<(), _>`");
        return parse_quote!(());
    };
    **written = bare(written).clone();
    let result = names::generated(&sig.ident, "Result");
    let output = match (
        inside(written, &result.to_string()).cloned(),
        type_arguments(written).as_mut_slice(),
    ) {
        (Some(output), _) => Some(output),
        (_, [output, error]) => {
            let is_ours =
                names::last_segment(error).is_some_and(|segment| segment.ident == *failure);
            if !is_ours && !matches!(bare(error), Type::Infer(_)) {
                let fix = advice::on_error_type(error);
                mistakes.at(&error, format!("a route fails with its own enum, `{failure}`: {fix}"));
            }
            if !is_ours {
                **error = Type::Verbatim(failure.to_token_stream());
            }
            Some(output.clone())
        }
        _ => None,
    };
    let output = output.unwrap_or_else(|| {
        mistakes.at(
            &written,
            "a route returns `Result<Output, _>`, where `_` stands for its failure enum",
        );
        parse_quote!(())
    });
    match unnameable(output.to_token_stream()) {
        Some(token) => {
            mistakes
                .at(token, "the output's type goes into the contract, so it has to be written out");
            parse_quote!(())
        }
        None => output,
    }
}

/// The arguments of a type whose name ends in `Result`.
fn type_arguments(ty: &mut Type) -> Vec<&mut Type> {
    let Type::Path(path) = ty else { return Vec::new() };
    let last =
        path.path.segments.last_mut().filter(|last| last.ident.to_string().ends_with("Result"));
    let Some(PathArguments::AngleBracketed(list)) = last.map(|last| &mut last.arguments) else {
        return Vec::new();
    };
    let types = list.args.iter_mut().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    types.collect()
}
