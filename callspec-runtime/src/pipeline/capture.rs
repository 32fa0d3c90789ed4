//! Where internal errors go, and the trace ids that find them there.

use std::fmt::Write as _;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write as _};

use super::CallInfo;
use crate::failure::Internal;

/// Records internal errors, in an error tracker for instance. Domain and builtin failures never
/// come here.
///
/// It runs on the task of the call, so it should queue the error and not wait for a network.
pub trait ErrorCapture: Send + Sync + 'static {
    /// Records one error, and returns the trace id that the caller will see.
    fn capture(&self, error: &Internal, call: &CallInfo) -> String;
}

impl<F: Fn(&Internal, &CallInfo) -> String + Send + Sync + 'static> ErrorCapture for F {
    fn capture(&self, error: &Internal, call: &CallInfo) -> String {
        self(error, call)
    }
}

/// Prints each internal error to standard error for a person to read: a short id, one cause a
/// line, the place of the `?`, and the backtrace if one is enabled.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConsoleCapture;

impl ErrorCapture for ConsoleCapture {
    fn capture(&self, error: &Internal, call: &CallInfo) -> String {
        let mut id = random_trace_id();
        id.truncate(12);
        let mut report = format!("error {id} in {} {}\n", call.method(), one_line(call.path()));
        for (index, cause) in error.chain().enumerate() {
            let lead = if index == 0 { "" } else { "caused by: " };
            _ = writeln!(report, "  {lead}{}", one_line(&cause.to_string()));
        }
        if let Some(location) = error.location() {
            _ = writeln!(report, "  at {location}");
        }
        if let Some(backtrace) = error.backtrace() {
            _ = writeln!(report, "  backtrace:\n{backtrace}");
        }
        _ = io::stderr().write_all(report.as_bytes());
        id
    }
}

/// Escapes line breaks and terminal codes, since a cause may quote a request.
fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\'' | '\\' => line.push(character),
            _ => line.extend(character.escape_debug()),
        }
    }
    line
}

/// 128 random bits in hexadecimal. The standard library seeds its hasher from the system, and
/// varies it for each use, which spares a system call and a dependency.
pub(crate) fn random_trace_id() -> String {
    let hasher = RandomState::new();
    let bits = u128::from(hasher.hash_one(0)) << 64 | u128::from(hasher.hash_one(1));
    format!("{bits:032x}")
}
