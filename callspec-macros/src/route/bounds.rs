//! What a route needs from the state with which it is mounted. The runtime's `pipeline/probe.rs`
//! explains the constants in these bounds.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;

use super::advice::{self, Suspicion};
use super::expand::generated_at;
use super::model::Route;
use super::params::Kind;

pub fn bounds(route: &Route) -> TokenStream {
    let Route { failure, options, .. } = route;
    let user = route.caller().into_iter().map(|(user, _)| user);
    let states = route.states();
    let likely_state = route.states().next().map_or_else(|| quote!(()), ToTokens::to_token_stream);
    let guard = |guard: &Type, suspicion: Option<&Suspicion>| {
        let probed = probe_guard(route, guard, &likely_state, suspicion);
        quote!(#guard: _cs::Guard<__S, #failure, { #probed }>,)
    };
    let listed = options.guards.iter().map(|ty| guard(ty, advice::on_guard(ty, options).as_ref()));
    let taken = route.params.iter().filter_map(|param| match &param.kind {
        Kind::Guard(suspicion) => Some(guard(&param.ty, suspicion.as_ref())),
        _ => None,
    });
    let wrappers = options.around.iter().map(|wrapper| {
        let probed = quote_spanned! {generated_at(wrapper)=>
            use _cs::Unknown as _;
            _cs::declared::<#wrapper, #failure, _, _>((_cs::Probe::<#wrapper, #likely_state>::WRAPPER_REJECTION, ()))
        };
        quote!(#wrapper: _cs::Wraps<__S, #failure, { #probed }>,)
    });
    quote! {
        #(#user: _cs::Authenticate<__S>,)*
        #(#states: _cs::FromRef<__S>,)*
        #(#listed)*
        #(#taken)*
        #(#wrappers)*
    }
}

fn probe_guard(
    Route { failure, .. }: &Route,
    guard: &Type,
    likely_state: &TokenStream,
    suspicion: Option<&Suspicion>,
) -> TokenStream {
    let span = generated_at(guard);
    let kind = match suspicion {
        Some(_) => quote_spanned!(span=> _cs::Suspect),
        None => quote_spanned!(span=> _cs::Probe::<#guard, ()>::KIND),
    };
    let answers = quote_spanned!(span=> (_cs::Probe::<#guard, #likely_state>::REJECTION, #kind));
    let Some(Suspicion::Advised { problem, fix }) = suspicion else {
        return quote_spanned!(span=> use _cs::Unknown as _; _cs::declared::<#guard, #failure, _, _>(#answers));
    };
    // The same check, behind a trait that has this parameter's own message.
    quote_spanned! {span=>
        use _cs::Unknown as _;
        #[diagnostic::on_unimplemented(message = #problem, label = #fix)]
        trait __Usable<__G, __F, __State> {}
        #[diagnostic::do_not_recommend]
        impl<__G, __F, __State, __A: _cs::Answers<__G, __F, __State>> __Usable<__G, __F, __State> for __A {}
        const fn __usable<__G, __F, __State>(_: &impl __Usable<__G, __F, __State>) -> _cs::bool { true }
        __usable::<#guard, #failure, _>(&#answers)
    }
}
