//! A route as a tool: from its arguments to a call.

use std::sync::{Arc, LazyLock};

use bytes::Bytes;
use http::HeaderMap;
use http::request::Parts;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::describe::Listing;
use super::mirror::Mirror;
use super::refusal::Refusal;
use super::schemas::{self, ToolSchema};
use crate::api::ApiRoute;
use crate::failure::err::ValidationError;
use crate::input::{self, Check};
use crate::pipeline::kinds::Framing;
use crate::pipeline::{Arrival, Endpoint, Running, Source, Surface};
use crate::route;

pub(super) struct Tool {
    pub(super) endpoint: Arc<Endpoint>,
    wraps_input: bool,
    pub(super) wraps_output: bool,
    mirrors: Vec<Mirror>,
}

impl Tool {
    /// The tool, and its entry in the list.
    pub(super) fn new(
        route: &ApiRoute,
        options: route::Tool,
        endpoint: Arc<Endpoint>,
    ) -> (Self, Listing) {
        let mut input = ToolSchema::of_arguments(&route.input);
        let output = ToolSchema::of_result(&route.output);
        let mirrors = Mirror::all_in(&mut input.json).expect("the spec has been checked");
        let (wraps_input, wraps_output) = (input.is_wrapped, output.is_wrapped);
        let listing = Listing::new(route, options, input.json, output.json);
        (Self { endpoint, wraps_input, wraps_output, mirrors }, listing)
    }

    pub(super) fn check_mirrors(
        &self,
        headers: &HeaderMap,
        arguments: Option<&RawValue>,
    ) -> Result<(), Refusal> {
        self.mirrors.iter().try_for_each(|mirror| mirror.check(headers, arguments))
    }

    /// `arguments` are a part of `body`.
    pub(super) fn call(
        &self,
        mut request: Parts,
        body: &Bytes,
        arguments: Option<&RawValue>,
        framing: Option<Box<dyn Framing>>,
    ) -> Running {
        // In MCP this would name a message of the protocol, and not an event of the route.
        if self.endpoint.def.events.is_some() {
            request.headers.remove("last-event-id");
        }
        let json = arguments.map_or("", RawValue::get);
        let json = if self.wraps_input { unwrap(json) } else { Ok(json) };
        let source = Source::Json(json.map(|json| body.slice_ref(json.as_bytes())));
        let arrival = Arrival { surface: Surface::Mcp, request: request.into(), source, framing };
        Running::start(Arc::clone(&self.endpoint), arrival)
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
        Check::new(schemas::wrap(true.into(), "input")).expect("the wrapper has a plain schema")
    });

    match serde_json::from_str(arguments) {
        Ok(Wrapper { input }) if arguments.starts_with('{') => Ok(input.get()),
        _ => Err((CHECK.read(arguments.as_bytes(), &mut None::<IgnoredAny>).err())
            .unwrap_or_else(|| input::at_root("must have `input` once"))),
    }
}
