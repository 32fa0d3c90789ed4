//! The tests that need more than Rust: nginx, and Node with the packages of `tests/typescript`.
//!
//! ```sh
//! cargo build -p callspec-cli && npm ci --prefix tests/typescript
//! cargo test -p callspec-tests --features interop --test interop
//! ```

mod clients;
mod command;
mod generated;
mod outside;
mod stress;
