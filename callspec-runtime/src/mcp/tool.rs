//! A route as a tool: from arguments to its body, and from its reply to a result.

use std::sync::{Arc, LazyLock};

use axum::body::Bytes;
use axum::http::request::Parts;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::describe::describe;
use super::message;
use super::shape::{self, Shape};
use crate::api::ApiRoute;
use crate::err::ValidationError;
use crate::failure::Envelope;
use crate::input::{self, Check};
use crate::pipeline::{Arrival, Endpoint, Running, Source, Surface};
use crate::{route, text};

/// Room for the punctuation of a result.
const FRAME: usize = 96;

pub(super) struct Tool {
    endpoint: Arc<Endpoint>,
    wraps_input: bool,
    wraps_output: bool,
}

impl Tool {
    /// The tool, and its entry in the list.
    pub(super) fn new(
        route: &ApiRoute,
        options: route::Tool,
        endpoint: Arc<Endpoint>,
    ) -> (Self, rmcp::model::Tool) {
        let (input, output) =
            (Shape::new(&route.input, "input"), Shape::new(&route.output, "result"));
        let tool = Self { endpoint, wraps_input: input.wrapped, wraps_output: output.wrapped };
        (tool, describe(route, options, input, output))
    }

    /// `arguments` are a part of `message`.
    pub(super) fn call(
        &self,
        request: Parts,
        message: &Bytes,
        arguments: Option<&RawValue>,
    ) -> Running {
        let json = arguments.map_or("", RawValue::get);
        let json = if self.wraps_input { unwrap(json) } else { Ok(json) };
        let source = Source::Json(json.map(|json| message.slice_ref(json.as_bytes())));
        let arrival = Arrival { surface: Surface::Mcp, request, source, framing: None };
        Running::start(Arc::clone(&self.endpoint), arrival)
    }

    /// The text is always the body that HTTP would send. A failure has no structured content,
    /// because the 1.x SDK would check it against the schema of the output.
    pub(super) fn response(&self, id: &RawValue, preamble: &str, reply: &Envelope) -> Vec<u8> {
        let text = text::of_body(&reply.body).expect("JSON is written as UTF-8");
        let rest = match (reply.code, self.wraps_output) {
            (Some(_), _) => [r#"}],"isError":true"#, "", "}"],
            (None, false) => [r#"}],"isError":false,"structuredContent":"#, text, "}"],
            (None, true) => [r#"}],"isError":false,"structuredContent":{"result":"#, text, "}}"],
        };
        // Escaping the quotes adds up to half to usual JSON.
        let size = FRAME + preamble.len() + text.len() * 3 / 2 + rest[1].len();
        message::response(id, size, |json| {
            for part in ["{", preamble, r#""content":[{"type":"text","text":"#] {
                json.extend_from_slice(part.as_bytes());
            }
            serde_json::to_writer(&mut *json, text).expect("a `Vec` takes any string");
            for part in rest {
                json.extend_from_slice(part.as_bytes());
            }
        })
    }
}

/// The JSON of the route's input, out of `{"input": ..}`.
fn unwrap(arguments: &str) -> Result<&str, ValidationError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Wrapper<'a> {
        #[serde(borrow)]
        input: &'a RawValue,
    }

    /// It words the refusal as for any other input.
    static CHECK: LazyLock<Check> = LazyLock::new(|| {
        Check::new(shape::wrap(true.into(), "input")).expect("the wrapper has a plain schema")
    });

    match serde_json::from_str(arguments) {
        Ok(Wrapper { input }) if arguments.starts_with('{') => Ok(input.get()),
        _ => Err((CHECK.read(arguments.as_bytes(), &mut None::<IgnoredAny>).err())
            .unwrap_or_else(|| input::at_root("must have `input` once"))),
    }
}
