//! The page, and what a browser may do on it.

use std::collections::BTreeSet;

use super::Explorer;
use super::settings::origin;
use crate::document::Info;

/// Where a page finds what it needs. The first two are relative to the page.
pub(super) struct Places<'a> {
    pub(super) assets: &'a str,
    pub(super) documents: &'a str,
    /// The URL before the base path, if the API is not on the page's own server.
    pub(super) server: Option<&'a str>,
}

pub(super) fn html(info: &Info, settings: &Explorer, places: &Places<'_>) -> String {
    let Explorer { logo, dark_logo, favicon, .. } = settings;
    let image = |(theme, url): (&str, Option<&String>)| {
        Some(format!(r#"<img class="{theme}" src="{}" alt="">"#, escape(url?)))
    };
    let logos = [("light", logo.as_ref()), ("dark", dark_logo.as_ref().or(logo.as_ref()))];
    let link = |(text, url): &(String, String)| {
        format!(r#"<a href="{}">{}</a>"#, escape(url), escape(text))
    };
    format!(
        include_str!("assets/page.html"),
        policy = security_policy(settings, places.server),
        assets = places.assets,
        documents = places.documents,
        server = escape(places.server.unwrap_or_default()),
        title = escape(settings.title.as_ref().unwrap_or(&info.title)),
        accent = settings.accent,
        // With no icon at all, a browser would ask the app for one.
        icon = escape(favicon.as_deref().or(logo.as_deref()).unwrap_or("data:,")),
        logos = logos.into_iter().filter_map(image).collect::<String>(),
        links = settings.links.iter().map(link).collect::<String>(),
    )
}

/// Whatever is in a doc comment or a reply, no script but ours runs, and a token can be sent to the
/// API alone. Scalar writes its styles inline, and shows a downloaded image from a blob.
pub(super) fn security_policy(settings: &Explorer, server: Option<&str>) -> String {
    let sources = |urls: &[Option<&str>]| -> String {
        let origins: BTreeSet<_> = urls.iter().flatten().filter_map(|url| origin(url)).collect();
        origins.iter().map(|origin| format!(" {origin}")).collect()
    };
    let Explorer { logo, dark_logo, favicon, .. } = settings;
    let (api, images) =
        (sources(&[server]), sources(&[logo, dark_logo, favicon].map(Option::as_deref)));
    format!(
        "default-src 'none'; script-src 'self'; connect-src 'self'{api}; \
         style-src 'self' 'unsafe-inline'; font-src 'self' data:; base-uri 'none'; \
         form-action 'none'; img-src 'self' data: blob:{images}"
    )
}

/// For the content of an element, or an attribute in double quotes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
