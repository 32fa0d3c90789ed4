//! A cookie for a reply.

use std::fmt;
use std::time::Duration;

use http::HeaderValue;

/// A cookie for [`ResponseHeaders::set_cookie`](crate::ResponseHeaders::set_cookie).
///
/// Unless told otherwise it is `HttpOnly; Secure; SameSite=Lax; Path=/`, and lasts until the browser
/// closes. Its value is percent-encoded, and [`Scheme::Cookie`](crate::Scheme::Cookie) decodes it.
#[derive(Clone)]
#[must_use]
pub struct Cookie {
    written: cookie::Cookie<'static>,
    /// The `cookie` crate would leave such a path or domain out, without a word.
    has_bad_scope: bool,
}

/// On which requests from other sites a browser sends a [`Cookie`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SameSite {
    /// On none.
    Strict,
    /// When a link is followed.
    Lax,
    /// On all.
    None,
}

impl Cookie {
    /// A cookie with safe defaults.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        let cookie = cookie::Cookie::build((name.into(), value.into()));
        let cookie = cookie.http_only(true).secure(true).same_site(cookie::SameSite::Lax).path("/");
        Self { written: cookie.build(), has_bad_scope: false }
    }

    /// Tells the browser to forget the cookie of this name. Give it the same path and domain.
    pub fn removal(name: impl Into<String>) -> Self {
        Self::new(name, "").max_age(Duration::ZERO)
    }

    /// How long the browser keeps it, in whole seconds.
    pub fn max_age(mut self, age: Duration) -> Self {
        self.written.set_max_age(age.try_into().unwrap_or(cookie::time::Duration::MAX));
        self
    }

    /// The paths to which it is sent.
    pub fn path(mut self, path: impl Into<String>) -> Self {
        let path = self.check_scope(path.into());
        self.written.set_path(path);
        self
    }

    /// Sends it to this domain and all below it, and not only to the host that set it.
    pub fn domain(mut self, domain: impl Into<String>) -> Self {
        let domain = self.check_scope(domain.into());
        self.written.set_domain(domain);
        self
    }

    /// On which requests from other sites it is sent.
    pub fn same_site(mut self, same_site: SameSite) -> Self {
        self.written.set_same_site(match same_site {
            SameSite::Strict => cookie::SameSite::Strict,
            SameSite::Lax => cookie::SameSite::Lax,
            SameSite::None => cookie::SameSite::None,
        });
        self
    }

    /// Whether it is hidden from scripts.
    pub fn http_only(mut self, http_only: bool) -> Self {
        self.written.set_http_only(http_only);
        self
    }

    /// Whether it is sent only over HTTPS, and to `localhost`.
    pub fn secure(mut self, secure: bool) -> Self {
        self.written.set_secure(secure);
        self
    }

    fn check_scope(&mut self, text: String) -> String {
        self.has_bad_scope |= text.contains(|c: char| !c.is_ascii_graphic() || c == ';');
        text
    }

    /// The error says why no browser would keep it as it was meant.
    pub(super) fn to_header(&self) -> Result<HeaderValue, String> {
        let (name, written) = (self.written.name(), self.written.encoded().stripped().to_string());
        let problem = if name.is_empty() || !written.starts_with(&format!("{name}=")) {
            "its name must be letters, digits and `-_.`"
        } else if self.has_bad_scope {
            "its path or domain has a `;`, a space or a character beyond ASCII"
        } else if written.len() > 4096 {
            "browsers drop a cookie of over 4096 bytes"
        } else {
            let header = HeaderValue::try_from(self.written.encoded().to_string());
            let mut header = header.expect("every part is encoded or has been checked");
            header.set_sensitive(true);
            return Ok(header);
        };
        Err(format!("the cookie {name:?} cannot be set: {problem}"))
    }
}

/// Leaves the value out, as it is likely a credential.
impl fmt::Debug for Cookie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cookie").field("name", &self.written.name()).finish_non_exhaustive()
    }
}
