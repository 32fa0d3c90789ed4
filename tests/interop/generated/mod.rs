//! The generated Python and Rust clients.
