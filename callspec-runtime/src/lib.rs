//! Typed RPC routes for axum, in which errors are part of the contract.
//!
//! ```
//! use callspec::{Options, Spec, define_errors, fail, route};
//!
//! define_errors! {
//!     /// That name is reserved.
//!     #[error(status = 409)]
//!     struct NameTaken { name: String }
//! }
//!
//! /// Greet a guest
//! #[route(auth = none, errors(NameTaken))]
//! async fn greet(input: String) -> Result<String, _> {
//!     if input == "admin" {
//!         fail!(NameTaken { name: input });
//!     }
//!     Ok(format!("Hello, {input}!"))
//! }
//!
//! let spec = Spec::new("Hello", "1.0.0").route(GreetRoute);
//! let api: axum::Router = spec.mount("/v1", (), Options::default()).unwrap();
//! ```
//!
//! - [`define_errors!`] declares what callers may see, and [`err`] has the builtins. Any other error
//!   must be marked [internal](Internalize), or it does not compile.
//! - [`#[route]`](macro@route) and [`#[group]`](macro@group) make functions into routes, and a [`Spec`]
//!   mounts or describes them.
//! - [`Options`] has the hooks and limits of the edge, where failures become responses.
//!
//! | feature | adds |
//! |---|---|
//! | `server` | routes, `Spec` and all that needs axum; it is on by default |
//! | `client` | the Rust client and the test client |
//! | `explorer` | a page at `{base}/docs` for reading and trying the API |
//! | `mcp` | an endpoint at which routes are tools for agents |
//! | `opentelemetry` | one trace from a caller, through a call, to the services that it calls |
//!
//! The [`manual`] has a page for each topic.

// The lower layers also hold what only the server calls. Its build still finds what nobody does.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

#[cfg(feature = "client")]
pub mod client;
pub mod code;
pub mod document;
#[cfg(all(doc, not(doctest)))]
pub mod manual;
#[doc(hidden)]
pub mod model;

mod failure;
mod features;
mod json;
mod schema;
mod text;
mod types;

pub use failure::public::*;
pub use types::*;

#[cfg(feature = "server")]
mod api;
#[cfg(feature = "server")]
mod documents;
#[cfg(feature = "server")]
mod http;
#[cfg(feature = "server")]
mod input;
#[cfg(feature = "server")]
mod mount;
#[cfg(feature = "server")]
mod openapi;
#[cfg(feature = "server")]
mod options;
#[cfg(feature = "server")]
mod pipeline;
#[cfg(feature = "server")]
mod route;
#[cfg(feature = "server")]
mod spec;

#[cfg(feature = "explorer")]
mod explorer;
#[cfg(feature = "mcp")]
mod mcp;
#[cfg(all(feature = "client", feature = "server"))]
mod test_client;

