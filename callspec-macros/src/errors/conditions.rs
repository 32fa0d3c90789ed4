//! Settling `cfg_attr` before an error is read.
//!
//! A macro cannot tell whether a condition holds, yet the attributes behind one may change a code or
//! its data. So the type is read once for each outcome, under a plain `cfg` that picks among them.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Meta, Token, parse_quote};

use super::data::each_attrs;

/// Each condition doubles the work.
const MAX_FORMS: usize = 256;

/// The forms of `item`, none of which has a `cfg_attr`.
pub fn forms(item: DeriveInput) -> syn::Result<Vec<DeriveInput>> {
    let (mut open, mut settled) = (vec![item], Vec::new());
    while let Some(mut item) = open.pop() {
        let mut first = None;
        each_attrs(&mut item, |attrs| {
            first = first.take().or_else(|| attrs.iter().find_map(split))
        });
        let Some((condition, _)) = first else {
            settled.push(item);
            continue;
        };
        if open.len() + settled.len() + 2 > MAX_FORMS {
            let fix = "an error can have up to 8 different `cfg_attr` conditions: split it";
            return Err(syn::Error::new_spanned(item.ident, fix));
        }
        open.extend([false, true].map(|holds| assume(item.clone(), &condition, holds)));
    }
    Ok(settled)
}

/// The condition of a `cfg_attr`, and the attributes behind it.
fn split(attr: &Attribute) -> Option<(TokenStream, Punctuated<Meta, Token![,]>)> {
    let list = attr.meta.require_list().ok().filter(|list| list.path.is_ident("cfg_attr"))?;
    let is_comma = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ',');
    let mut tokens = list.tokens.clone().into_iter();
    let condition = tokens.by_ref().take_while(|token| !is_comma(token)).collect();
    Some((condition, Punctuated::parse_terminated.parse2(tokens.collect()).ok()?))
}

fn assume(mut item: DeriveInput, condition: &TokenStream, holds: bool) -> DeriveInput {
    let settle = |attr: Attribute| match split(&attr) {
        Some((its, behind)) if its.to_string() == condition.to_string() => {
            behind.into_iter().filter(|_| holds).map(|meta| Attribute { meta, ..attr }).collect()
        }
        _ => vec![attr],
    };
    each_attrs(&mut item, |attrs| *attrs = attrs.drain(..).flat_map(settle).collect());
    let cfg = if holds {
        parse_quote!(#[cfg(#condition)])
    } else {
        parse_quote!(#[cfg(not(#condition))])
    };
    item.attrs.insert(0, cfg);
    item
}
