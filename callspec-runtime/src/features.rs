//! How generated code learns which features are on.
//!
//! A proc macro is compiled once for a build script and for the program, with the features of both.
//! So it cannot ask `cfg!`. It wraps its items in one of these, which is compiled with the runtime.

/// What generated code names.
pub mod expansion {
    pub use crate::{
        __if_client as if_client, __if_server as if_server, __unless_mcp as unless_mcp,
    };
}

/// Keeps its items if the `client` feature is on.
#[cfg(feature = "client")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_client {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "client"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_client {
    ($($items:tt)*) => {};
}

/// Keeps its items if the `server` feature is on.
#[cfg(feature = "server")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_server {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "server"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_server {
    ($($items:tt)*) => {};
}

/// Keeps its items if the `mcp` feature is off.
#[cfg(not(feature = "mcp"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __unless_mcp {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(feature = "mcp")]
#[doc(hidden)]
#[macro_export]
macro_rules! __unless_mcp {
    ($($items:tt)*) => {};
}
