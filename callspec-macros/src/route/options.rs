//! The options of `#[route(..)]` and `#[group(..)]`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, LitBool, LitInt, LitStr, Path, Token, Type, parenthesized};

use super::rest::{METHODS, Rest};
use crate::failure_enum::{Declared, spelling};
use crate::mistakes::{Mistakes, closest};
use crate::names;

/// `#[group]` hands its options to each route as `#[route(__group(..), ..)]`.
pub const INHERITED: &str = "__group";

/// Each option, and how it is written.
const OPTIONS: [(&str, &str); 21] = [
    ("auth", "`auth = User` or `auth = none`"),
    ("errors", "`errors(UserExists, billing::Error as Billing)`"),
    ("internal", "`internal(StorageError)`"),
    ("tags", "`tags(\"orders\")`"),
    ("name", "`name = \"getOrder\"`"),
    ("scope", "`scope = public` or `scope = private`"),
    (
        "mcp",
        "`mcp`, `mcp = false`, or `mcp(name = \"get_order\", read_only, destructive = false, idempotent)`",
    ),
    ("guards", "`guards(Admin, Headers<Tenant>)`"),
    ("around", "`around(Audit)`"),
    ("timeout", "`timeout = Duration::from_secs(5)`"),
    ("get", "`get = \"/orders/{id}\"`"),
    ("post", "`post = \"/orders\"`"),
    ("put", "`put = \"/orders/{id}\"`"),
    ("patch", "`patch = \"/orders/{id}\"`"),
    ("delete", "`delete = \"/orders/{id}\"`"),
    ("status", "`status = 201`"),
    ("read_only", "`read_only` or `read_only = false`"),
    ("idempotent", "`idempotent` or `idempotent = false`"),
    ("body_limit", "`body_limit = 64 * 1024`"),
    ("cancellable", "`cancellable` or `cancellable = false`"),
    ("crate", "`crate = my_callspec`"),
];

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

    fn read(tokens: TokenStream, mistakes: &mut Mistakes, groups: &mut Vec<TokenStream>) -> Self {
        let (mut options, mut seen) = (Self::default(), Vec::new());
        let parser = |input: ParseStream<'_>| {
            while !input.is_empty() {
                let expected = |_| input.error("expected an option, such as `auth = none`");
                let key = input.call(Ident::parse_any).map_err(expected)?;
                if key == INHERITED {
                    groups.push(input.parse::<proc_macro2::Group>()?.stream());
                } else if let Some((name, usage)) = recognize(&key, mistakes) {
                    if seen.contains(&name) {
                        mistakes.at(
                            &key,
                            format!("`{name}` is given twice: write it once, as in {usage}"),
                        );
                    }
                    seen.push(name);
                    let read =
                        options.read_one(name, &key, input).and_then(|()| end_of_option(input));
                    let read = read.map_err(|error| misused(&error, &key, usage, input));
                    options.incomplete |= mistakes.keep(read).is_none();
                } else {
                    options.incomplete = true;
                }
                while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                    input.parse::<TokenTree>()?;
                }
            }
            Ok(())
        };
        let parsed = parser.parse2(tokens);
        options.incomplete |= mistakes.keep(parsed).is_none();
        options
    }

    fn read_one(&mut self, name: &str, key: &Ident, input: ParseStream<'_>) -> syn::Result<()> {
        match name {
            "auth" => {
                let ty: Type = value(input)?;
                let segment =
                    names::last_segment(&ty).ok_or_else(|| syn::Error::new_spanned(&ty, ""))?;
                self.auth = Some(if segment.ident == "none" || segment.ident == "None" {
                    Auth::None
                } else {
                    Auth::User(ty.into())
                });
            }
            "errors" => self.declared.members.extend(list(input)?),
            "internal" => self.declared.internal.extend(list(input)?),
            "tags" => self.tags.extend(list(input)?),
            "name" => self.name = Some(value(input)?),
            "scope" => match value::<Ident>(input)? {
                scope if scope == "public" || scope == "private" => {
                    self.private = Some(scope == "private")
                }
                other => return Err(syn::Error::new_spanned(other, "")),
            },
            "mcp" => self.mcp = Some(flag(input)?.then(|| tool(key, input)).transpose()?),
            "guards" => self.guards.extend(list(input)?),
            "around" => self.around.extend(list(input)?),
            "timeout" => self.timeout = Some(value(input)?),
            "status" => self.status = Some(value(input)?),
            "read_only" => self.read_only = Some(flag(input)?),
            "idempotent" => self.idempotent = Some(flag(input)?),
            _ if METHODS.contains(&name) => {
                self.rest.push(Rest { method: Ident::new(name, key.span()), path: value(input)? });
            }
            "body_limit" => self.body_limit = Some(value(input)?),
            "cancellable" => self.cancellable = Some(flag(input)?),
            _ if input.peek2(LitStr) => self.krate = Some(value::<LitStr>(input)?.parse()?),
            _ => self.krate = Some(value(input)?),
        }
        Ok(())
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

/// A misspelt option is reported, and then read as the one that was meant.
fn recognize(key: &Ident, mistakes: &mut Mistakes) -> Option<(&'static str, &'static str)> {
    let typed = key.to_string();
    if let Some(option) = OPTIONS.iter().find(|(name, _)| *name == typed) {
        return Some(*option);
    }
    let names = OPTIONS.map(|(name, _)| name);
    let meant = closest(&typed, &names);
    let fix = match meant {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of `{}`", names.join("`, `")),
    };
    mistakes.at(key, format!("unknown option `{key}`: {fix}"));
    OPTIONS.into_iter().find(|(name, _)| Some(*name) == meant)
}

/// An example says more than syn's "expected `=`".
fn misused(error: &syn::Error, key: &Ident, usage: &str, input: ParseStream<'_>) -> syn::Error {
    let at_end = error.to_string().starts_with("unexpected end")
        || error.to_string().starts_with("expected") && input.peek(Token![,]);
    syn::Error::new(
        if at_end { key.span() } else { error.span() },
        format!("this option is written {usage}"),
    )
}

fn end_of_option(input: ParseStream<'_>) -> syn::Result<()> {
    if input.is_empty() || input.peek(Token![,]) { Ok(()) } else { Err(input.error("")) }
}

fn value<T: Parse>(input: ParseStream<'_>) -> syn::Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

fn flag(input: ParseStream<'_>) -> syn::Result<bool> {
    if input.peek(Token![=]) { value(input).map(|flag: LitBool| flag.value) } else { Ok(true) }
}

/// The tokens between parentheses, taken whole so that a mistake in them is reported once.
fn parenthesized(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let inside;
    parenthesized!(inside in input);
    inside.parse()
}

fn list<T: Parse>(input: ParseStream<'_>) -> syn::Result<Punctuated<T, Token![,]>> {
    Punctuated::parse_terminated.parse2(parenthesized(input)?)
}

fn tool(keyword: &Ident, input: ParseStream<'_>) -> syn::Result<Tool> {
    let mut tool = Tool {
        keyword: keyword.clone(),
        name: None,
        read_only: None,
        destructive: None,
        idempotent: None,
    };
    if input.peek(syn::token::Paren) {
        let parser = syn::meta::parser(|meta| {
            let known = match meta.path.require_ident()?.to_string().as_str() {
                "name" => tool.name.replace(value(meta.input)?).is_none(),
                "read_only" => tool.read_only.replace(flag(meta.input)?).is_none(),
                "destructive" => tool.destructive.replace(flag(meta.input)?).is_none(),
                "idempotent" => tool.idempotent.replace(flag(meta.input)?).is_none(),
                _ => false,
            };
            if known { Ok(()) } else { Err(syn::Error::new_spanned(&meta.path, "")) }
        });
        parser.parse2(parenthesized(input)?)?;
    }
    Ok(tool)
}
