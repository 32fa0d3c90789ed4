//! An error type, once it has been checked.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Attribute, DeriveInput, Fields, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// In `define_errors!`, where each case is a code and `#[error(..)]` is optional.
    Declared,
    /// Under `#[derive(Errors)]`, where each case needs a `#[callspec(..)]`.
    Derived,
}

pub struct Error {
    pub item: DeriveInput,
    pub origin: Origin,
    /// The path of the runtime crate.
    pub krate: TokenStream,
    pub into_response: bool,
    pub cases: Vec<Case>,
}

/// A struct, or one variant of an enum.
pub struct Case {
    /// `None` for a struct.
    pub variant: Option<Ident>,
    pub attrs: Vec<Attribute>,
    pub fields: Fields,
    pub kind: Kind,
}

pub enum Kind {
    Domain(Code),
    /// With the name of its type in `callspec::err`.
    Builtin(Ident),
    Internal,
    /// Its one field, of this type, is an error with marks of its own.
    Transparent(Box<Type>),
}

pub struct Code {
    pub text: String,
    /// Where the code comes from: the name, or the `code` option.
    pub span: Span,
    pub status: u16,
    pub data: Data,
    /// A generated client declares it, so it may have the code of a builtin.
    pub remote: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Data {
    None,
    Required,
    Optional,
}

impl Error {
    /// The cases that are in the contract.
    pub fn codes(&self) -> impl Iterator<Item = (&Case, &Code)> {
        self.cases.iter().filter_map(|case| Some((case, case.code()?)))
    }

    /// The transparent cases, each with the type that it holds.
    pub fn held(&self) -> impl Iterator<Item = (&Case, &Type)> {
        self.cases.iter().filter_map(|case| match &case.kind {
            Kind::Transparent(ty) => Some((case, &**ty)),
            _ => None,
        })
    }

    pub fn has_data(&self) -> bool {
        self.cases.iter().any(Case::has_data)
    }

    pub fn is_set(&self) -> bool {
        matches!(self.item.data, syn::Data::Enum(_))
    }
}

impl Case {
    pub fn code(&self) -> Option<&Code> {
        match &self.kind {
            Kind::Domain(code) => Some(code),
            Kind::Builtin(_) | Kind::Internal | Kind::Transparent(_) => None,
        }
    }

    pub fn has_data(&self) -> bool {
        self.code().is_some_and(|code| code.data != Data::None)
    }

    /// A transparent case, as a pattern or a value whose one field is `inner`.
    pub fn around(&self, inner: &Ident) -> TokenStream {
        let (path, member) = (self.path(), self.fields.members().next());
        quote!(#path { #member: #inner })
    }

    /// The path of its constructor.
    pub fn path(&self) -> TokenStream {
        self.variant.as_ref().map_or_else(|| quote!(Self), |variant| quote!(Self::#variant))
    }
}
