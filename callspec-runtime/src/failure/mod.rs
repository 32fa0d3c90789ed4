//! The failure model: what a failure is, and which ones a route may return.

mod any;
pub(crate) mod checks;
mod declared;
mod definition;
pub mod err;
mod generated;
mod generic;
mod internal;
mod reply;

pub use any::AnyFailure;
pub use declared::{DeclaredOn, FailureEnum, Lifts, Listed, fault, widen_builtin};
pub use definition::{Data, DomainError, ErrorCode, Fault, SchemaFn, describe};
pub use generic::Failure;
pub use internal::{Internal, Internalize, Panic};
pub use reply::{HasData, Reply, Stop};
