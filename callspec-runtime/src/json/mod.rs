//! Reading and writing JSON, for the server and the clients alike.

mod write;

pub(crate) use write::{FIRST_CAPACITY, write};
