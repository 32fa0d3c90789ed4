//! The items of `define_errors!`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Meta, Path, Token, Visibility};

use super::union::Union;
use crate::attrs;
use crate::mistakes::Mistakes;

/// The input starts with the path of the runtime crate.
pub fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let krate: TokenStream = input.next().into_iter().collect();
    let (mut mistakes, mut items) = (Mistakes::default(), TokenStream::new());
    let parser = |input: ParseStream<'_>| {
        while !input.is_empty() {
            items.extend(item(input, &krate, &mut mistakes)?);
        }
        Ok(())
    };
    let parsed = parser.parse2(input.collect());
    mistakes.keep(parsed);
    quote!(#mistakes #items)
}

fn item(
    input: ParseStream<'_>,
    krate: &TokenStream,
    mistakes: &mut Mistakes,
) -> syn::Result<TokenStream> {
    let ahead = input.fork();
    ahead.call(Attribute::parse_outer)?;
    ahead.parse::<Visibility>()?;
    if ahead.peek(Token![type]) {
        Ok(Union::read(input, mistakes)?.expand(krate))
    } else if ahead.peek(Token![struct]) || ahead.peek(Token![enum]) {
        Ok(error(&input.parse()?, krate))
    } else {
        Err(ahead.error("expected a `struct` (one code), an `enum` (a set of codes) or a `type` (a union of errors)"))
    }
}

fn error(item: &DeriveInput, krate: &TokenStream) -> TokenStream {
    let own_debug: Vec<_> = item.attrs.iter().flat_map(|attr| derives_debug(&attr.meta)).collect();
    // A code is part of the contract even while no resolver returns it.
    quote! {
        #[derive(#krate::__private::DeclaredErrors)]
        #[callspec(crate = #krate)]
        #[cfg_attr(not(any(#(#own_debug),*)), derive(::core::fmt::Debug))]
        #[allow(dead_code)]
        #item
    }
}

/// Each `cfg` condition under which this attribute derives `Debug`.
fn derives_debug(attr: &Meta) -> Vec<TokenStream> {
    if let Some((condition, behind)) = attrs::behind_cfg_attr(attr) {
        let inner = behind.iter().flat_map(derives_debug);
        return inner.map(|inner| quote!(all(#condition, #inner))).collect();
    }
    let list = attr.require_list().ok().filter(|list| list.path.is_ident("derive"));
    let paths = list.and_then(|list| {
        list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok()
    });
    let is_debug = |path: &Path| path.segments.last().is_some_and(|last| last.ident == "Debug");
    paths.into_iter().flatten().filter(is_debug).map(|_| quote!(true)).collect()
}
