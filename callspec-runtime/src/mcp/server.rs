//! The endpoint: one message in, and one JSON response out.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::header::{ALLOW, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::Response;
use rmcp::ErrorData;
use rmcp::model::ErrorCode;
use tower::Service;

use super::Mcp;
use super::answers::Answers;
use super::message::{self, Message, Refusal, excerpt};
use super::revision::Era;
use super::tool::Tool;
use crate::api::{Api, Visibility};
use crate::code;
use crate::failure::{Envelope, err};
use crate::http::response::{answer_to_response, to_response};
use crate::pipeline::Stop;
use crate::pipeline::body::{Limits, receive};
use crate::pipeline::unread::Leftover;
use crate::pipeline::{Answer, Content, Endpoint, Observation, Settings, Surface};

/// The route under which a request that calls no tool is logged.
const LABEL: &str = "mcp";

/// What a message may have beside its arguments, in bytes.
const OVERHEAD: usize = 64 * 1024;

pub(super) struct Server {
    tools: BTreeMap<&'static str, Tool>,
    answers: Answers,
    /// Enough for the tool that takes the most. The pipeline then holds each to its own limit.
    limits: Limits,
    mcp: Mcp,
    settings: Arc<Settings>,
}

/// What a request asks for.
enum Action<'a> {
    Answer(&'a str),
    Call(&'a Tool, Era),
}

impl Server {
    pub(super) fn new(
        api: &Api,
        endpoints: &[Arc<Endpoint>],
        mcp: &Mcp,
        visibility: Visibility,
        settings: &Arc<Settings>,
    ) -> Self {
        let (mut tools, mut list, mut largest) = (BTreeMap::new(), Vec::new(), 0);
        for (route, endpoint) in api.routes.iter().zip(endpoints) {
            if let Some(marked) = route.def.tool
                && visibility.shows(route.def.scope)
            {
                let (tool, entry) = Tool::new(route, marked, Arc::clone(endpoint));
                tools.insert(marked.name, tool);
                list.push(entry);
                largest = largest.max(route.def.body_limit.unwrap_or(settings.body_limit));
            }
        }
        list.sort_by(|one, other| one.name.cmp(&other.name));
        Self {
            tools,
            answers: Answers::new(&api.info, mcp.instructions.as_deref(), list),
            limits: Limits { bytes: largest.saturating_add(OVERHEAD), time: settings.body_timeout },
            mcp: mcp.clone(),
            settings: Arc::clone(settings),
        }
    }

    async fn serve(&self, request: Parts, mut body: Body) -> Response {
        let bytes = match self.receive(&request, &mut body).await {
            Ok(bytes) => bytes,
            Err(Stop::Refused(reply)) => {
                let mut response = self.answer(&request, reply);
                Leftover::of(&request, body).announce(response.headers_mut());
                return response;
            }
            Err(Stop::Failed(_)) => unreachable!("the builtins can always be serialized"),
        };
        let message = match Message::read(&bytes) {
            Ok(message) => message,
            Err(reply) => return self.answer(&request, reply),
        };
        // With no session, there is nothing that a notification could change.
        let Some(id) = message.id else {
            self.log(&request, StatusCode::ACCEPTED, None);
            let mut accepted = Response::default();
            *accepted.status_mut() = StatusCode::ACCEPTED;
            return accepted;
        };
        match self.action(&request, &message) {
            Ok(Action::Call(tool, era)) => {
                let write = |Answer { headers, content }| match content {
                    Content::Whole(reply) if reply.code == Some(code::UNAUTHORIZED) => {
                        self.challenge(reply)
                    }
                    Content::Whole(reply) => {
                        let body = tool.response(id, self.answers.preamble(era), &reply);
                        let content =
                            Content::Whole(Envelope { status: StatusCode::OK, body, ..reply });
                        answer_to_response(Answer { headers, content })
                    }
                    content => answer_to_response(Answer { headers, content }),
                };
                tool.call(request, &bytes, message.params.arguments).respond(write).await
            }
            Ok(Action::Answer(result)) => {
                let write = |json: &mut Vec<u8>| json.extend_from_slice(result.as_bytes());
                self.answer(&request, Envelope::success(message::response(id, result.len(), write)))
            }
            Err(refusal) => self.answer(&request, refusal.reply(Some(id))),
        }
    }

    /// Until there is a message, a refusal has the same envelope as on any other path.
    async fn receive(&self, request: &Parts, body: &mut Body) -> Result<Bytes, Stop> {
        self.mcp.gate.admit(request).map_err(|forbidden| Stop::new(&forbidden))?;
        if request.method != Method::POST {
            let no_stream = Stop::new(&err::RouteNotFound { route: LABEL.to_owned() });
            return Err(no_stream.with_status(StatusCode::METHOD_NOT_ALLOWED));
        }
        receive(&request.headers, body, self.limits).await
    }

    fn action(&self, request: &Parts, message: &Message<'_>) -> Result<Action<'_>, Refusal> {
        let era = Era::of(&request.headers, message).map_err(Refusal::bad_request)?;
        let Message { method, params, .. } = message;
        Ok(match (&**method, era) {
            ("tools/call", _) => {
                let name = required(params.name.as_deref(), "name")?;
                Action::Call(self.tools.get(name).ok_or_else(|| unknown_tool(name))?, era)
            }
            ("tools/list", _) => Action::Answer(self.answers.tools(era)),
            ("server/discover", _) => Action::Answer(&self.answers.discover),
            ("initialize", Era::Handshake) => {
                let wanted = required(params.version.as_deref(), "protocolVersion")?;
                Action::Answer(self.answers.initialize(wanted))
            }
            ("ping", Era::Handshake) => Action::Answer("{}"),
            (method, _) => return Err(unknown_method(method, era)),
        })
    }

    /// Clients look for a 401, and not for a tool's error, to know that they must get a token.
    fn challenge(&self, reply: Envelope) -> Response {
        let mut response = to_response(reply);
        if let Some(challenge) = &self.mcp.challenge {
            response.headers_mut().insert(WWW_AUTHENTICATE, challenge.clone());
        }
        response
    }

    /// For a request that does not reach the pipeline, which would have logged it.
    fn answer(&self, request: &Parts, reply: Envelope) -> Response {
        self.log(request, reply.status, reply.code);
        let mut response = to_response(reply);
        if response.status() == StatusCode::METHOD_NOT_ALLOWED {
            response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
        }
        response
    }

    fn log(&self, request: &Parts, status: StatusCode, code: Option<&'static str>) {
        let observation = Observation::of_route(&self.settings, Surface::Mcp, request, Some(LABEL));
        observation.answered(&self.settings, status, code);
    }
}

fn required<'a>(param: Option<&'a str>, name: &str) -> Result<&'a str, Refusal> {
    param.ok_or_else(|| {
        Refusal::bad_request(ErrorData::invalid_params(format!("`params` needs `{name}`"), None))
    })
}

fn unknown_tool(name: &str) -> Refusal {
    let error = ErrorData::invalid_params(format!("Unknown tool: {}", excerpt(name)), None);
    Refusal { status: StatusCode::OK, code: code::ROUTE_NOT_FOUND, error }
}

fn unknown_method(method: &str, era: Era) -> Refusal {
    // After a handshake, a 404 would mean that the session has ended.
    let status = if era == Era::Handshake { StatusCode::OK } else { StatusCode::NOT_FOUND };
    let message = format!("Method not found: {}", excerpt(method));
    let error = ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None);
    Refusal { status, code: code::ROUTE_NOT_FOUND, error }
}

#[derive(Clone)]
pub(super) struct McpService(pub(super) Arc<Server>);

impl Service<Request> for McpService {
    type Response = Response;
    type Error = Infallible;
    type Future = Pin<Box<dyn Future<Output = Result<Response, Infallible>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let (server, (request, body)) = (Arc::clone(&self.0), request.into_parts());
        Box::pin(async move { Ok(server.serve(request, body).await) })
    }
}
