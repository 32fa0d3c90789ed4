//! Typed RPC routes for axum, in which errors are part of the contract.

pub mod code;
pub mod document;
