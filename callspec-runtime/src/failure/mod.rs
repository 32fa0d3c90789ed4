//! The failure model: what a failure is, and which ones a route may return.

mod any;
pub(crate) mod checks;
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

pub use any::AnyFailure;
pub use declared::{DeclaredOn, FailureEnum, Lifts, Listed, fault, widen_builtin};
pub use definition::{Data, DomainError, ErrorCode, Fault, describe};
pub use envelope::{Envelope, HasData};
pub use generic::Failure;
pub use internal::{Internal, Internalize, Panic};

/// What the crate exports.
pub mod public {
    pub use super::{
        AnyFailure, DeclaredOn, DomainError, Failure, Internal, Internalize, Panic, err,
    };
}

/// What generated code names.
pub mod expansion {
    pub use callspec_macros::define_errors;

    pub use super::checks::{check_distinct, check_not_reserved};
    #[cfg(feature = "client")]
    pub use super::decode::{Decode, no_data, tagged, unreadable};
    pub use super::{Data, Envelope, ErrorCode, FailureEnum, Fault, HasData, Lifts, Listed};
    pub use super::{DeclaredOn, DomainError, Failure, Internal, describe, fault, widen_builtin};
    pub use crate::__failure_enum as failure_enum;
}
