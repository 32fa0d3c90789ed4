//! What `define_errors!` was given, once it has been checked.

use proc_macro2::{Ident, Span};
use syn::{Attribute, DeriveInput, Fields, Visibility};

use crate::failure_enum::Declared;

pub enum Item {
    Error(Error),
    Failure(NamedFailure),
    /// Beyond repair. It is emitted as it is, so that its name still resolves.
    Broken(DeriveInput),
}

/// A struct with one code, or an enum with one for each variant.
pub struct Error {
    /// Without its `#[error]` attributes.
    pub item: DeriveInput,
    pub codes: Vec<Code>,
}

pub struct Code {
    /// `None` for a struct.
    pub variant: Option<Ident>,
    pub attrs: Vec<Attribute>,
    pub fields: Fields,
    pub code: String,
    /// Where the code comes from: the name, or the `code` option.
    pub span: Span,
    pub status: u16,
    pub data: Data,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Data {
    None,
    Required,
    Optional,
}

/// `type CheckoutFailure = OutOfStock | internal(StorageError);`
pub struct NamedFailure {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub name: Ident,
    pub declared: Declared,
}
