//! `define_errors!`

mod conditions;
mod data;
mod decode;
mod expand;
mod model;
mod parse;

use proc_macro2::TokenStream;
use quote::quote;

use crate::mistakes::Mistakes;

pub fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let krate: TokenStream = input.next().into_iter().collect();
    let mut mistakes = Mistakes::default();
    let items = parse::items(input.collect(), &mut mistakes);
    let items = items.iter().map(|item| expand::item(item, &krate));
    quote!(#mistakes #(#items)*)
}
