//! Refusing the calls that another site makes in the name of its visitor.
//!
//! The rule is that of Go's `CrossOriginProtection`. It needs no token, since a browser says where a
//! request comes from, and a page cannot forge that.

use std::sync::Arc;

use http::header::{HOST, ORIGIN};
use http::request::Parts;
use http::uri::Authority;
use http::{HeaderName, HeaderValue, Uri};

use crate::failure::err::{self, Forbidden};

static SEC_FETCH_SITE: HeaderName = HeaderName::from_static("sec-fetch-site");

/// The other origins whose pages may call.
#[derive(Clone, Debug, Default)]
pub struct TrustedOrigins(Option<Arc<[String]>>);

impl TrustedOrigins {
    /// `None` if this is not an origin.
    pub(crate) fn with(&self, origin: &str) -> Option<Self> {
        let known = self.all().iter().cloned();
        Some(Self(Some(known.chain([as_browsers_write(origin)?]).collect())))
    }

    /// Leaves them in a request, for an `Auth<U>` that is extracted outside a route's own step.
    pub(crate) fn lend_to(&self, request: &mut Parts) {
        if self.0.is_some() {
            request.extensions.insert(self.clone());
        }
    }

    fn all(&self) -> &[String] {
        self.0.as_deref().unwrap_or_default()
    }

    /// A request that names neither a site nor an origin is not from a browser.
    pub(crate) fn admit(&self, request: &Parts) -> Result<(), Forbidden> {
        let origin = request.headers.get(ORIGIN).map(|origin| origin.to_str().unwrap_or_default());
        let is_own = match request.headers.get(&SEC_FETCH_SITE) {
            Some(site) => site == "same-origin" || site == "none",
            None => origin.is_none_or(|origin| is_at_host(origin, request)),
        };
        let is_trusted = || self.all().iter().any(|trusted| Some(trusted.as_str()) == origin);
        if request.method.is_safe() || is_own || is_trusted() {
            return Ok(());
        }
        Err(err::forbidden().message(
            "this call comes from another site: the server can allow that with `Options::trust_origin`",
        ))
    }
}

fn is_at_host(origin: &str, request: &Parts) -> bool {
    // HTTP/2 has the host in the URI.
    let in_uri = || request.uri.authority().map(|host| host.as_str().as_bytes());
    let host = request.headers.get(HOST).map(HeaderValue::as_bytes).or_else(in_uri);
    let hosts = origin.split_once("://").zip(host);
    hosts.is_some_and(|((_, theirs), ours)| theirs.as_bytes().eq_ignore_ascii_case(ours))
}

/// In lower case, with no last slash, and without its scheme's own port. `None` for a URL with a
/// path, a user or a wildcard.
pub(crate) fn as_browsers_write(origin: &str) -> Option<String> {
    let origin = origin.trim_end_matches('/').to_ascii_lowercase();
    let url: Uri = origin.parse().ok()?;
    let (scheme, host) = (url.scheme_str()?, url.authority().map(Authority::as_str)?);
    if origin != format!("{scheme}://{host}") || host.contains(['*', '@']) {
        return None;
    }
    let own_port = match scheme {
        "https" => ":443",
        "http" => ":80",
        _ => "",
    };
    Some(origin.strip_suffix(own_port).unwrap_or(&origin).to_owned())
}
