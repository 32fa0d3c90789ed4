//! A route's function and options, checked against each other.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{
    FnArg, GenericArgument, LitStr, Pat, PatType, PathArguments, ReturnType, Safety, Signature,
    Type, parse_quote,
};

use super::function::Function;
use super::options::{Auth, Options};
use crate::attrs;
use crate::failure_enum::spelling;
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
}

pub struct Param {
    pub ty: Type,
    pub kind: Kind,
}

pub enum Kind {
    /// The JSON body.
    Input,
    /// `input: ()`, which takes `{}` like a route without the parameter.
    NoInput,
    /// `Auth<U>`
    Caller,
    /// `Option<Auth<U>>`, with its `U`.
    OptionalCaller(Type),
    /// `State<T>`, with its `T`.
    State(Type),
    /// Any other extractor.
    Guard,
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
        check_tool(&options, mistakes);
        check_signature(&function.sig, mistakes);

        let failure = names::generated(&ident, "Failure");
        let before = mistakes.count();
        let output = output(&mut function.sig, &failure, mistakes);
        if options.incomplete || mistakes.count() > before {
            // It was written for other errors or another type, and would only add to the messages.
            function.body = quote!({ ::core::unreachable!() });
        }
        let params = params(&function.sig, &options, mistakes);
        Self { function, options, name, failure, output, params }
    }

    pub fn input(&self) -> Option<&Type> {
        self.params.iter().find(|param| matches!(param.kind, Kind::Input)).map(|param| &param.ty)
    }

    pub fn guards(&self) -> impl Iterator<Item = &Type> {
        self.params.iter().filter(|param| matches!(param.kind, Kind::Guard)).map(|param| &param.ty)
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

fn check_tool(options: &Options, mistakes: &mut Mistakes) {
    let Some(tool) = &options.mcp else { return };
    if let Some(name) = &tool.name {
        check_name(&name.value(), name, mistakes);
    }
    if !cfg!(feature = "mcp") {
        mistakes.at(
            &tool.keyword,
            "`mcp` needs its cargo feature: add `features = [\"mcp\"]` to callspec in Cargo.toml",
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

/// Finds the `T` of `Result<T, _>`, and puts the failure enum in place of `_`. After a mistake the
/// signature is left in the form that was asked for, so that its callers still compile.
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
                let fix = format!(
                    "write `_` here, and list `{}` in `errors(..)` or `internal(..)`",
                    spelling(error)
                );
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
        let output =
            type_arguments(written).first().map_or_else(|| parse_quote!(()), |ty| (**ty).clone());
        **written = parse_quote!(#result);
        output
    });
    match unnameable(output.to_token_stream()) {
        Some(token) => {
            mistakes
                .at(token, "the output's type goes into the contract, so it has to be written out");
            **written = parse_quote!(#result);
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

/// An `impl` or `_` anywhere in a type.
fn unnameable(tokens: TokenStream) -> Option<Ident> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Ident(word) if word == "impl" || word == "_" => Some(word),
        TokenTree::Group(group) => unnameable(group.stream()),
        _ => None,
    })
}

fn params(sig: &Signature, options: &Options, mistakes: &mut Mistakes) -> Vec<Param> {
    let mut params: Vec<Param> = Vec::new();
    for argument in &sig.inputs {
        let FnArg::Typed(typed) = argument else {
            mistakes.at(
                argument,
                "a route is a free function: take shared state as `State(app): State<App>`",
            );
            continue;
        };
        let kind = kind(typed);
        let is_body = |kind: &Kind| matches!(kind, Kind::Input | Kind::NoInput);
        let is_caller = |kind: &Kind| matches!(kind, Kind::Caller | Kind::OptionalCaller(_));
        let again = |same: &dyn Fn(&Kind) -> bool| {
            same(&kind) && params.iter().any(|earlier| same(&earlier.kind))
        };
        if again(&is_body) {
            mistakes.at(&typed.pat, "a route has one body: put both in one struct");
        } else if again(&is_caller) {
            mistakes.at(&typed.ty, "a route has one caller: remove this parameter");
        } else {
            check_param(typed, &kind, options, mistakes);
        }
        params.push(Param { ty: (*typed.ty).clone(), kind });
    }
    params
}

fn kind(param: &PatType) -> Kind {
    let ty = &*param.ty;
    if matches!(&*param.pat, Pat::Ident(name) if name.ident == "input" || name.ident == "_input") {
        if matches!(bare(ty), Type::Tuple(unit) if unit.elems.is_empty()) {
            Kind::NoInput
        } else {
            Kind::Input
        }
    } else if inside(ty, "Auth").is_some() {
        Kind::Caller
    } else if let Some(user) = inside(ty, "Option").and_then(|ty| inside(ty, "Auth")) {
        Kind::OptionalCaller(user.clone())
    } else if let Some(state) = inside(ty, "State") {
        Kind::State(state.clone())
    } else {
        Kind::Guard
    }
}

fn check_param(param: &PatType, kind: &Kind, options: &Options, mistakes: &mut Mistakes) {
    let ty = &*param.ty;
    if let Some(cfg) = attrs::named(&param.attrs, "cfg").next() {
        mistakes
            .at(cfg, "a route's parameters cannot depend on `cfg`: put it on the whole function");
    } else if let Some(body) = inside(ty, "Json") {
        mistakes.at(ty, format!("the body needs no extractor: write `input: {}`", spelling(body)));
    } else if let Type::Reference(reference) = bare(ty) {
        mistakes.at(
            reference.and_token,
            "a route owns its parameters: remove the `&`, and write `String` for `&str`",
        );
    } else if let Some(token) = unnameable(ty.to_token_stream()) {
        mistakes.at(token, "a route's parameters have concrete types: write this one out");
    } else if let (Some(user), Kind::Caller, Some(Auth::None)) =
        (inside(ty, "Auth"), kind, &options.auth)
    {
        let user = spelling(user);
        let fix = format!(
            "set `auth = {user}`, or take `Option<Auth<{user}>>` to make the token optional"
        );
        mistakes.at(ty, format!("a route with `auth = none` may have no caller: {fix}"));
    }
}
