//! What a client hears of a tool's call: its progress, and its result.

use serde_json::value::RawValue;

use super::message;
use crate::failure::Envelope;
use crate::pipeline::kinds::Framing;
use crate::text;

/// Room for the punctuation of a result.
const FRAME: usize = 96;

/// All that a result has beside the route's own reply.
#[derive(Clone, Copy)]
pub(super) struct ResultForm<'a> {
    pub(super) id: &'a RawValue,
    pub(super) preamble: &'a str,
    pub(super) wraps_output: bool,
}

impl ResultForm<'_> {
    /// The text is always the body that HTTP would send. A failure has no structured content,
    /// because the 1.x SDK would check it against the schema of the output.
    pub(super) fn response(self, reply: &Envelope) -> Vec<u8> {
        let text = text::of_body(&reply.body).expect("JSON is written as UTF-8");
        let rest = match (reply.code, self.wraps_output) {
            (Some(_), _) => [r#"}],"isError":true"#, "", "}"],
            (None, false) => [r#"}],"isError":false,"structuredContent":"#, text, "}"],
            (None, true) => [r#"}],"isError":false,"structuredContent":{"result":"#, text, "}}"],
        };
        // Escaping the quotes adds up to half to usual JSON.
        let size = FRAME + self.preamble.len() + text.len() * 3 / 2 + rest[1].len();
        message::response(self.id, size, |json| {
            for part in ["{", self.preamble, r#""content":[{"type":"text","text":"#] {
                json.extend_from_slice(part.as_bytes());
            }
            serde_json::to_writer(&mut *json, text).expect("a `Vec` takes any string");
            for part in rest {
                json.extend_from_slice(part.as_bytes());
            }
        })
    }
}

/// A stream as MCP has it: a notification for each event, and then the result.
pub(super) struct Progress {
    token: Box<RawValue>,
    count: u64,
    id: Box<RawValue>,
    preamble: String,
    wraps_output: bool,
}

impl Progress {
    pub(super) fn new(
        token: &RawValue,
        ResultForm { id, preamble, wraps_output }: ResultForm<'_>,
    ) -> Self {
        let (token, id, preamble) = (token.to_owned(), id.to_owned(), preamble.to_owned());
        Self { token, count: 0, id, preamble, wraps_output }
    }
}

impl Framing for Progress {
    /// Progress has only a rising number and a message. An event that is text is that message, and
    /// any other is given as its JSON. It has no id, which would tell a client that it can resume.
    fn event(&mut self, out: &mut Vec<u8>, _: Option<&str>, json: &[u8]) {
        self.count += 1;
        let Self { token, count, .. } = self;
        let json = String::from_utf8_lossy(json);
        let message =
            if json.starts_with('"') { json } else { serde_json::json!(json).to_string().into() };
        let params =
            format!(r#"{{"progressToken":{token},"progress":{count},"message":{message}}}"#);
        let notification =
            format!(r#"{{"jsonrpc":"2.0","method":"notifications/progress","params":{params}}}"#);
        add_event(out, notification.as_bytes());
    }

    fn end(&mut self, out: &mut Vec<u8>, envelope: &Envelope) {
        let Self { id, preamble, wraps_output, .. } = &*self;
        add_event(
            out,
            &ResultForm { id, preamble, wraps_output: *wraps_output }.response(envelope),
        );
    }
}

fn add_event(out: &mut Vec<u8>, message: &[u8]) {
    for part in [b"data: ", message, b"\n\n"] {
        out.extend_from_slice(part);
    }
}
