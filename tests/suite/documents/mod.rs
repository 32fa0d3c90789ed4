//! The descriptions of an API.

mod explorer;
mod written;
