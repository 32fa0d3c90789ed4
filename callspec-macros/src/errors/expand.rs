//! Emitting the types of `define_errors!`.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::{DeriveInput, Path, Token};

use super::model::{Code, Data, Error, Item, NamedFailure};
use super::{data, decode};
use crate::attrs;
use crate::names::local;

pub fn item(item: &Item, krate: &TokenStream) -> TokenStream {
    match item {
        Item::Error(error) => domain_error(error, krate),
        Item::Failure(failure) => named_failure(failure, krate),
        Item::Broken(item) => definition(item),
    }
}

/// The type as the user wrote it. Its `serde` and `schemars` attributes describe the wire, and stay
/// on it only if the user derives something that reads them.
fn definition(item: &DeriveInput) -> TokenStream {
    let lists = attrs::named(&item.attrs, "derive").filter_map(|attr| {
        attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok()
    });
    let derived: Vec<Path> = lists.flatten().collect();
    let derives = |name: &str| {
        derived.iter().any(|path| path.segments.last().is_some_and(|last| last.ident == name))
    };
    let reads_schemars = derives("JsonSchema");
    let reads_serde = reads_schemars || derives("Serialize") || derives("Deserialize");

    let mut item = item.clone();
    data::retain_attrs(&mut item, |name| match name {
        "serde" => reads_serde,
        "schemars" => reads_schemars,
        _ => true,
    });
    let debug = (!derives("Debug")).then(|| quote!(#[derive(::core::fmt::Debug)]));
    // A code is part of the contract even while no resolver returns it.
    quote!(#debug #[allow(dead_code)] #item)
}

fn domain_error(error: &Error, krate: &TokenStream) -> TokenStream {
    let (name, definition, cfgs) =
        (&error.item.ident, definition(&error.item), attrs::cfgs(&error.item.attrs));
    let f = local("f");
    let per_code = |tokens: fn(&Code) -> TokenStream| {
        error.codes.iter().map(move |code| code.under_cfg(tokens(code)))
    };
    let not_reserved =
        per_code(|Code { code, span, .. }| quote_spanned!(*span=> _cs::check_not_reserved(#code);));
    let entries = per_code(entry);
    let heads = per_code(|code| {
        let (pattern, text, status) =
            (code.pattern(), &code.code, Literal::u16_unsuffixed(code.status));
        quote!(#pattern { .. } => (#text, #status),)
    });
    let (mirror, write, decode) = (data::mirror(error), data::write(error), decode::decode(error));
    quote! {
        #definition

        #cfgs
        const _: () = {
            use #krate::__private as _cs;
            #(#not_reserved)*
            #mirror

            impl _cs::DomainError for #name {
                const CODES: &'static [_cs::ErrorCode] = &[#(#entries),*];
            }
            impl _cs::Fault for #name {
                fn head(&self) -> (&'static _cs::str, _cs::u16) { match *self { #(#heads)* } }
                #write
            }
            #decode
            impl _cs::Display for #name {
                fn fmt(&self, #f: &mut _cs::Formatter<'_>) -> _cs::Written { _cs::describe(self, #f) }
            }
            impl _cs::Error for #name {}
            impl _cs::IntoResponse for #name {
                fn into_response(self) -> _cs::Response { _cs::respond(&self) }
            }
        };
    }
}

fn entry(code: &Code) -> TokenStream {
    let (text, status) = (&code.code, Literal::u16_unsuffixed(code.status));
    let doc = attrs::doc(&code.attrs).unwrap_or_else(|| "".into_token_stream());
    let data = match code.data {
        Data::None => quote!(None),
        Data::Required => data::schema(code, &quote!(Required)),
        Data::Optional => data::schema(code, &quote!(Optional)),
    };
    quote!(_cs::ErrorCode { code: #text, status: #status, doc: #doc, data: _cs::Data::#data })
}

fn named_failure(
    NamedFailure { attrs, vis, name, declared }: &NamedFailure,
    krate: &TokenStream,
) -> TokenStream {
    let types = declared.members.iter().map(|member| &member.ty);
    let impls = quote! {
        impl<__F: _cs::Lifts> _cs::DeclaredOn<__F> for #name where #(#types: _cs::DeclaredOn<__F>,)* {
            fn declare(self) -> __F { self.widen() }
        }
        impl _cs::IntoResponse for #name {
            fn into_response(self) -> _cs::Response { _cs::respond(_cs::fault(&self)) }
        }
    };
    let definition =
        declared.definition(krate, &quote!(#(#attrs)* #vis enum #name: Listed), &impls);
    let cfgs = attrs::cfgs(attrs);
    quote!(#cfgs #definition)
}

impl Code {
    /// The path of its constructor.
    pub fn pattern(&self) -> TokenStream {
        self.variant.as_ref().map_or_else(|| quote!(Self), |variant| quote!(Self::#variant))
    }

    /// Keeps `tokens` only where its variant is compiled.
    pub fn under_cfg(&self, tokens: TokenStream) -> TokenStream {
        let cfgs = self.variant.as_ref().map(|_| attrs::cfgs(&self.attrs));
        quote!(#cfgs #tokens)
    }
}
