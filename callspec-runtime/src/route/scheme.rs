//! The ways in which a caller can send a credential, and finding one in a request.

use std::borrow::Cow;

use http::header::{AUTHORIZATION, COOKIE};
use http::request::Parts;
use http::{Extensions, HeaderMap, HeaderValue};
use percent_encoding::percent_decode;

/// Where a credential travels. [`Authenticate::SCHEMES`](crate::Authenticate::SCHEMES) lists those
/// that a caller may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// `Authorization: Bearer ..`
    Bearer,
    /// The header of this name, as in `Scheme::Header("x-api-key")`.
    Header(&'static str),
    /// The cookie of this name. A call that it authenticates is refused if another site made it.
    Cookie(&'static str),
}

/// Notes in a request which scheme came. `Bearer` goes without, which spares most calls an allocation.
#[derive(Clone, Copy)]
struct Came(Scheme);

impl Scheme {
    /// In [`authenticate`](crate::Authenticate::authenticate), the scheme by which the token came.
    pub fn of(request: &Parts) -> Self {
        request.extensions.get().map_or(Self::Bearer, |Came(scheme)| *scheme)
    }

    /// The first of `schemes` for which there is a credential, and that credential as it is written.
    #[inline]
    pub(super) fn first<'a>(schemes: &[Self], headers: &'a HeaderMap) -> Option<(Self, &'a [u8])> {
        schemes.iter().find_map(|scheme| Some((*scheme, scheme.find(headers)?)))
    }

    pub(super) fn note_in(self, extensions: &mut Extensions) {
        if self == Self::Bearer {
            extensions.remove::<Came>();
        } else {
            extensions.insert(Came(self));
        }
    }

    /// Whether a script of the caller's own set the credential. A browser sends a cookie by itself.
    pub(crate) fn is_in_header(self, headers: &HeaderMap) -> bool {
        !matches!(self, Self::Cookie(_)) && self.find(headers).is_some()
    }

    /// A credential as text, unless it is empty or garbled.
    #[inline]
    pub(super) fn token(self, written: &[u8]) -> Option<Cow<'_, str>> {
        let token = match self {
            Self::Cookie(_) if written.contains(&b'%') => percent_decode(written).decode_utf8(),
            _ => str::from_utf8(written).map(Cow::Borrowed),
        };
        token.ok().filter(|token| !token.is_empty())
    }

    #[inline]
    fn find(self, headers: &HeaderMap) -> Option<&[u8]> {
        match self {
            Self::Bearer => bearer(headers),
            Self::Header(name) => Some(headers.get(name)?.as_bytes().trim_ascii()),
            Self::Cookie(name) => cookie(headers, name),
        }
    }
}

/// Another scheme, such as the `Basic` of a proxy in front, counts as no token.
#[inline]
fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let header = headers.get(AUTHORIZATION)?.as_bytes().trim_ascii();
    let (scheme, rest) = header.split_at_checked("bearer".len())?;
    let is_bearer =
        scheme.eq_ignore_ascii_case(b"bearer") && rest.first().is_none_or(u8::is_ascii_whitespace);
    is_bearer.then(|| rest.trim_ascii_start())
}

/// It works on bytes, so that another app's cookie in another encoding does not hide ours. An empty
/// cookie is one that has been cleared.
fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a [u8]> {
    let value_in = |pair: &'a [u8]| {
        let value = pair.trim_ascii().strip_prefix(name.as_bytes())?.strip_prefix(b"=")?;
        let unquoted = value.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
        Some(unquoted.unwrap_or(value)).filter(|value| !value.is_empty())
    };
    headers.get_all(COOKIE).into_iter().map(HeaderValue::as_bytes).find_map(|line| {
        let mut start = 0;
        let mut ends = memchr::memchr_iter(b';', line).chain([line.len()]);
        ends.find_map(|end| value_in(&line[std::mem::replace(&mut start, end + 1)..end]))
    })
}
