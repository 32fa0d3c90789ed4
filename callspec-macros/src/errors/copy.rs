//! A private copy of an error type, on which serde and schemars are derived.
//!
//! Through serde's `remote`, the user's attributes work as usual, while the user's own type is free
//! to derive anything or nothing. In the copy of a set, each variant with data is named by its code.
//! The others lose their fields, so nothing is asked of those, and nothing of them can be sent.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Fields, Meta, Token, Type, Visibility, parse_quote};

use super::model::Error;
use crate::attrs;

/// These would change the tag, which is the code, or the bounds that the macro sets.
const OURS: [&str; 8] =
    ["rename", "tag", "content", "untagged", "other", "bound", "crate", "remote"];

/// These would replace a set, or keep back a variant that is in the contract.
const NOT_ON_A_SET: [&str; 8] = [
    "into",
    "from",
    "try_from",
    "transparent",
    "skip",
    "skip_serializing",
    "skip_deserializing",
    "default",
];

/// The options in each `#[serde(..)]`, or each `#[schemars(..)]`.
pub fn options(attrs: &[Attribute], of: &str) -> Vec<Meta> {
    let lists = attrs::named(attrs, of)
        .map(|attr| attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated));
    lists.flatten().flatten().collect()
}

pub fn has_option(attrs: &[Attribute], of: &str, names: &[&str]) -> bool {
    options(attrs, of).iter().any(|option| is_one_of(option, names))
}

pub fn set_options(attrs: &mut Vec<Attribute>, options: &[Meta]) {
    attrs.retain(|attr| !attr.path().is_ident("serde"));
    attrs.extend((!options.is_empty()).then(|| parse_quote!(#[serde(#(#options),*)])));
}

/// Removes the serde options of these names, and gives them back.
pub fn take_options(attrs: &mut Vec<Attribute>, names: &[&str]) -> Vec<Meta> {
    let (taken, kept): (Vec<_>, Vec<_>) =
        options(attrs, "serde").into_iter().partition(|option| is_one_of(option, names));
    set_options(attrs, &kept);
    taken
}

/// Removes the options of these names for schemars too, which takes most of serde's as its own.
fn drop_options(attrs: &mut Vec<Attribute>, names: &[&str]) {
    take_options(attrs, names);
    for attr in attrs {
        let mut kept = options(std::slice::from_ref(attr), "schemars");
        if kept.extract_if(.., |option| is_one_of(option, names)).count() > 0 {
            *attr = parse_quote!(#[schemars(#(#kept),*)]);
        }
    }
}

fn is_one_of(option: &Meta, names: &[&str]) -> bool {
    names.iter().any(|name| option.path().is_ident(name))
}

/// `keep` names the attributes that the copy's derives read.
pub fn of(error: &Error, name: &str, keep: &[&str]) -> DeriveInput {
    let retain = |attrs: &mut Vec<Attribute>| {
        attrs.retain(|attr| keep.iter().any(|name| attr.path().is_ident(name)));
    };
    let keep_for_case = |attrs: &mut Vec<Attribute>| {
        retain(attrs);
        // Here a doc comment describes the code, and not its data.
        attrs.retain(|attr| !attr.path().is_ident("doc"));
        drop_options(attrs, &OURS);
        if error.is_set() {
            drop_options(attrs, &NOT_ON_A_SET);
        }
    };
    let keep_for_fields = |fields: &mut Fields| {
        for field in fields {
            retain(&mut field.attrs);
            field.ty = without_self(&field.ty, error);
        }
    };

    let mut copy = error.item.clone();
    (copy.ident, copy.vis) = (Ident::new(name, Span::call_site()), Visibility::Inherited);
    keep_for_case(&mut copy.attrs);
    match &mut copy.data {
        syn::Data::Struct(data) => keep_for_fields(&mut data.fields),
        syn::Data::Enum(data) => {
            for (variant, case) in data.variants.iter_mut().zip(&error.cases) {
                let name = &variant.ident;
                match case.code().filter(|_| case.has_data()).map(|code| &code.text) {
                    Some(code) => {
                        keep_for_case(&mut variant.attrs);
                        keep_for_fields(&mut variant.fields);
                        variant.attrs.push(parse_quote!(#[serde(rename = #code)]));
                        variant.discriminant = None;
                    }
                    // serde matches this as `Name { .. }`, which fits a variant of any form.
                    None => *variant = parse_quote!(#[serde(skip)] #name {}),
                }
            }
        }
        syn::Data::Union(_) => {}
    }
    copy
}

/// In the copy, `Self` would mean the copy.
pub fn without_self(ty: &Type, error: &Error) -> Type {
    fn replace(tokens: TokenStream, name: &Ident) -> TokenStream {
        let each = |token| match token {
            TokenTree::Ident(word) if word == "Self" => TokenTree::from(name.clone()),
            TokenTree::Group(old) => crate::names::regroup(&old, replace(old.stream(), name)),
            other => other,
        };
        tokens.into_iter().map(each).collect()
    }
    Type::Verbatim(replace(ty.to_token_stream(), &error.item.ident))
}
