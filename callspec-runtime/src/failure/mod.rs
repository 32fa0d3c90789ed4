//! The failure model: what a failure is, and which ones a route may return.

mod any;
pub(crate) mod checks;
mod data;
mod declared;
#[cfg(feature = "client")]
pub(crate) mod decode;
mod definition;
mod envelope;
pub mod err;
mod failure_enum;
mod generic;
mod internal;
mod macros;
mod sort;
mod unions;

pub use any::AnyFailure;
pub use data::HasData;
pub use declared::{DeclaredOn, FailureEnum, Lifts, Listed, fault, widen_builtin};
pub use definition::{Data, DomainError, ErrorCode, Fault, describe};
pub use envelope::Envelope;
pub use generic::Failure;
pub use internal::{Internal, Internalize, Panic};

/// What the crate exports.
pub mod public {
    pub use super::macros::Errors;
    pub use super::unions::InErrorsOf;
    pub use super::{
        AnyFailure, DeclaredOn, DomainError, Failure, Internal, Internalize, Panic, err,
    };
}

/// What generated code names.
pub mod expansion {
    pub use std::any::Any;
    pub use std::vec::Vec;

    pub use callspec_macros::{DeclaredErrors, define_errors};

    pub use super::checks::{
        Derived, NotDerived, check_distinct, check_internal, check_not_reserved,
    };
    pub use super::data::{ErrorData, check_data};
    #[cfg(feature = "client")]
    pub use super::decode::{Declared, Decode, Unreadable, knows, no_data, tagged, unreadable};
    pub use super::sort::{copy_of_cause, sort, sorted};
    pub use super::unions::{Bits, Identity, InErrorsOf, Is, Members, Unlisted, count, join};
    pub use super::{Data, Envelope, ErrorCode, FailureEnum, Fault, HasData, Lifts, Listed, err};
    pub use super::{DeclaredOn, DomainError, Failure, Internal, describe, fault, widen_builtin};
    pub use crate::__to_keep_your_own_set_into_response_false as to_keep_your_own_set_into_response_false;
    pub use crate::{__failure_enum as failure_enum, __findable as findable, __nest as nest};
}
