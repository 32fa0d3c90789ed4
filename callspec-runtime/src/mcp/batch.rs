//! Several messages in one request, which revision 2025-03-26 allows.

use axum::body::to_bytes;
use axum::response::Response;
use bytes::Bytes;
use http::request::Parts;
use http::{HeaderMap, StatusCode};
use serde_json::value::RawValue;

use super::message::Message;
use super::server::{Company, Server, accepted};
use crate::failure::Envelope;
use crate::http::response::answer_to_response;
use crate::pipeline::{Answer, Content, Link};

impl Server {
    /// Answers the messages one after another. They are parts of `body`.
    pub(super) async fn answer_batch(
        &self,
        mut request: Parts,
        body: &Bytes,
        batch: Vec<&RawValue>,
    ) -> Response {
        Link::share_in_batch(&mut request);
        let (mut responses, mut headers) = (Vec::new(), HeaderMap::new());
        let mut company = Company::BeforeAnyCall;
        for text in batch {
            let message = Message::read(text.get());
            let is_call = message.as_ref().is_ok_and(|message| &*message.method == "tools/call");
            let response = match message {
                Ok(message) => self.answer(request.clone(), body, &message, company).await,
                Err(reply) => self.send(&request, reply),
            };
            match response.status() {
                StatusCode::ACCEPTED => continue,
                StatusCode::UNAUTHORIZED => return response,
                _ => {}
            }
            let (head, json) = response.into_parts();
            headers.extend(head.headers);
            responses.push(to_bytes(json, usize::MAX).await.expect("it is in memory"));
            if is_call {
                company = Company::AfterACall;
            }
        }
        if responses.is_empty() {
            return accepted();
        }
        let list = [b"[", &responses.join(&b","[..])[..], b"]"].concat();
        answer_to_response(Answer { headers, content: Content::Whole(Envelope::success(list)) })
    }
}
