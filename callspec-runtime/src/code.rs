//! The error codes that no route declares, and the tables by which clients read foreign replies.

/// The input is not what the route's schema describes.
pub const VALIDATION_ERROR: &str = "VALIDATION_ERROR";
/// The token is missing or bad.
pub const UNAUTHORIZED: &str = "UNAUTHORIZED";
/// The caller may not do this.
pub const FORBIDDEN: &str = "FORBIDDEN";
/// What the call names does not exist.
pub const NOT_FOUND: &str = "NOT_FOUND";
/// No route has this path and method.
pub const ROUTE_NOT_FOUND: &str = "ROUTE_NOT_FOUND";
/// The call conflicts with the current state.
pub const CONFLICT: &str = "CONFLICT";
/// The caller should slow down.
pub const TOO_MANY_REQUESTS: &str = "TOO_MANY_REQUESTS";
/// The server failed. The trace id finds the cause.
pub const INTERNAL_ERROR: &str = "INTERNAL_ERROR";
/// The server cannot answer for now.
pub const SERVICE_UNAVAILABLE: &str = "SERVICE_UNAVAILABLE";

/// A client got no complete response.
pub const NETWORK_ERROR: &str = "NETWORK_ERROR";
/// A client got a response outside the contract.
pub const UNKNOWN_ERROR: &str = "UNKNOWN_ERROR";

/// The codes that clients make and servers never send.
pub const CLIENT_ONLY: [&str; 2] = [NETWORK_ERROR, UNKNOWN_ERROR];

/// What a client makes of a proxy's text, once tags are removed and space and case are folded.
pub const BY_PHRASE: [(&str, &str); 6] = [
    ("unauthorized", UNAUTHORIZED),
    ("forbidden", FORBIDDEN),
    ("not found", NOT_FOUND),
    ("service unavailable", SERVICE_UNAVAILABLE),
    ("bad gateway", SERVICE_UNAVAILABLE),
    ("gateway timeout", SERVICE_UNAVAILABLE),
];

/// What a client makes of a status that comes with no envelope and no known phrase.
pub const BY_STATUS: [(u16, &str); 8] = [
    (401, UNAUTHORIZED),
    (403, FORBIDDEN),
    (404, NOT_FOUND),
    (409, CONFLICT),
    (429, TOO_MANY_REQUESTS),
    (502, SERVICE_UNAVAILABLE),
    (503, SERVICE_UNAVAILABLE),
    (504, SERVICE_UNAVAILABLE),
];
