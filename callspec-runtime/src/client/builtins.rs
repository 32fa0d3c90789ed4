//! The builtin failures, as a client reads them.

use std::time::Duration;

use serde::de::DeserializeOwned;

use super::shape::unfit;
use crate::code;
use crate::failure::err::{self, Trace, ValidationError};
use crate::failure::{DeclaredOn, Failure, Internal};
use crate::json::{self, ReadError};

/// `code` is that of a builtin. One whose optional data is invalid only loses the data.
pub(super) fn read(
    code: &str,
    data: Option<&str>,
    retry_after: Option<Duration>,
) -> Result<Failure, ReadError> {
    Ok(match code {
        code::VALIDATION_ERROR => ValidationError { errors: required(data)? }.declare(),
        code::ROUTE_NOT_FOUND => Failure::RouteNotFound(required(data)?),
        code::UNAUTHORIZED => Failure::Unauthorized(err::Unauthorized),
        code::FORBIDDEN => Failure::Forbidden(optional(data)),
        code::NOT_FOUND => Failure::NotFound(optional(data)),
        code::CONFLICT => Failure::Conflict(optional(data)),
        code::TOO_MANY_REQUESTS => err::TooManyRequests { retry_after, ..optional(data) }.declare(),
        code::SERVICE_UNAVAILABLE => {
            err::ServiceUnavailable { retry_after, ..optional(data) }.declare()
        }
        code::INTERNAL_ERROR => {
            let trace: Option<Trace> = optional(data);
            Failure::Internal(Internal::remote(trace.map(|trace| trace.trace_id)))
        }
        _ => unreachable!("each builtin has an arm"),
    })
}

fn required<T: DeserializeOwned>(data: Option<&str>) -> Result<T, ReadError> {
    json::read(data.ok_or_else(|| unfit("is required"))?)
}

fn optional<T: DeserializeOwned + Default>(data: Option<&str>) -> T {
    required(data).unwrap_or_default()
}
