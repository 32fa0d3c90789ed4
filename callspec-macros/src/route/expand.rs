//! Emitting a route: its function, its failure enum, and the glue that serves it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::ext::IdentExt;

use super::model::{Kind, Param, Route};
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
    items(route, &route.function, |name| {
        quote! {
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
    let contract = quote! {
        _cs::if_client! {
            _cs::contract! {
                #name = #wire_name,
                input(#input), output(#output), failure(#failure), errors(#(#errors),*),
                headers(), events(), files()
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
        #[allow(missing_debug_implementations)]
        #vis struct #name;
        #definition
    }
}

/// What the route needs from the state with which it is mounted.
fn bounds(route: &Route) -> TokenStream {
    let failure = &route.failure;
    let user = route.caller().into_iter().map(|(user, _)| user);
    let states = route.states();
    let likely_state = route.states().next().map_or_else(|| quote!(()), ToTokens::to_token_stream);
    let guards = route.guards().map(|guard| {
        let probed = quote_spanned! {generated_at(guard)=>
            use _cs::Unknown as _;
            _cs::declared::<#guard, #failure, _, _>((_cs::Probe::<#guard, #likely_state>::REJECTION, _cs::Probe::<#guard, ()>::KIND))
        };
        quote!(#guard: _cs::Guard<__S, #failure, { #probed }>,)
    });
    quote!(#(#user: _cs::Authenticate<__S>,)* #(#states: _cs::FromRef<__S>,)* #(#guards)*)
}

/// Errors underline the type, while lints still know that the code is generated.
fn generated_at(ty: &Type) -> Span {
    Span::call_site().located_at(type_span(ty))
}

fn definition(route: &Route) -> TokenStream {
    let Route { name, output, options, function, .. } = route;
    let (path, codes) = (format!("::{}", function.sig.ident), options.declared.codes());
    let access = match route.caller() {
        None => None,
        Some((_, false)) => Some(quote!(_cs::Access::Optional)),
        Some((_, true)) => Some(quote!(_cs::Access::Required)),
    };
    let tags = &options.tags;
    let tool = options.mcp.as_ref().map(|tool| {
        let name = tool.name.as_ref().map_or_else(|| name.clone(), syn::LitStr::value);
        let [read_only, destructive, idempotent] = [tool.read_only, tool.destructive, tool.idempotent]
            .map(|hint| hint.map_or_else(|| quote!(_cs::None), |hint| quote!(_cs::Some(#hint))));
        quote!(_cs::Some(_cs::Tool { name: #name, read_only: #read_only, destructive: #destructive, idempotent: #idempotent }))
    });
    let optional = [
        ("doc", attrs::doc(&function.attrs)),
        ("tags", (!tags.is_empty()).then(|| quote!(&[#(#tags),*]))),
        ("access", access),
        (
            "schemes",
            route.caller().map(|(user, _)| quote!(<#user as _cs::Authenticate<__S>>::SCHEMES)),
        ),
        ("scope", (options.private == Some(true)).then(|| quote!(_cs::Scope::Private))),
        (
            "body_limit",
            options.body_limit.as_ref().map(|limit| quote!(_cs::Some(const { #limit }))),
        ),
        ("cancellable", (options.cancellable == Some(true)).then(|| quote!(true))),
        ("tool", tool),
        ("input", route.input().map(|input| quote!(const { _cs::InputType::of::<#input>() }))),
    ];
    let optional = optional.into_iter().filter_map(|(field, value)| {
        let field = Ident::new(field, Span::call_site());
        value.map(|value| quote!(#field: #value,))
    });
    quote! {
        _cs::RouteDef {
            name: #name,
            function: ::core::concat!(::core::module_path!(), #path),
            #(#optional)*
            output: const { _cs::OutputType::json(_cs::schema::<#output>) },
            errors: #codes,
            .._cs::RouteDef::DEFAULT
        }
    }
}

/// Tells the runtime what the route is, which caller and guards to get, and how to call the resolver.
fn define(route: &Route) -> TokenStream {
    let Route { function, failure, output, .. } = route;
    let (call, caller, input) = (local("call"), local("caller"), local("input"));
    let (caller_type, required) = match route.caller() {
        Some((user, true)) => (quote!(_cs::Auth<#user>), true),
        Some((user, false)) => (quote!(_cs::Option<_cs::Auth<#user>>), false),
        None => (quote!(()), false),
    };

    let (mut guard_types, mut guards, mut arguments) = (quote!(()), quote!(()), Vec::new());
    for (index, Param { ty, kind }) in route.params.iter().enumerate().rev() {
        let here = |mut name: Ident| {
            name.set_span(name.span().located_at(type_span(ty)));
            name.into_token_stream()
        };
        arguments.push(match kind {
            Kind::Input | Kind::NoInput => here(input.clone()),
            Kind::OptionalCaller(_) if required => quote!(_cs::Some(#caller)),
            Kind::Caller | Kind::OptionalCaller(_) => here(caller.clone()),
            Kind::State(_) => quote_spanned!(generated_at(ty)=> #call.state()),
            Kind::Guard => {
                let guard = local(&format!("guard{index}"));
                (guard_types, guards) = (quote!((#ty, #guard_types)), quote!((#guard, #guards)));
                here(guard)
            }
        });
    }
    arguments.reverse();
    // Routes without guards name no enum here, and so share one copy of `define`.
    let declaring = route.guards().next().map_or_else(|| quote!(()), |_| quote!(#failure));
    let read = route.input().map_or_else(|| quote!(no_input()), |ty| quote!(input::<#ty>()));

    // A future that is not `Send` is reported at the resolver's name.
    let (resolver, span) =
        (&function.sig.ident, Span::call_site().located_at(function.sig.ident.span()));
    let mut future = quote_spanned!(span=> #resolver(#(#arguments),*));
    if function.sig.asyncness.is_none() {
        future = quote_spanned!(span=> _cs::ready(#future));
    }
    // A `?` would cost each route its own instance of `Try`.
    let (stop, def) = (local("stop"), definition(route));
    quote_spanned! {span=>
        _cs::define::<__S, #caller_type, #guard_types, #declaring>(&#def, |#call, #caller, #guards| match #call.#read {
            _cs::Ok(#input) => _cs::Resolve::resolve::<#output, _>(#future),
            _cs::Err(#stop) => _cs::Err(#stop),
        })
    }
}
