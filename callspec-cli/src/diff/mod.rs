//! What has changed between two contracts, judged for clients that were built from the old one.

mod calls;
mod patterns;
mod report;
mod routes;
mod rules;
mod schemas;
mod variants;

pub use routes::compare;
