//! What a host can set about the endpoint.

use http::HeaderValue;

use super::gate::Gate;
use crate::api::paths::is_plain_path;

/// The settings of the MCP endpoint, for [`Options::mcp`](crate::Options::mcp).
///
/// By default the endpoint is at `{base}/mcp`, and answers only under a loopback name such as
/// `localhost`. A value that cannot be used makes [`mount`](crate::Spec::mount) fail.
///
/// ```
/// use callspec::{Mcp, Options};
///
/// let mcp = Mcp::default().allow_host("api.example.com").instructions("Prices are in cents.");
/// let options = Options::default().mcp(mcp);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Mcp {
    /// With no slash at either end. `None` turns the endpoint off.
    pub(super) path: Option<String>,
    pub(super) instructions: Option<String>,
    pub(super) gate: Gate,
    pub(super) requires_auth: bool,
    /// The `WWW-Authenticate` of a 401, if it is not the usual one.
    pub(super) challenge: Option<HeaderValue>,
    pub(super) mistakes: Vec<String>,
}

impl Default for Mcp {
    fn default() -> Self {
        Self { path: Some("mcp".to_owned()), ..Self::off() }
    }
}

impl Mcp {
    /// No endpoint, even though routes are marked `mcp`.
    pub fn off() -> Self {
        Self {
            path: None,
            instructions: None,
            gate: Gate::default(),
            requires_auth: false,
            challenge: None,
            mistakes: Vec::new(),
        }
    }

    /// Where the endpoint is, under the base path.
    pub fn path(mut self, path: impl AsRef<str>) -> Self {
        let (given, path) = (path.as_ref(), path.as_ref().trim_matches('/'));
        if !is_plain_path(path) {
            return self.mistake("path", given, "a plain path such as \"agents\"");
        }
        self.path = Some(path.to_owned());
        self
    }

    /// What an agent should know before it uses the tools. By default, the spec's description.
    pub fn instructions(self, instructions: impl Into<String>) -> Self {
        Self { instructions: Some(instructions.into()), ..self }
    }

    /// Adds a name under which the server is deployed, such as `api.example.com`. Without a port,
    /// it stands for any port. Pages from that host may call too.
    ///
    /// `*` allows any `Host` header, and leaves the check of `Origin` as it is.
    pub fn allow_host(mut self, host: impl AsRef<str>) -> Self {
        match self.gate.allow_host(host.as_ref()) {
            Some(()) => self,
            None => self.mistake("allow_host", host.as_ref(), "a name such as \"api.example.com\""),
        }
    }

    /// Lets the pages of another origin call, such as `https://app.example.com`. For that, the
    /// app needs a CORS layer as well.
    pub fn allow_origin(mut self, origin: impl AsRef<str>) -> Self {
        let origin = origin.as_ref();
        match self.gate.allow_origin(origin) {
            Some(()) => self,
            None => {
                self.mistake("allow_origin", origin, "an origin such as \"https://example.com\"")
            }
        }
    }

    /// Answers 401 to every request, `initialize` and `tools/list` too, unless the `auth` of some tool
    /// accepts its credential. Many clients start their sign-in only if they cannot connect.
    ///
    /// The check comes before the message is read, so a tool's call then runs its hook a second time.
    pub fn require_auth(self) -> Self {
        Self { requires_auth: true, ..self }
    }

    /// The URL of the OAuth protected resource metadata (RFC 9728), which a 401 then names so that
    /// clients can find the authorization server. Serving that document is up to the app.
    pub fn resource_metadata(self, url: impl AsRef<str>) -> Self {
        let url = url.as_ref();
        let is_url = (url.starts_with("https://") || url.starts_with("http://"))
            && url.chars().all(|c| c.is_ascii_graphic() && c != '"' && c != '\\');
        match format!(r#"Bearer realm="api", resource_metadata="{url}""#).try_into() {
            Ok(challenge) if is_url => Self { challenge: Some(challenge), ..self },
            _ => self.mistake("resource_metadata", url, "an absolute HTTP URL"),
        }
    }

    fn mistake(mut self, method: &str, given: &str, wanted: &str) -> Self {
        self.mistakes.push(format!("`Mcp::{method}` was given {given:?}: give it {wanted}"));
        self
    }
}
