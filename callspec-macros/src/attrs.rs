//! Reading the attributes that all the macros care about.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token};

pub fn named<'a>(attrs: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    attrs.iter().filter(move |attr| attr.path().is_ident(name))
}

/// The `cfg` attributes, to repeat on whatever is generated for their item.
pub fn cfgs(attrs: &[Attribute]) -> TokenStream {
    named(attrs, "cfg").map(ToTokens::to_token_stream).collect()
}

/// The condition of a `cfg_attr`, and the attributes behind it.
pub fn behind_cfg_attr(attr: &Meta) -> Option<(TokenStream, Punctuated<Meta, Token![,]>)> {
    let list = attr.require_list().ok().filter(|list| list.path.is_ident("cfg_attr"))?;
    let is_comma = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ',');
    let mut tokens = list.tokens.clone().into_iter();
    let condition = tokens.by_ref().take_while(|token| !is_comma(token)).collect();
    Some((condition, Punctuated::parse_terminated.parse2(tokens.collect()).ok()?))
}

/// An expression for the whole doc comment, if there is one.
pub fn doc(attrs: &[Attribute]) -> Option<TokenStream> {
    let value = |attr: &Attribute| match &attr.meta {
        Meta::NameValue(pair) => Some(pair.value.clone()),
        _ => None,
    };
    let lines: Vec<Expr> = named(attrs, "doc").filter_map(value).collect();
    let text = |line: &Expr| match line {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    };
    match lines.iter().map(text).collect::<Option<Vec<_>>>() {
        _ if lines.is_empty() => None,
        Some(texts) => Some(texts.join("\n").into_token_stream()),
        // Such as `#[doc = include_str!("order.md")]`.
        None => Some(quote!(::core::concat!(#(#lines, "\n"),*))),
    }
}
