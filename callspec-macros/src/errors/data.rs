//! The data of errors: how it is written and described.
//!
//! Both are derived on a private copy of the type, `__Data`, through serde's `remote`. So the
//! user's attributes work as usual, while the user's own type is free to derive anything or nothing.
//! The copy of a set is an enum tagged by the codes, and the runtime takes that tag off.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Meta, Token, Visibility, parse_quote};

use super::model::{Code, Data, Error};
use crate::attrs;
use crate::names::local;

/// These would change the tag, which is the code.
const TAG_OPTIONS: [&str; 5] = ["rename", "tag", "content", "untagged", "other"];

/// Visits the attributes of the type, and those of each variant and field.
pub fn each_attrs(item: &mut DeriveInput, mut visit: impl FnMut(&mut Vec<Attribute>)) {
    visit(&mut item.attrs);
    match &mut item.data {
        syn::Data::Struct(data) => data.fields.iter_mut().for_each(|field| visit(&mut field.attrs)),
        syn::Data::Enum(data) => {
            for variant in &mut data.variants {
                visit(&mut variant.attrs);
                variant.fields.iter_mut().for_each(|field| visit(&mut field.attrs));
            }
        }
        syn::Data::Union(_) => {}
    }
}

/// Keeps the attributes, at any depth, whose name passes the test.
pub fn retain_attrs(item: &mut DeriveInput, keep: impl Fn(&str) -> bool) {
    each_attrs(item, |attrs| attrs.retain(|attr| keep(&attr.path().to_token_stream().to_string())));
}

pub fn serde_options(attrs: &[Attribute]) -> Vec<Meta> {
    let lists = attrs::named(attrs, "serde")
        .map(|attr| attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated));
    lists.flatten().flatten().collect()
}

pub fn set_options(attrs: &mut Vec<Attribute>, options: &[Meta]) {
    attrs.retain(|attr| !attr.path().is_ident("serde"));
    attrs.extend((!options.is_empty()).then(|| parse_quote!(#[serde(#(#options),*)])));
}

/// Removes the serde options of these names, and gives them back.
pub fn take_options(attrs: &mut Vec<Attribute>, names: &[&str]) -> Vec<Meta> {
    let is_named = |option: &Meta| names.iter().any(|name| option.path().is_ident(name));
    let (taken, kept): (Vec<_>, Vec<_>) = serde_options(attrs).into_iter().partition(is_named);
    set_options(attrs, &kept);
    taken
}

/// The doc comment describes the code, and not its data.
fn keep_for_copy(attrs: &mut Vec<Attribute>) {
    attrs.retain(|attr| !attr.path().is_ident("doc"));
    take_options(attrs, &TAG_OPTIONS);
}

pub fn has_data(error: &Error) -> bool {
    error.codes.iter().any(|code| code.data != Data::None)
}

/// A private type of the same form, with only the attributes that describe the data.
pub fn copy(error: &Error, name: &str) -> DeriveInput {
    let mut copy = error.item.clone();
    retain_attrs(&mut copy, |name| matches!(name, "serde" | "schemars" | "doc" | "cfg"));
    keep_for_copy(&mut copy.attrs);
    (copy.ident, copy.vis) = (Ident::new(name, Span::call_site()), Visibility::Inherited);
    if let syn::Data::Enum(data) = &mut copy.data {
        for (variant, Code { code, data, .. }) in data.variants.iter_mut().zip(&error.codes) {
            keep_for_copy(&mut variant.attrs);
            variant.attrs.push(if *data == Data::None {
                parse_quote!(#[serde(skip)])
            } else {
                parse_quote!(#[serde(rename = #code)])
            });
            variant.discriminant = None;
        }
    }
    copy
}

pub fn mirror(error: &Error) -> Option<TokenStream> {
    if !has_data(error) {
        return None;
    }
    let (name, mut copy) = (&error.item.ident, copy(error, "__Data"));
    // It changes nothing that is written, and schemars would want the copy to be `Default`.
    take_options(&mut copy.attrs, &["default"]);
    let (remote, serializer) = (name.to_string(), local("serializer"));
    Some(quote! {
        #[derive(_cs::serde::Serialize, _cs::schemars::JsonSchema)]
        #[serde(crate = "_cs::serde", remote = #remote)]
        #[schemars(crate = "_cs::schemars", inline)]
        #[allow(dead_code, private_interfaces, clippy::enum_variant_names)]
        #copy

        impl _cs::HasData for #name {
            fn serialize<__S: _cs::serde::Serializer>(&self, #serializer: __S) -> _cs::Result<__S::Ok, __S::Error> {
                __Data::serialize(self, #serializer)
            }
        }
    })
}

/// The variant of `Data` for a code that has some.
pub fn schema(code: &Code, kind: &TokenStream) -> TokenStream {
    let (generator, text, optional) = (local("generator"), &code.code, code.data == Data::Optional);
    let tag = if code.variant.is_some() { quote!(_cs::Some(#text)) } else { quote!(_cs::None) };
    quote!(#kind(|#generator| _cs::data_schema::<__Data>(#generator, #tag, #optional)))
}

/// `Fault::write`, unless its default will do.
pub fn write(error: &Error) -> Option<TokenStream> {
    let reply = local("reply");
    let arms = error.codes.iter().map(|code| {
        let pattern = code.pattern();
        let write = if code.variant.is_some() {
            quote!(#reply.data_of_variant(self))
        } else {
            quote!(#reply.data_of(self))
        };
        let absent = (code.data == Data::Optional)
            .then(|| code.under_cfg(quote!(#pattern(_cs::None) => _cs::Ok(()),)));
        let present = code.under_cfg(if code.data == Data::None {
            quote!(#pattern { .. } => _cs::Ok(()),)
        } else {
            quote!(#pattern { .. } => #write,)
        });
        quote!(#absent #present)
    });
    has_data(error).then(|| {
        quote! {
            fn write(&self, #reply: &mut _cs::Envelope) -> _cs::Result<(), _cs::Internal> { match *self { #(#arms)* } }
        }
    })
}
