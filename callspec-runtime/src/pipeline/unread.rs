//! The body of a request that is refused before it is read.
//!
//! If it were dropped, hyper would close the connection under the client, who may be writing still.
//! That loses the reply, or the next call on the same connection. So it is read and thrown away.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use http::header::{CONNECTION, EXPECT};
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Version};
use http_body_util::{BodyExt, Limited};
use tokio::runtime::Handle;

/// Throwing away stops at the first of these.
const MAX_BYTES: usize = 64 * 1024 * 1024;
const MAX_TIME: Duration = Duration::from_secs(5);

/// A body of up to this size is taken to end within those limits.
const SMALL: u64 = 1024 * 1024;

/// What is left of a body once its request has been answered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leftover {
    /// Nothing that could harm the connection.
    Nothing,
    /// It may not come to its end, so the client must not send another request after it.
    Unsure,
}

impl Leftover {
    /// Throws the rest of `body` away, in the background.
    pub(crate) fn of(request: &Parts, body: Body) -> Self {
        // HTTP/2 ends one stream and keeps the connection.
        if body.is_end_stream() || request.version > Version::HTTP_11 {
            return Self::Nothing;
        }
        let is_small = body.size_hint().upper().is_some_and(|length| length <= SMALL);
        let asks_first = request.headers.contains_key(EXPECT);
        let Ok(runtime) = Handle::try_current() else { return Self::Unsure };
        runtime.spawn(tokio::time::timeout(MAX_TIME, async move {
            // To read before the reply is out would tell a client that asks first to send its body.
            if asks_first {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            let mut body = Limited::new(body, MAX_BYTES);
            while let Some(Ok(_)) = body.frame().await {}
        }));
        if is_small && !asks_first { Self::Nothing } else { Self::Unsure }
    }

    pub(crate) fn announce(self, headers: &mut HeaderMap) {
        if self == Self::Unsure {
            headers.insert(CONNECTION, HeaderValue::from_static("close"));
        }
    }
}
