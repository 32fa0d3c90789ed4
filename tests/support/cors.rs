//! The CORS recipe of the manual.

use axum::http::{HeaderName, HeaderValue, Method};
use tower_http::cors::{AllowHeaders, CorsLayer};

/// For the pages of one other origin.
pub fn cors(origin: HeaderValue) -> CorsLayer {
    let exposed = ["content-disposition", "retry-after", "www-authenticate"];
    CorsLayer::new()
        .allow_origin(origin)
        .allow_credentials(true)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(exposed.map(HeaderName::from_static))
}
