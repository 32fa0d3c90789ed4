//! Reading an error back from a reply, for the Rust client.
//!
//! Cargo features are shared, so a crate that only serves may find `client` turned on by another.
//! Nothing emitted here may then fail to compile. Each need is a bound under `for<'a>`, which is no
//! error where it does not hold: the type just lacks the implementation.
//!
//! An error's attributes were written for sending it. `__Sent` is a copy of the type on which they
//! are turned around, so that it reads what the server writes.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Field, Fields, LitStr, Meta, MetaNameValue, Token, parse_quote};

use super::data::{self, set_options};
use super::model::{Data, Error};
use crate::attrs;
use crate::names::local;

/// `None` without the `client` feature, and for data that can never be read.
pub fn decode(error: &Error) -> Option<TokenStream> {
    if !cfg!(feature = "client") {
        return None;
    }
    let mut copy = data::copy(error, "__Sent");
    let Needs { mut bounds, items, .. } = Needs::of(&mut copy)?;
    let (name, asked, data) = (&error.item.ident, local("code"), local("data"));
    if data::serde_options(&copy.attrs).iter().any(is_bare_default) {
        bounds.extend(quote!(for<'__a> #name: _cs::Default,));
    }
    let copy = data::has_data(error).then(|| {
        let (remote, bounds) = (name.to_string(), bounds.to_string());
        quote! {
            #[derive(_cs::serde::Deserialize)]
            #[serde(crate = "_cs::serde", remote = #remote, bound = #bounds)]
            #[allow(dead_code, private_interfaces, clippy::enum_variant_names)]
            #copy
        }
    });
    // Fields with no data are a mistake that has already been reported.
    let codes = error.codes.iter().filter(|code| code.data != Data::None || code.fields.is_empty());
    let arms = codes.map(|code| {
        let (pattern, text) = (code.pattern(), &code.code);
        code.under_cfg(match (code.data, &code.variant) {
            (Data::None, _) => quote!(#text => _cs::no_data(#data, #pattern {}),),
            (_, None) => quote!(#text => __Sent::deserialize(#data),),
            _ => quote!(#text => __Sent::deserialize(_cs::tagged(#text, #data)),),
        })
    });
    Some(quote! {
        #items
        #copy
        impl _cs::Decode for #name where #bounds {
            const KNOWN: &'static [_cs::ErrorCode] = <Self as _cs::DomainError>::CODES;

            fn decode<'__de, __D: _cs::serde::Deserializer<'__de>>(#asked: &_cs::str, #data: __D) -> _cs::Result<Self, __D::Error> {
                match #asked { #(#arms)* _ => _cs::unreadable(#data) }
            }
        }
    })
}

/// What reading the fields takes.
#[derive(Default)]
struct Needs {
    bounds: TokenStream,
    /// The aliases and functions that the bounds and the copy name.
    items: TokenStream,
    fields_seen: usize,
}

impl Needs {
    /// Also turns the attributes of `copy` around.
    fn of(copy: &mut DeriveInput) -> Option<Self> {
        data::retain_attrs(copy, |name| matches!(name, "serde" | "cfg"));
        turn_around(&mut copy.attrs);
        let mut needs = Self::default();
        match &mut copy.data {
            syn::Data::Struct(data) => {
                data.fields.iter_mut().try_for_each(|field| needs.add(field, &[]))?;
            }
            syn::Data::Enum(data) => {
                for syn::Variant { attrs, fields, .. } in &mut data.variants {
                    turn_around(attrs);
                    move_reader_to_field(attrs, fields)?;
                    fields.iter_mut().try_for_each(|field| needs.add(field, attrs))?;
                }
            }
            syn::Data::Union(_) => {}
        }
        Some(needs)
    }

    fn add(&mut self, field: &mut Field, of_variant: &[Attribute]) -> Option<()> {
        self.fields_seen += 1;
        turn_around(&mut field.attrs);
        let mut options = data::serde_options(&field.attrs);
        let has = |name: &str| options.iter().any(|option| option.path().is_ident(name));
        let is_read = !(has("skip") || has("skip_serializing") || has("skip_deserializing"));
        let may_be_absent = has("skip_serializing_if") && field.ident.is_some() && !has("flatten");
        let (has_default, has_reader) = (has("default"), has("with") || has("deserialize_with"));
        if is_read && field.ty.to_token_stream().to_string().contains('&') {
            return None;
        }

        let conditions = attrs::named(of_variant, "cfg").chain(attrs::named(&field.attrs, "cfg"));
        let conditions: Vec<Meta> = conditions.filter_map(|cfg| cfg.parse_args().ok()).collect();
        let ty = self.nameable(field, &conditions);
        if is_read && !has_reader {
            self.bounds.extend(quote!(for<'__a> #ty: _cs::serde::Deserialize<'__a>,));
        }
        if !has_default && (!is_read || may_be_absent) {
            self.bounds.extend(quote!(for<'__a> #ty: _cs::Default,));
            options.push(parse_quote!(default));
        }
        if is_read {
            options.iter_mut().for_each(|option| self.guard_module(option, field, &conditions));
        } else {
            options.retain(|option| option.path().is_ident("default"));
            options.push(parse_quote!(skip));
        }
        set_options(&mut field.attrs, &options);
        Some(())
    }

    /// The field's type, or an alias where a bound could not name it. A bound cannot be under `cfg`,
    /// and `$crate` does not survive in the string that serde takes.
    fn nameable(&mut self, Field { ty, .. }: &Field, conditions: &[Meta]) -> TokenStream {
        if conditions.is_empty() && !ty.to_token_stream().to_string().contains('$') {
            return ty.to_token_stream();
        }
        let alias = format_ident!("__Field{}", self.fields_seen);
        self.items.extend(quote! {
            #[cfg(all(#(#conditions),*))] type #alias = #ty;
            #[cfg(not(all(#(#conditions),*)))] type #alias = ();
        });
        alias.into_token_stream()
    }

    /// The module of `with` need not have a `deserialize`. If it has, that hides the fallback.
    fn guard_module(&mut self, option: &mut Meta, Field { ty, .. }: &Field, conditions: &[Meta]) {
        let Some(module) = module_of(option) else { return };
        let (function, data) = (format_ident!("__read_field{}", self.fields_seen), local("data"));
        self.items.extend(quote! {
            #(#[cfg(#conditions)])*
            #[allow(unused_imports)]
            fn #function<'__de, __D: _cs::serde::Deserializer<'__de>>(#data: __D) -> _cs::Result<#ty, __D::Error> {
                use _cs::unreadable as deserialize;
                { use #module::*; deserialize(#data) }
            }
        });
        let function = function.to_string();
        *option = parse_quote!(deserialize_with = #function);
    }
}

fn is_bare_default(option: &Meta) -> bool {
    matches!(option, Meta::Path(path) if path.is_ident("default"))
}

/// On a variant with one unnamed field, `with` means the same as on that field, where it can be
/// guarded. `None` for any other variant that has it.
fn move_reader_to_field(of_variant: &mut Vec<Attribute>, fields: &mut Fields) -> Option<()> {
    for option in data::take_options(of_variant, &["with"]) {
        let field = fields.iter_mut().next().filter(|field| field.ident.is_none())?;
        field.attrs.push(parse_quote!(#[serde(#option)]));
    }
    Some(())
}

/// The path of `with = ".."`, if it is spelled like a module and not like a type.
fn module_of(option: &Meta) -> Option<syn::Path> {
    let pair = option.require_name_value().ok().filter(|pair| pair.path.is_ident("with"))?;
    let text: LitStr = syn::parse2(pair.value.to_token_stream()).ok()?;
    let path = text.parse_with(syn::Path::parse_mod_style).ok()?;
    path.segments.last()?.ident.to_string().starts_with(char::is_lowercase).then_some(path)
}

/// Reads under the names that are written, and takes fields that a newer server has added.
fn turn_around(attrs: &mut Vec<Attribute>) {
    let turned = data::serde_options(attrs).into_iter().filter_map(|option| {
        match (option.path().get_ident().map(Ident::to_string).as_deref(), &option) {
            (Some("deny_unknown_fields" | "bound" | "borrow"), _) => None,
            (_, Meta::List(list)) => {
                let sides = Punctuated::<MetaNameValue, Token![,]>::parse_terminated;
                let mut sides = list.parse_args_with(sides).ok()?.into_iter();
                let written = sides.find(|side| side.path.is_ident("serialize"))?;
                Some(MetaNameValue { path: list.path.clone(), ..written }.into())
            }
            _ => Some(option),
        }
    });
    set_options(attrs, &turned.collect::<Vec<_>>());
}
