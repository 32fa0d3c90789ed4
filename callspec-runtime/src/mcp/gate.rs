//! The checks of `Host` and `Origin`, which keep a web page from calling tools on its visitor's
//! machine or network, even after it has pointed its own name there (DNS rebinding).

use http::header::{HOST, ORIGIN};
use http::request::Parts;
use http::uri::Authority;

use super::refusal::excerpt;
use crate::failure::err::{self, Forbidden};
use crate::route::as_browsers_write;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

#[derive(Clone, Debug, Default)]
pub(super) struct Gate {
    any_host: bool,
    hosts: Vec<String>,
    origins: Vec<String>,
}

impl Gate {
    /// `None` if this is not a host.
    pub(super) fn allow_host(&mut self, host: &str) -> Option<()> {
        if host == "*" {
            self.any_host = true;
            return Some(());
        }
        is_host(host).then(|| self.hosts.push(host.to_owned()))
    }

    /// `None` if this is not an origin.
    pub(super) fn allow_origin(&mut self, origin: &str) -> Option<()> {
        let origin = as_browsers_write(origin)?;
        is_host(origin.split_once("://")?.1).then(|| self.origins.push(origin))
    }

    /// A request that names no host or origin is not from a browser.
    pub(super) fn admit(&self, request: &Parts) -> Result<(), Forbidden> {
        let header =
            |name| request.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        // HTTP/2 has the host in the URI.
        let host = header(HOST).or_else(|| request.uri.authority().map(Authority::as_str));
        if let Some(host) = host.filter(|host| !self.any_host && !self.knows_host(host)) {
            return Err(refuse("host", host));
        }
        match header(ORIGIN) {
            Some(origin) if !self.knows_origin(origin) => Err(refuse("origin", origin)),
            _ => Ok(()),
        }
    }

    fn knows_host(&self, host: &str) -> bool {
        let name = without_port(host);
        let mut known = LOOPBACK.into_iter().chain(self.hosts.iter().map(String::as_str));
        known.any(|known| known.eq_ignore_ascii_case(name) || known.eq_ignore_ascii_case(host))
    }

    fn knows_origin(&self, origin: &str) -> bool {
        self.origins.iter().any(|known| known.eq_ignore_ascii_case(origin))
            || origin.split_once("://").is_some_and(|(_, host)| self.knows_host(host))
    }
}

fn without_port(host: &str) -> &str {
    match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    }
}

/// A name or an address, with or without a port, and with no user or wildcard.
fn is_host(host: &str) -> bool {
    let name = without_port(host);
    !name.is_empty()
        && !name.contains('*')
        && host.parse::<Authority>().is_ok_and(|authority| authority.host() == name)
}

fn refuse(what: &str, value: &str) -> Forbidden {
    err::forbidden().message(format!(
        "the {what} `{}` is not allowed: the server can allow it with `Mcp::allow_{what}`",
        excerpt(value),
    ))
}
