//! What each parameter of a route's function stands for.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{FnArg, Pat, PatType, Signature, Type};

use super::advice::{self, Suspicion};
use super::options::{Auth, Options};
use crate::attrs;
use crate::failure_enum::spelling;
use crate::mistakes::Mistakes;
use crate::names::{bare, find_word, inside, last_segment};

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
    /// `Events<T>`, with its `T`.
    Events(Type),
    /// `Upload`, `Option<Upload>` or `Vec<Upload>`: the name of its part, and its `FileCount`.
    Files(String, &'static str),
    /// Any other extractor.
    Guard(Option<Suspicion>),
}

pub fn params(sig: &Signature, options: &Options, mistakes: &mut Mistakes) -> Vec<Param> {
    let mut params: Vec<Param> = Vec::new();
    for argument in &sig.inputs {
        let FnArg::Typed(typed) = argument else { continue };
        let kind = kind(typed, options);
        let is_body = |kind: &Kind| matches!(kind, Kind::Input | Kind::NoInput);
        let is_caller = |kind: &Kind| matches!(kind, Kind::Caller | Kind::OptionalCaller(_));
        let again = |same: &dyn Fn(&Kind) -> bool| {
            same(&kind) && params.iter().any(|earlier| same(&earlier.kind))
        };
        if again(&is_body) {
            mistakes.at(&typed.pat, "a route has one body: put both in one struct");
        } else if again(&is_caller) {
            mistakes.at(&typed.ty, "a route has one caller: remove this parameter");
        } else if again(&|kind| matches!(kind, Kind::Events(_))) {
            mistakes.at(&typed.ty, "a route has one stream: make an enum of the kinds of event");
        } else {
            check_param(typed, &kind, options, mistakes);
        }
        params.push(Param { ty: (*typed.ty).clone(), kind });
    }
    params
}

fn kind(param: &PatType, options: &Options) -> Kind {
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
    } else if let Some(event) = inside(ty, "Events") {
        Kind::Events(event.clone())
    } else if let Some(count) = file_count(ty) {
        Kind::Files(part_name(&param.pat), count)
    } else {
        Kind::Guard(advice::on_parameter(param, options))
    }
}

fn file_count(ty: &Type) -> Option<&'static str> {
    let is_upload = |ty: &Type| last_segment(ty).is_some_and(|segment| segment.ident == "Upload");
    let forms =
        [(Some(ty), "One"), (inside(ty, "Option"), "Optional"), (inside(ty, "Vec"), "Many")];
    forms.into_iter().find(|(file, _)| file.is_some_and(is_upload)).map(|(_, count)| count)
}

/// `_scan` is the part `scan`. It is empty if the parameter has no name.
fn part_name(pattern: &Pat) -> String {
    match pattern {
        Pat::Ident(name) => name.ident.unraw().to_string().trim_start_matches('_').to_owned(),
        _ => String::new(),
    }
}

fn check_param(param: &PatType, kind: &Kind, options: &Options, mistakes: &mut Mistakes) {
    let ty = &*param.ty;
    if let Some(cfg) = attrs::named(&param.attrs, "cfg").next() {
        mistakes
            .at(cfg, "a route's parameters cannot depend on `cfg`: put it on the whole function");
    } else if matches!(kind, Kind::Files(part, _) if part.is_empty()) {
        mistakes.at(&param.pat, "a file's part is named after its parameter: write `scan: Upload`");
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

/// An `impl` or `_` anywhere in a type.
pub fn unnameable(tokens: TokenStream) -> Option<Ident> {
    find_word(tokens, &["impl", "_"])
}
