//! Errors that are only in part domain errors: derived enums, and unions.
//!
//! `?` sorts such a value as it enters a failure enum. A variant that is marked `not_found` becomes
//! that enum's `NotFound`, and one marked `internal` its `Internal`. So a test that calls the resolver
//! sees what a client will.

use std::panic::Location;

use super::{Failure, FailureEnum, Fault, Internal};

/// `variant` takes the error if it is a domain error.
#[track_caller]
pub fn sort<E: Fault, F: FailureEnum>(error: E, variant: fn(E) -> F) -> F {
    sort_at(error, Some(Location::caller())).map_or_else(F::from_builtin, variant)
}

/// For the error of a plain handler, which no `?` of ours has seen.
pub fn sorted<E: Fault>(error: E) -> Failure<E> {
    sort_at(error, None).map_or_else(Failure::from_builtin, Failure::Domain)
}

fn sort_at<E: Fault>(error: E, at: Option<&'static Location<'static>>) -> Result<E, Failure> {
    match error.to_builtin() {
        Some(builtin) => Err(builtin),
        None if error.entry().is(&Internal::CODE) => {
            Err(Failure::Internal(Internal::of_variant(Box::new(error), at)))
        }
        None => Ok(error),
    }
}

/// For an internal variant that was wrapped by hand, as in `.map_err(Failure::Domain)`, and so was
/// never sorted. The edge only borrows it, and can keep just the text of its causes.
pub fn copy_of_cause(error: &dyn Fault) -> Internal {
    let causes: Vec<_> = anyhow::Chain::new(error).map(ToString::to_string).collect();
    Internal::unplaced(causes.join(": "))
}
