//! The page, and what a browser may do on it.

use axum::http::HeaderValue;

use super::Explorer;
use crate::api::Api;

/// `folder` leads from the page to its assets.
pub(super) fn html(api: &Api, settings: &Explorer, folder: &str) -> String {
    let logo = settings.logo.as_ref().map(|logo| escape(&logo.url));
    format!(
        include_str!("page.html"),
        folder = folder,
        base = api.base,
        title = escape(settings.title.as_ref().unwrap_or(&api.info.title)),
        accent = settings.accent,
        // With no icon at all, a browser would ask the app for one.
        icon = logo.as_deref().unwrap_or("data:,"),
        logo = logo.as_ref().map(|url| format!(r#"<img src="{url}" alt="">"#)).unwrap_or_default(),
    )
}

/// Whatever is in a doc comment or a reply, no script but ours runs, and a token cannot be sent to
/// another origin. Scalar writes its styles inline.
pub(super) fn security_policy(settings: &Explorer) -> HeaderValue {
    let logo = settings.logo.as_ref().and_then(|logo| logo.origin.as_deref()).unwrap_or_default();
    let policy = format!(
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'self'; img-src 'self' data: {logo}"
    );
    policy.trim_end().try_into().expect("the origin of the logo is plain ASCII")
}

/// For the content of an element, or an attribute in double quotes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
