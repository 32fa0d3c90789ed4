//! The envelope: what a caller is told, on any surface.

use std::time::Duration;

use axum::http::StatusCode;
use serde::{Serialize, Serializer};

use super::err::Trace;
use super::{Fault, Internal};
use crate::json;

/// The answer to a call, with its body already written.
#[derive(Debug)]
#[doc(hidden)]
pub struct Envelope {
    pub(crate) status: StatusCode,
    /// `None` for a success.
    pub(crate) code: Option<&'static str>,
    pub(crate) body: Vec<u8>,
    pub(crate) retry_after: Option<Duration>,
}

impl Envelope {
    pub(crate) fn success(body: Vec<u8>) -> Self {
        Self { status: StatusCode::OK, code: None, body, retry_after: None }
    }

    /// Fails for an internal error, and for data that cannot be serialized.
    pub(crate) fn failure(fault: &dyn Fault) -> Result<Self, Internal> {
        Self::envelope(fault.code(), fault.status(), |reply| fault.write(reply))
    }

    pub(crate) fn internal(trace_id: String) -> Self {
        let status = StatusCode::INTERNAL_SERVER_ERROR;
        Self::envelope(Internal::CODE.code, status, |reply| reply.data(&Trace { trace_id }))
            .expect("a string can always be serialized")
    }

    fn envelope(
        code: &'static str,
        status: StatusCode,
        write: impl FnOnce(&mut Self) -> Result<(), Internal>,
    ) -> Result<Self, Internal> {
        let body = Vec::with_capacity(json::FIRST_CAPACITY);
        let mut reply = Self { status, code: Some(code), body, retry_after: None };
        // `define_errors!` allows no character in a code that JSON would escape.
        reply.push(["{\"error\":\"", code, "\""]);
        write(&mut reply)?;
        reply.body.push(b'}');
        Ok(reply)
    }

    pub fn data_of(&mut self, error: &impl HasData) -> Result<(), Internal> {
        self.data(&DataOf(error))
    }

    /// For a set, which serializes as `{"CODE":data}`.
    pub fn data_of_variant(&mut self, error: &impl HasData) -> Result<(), Internal> {
        let start = self.body.len();
        json::write(&mut self.body, &DataOf(error))?;
        let tag = "{\"\":".len() + self.code.map_or(0, str::len);
        self.body.splice(start..start + tag, *b",\"data\":");
        self.body.pop();
        Ok(())
    }

    pub(crate) fn data(&mut self, data: &impl Serialize) -> Result<(), Internal> {
        self.member("data", data)
    }

    pub(crate) fn member(&mut self, key: &str, value: &impl Serialize) -> Result<(), Internal> {
        self.push([",\"", key, "\":"]);
        json::write(&mut self.body, value)
    }

    fn push(&mut self, parts: [&str; 3]) {
        for part in parts {
            self.body.extend_from_slice(part.as_bytes());
        }
    }
}

/// `Serialize` under another name, which leaves users free to derive the real one.
#[doc(hidden)]
pub trait HasData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
}

struct DataOf<'a, E>(&'a E);

impl<E: HasData> Serialize for DataOf<'_, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
