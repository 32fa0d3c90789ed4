//! The web page. Its script is built ahead and committed, so the shop needs nothing but Rust.

use axum::Router;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::routing::get;

const FILES: [(&str, &str, &str); 3] = [
    ("/", "text/html; charset=utf-8", include_str!("../web/index.html")),
    ("/shop.css", "text/css; charset=utf-8", include_str!("../web/shop.css")),
    ("/shop.js", "text/javascript; charset=utf-8", include_str!("../web/generated/shop.js")),
];

/// The page acts for its customer, so it runs no script but its own, and no other site may frame it.
const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";

/// Serves the page at `/`.
pub fn router() -> Router {
    FILES.into_iter().fold(Router::new(), |router, (path, media_type, content)| {
        let headers = [
            (CONTENT_TYPE, media_type),
            (CONTENT_SECURITY_POLICY, POLICY),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            // A script from before an upgrade would speak the old contract.
            (CACHE_CONTROL, "no-cache"),
        ];
        router.route(path, get((headers, content)))
    })
}
