//! What the tests share.
//!
//! The `gallery` binary serves [`gallery::spec`] at `/v1` on a free loopback port, for tests in
//! other languages. It prints its base URL as its first line, and ends when its input is closed.

pub mod cors;
pub mod fields;
pub mod gallery;
pub mod generate;
pub mod http;
pub mod log;
#[cfg(doctest)]
mod manual;
pub mod markup;
pub mod nginx;
pub mod office;
pub mod process;
pub mod readme;
pub mod signup;
pub mod tools;
