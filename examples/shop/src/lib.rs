//! A small shop, in layers. Each knows only the ones above it in this list:
//!
//! - [`model`]: what the shop deals in.
//! - [`storage`]: SQLite, with errors of its own and no knowledge of HTTP.
//! - [`service`]: the shop's rules. It decides which storage errors are the caller's business.
//! - [`routes`]: the contract.
//! - [`page`]: a web page on the generated TypeScript client.
//! - [`host`] and [`admin`]: two ways in, of which only the first speaks HTTP.

pub mod admin;
pub mod host;
pub mod model;
pub mod page;
pub mod routes;
pub mod service;
pub mod storage;
