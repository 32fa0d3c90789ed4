//! Reading one list of options.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, LitBool, LitStr, Token, Type, parenthesized};

use super::{Auth, INHERITED, Options, Tool};
use crate::mistakes::{Mistakes, closest};
use crate::names;
use crate::route::advice;
use crate::route::rest::{METHODS, Rest};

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

impl Options {
    pub(super) fn read(
        tokens: TokenStream,
        mistakes: &mut Mistakes,
        groups: &mut Vec<TokenStream>,
    ) -> Self {
        let (mut options, mut seen) = (Self::default(), Vec::new());
        let parser = |input: ParseStream<'_>| {
            while !input.is_empty() {
                if input.peek(LitStr) {
                    let fix = advice::on_option("path").unwrap_or_default();
                    options.unreadable(input.error(fix), mistakes);
                } else {
                    let expected = |_| input.error("expected an option, such as `auth = none`");
                    match input.call(Ident::parse_any).map_err(expected)? {
                        key if key == INHERITED => {
                            groups.push(input.parse::<proc_macro2::Group>()?.stream());
                        }
                        key => options.read_named(&key, input, &mut seen, mistakes),
                    }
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

    /// A misspelt option is reported, and then read as the one that was meant.
    fn read_named(
        &mut self,
        key: &Ident,
        input: ParseStream<'_>,
        seen: &mut Vec<&'static str>,
        mistakes: &mut Mistakes,
    ) {
        let unknown =
            |fix: &str| syn::Error::new_spanned(key, format!("unknown option `{key}`: {fix}"));
        let (name, usage) = match recognize(&key.to_string()) {
            Ok(option) => option,
            Err(fix) => return self.unreadable(unknown(&fix), mistakes),
        };
        let read = self.read_one(name, key, input).and_then(|()| end_of_option(input));
        match (key == name, read) {
            (true, Ok(())) if seen.contains(&name) => {
                mistakes.at(key, format!("`{name}` is given twice: write it once, as in {usage}"));
            }
            (true, Ok(())) => seen.push(name),
            (true, Err(error)) => self.unreadable(misused(&error, key, usage, input), mistakes),
            (false, Ok(())) => mistakes.add(unknown(&format!("did you mean `{name}`?"))),
            (false, Err(_)) => {
                self.unreadable(unknown(&format!("did you mean {usage}?")), mistakes)
            }
        }
    }

    /// Only the first is reported, since `post, path = "/orders"` is one mistake.
    fn unreadable(&mut self, error: syn::Error, mistakes: &mut Mistakes) {
        if !std::mem::replace(&mut self.incomplete, true) {
            mistakes.add(error);
        }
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
            "timeout" => match value(input)? {
                Expr::Lit(number) => return Err(syn::Error::new_spanned(number, "")),
                timeout => self.timeout = Some(timeout),
            },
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

/// The option that is meant and how it is written, or else what to write.
fn recognize(typed: &str) -> Result<(&'static str, &'static str), String> {
    let named = |wanted: &str| OPTIONS.into_iter().find(|(name, _)| *name == wanted);
    // Macros run unoptimized, where looking for a near miss takes a quarter of `#[route]`'s time.
    if let Some(option) = named(typed) {
        return Ok(option);
    }
    if let Some(fix) = advice::on_option(typed) {
        return Err(fix.to_owned());
    }
    let names = OPTIONS.map(|(name, _)| name);
    closest(typed, &names)
        .and_then(named)
        .ok_or_else(|| format!("use one of `{}`", names.join("`, `")))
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
