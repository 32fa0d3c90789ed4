//! The failure enum of a route, or a named one of `define_errors!`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Token, Type};

use crate::mistakes::Mistakes;
use crate::names::{last_segment, local, type_span};

/// The variants that every failure enum has.
const BUILTINS: [&str; 9] = [
    "ValidationError",
    "Unauthorized",
    "Forbidden",
    "NotFound",
    "RouteNotFound",
    "Conflict",
    "TooManyRequests",
    "ServiceUnavailable",
    "Internal",
];

/// An entry of `errors(..)`: `billing::Error as Billing`.
#[derive(Clone)]
pub struct Member {
    pub ty: Type,
    pub variant: Ident,
}

impl Parse for Member {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let ty: Type = input.parse()?;
        let variant = match input.parse::<Option<Token![as]>>()? {
            Some(_) => Some(input.parse()?),
            None => last_segment(&ty).map(|segment| segment.ident.clone()),
        };
        let variant = variant
            .ok_or_else(|| syn::Error::new_spanned(&ty, "expected the name of an error type"))?;
        Ok(Self { ty, variant })
    }
}

/// What an enum holds beside the builtins.
#[derive(Clone, Default)]
pub struct Declared {
    pub members: Vec<Member>,
    pub internal: Vec<Type>,
}

pub fn spelling(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "")
}

impl Declared {
    /// Adds a route's lists to its group's. Repeating what the group says is no mistake.
    pub fn extend(&mut self, mut own: Self) {
        own.members.retain(|member| {
            self.members.iter().all(|known| spelling(&known.ty) != spelling(&member.ty))
        });
        own.internal.retain(|ty| self.internal.iter().all(|known| spelling(known) != spelling(ty)));
        self.members.extend(own.members);
        self.internal.extend(own.internal);
    }

    /// Reports and removes the entries that would not compile side by side.
    pub fn check(&mut self, mistakes: &mut Mistakes) {
        let (mut shown, mut variants, mut internal) = (Vec::new(), Vec::new(), Vec::new());
        self.members.retain(|Member { ty, variant }| {
            let (name, variant_name) = (spelling(ty), variant.to_string());
            let rename = || format!("write `{name} as AnotherName`");
            if shown.contains(&name) {
                mistakes.at(ty, format!("`{name}` is listed twice: remove one"));
            } else if BUILTINS.contains(&variant_name.as_str()) {
                let fix = format!("builtins need no listing; for your own error, {}", rename());
                mistakes.at(variant, format!("`{variant}` is the variant of a builtin: {fix}"));
            } else if variants.contains(&variant_name) {
                mistakes.at(
                    variant,
                    format!("two errors would be the variant `{variant}`: {}", rename()),
                );
            } else {
                shown.push(name);
                variants.push(variant_name);
                return true;
            }
            false
        });
        self.internal.retain(|ty| {
            let name = spelling(ty);
            if internal.contains(&name) {
                mistakes.at(ty, format!("`{name}` is listed twice: remove one"));
            } else if shown.contains(&name) {
                mistakes.at(
                    ty,
                    format!("`{name}` cannot be both shown to callers and internal: remove one"),
                );
            } else {
                internal.push(name);
                return true;
            }
            false
        });
    }

    /// The call to the runtime's macro that writes the enum. `head` is its attributes, visibility,
    /// name and rank. `items` go beside its impls, where `_cs` is the runtime's hidden module.
    pub fn definition(
        &self,
        krate: &TokenStream,
        head: &TokenStream,
        items: &TokenStream,
    ) -> TokenStream {
        let members = self.members.iter().map(|Member { ty, variant }| quote!(#variant(#ty)));
        let (internal, distinct, opaque) = (&self.internal, self.distinct(), self.opaque());
        quote! {
            #krate::__private::failure_enum! {
                #head { #(#members),* } internal(#(#internal),*) { #items #distinct #opaque }
            }
        }
    }

    /// An expression for the codes of each member.
    pub fn codes(&self) -> TokenStream {
        let types = self.members.iter().map(|member| &member.ty);
        quote!(&[#(<#types as _cs::DomainError>::CODES),*])
    }

    /// Statements for a constant, which fail at an entry of `internal(..)` that has refusals.
    fn opaque(&self) -> Option<TokenStream> {
        let checks = self.internal.iter().map(|ty| {
            let name = spelling(ty);
            quote_spanned!(type_span(ty)=> _cs::check_internal(#name, _cs::Derived::<#ty>::REFUSES);)
        });
        (!self.internal.is_empty()).then(|| quote!({ use _cs::NotDerived as _; #(#checks)* }))
    }

    /// Statements for a constant, which fail at a member that repeats a code.
    fn distinct(&self) -> Option<TokenStream> {
        (self.members.len() > 1).then(|| {
            let (name, codes) = (local("codes"), self.codes());
            let later = self.members.iter().skip(1).map(|member| &member.ty);
            let checks = check_distinct(&name, later);
            quote!(let #name = #codes; #checks)
        })
    }
}

/// `lists` has the codes of each member. `later` are the types of all members but the first.
pub fn check_distinct<'a>(
    lists: &impl ToTokens,
    later: impl Iterator<Item = &'a Type>,
) -> TokenStream {
    let check = |(index, ty)| {
        let index = syn::Index::from(index);
        quote_spanned!(type_span(ty)=> _cs::check_distinct(#lists, #index);)
    };
    (1..).zip(later).map(check).collect()
}

/// An expression for the codes in a constant's lists, as one list.
pub fn joined(lists: &TokenStream) -> TokenStream {
    quote!(&_cs::join::<{ _cs::count(#lists) }>(#lists))
}
