//! The headers that a client sends.

use std::fmt;
use std::sync::Arc;

use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderName, HeaderValue};
use serde::Serialize;

use super::{NetworkError, SetupError};
use crate::json::{self, Content, Node};

/// The headers of every call. Once a bad one is given, every call fails rather than go without it.
///
/// No problem quotes a name that was refused, or any value: either may be a misplaced secret.
#[derive(Clone)]
pub(super) struct SentHeaders(Arc<Result<HeaderMap, String>>);

impl SentHeaders {
    pub(super) fn new() -> Self {
        let json = HeaderValue::from_static("application/json");
        Self(Arc::new(Ok(HeaderMap::from_iter([(CONTENT_TYPE, json)]))))
    }

    fn changed(&self, change: impl FnOnce(&mut HeaderMap) -> Result<(), String>) -> Self {
        let headers = Result::clone(&self.0);
        Self(Arc::new(headers.and_then(|mut headers| change(&mut headers).map(|()| headers))))
    }

    pub(super) fn with(&self, name: &str, value: &str) -> Self {
        self.changed(|headers| set(headers, name, value))
    }

    pub(super) fn with_fields(&self, fields: &impl Serialize) -> Self {
        self.changed(|headers| {
            let mut json = Vec::new();
            json::append(&mut json, fields)
                .map_err(|error| format!("the headers cannot be sent as JSON: {error}"))?;
            let tree = str::from_utf8(&json).ok().and_then(|json| Node::parse(json).ok());
            let Some(Node { content: Content::Object(fields), .. }) = tree else {
                return Err("the headers must be a struct or a map".into());
            };
            for (name, value) in &fields {
                if matches!(value.content, Content::Null) {
                    headers.remove(&**name);
                    continue;
                }
                let text =
                    header_text(value).map_err(|why| format!("the `{name}` header {why}"))?;
                set(headers, name, &text)?;
            }
            Ok(())
        })
    }

    #[cfg(not(target_family = "wasm"))]
    pub(super) fn with_cookie(&self, name: &str, value: &str) -> Self {
        use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

        /// What a cookie's value cannot hold (RFC 6265, 4.1.1), and the mark of the encoding itself.
        const UNSAFE: &AsciiSet =
            &CONTROLS.add(b' ').add(b'"').add(b',').add(b';').add(b'\\').add(b'%');

        self.changed(|headers| {
            // The names of cookies and of headers are made of the same characters.
            HeaderName::try_from(name)
                .map_err(|_| "a cookie's name is empty, or has a space or a mark such as `=`")?;
            let others = cookies(headers).filter(|(other, _)| *other != name);
            let mut pairs: Vec<_> = others.map(|(name, value)| format!("{name}={value}")).collect();
            pairs.push(format!("{name}={}", utf8_percent_encode(value, UNSAFE)));
            set(headers, "cookie", &pairs.join("; "))
        })
    }

    pub(super) fn to_map(&self) -> Result<HeaderMap, NetworkError> {
        Result::clone(&self.0).map_err(|problem| NetworkError::new(SetupError::new(problem)))
    }
}

fn set(headers: &mut HeaderMap, name: &str, value: &str) -> Result<(), String> {
    let name = HeaderName::try_from(name)
        .map_err(|_| "a header's name is empty, or has a space or a mark such as `:`")?;
    let mut value = HeaderValue::try_from(value).map_err(|_| {
        format!("the `{name}` header has a line break or another control character")
    })?;
    // An API key looks like any other header.
    value.set_sensitive(true);
    headers.insert(name, value);
    Ok(())
}

/// A field's JSON as a header: `"eu"` is `eu`, and `[1,2]` is `1,2`. What the server would read
/// as another value is refused.
fn header_text(value: &Node<'_>) -> Result<String, &'static str> {
    let Content::Array(items) = &value.content else { return scalar_text(value).map(Into::into) };
    let texts = items.iter().map(scalar_text).collect::<Result<Vec<_>, _>>()?;
    if texts.iter().any(|text| text.is_empty() || text.contains(',')) {
        return Err("has an item that is empty or holds a comma");
    }
    Ok(texts.join(","))
}

fn scalar_text<'a>(value: &'a Node<'_>) -> Result<&'a str, &'static str> {
    match &value.content {
        Content::String(text) if text.trim_ascii() != text => Err("has white space at an end"),
        Content::String(text) => Ok(text),
        Content::Number | Content::Boolean => Ok(value.text),
        _ => Err("must be a string, a number, a boolean or a list of them"),
    }
}

/// The names and values in a `Cookie` header, as they are written there.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn cookies(headers: &HeaderMap) -> impl Iterator<Item = (&str, &str)> {
    let line = headers.get("cookie").and_then(|line| str::from_utf8(line.as_bytes()).ok());
    line.unwrap_or_default().split(';').filter_map(|pair| pair.trim().split_once('='))
}

impl fmt::Debug for SentHeaders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Ok(headers) => f.debug_list().entries(headers.keys()).finish(),
            Err(problem) => f.write_str(problem),
        }
    }
}
