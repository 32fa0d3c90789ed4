//! A stream as it is written over HTTP.

use crate::failure::Envelope;
use crate::pipeline::kinds::Framing;

/// Events have no name. The end is named `done` or `failure`, as `EventSource` keeps `error` for itself.
pub(super) struct ServerSentEvents;

impl Framing for ServerSentEvents {
    fn event(&mut self, out: &mut Vec<u8>, id: Option<&str>, json: &[u8]) {
        if let Some(id) = id {
            append(out, [b"id: ", id.as_bytes(), b"\n"]);
        }
        append(out, [b"data: ", json, b"\n\n"]);
    }

    fn end(&mut self, out: &mut Vec<u8>, envelope: &Envelope) {
        if envelope.code.is_none() {
            return append(out, [b"event: done\ndata: ", &envelope.body, b"\n\n"]);
        }
        // The response's own status is long gone, so it joins the envelope's members.
        let members = envelope.body.strip_suffix(b"}").expect("an envelope is an object");
        append(out, [b"event: failure\ndata: ", members, b",\"status\":"]);
        append(out, [envelope.status.as_str().as_bytes(), b"}", b"\n\n"]);
    }
}

fn append(out: &mut Vec<u8>, parts: [&[u8]; 3]) {
    for part in parts {
        out.extend_from_slice(part);
    }
}
