//! The macros of `callspec`. They are documented, and meant to be used, through that crate.
//!
//! Each macro reads its input into a model, collects every mistake, and then emits. It emits after
//! a mistake too, so that the code around it compiles and one mistake gives one message.

mod attrs;
mod errors;
mod failure_enum;
mod group;
mod manual;
mod mistakes;
mod names;
mod route;
#[cfg(test)]
mod tests;

use errors::Origin;
use proc_macro::TokenStream;

/// `callspec::define_errors!` calls this with `$crate` in front of its input.
#[doc(hidden)]
#[proc_macro]
pub fn define_errors(input: TokenStream) -> TokenStream {
    errors::define(input.into()).into()
}

/// What `define_errors!` puts on each struct and enum. thiserror's attributes are here to be refused
/// in our own words.
#[doc(hidden)]
#[proc_macro_derive(DeclaredErrors, attributes(callspec, error, serde, schemars, from, source))]
pub fn declared_errors(item: TokenStream) -> TokenStream {
    errors::derive(item.into(), Origin::Declared).into()
}

#[expect(missing_docs, reason = "documented where `callspec` exports it")]
#[proc_macro_derive(Errors, attributes(callspec, serde, schemars))]
pub fn errors(item: TokenStream) -> TokenStream {
    errors::derive(item.into(), Origin::Derived).into()
}

#[expect(missing_docs, reason = "documented where `callspec` exports it")]
#[proc_macro_attribute]
pub fn route(options: TokenStream, item: TokenStream) -> TokenStream {
    route::expand(options.into(), item.into()).into()
}

#[expect(missing_docs, reason = "documented where `callspec` exports it")]
#[proc_macro_attribute]
pub fn group(options: TokenStream, item: TokenStream) -> TokenStream {
    group::expand(options.into(), item.into()).into()
}

/// The text of a page of the manual, for `callspec`'s own documentation.
#[doc(hidden)]
#[proc_macro]
pub fn manual_page(module: TokenStream) -> TokenStream {
    manual::page(module.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
