//! The end of a call that has no output.

use http::StatusCode;

use crate::failure::{Envelope, Fault, Internal};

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

    /// The edge sends some builtins under a more exact status than their own.
    pub(crate) fn with_status(mut self, status: StatusCode) -> Self {
        if let Self::Refused(reply) = &mut self {
            reply.status = status;
        }
        self
    }
}
