//! What a call keeps of its response.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use bytes::Bytes;
use http::header::RETRY_AFTER;
use http::{HeaderMap, StatusCode};

use super::{CallError, platform};
use crate::code;
use crate::failure::err::{self, ValidationError};
use crate::json::ReadError;

/// `Debug` shows at most this many bytes of a body.
const MAX_SHOWN: usize = 512;

/// The status and headers of a response.
#[derive(Clone)]
pub struct Head {
    status: StatusCode,
    headers: Box<HeaderMap>,
}

impl Head {
    pub(super) fn new(status: StatusCode, headers: HeaderMap) -> Self {
        Self { status, headers: Box::new(headers) }
    }

    /// The head of a failure that ends a stream: the stream's headers, with the failure's status.
    pub(super) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    /// The failure of a call whose response is outside the contract.
    pub(super) fn unknown<F>(self, body: Bytes, reason: Reason) -> CallError<F> {
        CallError::Unknown(UnknownResponse { head: self, body, reason: Box::new(reason) })
    }

    /// The status as it came, which need not be the code's own.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// All the headers.
    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// `Retry-After`, whether it was sent as seconds or as a date.
    pub fn retry_after(&self) -> Option<Duration> {
        let text = self.headers.get(RETRY_AFTER)?.to_str().ok()?;
        text.parse().ok().map(Duration::from_secs).or_else(|| {
            let date = httpdate::parse_http_date(text).ok()?;
            Some(date.duration_since(platform::now()).unwrap_or_default())
        })
    }
}

/// Leaves the headers out, as one may set a session cookie.
impl fmt::Debug for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Head").field("status", &self.status).finish_non_exhaustive()
    }
}

/// A response outside the contract: a login page, a redirect, or a code or variant that is newer
/// than the client.
///
/// Its body is for operators. `Display` never shows it.
#[derive(Clone)]
pub struct UnknownResponse {
    head: Head,
    body: Bytes,
    reason: Box<Reason>,
}

/// What puts a response outside the contract.
#[derive(Clone, Debug)]
pub(super) enum Reason {
    NoCode,
    UndeclaredCode,
    NotJson(Part),
    NoStream,
    NoFile,
    /// Only the closing of the connection would end the body, as it would if the server died.
    NoLength,
    TooLarge {
        what: &'static str,
        limit: usize,
    },
    /// The Rust type refuses the value.
    Shape(Part, ValidationError),
    /// The published schema refuses the value. Only the test client looks.
    Schema(Part, ValidationError),
}

/// The typed part of a reply.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    Output,
    Event,
    Data { code: &'static str },
}

impl Reason {
    pub(super) fn unreadable(part: Part, error: ReadError) -> Self {
        match error {
            ReadError::NotJson => Self::NotJson(part),
            ReadError::Unfit { key, message } => {
                Self::Shape(part, err::validation([(key, message)]))
            }
        }
    }
}

impl UnknownResponse {
    /// The status and headers.
    pub fn head(&self) -> &Head {
        &self.head
    }

    /// The body, untouched, or in a stream the data of the event at fault. It is empty if it was
    /// over the client's limit.
    pub fn body(&self) -> &[u8] {
        &self.body
    }

    /// Where the output, an event or the data of a known code, is not as the contract says: a message for
    /// each dotted field path. `root` is the value as a whole.
    pub fn differences(&self) -> Option<&BTreeMap<String, String>> {
        match &*self.reason {
            Reason::Shape(_, found) | Reason::Schema(_, found) => Some(&found.errors),
            _ => None,
        }
    }
}

impl fmt::Display for UnknownResponse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: status {}, {}", code::UNKNOWN_ERROR, self.head.status.as_u16(), self.reason)
    }
}

impl fmt::Debug for UnknownResponse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("UnknownResponse");
        fields.field("status", &self.head.status).field("reason", &self.reason.to_string());
        if let Reason::Shape(_, found) = &*self.reason {
            fields.field("differences", &found.errors);
        }
        // An output that is only slightly off still holds whatever it was to hold, such as a token.
        if !self.head.status.is_success() {
            let start = &self.body[..self.body.len().min(MAX_SHOWN)];
            fields.field("body", &String::from_utf8_lossy(start));
        }
        fields.finish_non_exhaustive()
    }
}

impl std::error::Error for UnknownResponse {}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoCode => f.write_str("and the reply has no error code"),
            Self::UndeclaredCode => f.write_str("with a code that the route does not declare"),
            Self::NotJson(Part::Output) => f.write_str("but the reply is not JSON"),
            Self::NotJson(part) => write!(f, "but {part} is not JSON"),
            Self::NoStream => f.write_str("but the reply is not a stream of events"),
            Self::NoFile => f.write_str("but the reply shows no `Content-Disposition`"),
            Self::NoLength => f.write_str("but the reply does not say where the file ends"),
            Self::TooLarge { what, limit } => {
                write!(f, "but {what} is over the limit of {limit} bytes")
            }
            // A path may hold the keys of a map, which are part of the body.
            Self::Shape(part, _) => write!(f, "but {part} is not of its declared shape"),
            Self::Schema(part, found) => {
                write!(f, "but {part} breaks its schema")?;
                for (index, (path, message)) in found.errors.iter().enumerate() {
                    write!(f, "{} `{path}` {message}", if index == 0 { ":" } else { "," })?;
                }
                Ok(())
            }
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Output => f.write_str("the output"),
            Self::Event => f.write_str("an event"),
            Self::Data { code } => write!(f, "the data of {code}"),
        }
    }
}
