//! The failure enum of a route, or a named one of `define_errors!`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Token, Type, Visibility};

use crate::mistakes::Mistakes;
use crate::names::{last_segment, local, type_span};

/// In the order of `Failure::select`. Each but the last is also the name of a type in `err`.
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
        let variant = variant.ok_or_else(|| {
            syn::Error::new_spanned(&ty, "expected the name of an error made by `define_errors!`")
        })?;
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
        let mut kept = Self::default();
        for member in self.members.drain(..) {
            let (ty, variant) = (spelling(&member.ty), &member.variant);
            if kept.members.iter().any(|known| spelling(&known.ty) == ty) {
                mistakes.at(&member.ty, format!("`{ty}` is listed twice: remove one"));
            } else if BUILTINS.iter().any(|builtin| variant == builtin) {
                let fix = format!(
                    "builtins need no listing; for your own error, write `{ty} as AnotherName`"
                );
                mistakes.at(variant, format!("`{variant}` is the variant of a builtin: {fix}"));
            } else if kept.members.iter().any(|known| known.variant == *variant) {
                mistakes.at(
                    variant,
                    format!(
                        "two errors would be the variant `{variant}`: write `{ty} as AnotherName`"
                    ),
                );
            } else {
                kept.members.push(member);
            }
        }
        for ty in self.internal.drain(..) {
            let name = spelling(&ty);
            if kept.internal.iter().any(|known| spelling(known) == name) {
                mistakes.at(ty, format!("`{name}` is listed twice: remove one"));
            } else if kept.members.iter().any(|known| spelling(&known.ty) == name) {
                mistakes.at(
                    ty,
                    format!("`{name}` cannot be both shown to callers and internal: remove one"),
                );
            } else {
                kept.internal.push(ty);
            }
        }
        *self = kept;
    }
}

pub struct FailureEnum<'a> {
    pub name: &'a Ident,
    pub declared: &'a Declared,
}

impl FailureEnum<'_> {
    pub fn definition(&self, krate: &TokenStream, vis: &Visibility) -> TokenStream {
        let (name, (types, variants)) = (self.name, self.members());
        let builtins = builtins();
        let (internal, shown) = (&builtins[BUILTINS.len() - 1], &builtins[..BUILTINS.len() - 1]);
        quote! {
            #[allow(dead_code, missing_docs)]
            #vis enum #name {
                #(#variants(#types),)*
                #(#shown(#krate::err::#shown),)*
                #internal(#krate::#internal),
            }
        }
    }

    /// Items and statements for a `const` block in which `_cs` is the runtime's hidden module.
    /// They include `__CODES`, the codes of each member.
    pub fn implementation(&self) -> TokenStream {
        let (name, (types, variants), builtins) = (self.name, self.members(), builtins());
        let (error, f) = (local("e"), local("f"));
        let internal = self.declared.internal.iter().map(|ty| {
            let wrap = quote_spanned!(type_span(ty)=> _cs::Internal::new::<#ty>(self));
            let this = Ident::new("self", type_span(ty));
            quote!(impl _cs::DeclaredOn<#name> for #ty { fn declare(#this) -> #name { #name::Internal(#wrap) } })
        });
        let distinct = types.iter().enumerate().skip(1).map(|(index, ty)| {
            let index = syn::Index::from(index);
            quote_spanned!(type_span(ty)=> _cs::check_distinct(__CODES, #index);)
        });
        quote! {
            const __CODES: &[&[_cs::ErrorCode]] = &[#(_cs::domain::<#types>().codes),*];
            #(#distinct)*

            #(impl _cs::DeclaredOn<#name> for #types { fn declare(self) -> #name { #name::#variants(self) } })*
            #(#internal)*

            impl<__E: _cs::DeclaredOn<Self>> _cs::From<__E> for #name {
                #[track_caller]
                fn from(#error: __E) -> Self { __E::declare(#error) }
            }

            impl _cs::FailureEnum for #name {
                fn fault(&self) -> &dyn _cs::Fault {
                    match self {
                        #(Self::#variants(#error) => (_cs::domain::<#types>().fault)(#error),)*
                        #(Self::#builtins(#error) => #error,)*
                    }
                }
                fn from_builtin(#error: _cs::Failure) -> Self { #error.select(#(Self::#builtins),*) }
            }

            impl #name {
                /// The code that callers see.
                pub fn code(&self) -> &'static _cs::str { _cs::fault(self).code() }
                /// The HTTP status that comes with the code.
                pub fn status(&self) -> _cs::StatusCode { _cs::fault(self).status() }
                /// Converts into any failure enum that declares the same errors.
                pub fn widen<__F: _cs::FailureEnum>(self) -> __F where #(#types: _cs::DeclaredOn<__F>,)* {
                    match self {
                        #(Self::#variants(#error) => _cs::DeclaredOn::declare(#error),)*
                        #error => _cs::widen_builtin(&#error),
                    }
                }
            }

            impl _cs::fmt::Debug for #name {
                fn fmt(&self, #f: &mut _cs::fmt::Formatter<'_>) -> _cs::fmt::Result { _cs::fmt::Debug::fmt(_cs::fault(self), #f) }
            }
            impl _cs::fmt::Display for #name {
                fn fmt(&self, #f: &mut _cs::fmt::Formatter<'_>) -> _cs::fmt::Result { _cs::fmt::Display::fmt(_cs::fault(self), #f) }
            }
            impl _cs::Error for #name {
                fn source(&self) -> _cs::Source<'_> { _cs::fault(self).source() }
            }
        }
    }

    fn members(&self) -> (Vec<&Type>, Vec<&Ident>) {
        self.declared.members.iter().map(|member| (&member.ty, &member.variant)).unzip()
    }
}

fn builtins() -> [Ident; 9] {
    BUILTINS.map(|name| Ident::new(name, Span::call_site()))
}
