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
use syn::{
    Attribute, DeriveInput, Field, Fields, GenericArgument, LitStr, Meta, MetaNameValue, Path,
    PathArguments, Token, parse_quote,
};

use super::copy::{self, options, set_options};
use super::model::{Data, Error};
use crate::names::local;

/// `None` for data that can never be read.
pub fn decode(error: &Error) -> Option<TokenStream> {
    let mut copy = copy::of(error, "__Sent", &["serde"]);
    let Needs { bounds, readers } = Needs::of(error, &mut copy)?;
    let (name, asked, data) = (&error.item.ident, local("code"), local("data"));
    let aliases = aliases(error);
    let copy = error.has_data().then(|| {
        let (remote, bounds) = (name.to_string(), bounds.to_string());
        quote! {
            #[derive(_cs::serde::Deserialize)]
            #[serde(crate = "_cs::serde", remote = #remote, bound = #bounds)]
            #copy
        }
    });
    let arms = error.codes().map(|(case, code)| {
        let (path, text, skipped) = (case.path(), &code.text, case.fields.members());
        match (code.data, &case.variant) {
            (Data::None, _) => {
                quote!(#text => _cs::no_data(#data, #path { #(#skipped: _cs::Default::default()),* }),)
            }
            (_, None) => quote!(#text => __Sent::deserialize(#data),),
            _ => quote!(#text => __Sent::deserialize(_cs::tagged(#text, #data)),),
        }
    });
    let (held, inner) = (error.held().map(|(_, ty)| ty), local("inner"));
    let held_arms = error.held().map(|(case, ty)| {
        let value = case.around(&inner);
        quote!(_ if _cs::knows::<#ty>(#asked) => <#ty as _cs::Decode>::decode(#asked, #data).map(|#inner| #value),)
    });
    Some(quote! {
        _cs::if_client! {
            #aliases
            #readers
            #copy
            impl _cs::Decode for #name where #bounds #(for<'__a> #held: _cs::Decode,)* {
                const KNOWN: &'static [_cs::ErrorCode] = <Self as _cs::DomainError>::CODES;

                fn decode<'__de, __D: _cs::serde::Deserializer<'__de>>(#asked: &_cs::str, #data: __D) -> _cs::Result<Self, __D::Error> {
                    match #asked { #(#arms)* #(#held_arms)* _ => _cs::unreadable(#data) }
                }
            }
        }
    })
}

/// A name for the type of each field of a domain error. serde takes bounds as a string, in which
/// neither `$crate` nor `Self` would keep its meaning.
fn aliases(error: &Error) -> TokenStream {
    let cases = error.cases.iter().enumerate().filter(|(_, case)| case.code().is_some());
    let aliases = cases.flat_map(|(index, case)| {
        case.fields.iter().enumerate().map(move |(position, field)| {
            let (alias, ty) = (alias(index, position), copy::without_self(&field.ty, error));
            quote!(type #alias = #ty;)
        })
    });
    aliases.collect()
}

/// By the positions of the case and of the field.
fn alias(case: usize, field: usize) -> Ident {
    format_ident!("__Field{case}_{field}")
}

/// What reading the fields takes.
#[derive(Default)]
struct Needs {
    bounds: TokenStream,
    /// The functions that the copy names.
    readers: TokenStream,
}

impl Needs {
    /// Also turns the attributes of `copy` around.
    fn of(error: &Error, copy: &mut DeriveInput) -> Option<Self> {
        let mut needs = Self::default();
        turn_around(&mut copy.attrs);
        if options(&copy.attrs, "serde").iter().any(is_bare_default) {
            needs.bound(&error.item.ident, quote!(_cs::Default));
        }
        let copies = match &mut copy.data {
            syn::Data::Struct(data) => vec![&mut data.fields],
            syn::Data::Enum(data) => {
                let variants =
                    data.variants.iter_mut().map(|syn::Variant { attrs, fields, .. }| {
                        turn_around(attrs);
                        move_reader_to_field(attrs, fields).map(|()| fields)
                    });
                variants.collect::<Option<_>>()?
            }
            syn::Data::Union(_) => Vec::new(),
        };
        for (index, (case, fields)) in error.cases.iter().zip(copies).enumerate() {
            let aliases = (0..case.fields.len()).map(|position| alias(index, position));
            if case.has_data() {
                aliases.zip(fields).try_for_each(|(ty, field)| needs.add(&ty, field))?;
            } else if case.code().is_some() {
                aliases.for_each(|skipped| needs.bound(&skipped, quote!(_cs::Default)));
            }
        }
        Some(needs)
    }

    fn bound(&mut self, ty: &impl ToTokens, bound: TokenStream) {
        self.bounds.extend(quote!(for<'__a> #ty: #bound,));
    }

    /// `ty` is the alias of the field's type.
    fn add(&mut self, ty: &Ident, field: &mut Field) -> Option<()> {
        turn_around(&mut field.attrs);
        let mut options = options(&field.attrs, "serde");
        let has = |name: &str| options.iter().any(|option| option.path().is_ident(name));
        let is_read = !(has("skip") || has("skip_serializing"));
        let may_be_absent = has("skip_serializing_if") && field.ident.is_some() && !has("flatten");
        let (has_default, has_reader) = (has("default"), has("with") || has("deserialize_with"));
        if is_read && field.ty.to_token_stream().to_string().contains('&') {
            return None;
        }

        if is_read && !has_reader {
            self.bound(ty, quote!(_cs::serde::Deserialize<'__a>));
        }
        if (!has_default && (!is_read || may_be_absent)) || options.iter().any(is_bare_default) {
            self.bound(ty, quote!(_cs::Default));
            options.extend((!has_default).then(|| parse_quote!(default)));
        }
        if is_read {
            options.iter_mut().for_each(|option| self.guard_with(option, ty));
        } else {
            options.retain(|option| option.path().is_ident("default"));
            options.push(parse_quote!(skip));
        }
        set_options(&mut field.attrs, &options);
        Some(())
    }

    /// What `with` names need not have a `deserialize`. Each form gets a fallback, which a real
    /// `deserialize` hides.
    fn guard_with(&mut self, option: &mut Meta, ty: &Ident) {
        let Some(path) = path_of_with(option) else { return };
        if let Some((adapter, reads)) = serde_as(&path) {
            return self.bound(adapter, quote!(#reads<'__a, #ty>));
        }
        let (function, data) = (format_ident!("read{ty}"), local("data"));
        let is_type =
            |segment: &syn::PathSegment| segment.ident.to_string().starts_with(char::is_uppercase);
        let read = if path.segments.last().is_some_and(is_type) {
            quote!(use _cs::Unreadable as _; <#path>::deserialize(#data))
        } else {
            quote!(use _cs::unreadable as deserialize; { use #path::*; deserialize(#data) })
        };
        self.readers.extend(quote! {
            #[allow(non_snake_case, unused_imports)]
            fn #function<'__de, __D: _cs::serde::Deserializer<'__de>>(#data: __D) -> _cs::Result<#ty, __D::Error> { #read }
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
    for option in copy::take_options(of_variant, &["with"]) {
        let field = fields.iter_mut().next().filter(|field| field.ident.is_none())?;
        field.attrs.push(parse_quote!(#[serde(#option)]));
    }
    Some(())
}

fn path_of_with(option: &Meta) -> Option<Path> {
    let pair = option.require_name_value().ok().filter(|pair| pair.path.is_ident("with"))?;
    syn::parse2::<LitStr>(pair.value.to_token_stream()).ok()?.parse().ok()
}

/// `serde_with::As<T>` always has a `deserialize`, which asks for `T: serde_with::DeserializeAs`. This
/// gives that `T` and that trait.
fn serde_as(path: &Path) -> Option<(&GenericArgument, Path)> {
    let last = path.segments.last().filter(|last| last.ident == "As")?;
    let PathArguments::AngleBracketed(list) = &last.arguments else { return None };
    let mut reads = path.clone();
    *reads.segments.last_mut()? = parse_quote!(DeserializeAs);
    Some((
        list.args.first()?,
        if reads.segments.len() > 1 { reads } else { parse_quote!(::serde_with::#reads) },
    ))
}

/// Reads under the names that are written, and takes fields that a newer server has added.
fn turn_around(attrs: &mut Vec<Attribute>) {
    let turned = options(attrs, "serde").into_iter().filter_map(|option| {
        match (option.path().get_ident().map(Ident::to_string).as_deref(), &option) {
            (Some("deny_unknown_fields" | "bound" | "borrow" | "skip_deserializing"), _) => None,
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