/// Gives its options to each route in an inline module, and generates `routes()`.
///
/// It takes the options of [`#[route]`](macro@route), less `name` and a REST path. Lists add up, and otherwise a
/// route's own option wins. Types in the options are looked up inside the module.
///
/// ```
/// #[callspec::group(auth = none, internal(std::io::Error), tags("files"))]
/// mod files {
///     #[callspec::route]
///     pub fn read_motd() -> Result<String, _> {
///         Ok(std::fs::read_to_string("motd")?)
///     }
/// }
///
/// let spec: callspec::Spec = callspec::Spec::new("Files", "1.0.0").routes(files::routes());
/// ```
#[cfg(feature = "server")]
pub use callspec_macros::group;
/// Makes a function a route, with a failure enum of its own.
///
/// The parameter called `input` is the JSON body, and [`Upload`] and [`Events`] take files and
/// send a stream. Every other parameter is an axum extractor, such as [`Auth`] or [`Headers`]. The
/// function returns `Result<Output, _>`, and stays a plain function that a test can call.
///
/// For `fn get_order` it generates the enum `GetOrderFailure`, which `_` stands for, the alias
/// `GetOrderResult`, and the unit struct `GetOrderRoute` for [`Spec::route`] and for clients.
///
/// | option | meaning |
/// |---|---|
/// | `auth = User`, `auth = none` | Who may call: see [`Authenticate`]. Required. |
/// | `errors(A, b::Error as B)` | The domain errors, made by [`define_errors!`]. |
/// | `internal(io::Error)` | Errors that `?` turns into an opaque 500. |
/// | `tags("orders")` | Headings in the documents. |
/// | `name = "orders.get"` | The wire name, in place of `getOrder`. |
/// | `scope = private` | Mounted, but left out of the documents. |
/// | `mcp`, `mcp(name = "..", read_only, destructive, idempotent)` | Offered as a tool. `mcp = false` leaves a group's. |
/// | `body_limit = 1 << 20` | In place of [`Options::body_limit`]. |
/// | `guards(Admin)` | Extractors that must pass, though the function does not take them. |
/// | `around(Audit)` | [Wrappers](Around), the outermost first. |
/// | `timeout = Duration::from_secs(5)` | When the caller gets `SERVICE_UNAVAILABLE`. The work goes on. |
/// | `get = "/orders/{id}"` | A REST path as a second way in. Or `post`, `put`, `patch`, `delete`. |
/// | `status = 201` | The status of a success at the REST path. |
/// | `read_only`, `idempotent` | What a call does, for the contract. `get` implies `read_only`. |
/// | `cancellable` | Stopped when its client hangs up. `read_only` implies it. |
/// | `crate = rpc` | The name of this crate, if it was renamed. |
#[cfg(feature = "server")]
pub use callspec_macros::route;

#[cfg(feature = "server")]
pub use self::{
    api::{SpecError, Visibility},
    documents::Documents,
    http::{Edge, EdgeLayer},
    options::Options,
    pipeline::kinds::{
        Closed, Collected, Cookie, Download, Events, Headers, ResponseHeaders, SameSite, Upload,
    },
    pipeline::{
        Around, Call, CallInfo, CallReport, ConsoleCapture, ErrorCapture, Outcome, Reply, Stopping,
        Surface, drain,
    },
    route::{Auth, AuthRejection, Authenticate, Scheme},
    spec::{Route, Routes, Spec},
};
#[cfg(feature = "explorer")]
pub use explorer::Explorer;
#[cfg(feature = "mcp")]
pub use mcp::Mcp;

/// All that generated code names. None of it is public API.
#[doc(hidden)]
pub mod __private {
    pub use std::convert::From;
    pub use std::default::Default;
    pub use std::error::Error;
    pub use std::fmt::{Debug, Display, Formatter, Result as Written};
    pub use std::future::ready;
    pub use std::option::Option::{self, None, Some};
    pub use std::primitive::{bool, str};
    pub use std::result::Result::{self, Err, Ok};

    pub use ::http::StatusCode;
    #[cfg(feature = "server")]
    pub use axum::{extract::FromRef, response::IntoResponse, response::Response};
    pub use {schemars, serde};

    #[cfg(feature = "client")]
    pub use crate::client::expansion::*;
    pub use crate::failure::expansion::*;
    pub use crate::features::expansion::*;
    pub use crate::schema::expansion::*;
    #[cfg(feature = "server")]
    pub use crate::{
        document::Scope,
        http::respond,
        pipeline::expansion::*,
        route::{
            Access, Auth, Authenticate, AuthenticatedBy, FileCount, FilePart, Rest, RouteDef, Tool,
        },
        spec::{Absent, Route},
    };

    pub type Source<'a> = Option<&'a (dyn Error + 'static)>;

    /// Being a call, this puts the compiler's message on the argument of `fail!`.
    #[track_caller]
    pub fn convert<E, F: From<E>>(error: E) -> F {
        F::from(error)
    }
}
