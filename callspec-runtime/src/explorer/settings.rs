//! What a host can set about the explorer.

use axum::http::Uri;

/// The look of the explorer at `{base}/docs`, for [`Options::explorer`](crate::Options::explorer).
///
/// A value that cannot be used makes [`mount`](crate::Spec::mount) fail.
///
/// ```
/// use callspec::{Explorer, Options};
///
/// let explorer = Explorer::default().title("Shop API").logo("/logo.svg").accent("#0f766e");
/// let options = Options::default().explorer(explorer);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Explorer {
    pub(super) title: Option<String>,
    pub(super) logo: Option<Logo>,
    pub(super) accent: String,
    pub(crate) mistakes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Logo {
    pub(super) url: String,
    /// Where it is, unless that is the page's own origin or the URL itself.
    pub(super) origin: Option<String>,
}

impl Default for Explorer {
    fn default() -> Self {
        Self { title: None, logo: None, accent: "#2563eb".to_owned(), mistakes: Vec::new() }
    }
}

impl Explorer {
    /// The title of the page. By default, the spec's.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// The image beside the title and on the browser's tab: a path that the app serves, such as
    /// `/logo.svg`, a `data:` URL, or an HTTP URL, whose origin the page may then load images from.
    pub fn logo(self, url: impl Into<String>) -> Self {
        let url = url.into();
        let is_local =
            url.starts_with("data:image/") || url.starts_with('/') && !url.starts_with("//");
        match origin(&url) {
            None if !is_local => {
                self.mistake("logo", &url, "a path such as \"/logo.svg\", or a `data:` or HTTP URL")
            }
            origin => Self { logo: Some(Logo { url, origin }), ..self },
        }
    }

    /// The colour of links and highlights, in hexadecimal as in CSS.
    pub fn accent(self, colour: impl Into<String>) -> Self {
        let accent = colour.into();
        let digits = accent.strip_prefix('#').unwrap_or_default();
        if matches!(digits.len(), 3 | 4 | 6 | 8) && digits.chars().all(|c| c.is_ascii_hexdigit()) {
            Self { accent, ..self }
        } else {
            self.mistake("accent", &accent, "a hexadecimal colour such as \"#0f766e\"")
        }
    }

    fn mistake(mut self, method: &str, given: &str, wanted: &str) -> Self {
        self.mistakes.push(format!("`Explorer::{method}` was given {given:?}: give it {wanted}"));
        self
    }
}

/// The origin of an HTTP URL, if a Content-Security-Policy can name it.
fn origin(url: &str) -> Option<String> {
    let url: Uri = url.parse().ok()?;
    let (scheme, host) = (url.scheme_str()?, url.authority()?.as_str());
    let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || "-.:".contains(c));
    (matches!(scheme, "http" | "https") && is_plain).then(|| format!("{scheme}://{host}"))
}
