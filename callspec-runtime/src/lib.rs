//! Typed RPC routes for axum, in which errors are part of the contract.

#[cfg(feature = "client")]
pub mod client;
pub mod code;
pub mod document;

#[cfg(feature = "explorer")]
mod explorer;
mod failure;
mod http;
mod input;
#[cfg(feature = "mcp")]
mod mcp;
mod options;
mod output;
mod pipeline;
mod route;
mod schema;
mod types;

/// Gives its options to each route in an inline module, and generates `routes()`.
pub use callspec_macros::group;
/// Makes a function a route.
pub use callspec_macros::route;

pub use document::{Documents, Visibility};
#[cfg(feature = "explorer")]
pub use explorer::Explorer;
pub use failure::{
    AnyFailure, DeclaredOn, DomainError, Failure, Internal, Internalize, Panic, err,
};
pub use http::{Edge, EdgeLayer};
#[cfg(feature = "mcp")]
pub use mcp::Mcp;
pub use options::Options;
pub use pipeline::{CallInfo, CallReport, ConsoleCapture, ErrorCapture, Outcome, Surface, drain};
pub use route::{Auth, AuthRejection, Authenticate, Route, Routes, Spec, SpecError};
pub use types::{IntString, Patch};

/// Declares domain errors, and failure enums for service functions.
#[macro_export]
macro_rules! define_errors {
    ($($items:tt)*) => {
        $crate::__private::define_errors! { $crate $($items)* }
    };
}

/// Returns early with a domain or builtin failure.
///
/// `fail!(error)` is `return Err(error.into())`, with a fuller message if the error is not declared.
#[macro_export]
macro_rules! fail {
    ($error:expr $(,)?) => {
        return $crate::__private::Err($crate::__private::convert($error))
    };
}

/// All that generated code names. None of it is public API.
#[doc(hidden)]
pub mod __private {
    pub use std::boxed::Box;
    pub use std::convert::From;
    pub use std::default::Default;
    pub use std::error::Error;
    pub use std::fmt;
    pub use std::option::Option::{self, None, Some};
    pub use std::primitive::{str, u16};
    pub use std::result::Result::{self, Err, Ok};

    pub use axum::extract::FromRef;
    pub use axum::http::StatusCode;
    pub use axum::response::{IntoResponse, Response};
    pub use {schemars, serde};

    pub use callspec_macros::define_errors;

    #[cfg(feature = "client")]
    pub use crate::client::decode::{Decode, no_data, tagged, unreadable};
    pub use crate::document::Scope;
    pub use crate::failure::checks::{check_distinct, check_not_reserved};
    pub use crate::failure::{Data, ErrorCode, FailureEnum, Fault, HasData, Lifts, Listed, Reply};
    pub use crate::failure::{describe, domain, fault, widen_builtin};
    pub use crate::http::respond;
    pub use crate::pipeline::{Call, Guard, Pending, Probe, State, Unknown, declared, reply};
    pub use crate::route::{Absent, Access, AuthenticatedBy, Contract, RouteDef, Tool};
    pub use crate::schema::{data_schema, schema};
    pub use crate::{Authenticate, DeclaredOn, DomainError, Failure, Internal, Route};

    pub type Source<'a> = Option<&'a (dyn Error + 'static)>;

    /// Being a call, this puts the compiler's message on the argument of `fail!`.
    #[track_caller]
    pub fn convert<E, F: From<E>>(error: E) -> F {
        F::from(error)
    }
}
