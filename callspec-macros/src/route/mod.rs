//! `#[route]`

mod advice;
mod bounds;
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
    let Some(mut function) = mistakes.keep(Function::parse(item.clone())) else {
        return quote!(#mistakes #item);
    };
    if let Some(word) = function.mention_of_self() {
        let fix = "move it out of the `impl`, and take shared state as `State(app): State<App>`";
        // An `impl` can hold none of the items that go with a route, so this is all that is emitted.
        mistakes = Mistakes::default();
        mistakes.at(word, format!("a route is a free function: {fix}"));
        function.return_mistake(&mut mistakes);
        return quote!(#[allow(unused)] #function);
    }
    let route = Route::new(function, options, &mut mistakes);
    let items = if mistakes.count() > 0 { expand::stand_in(&route) } else { expand::route(&route) };
    quote!(#mistakes #items)
}
