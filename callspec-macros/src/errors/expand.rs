//! Emitting the implementations for one error type.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::fault::fault;
use super::model::{Code, Error, Kind, Origin};
use super::{decode, encode};
use crate::attrs;
use crate::failure_enum::{check_distinct, joined};
use crate::names::local;

pub fn error(error: &Error) -> TokenStream {
    let (krate, not_reserved) = (&error.krate, not_reserved(error));
    let (has_data, decode) = (encode::has_data(error), decode::decode(error));
    let (domain_error, fault) = (domain_error(error), fault(error));
    let (error_impl, into_response) = (error_impl(error), into_response(error));
    quote! {
        #[allow(dead_code, deprecated, private_bounds, private_interfaces, unreachable_patterns, clippy::enum_variant_names)]
        const _: () = {
            use #krate::__private as _cs;
            #not_reserved
            #has_data
            #domain_error
            #fault
            #error_impl
            #into_response
            #decode
        };
    }
}

fn not_reserved(error: &Error) -> TokenStream {
    let check = |(_, Code { text, span, .. }): (_, &Code)| quote_spanned!(*span=> _cs::check_not_reserved(#text););
    error.codes().filter(|(_, code)| !code.remote).map(check).collect()
}

fn domain_error(error: &Error) -> TokenStream {
    let (name, variant) = (&error.item.ident, local("variant"));
    let entries = error.codes().map(|(case, code)| {
        let (text, status) = (&code.text, Literal::u16_unsuffixed(code.status));
        let doc = attrs::doc(&case.attrs).unwrap_or_else(|| "".into_token_stream());
        let data = encode::data(name, case, code);
        quote!(_cs::ErrorCode { code: #text, status: #status, doc: #doc, data: #data, owner: __OWNER })
    });
    let refuses = error.origin == Origin::Derived
        && error.cases.iter().any(|case| !matches!(case.kind, Kind::Internal));
    let refuses = refuses.then(|| {
        quote!(
            const DERIVES_REFUSALS: _cs::bool = true;
        )
    });
    let sorts = error.cases.iter().any(|case| case.code().is_none()).then(|| {
        quote!(fn declare_as<__F: _cs::FailureEnum>(self, #variant: fn(Self) -> __F) -> __F { _cs::sort(self, #variant) })
    });
    let variants = error.cases.iter().filter_map(|case| Some(case.variant.as_ref()?.to_string()));
    let id = id(name, variants.chain(error.codes().map(|(_, code)| code.text.clone())));
    let held: Vec<_> = error.held().map(|(_, ty)| ty).collect();
    let with_held = (!held.is_empty()).then(|| {
        let checks = check_distinct(&quote!(__MEMBERS), held.iter().copied());
        quote! {
            const __MEMBERS: &[&[_cs::ErrorCode]] = &[__CODES, #(<#held as _cs::DomainError>::CODES),*];
            #checks
        }
    });
    let codes = if held.is_empty() { quote!(__CODES) } else { joined(&quote!(__MEMBERS)) };
    let in_module = format!("::{name}:");
    quote! {
        const __OWNER: &_cs::str = ::core::concat!(::core::module_path!(), #in_module, ::core::line!());
        const __CODES: &[_cs::ErrorCode] = &[#(#entries),*];
        #with_held

        impl _cs::DomainError for #name {
            const CODES: &'static [_cs::ErrorCode] = #codes;
            #refuses
            #sorts
        }
        _cs::findable!(#name, #id);
    }
}

/// 24 bits of an FNV hash, as a type. The runtime's `failure/unions.rs` says why.
pub fn id(name: &Ident, parts: impl Iterator<Item = String>) -> TokenStream {
    let text = parts.fold(name.to_string(), |text, part| text + " " + &part);
    let hash = text
        .bytes()
        .fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (2..8).fold(quote!(()), |rest, group| {
        let bits = (0..4).map(|bit| Literal::u32_unsuffixed((hash >> (4 * group + bit)) & 1));
        quote!(_cs::Bits<#(#bits,)* #rest>)
    })
}

/// A derived error has its own `Display` and `Error`.
fn error_impl(error: &Error) -> Option<TokenStream> {
    let (name, f) = (&error.item.ident, local("f"));
    (error.origin == Origin::Declared).then(|| {
        quote! {
            impl _cs::Display for #name {
                fn fmt(&self, #f: &mut _cs::Formatter<'_>) -> _cs::Written { _cs::describe(self, #f) }
            }
            impl _cs::Error for #name {}
        }
    })
}

fn into_response(error: &Error) -> Option<TokenStream> {
    let (name, value) = (&error.item.ident, local("error"));
    let fault = match error.origin {
        Origin::Declared => quote!(&#value),
        Origin::Derived => quote!(_cs::fault(&_cs::sorted(#value))),
    };
    error.into_response.then(|| {
        quote!(_cs::if_server! { _cs::to_keep_your_own_set_into_response_false!(#name, |#value| #fault); })
    })
}
