//! The options of `#[route(..)]` and `#[group(..)]`, and how a group's combine with a route's.

mod read;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, LitInt, LitStr, Path, Type};

use super::rest::Rest;
use crate::failure_enum::{Declared, spelling};
use crate::mistakes::Mistakes;

/// `#[group]` hands its options to each route as `#[route(__group(..), ..)]`.
pub const INHERITED: &str = "__group";

#[derive(Default)]
pub struct Options {
    pub auth: Option<Auth>,
    pub declared: Declared,
    pub tags: Vec<LitStr>,
    pub name: Option<LitStr>,
    pub private: Option<bool>,
    /// `Some(None)` is `mcp = false`.
    mcp: Option<Option<Tool>>,
    pub guards: Vec<Type>,
    pub around: Vec<Type>,
    pub timeout: Option<Expr>,
    /// A route has one at most, which is checked later.
    pub rest: Vec<Rest>,
    pub status: Option<LitInt>,
    read_only: Option<bool>,
    pub idempotent: Option<bool>,
    pub body_limit: Option<Expr>,
    cancellable: Option<bool>,
    /// An option could not be read, and may have been any of these.
    pub incomplete: bool,
    krate: Option<Path>,
}

pub enum Auth {
    None,
    User(Box<Type>),
}

pub struct Tool {
    pub keyword: Ident,
    pub name: Option<LitStr>,
    pub read_only: Option<bool>,
    pub destructive: Option<bool>,
    pub idempotent: Option<bool>,
}

impl Options {
    /// A route's own options on top of those of its groups, of which the innermost comes first.
    pub fn of_route(tokens: TokenStream, mistakes: &mut Mistakes) -> Self {
        let mut groups = Vec::new();
        let own = Self::read(tokens, mistakes, &mut groups);
        let groups: Vec<Self> =
            groups.into_iter().rev().map(|group| Self::of_group(group, mistakes)).collect();
        let mut options = groups.into_iter().chain([own]).fold(Self::default(), Self::overlay);
        options.declared.check(mistakes);
        options
    }

    pub fn of_group(tokens: TokenStream, mistakes: &mut Mistakes) -> Self {
        let mut options = Self::read(tokens, mistakes, &mut Vec::new());
        let tool_name = options.mcp.iter_mut().flatten().find_map(|tool| tool.name.take());
        for name in options.name.take().into_iter().chain(tool_name) {
            mistakes.at(name, "routes cannot share a name: move this to one `#[route]`");
        }
        for rest in options.rest.drain(..) {
            mistakes.at(rest.path, "routes cannot share a path: move this to one `#[route]`");
        }
        if let Some(status) = options.status.take() {
            mistakes.at(status, "a status belongs to a REST path: move this to one `#[route]`");
        }
        options
    }

    pub fn tool(&self) -> Option<&Tool> {
        self.mcp.as_ref()?.as_ref()
    }

    pub fn is_read_only(&self) -> bool {
        self.read_only == Some(true) || self.rest.iter().any(|rest| rest.method == "get")
    }

    pub fn is_cancellable(&self) -> bool {
        self.cancellable.unwrap_or(self.is_read_only())
    }

    /// The path of the runtime crate.
    pub fn krate(&self) -> TokenStream {
        self.krate.as_ref().map_or_else(|| quote!(::callspec), ToTokens::to_token_stream)
    }

    /// Lists add up. For anything else, the inner option wins.
    fn overlay(mut self, inner: Self) -> Self {
        self.declared.extend(inner.declared);
        for tag in inner.tags {
            if self.tags.iter().all(|known| known.value() != tag.value()) {
                self.tags.push(tag);
            }
        }
        add_new(&mut self.guards, inner.guards);
        add_new(&mut self.around, inner.around);
        Self {
            auth: inner.auth.or(self.auth),
            timeout: inner.timeout.or(self.timeout),
            rest: inner.rest,
            status: inner.status,
            read_only: inner.read_only.or(self.read_only),
            idempotent: inner.idempotent.or(self.idempotent),
            name: inner.name,
            private: inner.private.or(self.private),
            mcp: inner.mcp.or(self.mcp),
            body_limit: inner.body_limit.or(self.body_limit),
            cancellable: inner.cancellable.or(self.cancellable),
            incomplete: inner.incomplete || self.incomplete,
            krate: inner.krate.or(self.krate),
            ..self
        }
    }
}

/// A guard or a wrapper that a group has already does not run twice.
fn add_new(known: &mut Vec<Type>, more: Vec<Type>) {
    for ty in more {
        if known.iter().all(|known| spelling(known) != spelling(&ty)) {
            known.push(ty);
        }
    }
}
