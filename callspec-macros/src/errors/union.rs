//! A named union: `type CheckoutFailure = OutOfStock | internal(StorageError);`

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Token, Type, Visibility, parenthesized};

use super::expand::id;
use crate::attrs;
use crate::failure_enum::{Declared, joined, spelling};
use crate::mistakes::Mistakes;
use crate::names::local;

pub struct Union {
    attrs: Vec<Attribute>,
    vis: Visibility,
    name: Ident,
    declared: Declared,
}

impl Union {
    pub fn read(input: ParseStream<'_>, mistakes: &mut Mistakes) -> syn::Result<Self> {
        let (attrs, vis) = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<Token![type]>()?;
        let name = input.parse()?;
        input.parse::<Token![=]>()?;
        input.parse::<Option<Token![|]>>()?;
        let mut declared = Declared::default();
        loop {
            if input.peek2(syn::token::Paren)
                && input.fork().parse::<Ident>().is_ok_and(|word| word == "internal")
            {
                let list;
                input.parse::<Ident>()?;
                parenthesized!(list in input);
                declared.internal.extend(Punctuated::<Type, Token![,]>::parse_terminated(&list)?);
            } else {
                declared.members.push(input.parse()?);
            }
            if input.parse::<Option<Token![;]>>()?.is_some() {
                declared.check(mistakes);
                return Ok(Self { attrs, vis, name, declared });
            }
            let expected = |_| input.error("expected `|` and another member, or `;`");
            input.parse::<Token![|]>().map_err(expected)?;
        }
    }

    /// A failure enum that is also an error, so that it can be listed in its turn.
    pub fn expand(&self, krate: &TokenStream) -> TokenStream {
        let Self { attrs, vis, name, declared } = self;
        let types: Vec<_> = declared.members.iter().map(|member| &member.ty).collect();
        let (codes, id) = (declared.codes(), id(name, types.iter().map(spelling)));
        let [variant, reply, code, data] = ["variant", "reply", "code", "data"].map(local);
        let joined = joined(&quote!(__MEMBERS));
        let impls = quote! {
            impl<__F> _cs::DeclaredOn<__F> for #name
            where
                __F: _cs::Lifts,
                Self: _cs::Unlisted<__F>,
                #(#types: _cs::DeclaredOn<__F>,)*
            {
                fn declare(self) -> __F { self.widen() }
            }

            const __MEMBERS: &[&[_cs::ErrorCode]] = #codes;

            impl _cs::DomainError for #name {
                const CODES: &'static [_cs::ErrorCode] = #joined;
                const DERIVES_REFUSALS: _cs::bool = false #(| <#types as _cs::DomainError>::DERIVES_REFUSALS)*;
                fn declare_as<__F: _cs::FailureEnum>(self, #variant: fn(Self) -> __F) -> __F { _cs::sort(self, #variant) }
            }
            impl<__F> _cs::Identity<__F> for #name { type Id = #id; }
            impl _cs::Fault for #name {
                fn entry(&self) -> &'static _cs::ErrorCode { _cs::fault(self).entry() }
                fn write(&self, #reply: &mut _cs::Envelope) -> _cs::Result<(), _cs::Internal> { _cs::fault(self).write(#reply) }
                fn to_builtin(&self) -> _cs::Option<_cs::Failure> { _cs::fault(self).to_builtin() }
            }
            _cs::if_client! {
                impl _cs::Decode for #name where for<'__a> _cs::nest!(#(#types),*): _cs::Declared<Self> {
                    const KNOWN: &'static [_cs::ErrorCode] = <Self as _cs::DomainError>::CODES;

                    fn decode<'__de, __D: _cs::serde::Deserializer<'__de>>(#code: &_cs::str, #data: __D) -> _cs::Result<Self, __D::Error> {
                        <_cs::nest!(#(#types),*) as _cs::Declared<Self>>::decode(#code, #data)
                    }
                }
            }
        };
        let head = quote!(#(#attrs)* #vis enum #name: Listed);
        let (cfgs, definition) = (attrs::cfgs(attrs), declared.definition(krate, &head, &impls));
        quote!(#cfgs #definition)
    }
}
