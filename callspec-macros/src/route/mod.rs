//! `#[route]`

mod definition;
mod expand;
mod function;
mod model;
pub mod options;
mod params;
mod rest;

use proc_macro2::TokenStream;
use quote::quote;

use crate::mistakes::Mistakes;
use function::Function;
use model::Route;
use options::Options;

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let options = Options::of_route(options, &mut mistakes);
    let Some(function) = mistakes.keep(Function::parse(item.clone())) else {
        return quote!(#mistakes #item);
    };
    let route = Route::new(function, options, &mut mistakes);
    let items = if mistakes.count() > 0 { expand::stand_in(&route) } else { expand::route(&route) };
    quote!(#mistakes #items)
}
