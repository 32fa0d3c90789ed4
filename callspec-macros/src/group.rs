//! `#[group]`: hands its options to each `#[route]` inside, and lists those routes in `routes()`.
//!
//! The module is scanned as tokens and not parsed, so a half-typed body hides no route.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Meta, Token, Visibility};

use crate::attrs;
use crate::mistakes::Mistakes;
use crate::names::{self, local};
use crate::route::options::{INHERITED, Options};

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let krate = Options::of_group(options.clone(), &mut mistakes).krate();
    let Some(Module { head, body }) = mistakes.keep(syn::parse2(item.clone())) else {
        return quote!(#mistakes #item);
    };
    let mut scan = Scan { options, members: Vec::new() };
    let mut inside = scan.module(body.stream(), &Place::default());
    inside.extend(routes(&scan.members, &krate));
    let body = names::regroup(&body, inside);
    quote!(#mistakes #head #body)
}

struct Module {
    head: TokenStream,
    body: Group,
}

impl Parse for Module {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attrs, vis) = (input.call(Attribute::parse_outer)?, input.parse::<Visibility>()?);
        let keyword: Token![mod] = input.parse().map_err(|_| {
            input.error("`#[group]` goes on a module; for a function, use `#[route]`")
        })?;
        let name: Ident = input.parse()?;
        let inline = |_| {
            syn::Error::new_spanned(
                &name,
                "`#[group]` needs the module inline, as in `mod orders { .. }`",
            )
        };
        Ok(Self {
            head: quote!(#(#attrs)* #vis #keyword #name),
            body: input.parse().map_err(inline)?,
        })
    }
}

/// Where an item is, seen from the group.
#[derive(Clone, Default)]
struct Place {
    modules: Vec<Ident>,
    /// The `cfg` predicates on the way to it.
    conditions: Vec<TokenStream>,
}

struct Scan {
    options: TokenStream,
    /// The function of each route.
    members: Vec<(Place, Ident)>,
}

impl Scan {
    fn module(&mut self, tokens: TokenStream, outer: &Place) -> TokenStream {
        let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
        // A condition for each `#[route]` on the next function: `None` unless it is in a `cfg_attr`.
        let (mut place, mut route_if) = (outer.clone(), Vec::new());
        for index in 0..tokens.len() {
            let (before, [token, ..]) = tokens.split_at_mut(index) else { break };
            match (&*before, &*token) {
                ([.., TokenTree::Punct(pound)], TokenTree::Group(attr))
                    if pound.as_char() == '#' =>
                {
                    match syn::parse2(attr.stream()) {
                        Ok(Meta::List(cfg)) if cfg.path.is_ident("cfg") => {
                            place.conditions.push(cfg.tokens)
                        }
                        Ok(meta) => {
                            if let Some((meta, condition)) = self.inherit(&meta) {
                                *token = names::regroup(attr, meta);
                                route_if.push(condition);
                            }
                        }
                        _ => {}
                    }
                }
                // An item, a body or a name that came through `macro_rules!`.
                (_, TokenTree::Group(item))
                    if item.delimiter() == Delimiter::None && route_if.is_empty() =>
                {
                    *token = names::regroup(item, self.module(item.stream(), &place));
                }
                ([.., TokenTree::Ident(keyword)], name)
                    if keyword == "fn" && !route_if.is_empty() =>
                {
                    let conditions: Option<Vec<_>> = route_if.into_iter().collect();
                    place.conditions.extend(conditions.map(|each| quote!(any(#(#each),*))));
                    self.members.extend(
                        syn::parse2(name.to_token_stream()).map(|name| (place.clone(), name)),
                    );
                    (place, route_if) = (outer.clone(), Vec::new());
                }
                (
                    [.., TokenTree::Ident(keyword), TokenTree::Ident(name)],
                    TokenTree::Group(body),
                ) if keyword == "mod" => {
                    place.modules.push(name.clone());
                    *token = names::regroup(body, self.module(body.stream(), &place));
                    place = outer.clone();
                }
                (_, TokenTree::Group(body)) if body.delimiter() == Delimiter::Brace => {
                    (place, route_if) = (outer.clone(), Vec::new())
                }
                (_, TokenTree::Punct(end)) if end.as_char() == ';' => {
                    (place, route_if) = (outer.clone(), Vec::new())
                }
                _ => {}
            }
        }
        tokens.into_iter().collect()
    }

    /// An attribute that is a `route`, or has one behind `cfg_attr`, with the group's options added.
    /// It comes with the condition under which it counts.
    fn inherit(&self, attr: &Meta) -> Option<(TokenStream, Option<TokenStream>)> {
        let path = attr.path();
        if path.segments.last()?.ident == "route" {
            let (options, inherited) = (&self.options, Ident::new(INHERITED, Span::call_site()));
            let own = attr.require_list().ok().map(|list| &list.tokens);
            return Some((quote!(#path(#inherited(#options), #own)), None));
        }
        let (condition, behind) = attrs::behind_cfg_attr(attr)?;
        let mut attrs: Vec<_> = behind.iter().map(ToTokens::to_token_stream).collect();
        let mut routes = behind.iter().zip(&mut attrs).filter_map(|(attr, tokens)| {
            let inner;
            (*tokens, inner) = self.inherit(attr)?;
            Some(quote!(all(#condition, #inner)))
        });
        let (first, more) = (routes.next()?, routes.collect::<Vec<_>>());
        Some((quote!(#path(#condition, #(#attrs),*)), Some(quote!(any(#first, #(#more),*)))))
    }
}

fn routes(members: &[(Place, Ident)], krate: &TokenStream) -> TokenStream {
    let routes = local("routes");
    let (mut aliases, mut bounds, mut adds) =
        (TokenStream::new(), TokenStream::new(), TokenStream::new());
    for (index, (Place { modules, conditions }, function)) in members.iter().enumerate() {
        let name = names::generated(function, "Route");
        let mut route = quote!(#(#modules::)* #name);
        if !conditions.is_empty() {
            // A `where` clause cannot have a `cfg`, so it names an alias that has.
            let (alias, condition) =
                (format_ident!("__Route{index}"), quote!(all(#(#conditions),*)));
            aliases.extend(quote! {
                #[cfg(#condition)]
                type #alias = #route;
                #[cfg(not(#condition))]
                type #alias = #krate::__private::Absent;
            });
            adds.extend(quote!(#[cfg(#condition)]));
            route = alias.into_token_stream();
        }
        bounds.extend(quote!(#route: #krate::Route<__S>,));
        adds.extend(quote!(#routes.add::<#route>();));
    }
    quote! {
        #aliases

        /// The routes of this group, for `Spec::routes`.
        #[allow(private_bounds)]
        pub fn routes<__S>() -> #krate::Routes<__S> where #bounds {
            let mut #routes = <#krate::Routes<__S> as ::core::default::Default>::default();
            #adds
            #routes
        }
    }
}
