//! The envelope: what a caller is told, on any surface.

use std::time::Duration;

use http::StatusCode;
use serde::Serialize;

use super::data::DataOf;
use super::err::Trace;
use super::{ErrorCode, Fault, HasData, Internal};
use crate::json;

/// The answer to a call, with its body already written.
#[derive(Clone, Debug)]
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
        let mut reply = Self::unwritten(fault.entry());
        fault.write(&mut reply)?;
        Ok(reply)
    }

    pub(crate) fn internal(trace_id: String) -> Self {
        let mut reply = Self::unwritten(&Internal::CODE);
        reply.with("data", &Trace { trace_id }).expect("a string can always be serialized");
        reply
    }

    fn unwritten(entry: &ErrorCode) -> Self {
        let body = Vec::with_capacity(json::FIRST_CAPACITY);
        Self { status: entry.status_code(), code: Some(entry.code), body, retry_after: None }
    }
}

/// The ways to write a failure's body, of which [`Fault::write`] takes one.
impl Envelope {
    /// `{"error":"CODE"}`
    pub fn without_data(&mut self) -> Result<(), Internal> {
        self.open(&["\"}"]);
        Ok(())
    }

    /// `{"error":"CODE","key":value}`
    pub(super) fn with(&mut self, key: &str, value: &impl Serialize) -> Result<(), Internal> {
        self.open(&["\",\"", key, "\":"]);
        json::append(&mut self.body, value).map_err(Internal::unwritable)?;
        self.body.push(b'}');
        Ok(())
    }

    pub fn of_struct<const CHECKED: bool>(
        &mut self,
        error: &impl HasData<CHECKED>,
    ) -> Result<(), Internal> {
        self.with("data", &DataOf::<_, CHECKED>(error))
    }

    pub fn of_set<const CHECKED: bool>(
        &mut self,
        error: &impl HasData<CHECKED>,
    ) -> Result<(), Internal> {
        json::append(&mut self.body, &DataOf::<_, CHECKED>(error)).map_err(Internal::unwritable)
    }

    /// The macros allow no character in a code that JSON would escape.
    fn open(&mut self, rest: &[&str]) {
        for part in ["{\"error\":\"", self.code.unwrap_or_default()].iter().chain(rest) {
            self.body.extend_from_slice(part.as_bytes());
        }
    }
}
