//! `impl Fault`: what one value of an error type tells the edge.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

use super::model::{Case, Code, Data, Error, Kind};
use crate::names::local;

pub fn fault(error: &Error) -> TokenStream {
    let name = &error.item.ident;
    let mut codes = (0..).map(syn::Index::from);
    let entries = error.cases.iter().map(|case| {
        let path = case.path();
        match &case.kind {
            Kind::Domain(_) => {
                let index = codes.next();
                quote!(#path { .. } => &__CODES[#index],)
            }
            Kind::Builtin(builtin) => quote!(#path { .. } => &_cs::err::#builtin::CODE,),
            Kind::Internal => quote!(#path { .. } => &_cs::Internal::CODE,),
            Kind::Transparent(ty) => pass_on(case, ty, &quote!(entry())),
        }
    });
    // The reference to an enum without variants would still need an arm.
    let value = if error.cases.is_empty() { quote!(*self) } else { quote!(self) };
    let (write, to_builtin, causes) = (write(error), to_builtin(error), causes(error));
    quote! {
        impl _cs::Fault for #name {
            fn entry(&self) -> &'static _cs::ErrorCode { match #value { #(#entries)* } }
            #write
            #to_builtin
            #causes
        }
    }
}

/// The arm of a transparent case, which makes this call on the error that it holds.
fn pass_on(case: &Case, ty: &Type, call: &TokenStream) -> TokenStream {
    let inner = local("inner");
    let pattern = case.around(&inner);
    quote!(#pattern => <#ty as _cs::DomainError>::AS_FAULT(#inner).#call,)
}

/// A `match` for a method of `Fault`. `None` if no case has an arm, so that the default will do.
fn matching(
    error: &Error,
    arm: impl Fn(&Case) -> Option<TokenStream>,
    otherwise: &TokenStream,
) -> Option<TokenStream> {
    let arms: Vec<_> = error.cases.iter().filter_map(arm).collect();
    (!arms.is_empty()).then(|| quote!(match self { #(#arms)* _ => #otherwise }))
}

fn write(error: &Error) -> Option<TokenStream> {
    let reply = local("reply");
    let method = if error.is_set() { quote!(of_set) } else { quote!(of_struct) };
    let with_data = quote!(#reply.#method::<__CHECKED>(self));
    let arm = |case: &Case| {
        let path = case.path();
        Some(match &case.kind {
            Kind::Domain(Code { data: Data::None, .. }) | Kind::Builtin(_) => return None,
            Kind::Domain(Code { data: Data::Required, .. }) => quote!(#path { .. } => #with_data,),
            Kind::Domain(_) => quote!(#path(_cs::Some(_)) => #with_data,),
            Kind::Internal => quote!(#path { .. } => _cs::Err(_cs::copy_of_cause(self)),),
            Kind::Transparent(ty) => pass_on(case, ty, &quote!(write(#reply))),
        })
    };
    let body = matching(error, arm, &quote!(#reply.without_data()))?;
    Some(
        quote!(fn write(&self, #reply: &mut _cs::Envelope) -> _cs::Result<(), _cs::Internal> { #body }),
    )
}

fn to_builtin(error: &Error) -> Option<TokenStream> {
    let arm = |case: &Case| match (&case.kind, case.path()) {
        (Kind::Builtin(builtin), path) => Some(
            quote!(#path { .. } => _cs::Some(_cs::Failure::#builtin(_cs::Default::default())),),
        ),
        (Kind::Transparent(ty), _) => Some(pass_on(case, ty, &quote!(to_builtin()))),
        (Kind::Domain(_) | Kind::Internal, _) => None,
    };
    let body = matching(error, arm, &quote!(_cs::None))?;
    Some(quote!(fn to_builtin(&self) -> _cs::Option<_cs::Failure> { #body }))
}

fn causes(error: &Error) -> Option<TokenStream> {
    let arm = |case: &Case| match &case.kind {
        Kind::Internal if !case.fields.is_empty() => {
            let (path, members) = (case.path(), case.fields.members());
            let names: Vec<_> =
                (0..case.fields.len()).map(|n| local(&format!("field{n}"))).collect();
            Some(
                quote!(#path { #(#members: #names),* } => <[&dyn _cs::Any]>::to_vec(&[#(#names),*]),),
            )
        }
        Kind::Transparent(ty) => Some(pass_on(case, ty, &quote!(with_causes()))),
        _ => None,
    };
    let body = matching(error, arm, &quote!(_cs::Vec::new()))?;
    Some(quote!(fn causes(&self) -> _cs::Vec<&dyn _cs::Any> { #body }))
}
