//! The end of a call that has no output.

use http::StatusCode;

use crate::failure::{Envelope, Fault, Internal};
use crate::input;

/// Why a call ended without output.
#[derive(Debug)]
pub enum Stop {
    /// A domain or builtin failure, ready to send.
    Refused(Envelope),
    /// An internal error, which the edge has yet to settle.
    Failed(Internal),
}

impl Stop {
    pub(crate) fn new(fault: &dyn Fault) -> Self {
        Envelope::failure(fault).map_or_else(Self::Failed, Self::Refused)
    }

    /// A `VALIDATION_ERROR` for the body as a whole, under a status that says more than 400.
    pub(crate) fn bad_body(status: StatusCode, message: impl Into<String>) -> Self {
        Self::new(&input::at_root(message)).with_status(status)
    }

    /// The edge sends some builtins under a more exact status than their own.
    pub(crate) fn with_status(mut self, status: StatusCode) -> Self {
        if let Self::Refused(envelope) = &mut self {
            envelope.status = status;
        }
        self
    }

    pub(super) fn settle(self, settle: impl FnOnce(&Internal) -> Envelope) -> Envelope {
        match self {
            Self::Refused(envelope) => envelope,
            Self::Failed(error) => settle(&error),
        }
    }
}

/// For a builtin that the pipeline sends by itself.
pub(crate) fn builtin(fault: &dyn Fault) -> Envelope {
    Envelope::failure(fault).expect("the data of a builtin is text")
}
