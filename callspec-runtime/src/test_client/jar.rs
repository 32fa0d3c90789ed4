//! The cookies of a test client, kept by the rules of RFC 6265 for one secure host.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cookie::Cookie;
use cookie::time::OffsetDateTime;
use http::header::{COOKIE, InvalidHeaderValue, SET_COOKIE};
use http::{HeaderMap, HeaderValue};
use percent_encoding::percent_decode_str;

use crate::client::headers::cookies;

#[derive(Default)]
pub(super) struct Jar(Mutex<Vec<Kept>>);

struct Kept {
    name: String,
    /// As it was sent.
    value: String,
    path: String,
    expiry: Option<OffsetDateTime>,
}

impl Jar {
    /// The cookies that have not expired, those of longer paths first.
    fn live(&self) -> MutexGuard<'_, Vec<Kept>> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = OffsetDateTime::now_utc();
        kept.retain(|cookie| cookie.expiry.is_none_or(|expiry| expiry > now));
        kept.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
        kept
    }

    /// Takes the cookies of a response. One that names no path belongs to `base`.
    pub(super) fn keep(&self, response: &HeaderMap, base: &str) {
        let lines = response.get_all(SET_COOKIE).into_iter();
        for cookie in lines.filter_map(|line| Cookie::parse(line.to_str().ok()?).ok()) {
            let path = cookie.path().filter(|path| path.starts_with('/'));
            let path = path.unwrap_or(if base.is_empty() { "/" } else { base });
            let by_age = cookie.max_age().map(|age| OffsetDateTime::now_utc().saturating_add(age));
            let mut kept = self.live();
            kept.retain(|old| old.name != cookie.name() || old.path != path);
            kept.push(Kept {
                name: cookie.name().to_owned(),
                value: cookie.value().to_owned(),
                path: path.to_owned(),
                expiry: by_age.or(cookie.expires_datetime()),
            });
        }
    }

    /// Adds the cookies for `path` to a request. One that the caller gave wins over a kept one.
    pub(super) fn add_to(
        &self,
        request: &mut HeaderMap,
        path: &str,
    ) -> Result<(), InvalidHeaderValue> {
        let given: Vec<_> = cookies(request).collect();
        let kept = self.live();
        let mut pairs: Vec<Vec<u8>> = (kept.iter())
            .filter(|cookie| cookie.covers(path))
            .filter(|cookie| given.iter().all(|(name, _)| *name != cookie.name))
            .map(|cookie| format!("{}={}", cookie.name, cookie.value).into())
            .collect();
        if !pairs.is_empty() {
            pairs.extend(request.get(COOKIE).map(|line| line.as_bytes().into()));
            let mut line = HeaderValue::try_from(pairs.join(&b"; "[..]))?;
            line.set_sensitive(true);
            request.insert(COOKIE, line);
        }
        Ok(())
    }

    pub(super) fn value(&self, name: &str) -> Option<String> {
        let kept = self.live();
        let cookie = kept.iter().find(|cookie| cookie.name == name)?;
        Some(percent_decode_str(&cookie.value).decode_utf8_lossy().into())
    }
}

impl Kept {
    /// `/v1` covers `/v1/me`, and not `/v10/me`.
    fn covers(&self, path: &str) -> bool {
        path.strip_prefix(&self.path).is_some_and(|rest| {
            rest.is_empty() || rest.starts_with('/') || self.path.ends_with('/')
        })
    }
}
