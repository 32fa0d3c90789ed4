//! What a host can set about the explorer.

use http::Uri;

use crate::api::paths::is_plain_path;

/// The place and the look of the explorer, for [`Options::explorer`](crate::Options::explorer).
///
/// An image is a path that the app serves, such as `/logo.svg`, a `data:` URL, or an HTTP URL, whose
/// origin the page may then load images from. A value that cannot be used makes
/// [`mount`](crate::Spec::mount) fail.
///
/// ```
/// use callspec::{Explorer, Options};
///
/// let explorer = Explorer::default().title("Shop API").logo("/logo.svg").accent("#0f766e");
/// let options = Options::default().explorer(explorer.link("Status", "https://status.example.com"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Explorer {
    /// With no slash at either end.
    pub(crate) path: String,
    pub(super) title: Option<String>,
    pub(super) logo: Option<String>,
    pub(super) dark_logo: Option<String>,
    pub(super) favicon: Option<String>,
    pub(super) accent: String,
    /// The text and the URL of each.
    pub(super) links: Vec<(String, String)>,
    pub(super) css: String,
    pub(crate) mistakes: Vec<String>,
}

impl Default for Explorer {
    fn default() -> Self {
        Self {
            path: "docs".to_owned(),
            title: None,
            logo: None,
            dark_logo: None,
            favicon: None,
            accent: "#2563eb".to_owned(),
            links: Vec::new(),
            css: String::new(),
            mistakes: Vec::new(),
        }
    }
}

impl Explorer {
    /// Where the page is, under the base path. `docs` by default.
    pub fn path(mut self, path: impl AsRef<str>) -> Self {
        let (given, path) = (path.as_ref(), path.as_ref().trim_matches('/'));
        if !is_plain_path(path) {
            self.refuse("path", given, "a plain path such as \"reference\"");
        }
        Self { path: path.to_owned(), ..self }
    }

    /// The title of the page. By default, the spec's.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// The image beside the title.
    pub fn logo(mut self, url: impl Into<String>) -> Self {
        self.logo = self.image("logo", url.into());
        self
    }

    /// The image that takes the logo's place in the dark theme.
    pub fn dark_logo(mut self, url: impl Into<String>) -> Self {
        self.dark_logo = self.image("dark_logo", url.into());
        self
    }

    /// The image on the browser's tab. By default, the logo.
    pub fn favicon(mut self, url: impl Into<String>) -> Self {
        self.favicon = self.image("favicon", url.into());
        self
    }

    /// The colour of links and highlights, in hexadecimal as in CSS.
    pub fn accent(mut self, colour: impl Into<String>) -> Self {
        let accent = colour.into();
        let digits = accent.strip_prefix('#').unwrap_or_default();
        if !matches!(digits.len(), 3 | 4 | 6 | 8) || !digits.chars().all(|c| c.is_ascii_hexdigit())
        {
            self.refuse("accent", &accent, "a hexadecimal colour such as \"#0f766e\"");
        }
        Self { accent, ..self }
    }

    /// Adds a link to the top of the page: a path such as `/pricing`, or an HTTP or `mailto:` URL.
    pub fn link(mut self, text: impl Into<String>, url: impl Into<String>) -> Self {
        let url = url.into();
        let has_scheme = ["https://", "http://", "mailto:"].iter().any(|it| url.starts_with(it));
        if !has_scheme && !is_own_path(&url) {
            self.refuse("link", &url, "a path such as \"/pricing\", or an HTTP or `mailto:` URL");
        }
        self.links.push((text.into(), url));
        self
    }

    /// Adds rules of CSS, which come after the page's own.
    pub fn css(mut self, rules: impl AsRef<str>) -> Self {
        self.css += rules.as_ref();
        self.css.push('\n');
        self
    }

    fn image(&mut self, method: &str, url: String) -> Option<String> {
        if url.starts_with("data:image/") || is_own_path(&url) || origin(&url).is_some() {
            return Some(url);
        }
        self.refuse(method, &url, "a path such as \"/logo.svg\", or a `data:` or HTTP URL");
        None
    }

    fn refuse(&mut self, method: &str, given: &str, wanted: &str) {
        self.mistakes.push(format!("`Explorer::{method}` was given {given:?}: give it {wanted}"));
    }
}

/// A browser takes `//host` and `/\host` for another origin.
fn is_own_path(url: &str) -> bool {
    url.strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '\\']))
}

/// The origin of an HTTP URL, if a Content-Security-Policy can name it.
pub(super) fn origin(url: &str) -> Option<String> {
    let url: Uri = url.parse().ok()?;
    let (scheme, host) = (url.scheme_str()?, url.authority()?.as_str());
    let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || "-.:".contains(c));
    (matches!(scheme, "http" | "https") && is_plain).then(|| format!("{scheme}://{host}"))
}
