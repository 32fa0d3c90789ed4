//! Emitting a route: its function, its failure enum, and the glue that serves it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::ext::IdentExt;

use super::bounds::bounds;
use super::definition::{checks, definition};
use super::model::Route;
use super::params::{Kind, Param};
use crate::attrs;
use crate::names::{self, local, type_span};

pub fn route(route: &Route) -> TokenStream {
    let (failure, bounds, define) = (&route.failure, bounds(route), define(route));
    let guarded_by =
        route.caller().filter(|(_, required)| *required && route.guards().next().is_some());
    let guarded_by =
        guarded_by.map(|(user, _)| quote!(impl _cs::AuthenticatedBy<#user> for #failure {}));
    let deprecated = attrs::named(&route.function.attrs, "deprecated")
        .next()
        .map(|_| quote!(#[allow(deprecated)]));
    let checks = checks(route);
    items(route, &route.function, |name| {
        quote! {
            #checks
            #guarded_by
            impl<__S: _cs::State> _cs::Route<__S> for #name where #bounds {
                #deprecated
                fn define() -> _cs::Defined<__S> { #define }
            }
        }
    })
}

/// After a mistake: the same names, with nothing behind them that could fail in turn.
pub fn stand_in(route: &Route) -> TokenStream {
    let function = &route.function;
    let function = quote!(#[allow(unused)] #function);
    items(route, &function, |name| {
        quote! {
            impl<__S> _cs::Route<__S> for #name {
                fn define() -> _cs::Defined<__S> { ::core::unreachable!() }
            }
        }
    })
}

fn items(
    route: &Route,
    function: &dyn ToTokens,
    served: impl FnOnce(&Ident) -> TokenStream,
) -> TokenStream {
    let Route { failure, output, name: wire_name, options, .. } = route;
    let (vis, ident, krate) = (&route.function.vis, &route.function.sig.ident, options.krate());
    let (result, name) = (names::generated(ident, "Result"), names::generated(ident, "Route"));
    let served = served(&name);
    let [failure_doc, result_doc, route_doc] =
        ["How `{}` can fail.", "What `{}` returns.", "`{}`, for a `Spec` or a client."]
            .map(|doc| doc.replace("{}", &ident.unraw().to_string()));
    let (input, errors) = (route.input(), options.declared.members.iter().map(|member| &member.ty));
    let events = route.events();
    let files = route.files().map(|(part, count)| quote!(#part: #count));
    let contract = quote! {
        _cs::if_client! {
            _cs::contract! {
                #name = #wire_name,
                input(#input), output(#output), failure(#failure), errors(#(#errors),*),
                events(#events), files(#(#files),*)
            }
        }
    };
    let head = quote!(#[doc = #failure_doc] #vis enum #failure: Lifts);
    let definition = options.declared.definition(&krate, &head, &quote!(#served #contract));
    quote! {
        #function

        #[doc = #result_doc]
        #[allow(dead_code)]
        #vis type #result<__T = #output> = ::core::result::Result<__T, #failure>;
        #[doc = #route_doc]
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        #vis struct #name;
        #definition
    }
}

/// Errors underline the type, while lints still know that the code is generated.
pub fn generated_at(ty: &Type) -> Span {
    Span::call_site().located_at(type_span(ty))
}

/// Tells the runtime what the route is, which caller and guards to get, and how to call the resolver.
fn define(route: &Route) -> TokenStream {
    let Route { function, failure, output, options, .. } = route;
    let (call, caller, input, stop) =
        (local("call"), local("caller"), local("input"), local("stop"));
    let caller_type = match route.caller() {
        Some((user, true)) => quote!(_cs::Auth<#user>),
        Some((user, false)) => quote!(_cs::Option<_cs::Auth<#user>>),
        None => quote!(()),
    };
    let Arguments { guards, prepared, all } = Arguments::of(route);
    let (guard_types, guards) = (nested(route.guards()), nested(&guards));
    // Routes without guards name no enum here, and so share one copy of `define`.
    let declaring = route.guards().next().map_or_else(|| quote!(()), |_| quote!(#failure));
    let read = match route.input() {
        Some(input) => quote!(<#input as _cs::Input>::read(#call)),
        None => quote!(#call.no_input()),
    };

    // A future that is not `Send` is reported at the resolver's name.
    let (resolver, span) =
        (&function.sig.ident, Span::call_site().located_at(function.sig.ident.span()));
    let mut future = quote_spanned!(span=> #resolver(#(#all),*));
    if function.sig.asyncness.is_none() {
        future = quote_spanned!(span=> _cs::ready(#future));
    }
    let start = if options.around.is_empty() {
        quote_spanned!(span=> _cs::Resolve::resolve::<#output, _>(#future))
    } else {
        quote_spanned! {span=> {
            #prepared
            #call.hold(#caller, #input, move |#caller, #input| _cs::Resolve::resolve_held::<#output, _>(#future))
        }}
    };
    let def = definition(route);
    // A `match`, since a `?` would cost each route its own instance of `Try`.
    let defined = quote_spanned! {span=>
        _cs::define::<__S, #caller_type, #guard_types, #declaring>(&#def, |#call, #caller, #guards| match #read {
            _cs::Ok(#input) => #start,
            _cs::Err(#stop) => _cs::Err(#stop),
        })
    };
    options.around.iter().fold(
        defined,
        |defined, wrapper| quote!(<#wrapper as _cs::Wraps<__S, #failure, true>>::wrap(#defined)),
    )
}

/// `A, B` as `(A, (B, ()))`.
fn nested(items: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    let items: Vec<_> = items.into_iter().collect();
    items.iter().rfold(quote!(()), |rest, item| quote!((#item, #rest)))
}

/// What the resolver is called with.
struct Arguments {
    /// A pattern for each of the route's guards.
    guards: Vec<TokenStream>,
    /// For a resolver that starts later, statements that take its arguments from the call now.
    prepared: TokenStream,
    all: Vec<TokenStream>,
}

impl Arguments {
    fn of(route: &Route) -> Self {
        let (call, caller) = (local("call"), local("caller"));
        let is_required = route.caller().is_some_and(|(_, required)| required);
        let mut guards = vec![quote!(_); route.options.guards.len()];
        let (mut prepared, mut all) = (TokenStream::new(), Vec::new());
        for (index, Param { ty, kind }) in route.params.iter().enumerate() {
            let here = |mut name: Ident| {
                name.set_span(name.span().located_at(type_span(ty)));
                name.into_token_stream()
            };
            let mut taken = |value: TokenStream| {
                if route.options.around.is_empty() {
                    return value;
                }
                let name = local(&format!("argument{index}"));
                prepared.extend(quote!(let #name = #value;));
                here(name)
            };
            all.push(match kind {
                Kind::Input | Kind::NoInput => here(local("input")),
                Kind::OptionalCaller(_) if is_required => quote!(_cs::Some(#caller)),
                Kind::Caller | Kind::OptionalCaller(_) => here(caller.clone()),
                Kind::State(_) => taken(quote_spanned!(generated_at(ty)=> #call.state())),
                Kind::Events(_) => taken(quote_spanned!(generated_at(ty)=> #call.events())),
                Kind::Files(part, _) => {
                    taken(quote_spanned!(generated_at(ty)=> #call.files(#part)))
                }
                Kind::Guard(_) => {
                    let guard = local(&format!("guard{index}"));
                    guards.push(guard.to_token_stream());
                    here(guard)
                }
            });
        }
        Self { guards, prepared, all }
    }
}
