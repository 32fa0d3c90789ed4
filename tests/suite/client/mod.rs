//! The Rust client and the test client.

mod calls;
mod data;
mod in_process;
mod replies;
