//! All that a route can take and give beside JSON.

mod channel;
mod cookie;
mod download;
mod events;
mod headers;
pub(super) mod multipart;
mod response_headers;
mod rest;
mod sending;
mod spool;
mod text_form;
mod upload;

pub(super) use channel::Channel;
pub(crate) use channel::Framing;
pub use cookie::{Cookie, SameSite};
pub use download::Download;
pub use events::{Closed, Collected, Events};
pub(super) use headers::HeaderReaders;
pub use headers::Headers;
pub use response_headers::ResponseHeaders;
pub(super) use rest::RestReader;
pub(super) use sending::{Ending, OpenFile};
pub use upload::{FromFiles, Upload};
