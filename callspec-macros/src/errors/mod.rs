//! `#[derive(Errors)]` and `define_errors!`.
//!
//! The derive does the work for both. `define_errors!` only puts a hidden twin of it on each struct
//! and enum, because a derive sees its input after `cfg` and `cfg_attr`, and other macros do not.

mod copy;
mod decode;
mod define;
mod encode;
mod expand;
mod fault;
mod marks;
mod model;
mod read;
mod union;

use proc_macro2::TokenStream;
use quote::quote;

use crate::mistakes::Mistakes;
pub use define::expand as define;
pub use model::Origin;

pub fn derive(input: TokenStream, origin: Origin) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let item = mistakes.keep(syn::parse2(input));
    let error = item.and_then(|item| read::error(item, origin, &mut mistakes));
    let items = error.as_ref().map(expand::error);
    quote!(#mistakes #items)
}
