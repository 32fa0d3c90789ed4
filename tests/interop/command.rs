//! The `callspec` command on the contracts of real Rust types.
