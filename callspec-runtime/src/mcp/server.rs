//! The endpoint: a message in, and its response out.

use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use bytes::Bytes;
use http::header::{ALLOW, COOKIE, WWW_AUTHENTICATE};
use http::request::Parts;
use http::{HeaderValue, Method, StatusCode};
use serde_json::value::RawValue;
use tower::Service;

use super::Mcp;
use super::answers::Answers;
use super::message::{self, Message, Params, Posted};
use super::outcome::{Progress, ResultForm};
use super::refusal::Refusal;
use super::revision::{Era, has_batches};
use super::tool::Tool;
use crate::api::{Api, Visibility};
use crate::code;
use crate::failure::{Envelope, err};
use crate::http::response::{answer_to_response, challenge, to_response};
use crate::pipeline::body::{Limits, receive};
use crate::pipeline::unread::Leftover;
use crate::pipeline::{Answer, Content, Endpoint, Observation, Settings, Stop, Surface};
use crate::route::{Access, RouteDef};

/// The route under which a request that calls no tool is logged.
const LABEL: &str = "mcp";

/// What a message may have beside its arguments, in bytes.
const OVERHEAD: usize = 64 * 1024;

pub(super) struct Server {
    tools: BTreeMap<&'static str, Tool>,
    answers: Answers,
    /// Under [`Mcp::require_auth`], a tool for each `auth`, of which one must accept a request.
    doorkeepers: Vec<Arc<Endpoint>>,
    /// Enough for the tool that takes the most. The pipeline then holds each to its own limit.
    limits: Limits,
    mcp: Mcp,
    settings: Arc<Settings>,
}

/// Whether a message shares its request with others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Company {
    Alone,
    /// In a batch, so it cannot be answered with a stream.
    BeforeAnyCall,
    /// In a batch, after a tool has run. A 401 would lose that result, and the client would call again.
    AfterACall,
}

/// What a message asks for.
enum Action<'a> {
    /// With no session, there is nothing that a notification could change.
    Accept,
    Answer(&'a RawValue, String),
    Call(&'a Tool, ResultForm<'a>),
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
                let (tool, listing) = Tool::new(route, marked, Arc::clone(endpoint));
                tools.insert(marked.name, tool);
                list.push(listing);
                largest = largest.max(route.def.body_limit.unwrap_or(settings.body_limit));
            }
        }
        list.sort_by_key(|listing| listing.name);
        let mut callers = HashSet::new();
        let doorkeepers = (tools.values().map(|tool| &tool.endpoint))
            .filter(|endpoint| mcp.requires_auth && endpoint.def.access == Access::Required)
            .filter(|endpoint| callers.insert(endpoint.authenticator.caller));
        Self {
            doorkeepers: doorkeepers.cloned().collect(),
            tools,
            answers: Answers::new(&api.info, mcp.instructions.as_deref(), &list),
            limits: Limits { bytes: largest.saturating_add(OVERHEAD), time: settings.body_timeout },
            mcp: mcp.clone(),
            settings: Arc::clone(settings),
        }
    }

    async fn serve(&self, request: Parts, mut body: Body) -> Response {
        let bytes = match self.receive(&request, &mut body).await {
            Ok(bytes) => bytes,
            Err(stop) => {
                let mut response = self.refuse(&request, stop);
                Leftover::of(&request, body).announce(response.headers_mut());
                return response;
            }
        };
        match Posted::read(&bytes, has_batches(&request.headers)) {
            Ok(Posted::One(message)) => {
                self.answer(request, &bytes, &message, Company::Alone).await
            }
            // In a box, so that the future of every other request is not twice as large.
            Ok(Posted::Batch(batch)) => Box::pin(self.answer_batch(request, &bytes, batch)).await,
            Err(reply) => self.send(&request, reply),
        }
    }

    /// Until there is a message, a refusal has the same envelope as on any other path.
    async fn receive(&self, request: &Parts, body: &mut Body) -> Result<Bytes, Stop> {
        self.mcp.gate.admit(request).map_err(|forbidden| Stop::new(&forbidden))?;
        if request.method != Method::POST {
            let no_stream = Stop::new(&err::RouteNotFound { route: LABEL.to_owned() });
            return Err(no_stream.with_status(StatusCode::METHOD_NOT_ALLOWED));
        }
        self.authenticate(request).await?;
        receive(&request.headers, body, self.limits).await
    }

    async fn authenticate(&self, request: &Parts) -> Result<(), Stop> {
        let mut verdict = Ok(());
        for endpoint in &self.doorkeepers {
            let mut request = request.clone();
            request.headers.remove(COOKIE);
            verdict = endpoint.authenticator.check(request).await;
            if !matches!(&verdict, Err(Stop::Refused(reply)) if reply.code == Some(code::UNAUTHORIZED))
            {
                break;
            }
        }
        verdict
    }

    /// `message` is a part of `body`.
    pub(super) async fn answer(
        &self,
        mut request: Parts,
        body: &Bytes,
        message: &Message<'_>,
        company: Company,
    ) -> Response {
        let Params { arguments, meta, .. } = &message.params;
        meta.pass_on_trace(&mut request.headers);
        match self.action(&request, message) {
            Ok(Action::Accept) => {
                self.observe(&request).answered(&self.settings, StatusCode::ACCEPTED, None);
                accepted()
            }
            Ok(Action::Answer(id, result)) => {
                let write = |json: &mut Vec<u8>| json.extend_from_slice(result.as_bytes());
                self.send(&request, Envelope::success(message::response(id, result.len(), write)))
            }
            Ok(Action::Call(tool, form)) => {
                let def = tool.endpoint.def;
                let token = meta
                    .progress_token()
                    .filter(|_| def.events.is_some() && company == Company::Alone);
                let framing = token.map(|token| Box::new(Progress::new(token, form)) as _);
                let write = |answer| self.result(answer, def, form, company);
                tool.call(request, body, *arguments, framing).respond(write).await
            }
            Err(refusal) => self.send(&request, refusal.reply(message.id)),
        }
    }

    fn action<'a>(&'a self, request: &Parts, message: &Message<'a>) -> Result<Action<'a>, Refusal> {
        let Message { id: Some(id), method, params, .. } = message else {
            return Ok(Action::Accept);
        };
        let era = Era::of(&request.headers, message)?;
        let result = match (&**method, era) {
            ("tools/call", _) => {
                let name = required(params.name.as_deref(), "name")?;
                let tool = self.tools.get(name).ok_or_else(|| Refusal::unknown_tool(name))?;
                if era == Era::PerRequest {
                    tool.check_mirrors(&request.headers, params.arguments)?;
                }
                let (preamble, wraps_output) = (self.answers.preamble(era), tool.wraps_output);
                return Ok(Action::Call(tool, ResultForm { id, preamble, wraps_output }));
            }
            ("tools/list", _) => self.answers.tools(era),
            ("server/discover", _) => self.answers.discover(),
            ("initialize", Era::Handshake) => {
                self.answers.initialize(required(params.version.as_deref(), "protocolVersion")?)
            }
            ("ping", Era::Handshake) => "{}".to_owned(),
            // After a handshake, a 404 would mean that the session has ended.
            (_, Era::Handshake) => return Err(Refusal::unknown_method(method, StatusCode::OK)),
            (_, Era::PerRequest) => {
                return Err(Refusal::unknown_method(method, StatusCode::NOT_FOUND));
            }
        };
        Ok(Action::Answer(id, result))
    }

    /// Clients look for a 401, and not for a tool's error, to know that they must get a token.
    fn result(
        &self,
        mut answer: Answer,
        def: &RouteDef,
        form: ResultForm<'_>,
        company: Company,
    ) -> Response {
        if let Content::Whole(reply) = &mut answer.content
            && (reply.code != Some(code::UNAUTHORIZED) || company == Company::AfterACall)
        {
            (reply.status, reply.body) = (StatusCode::OK, form.response(reply));
        }
        self.with_challenge(answer_to_response(answer), def)
    }

    fn with_challenge(&self, mut response: Response, def: &RouteDef) -> Response {
        match &self.mcp.challenge {
            _ if response.status() != StatusCode::UNAUTHORIZED => {}
            Some(own) => drop(response.headers_mut().insert(WWW_AUTHENTICATE, own.clone())),
            None => challenge(&mut response, def.schemes),
        }
        response
    }

    /// For a request whose message has not been read.
    fn refuse(&self, request: &Parts, stop: Stop) -> Response {
        let observation = self.observe(request);
        let reply = match stop {
            Stop::Refused(reply) => reply,
            Stop::Failed(error) => observation.settle(&self.settings, &error, &[]),
        };
        observation.answered(&self.settings, reply.status, reply.code);
        let mut response = to_response(reply);
        if response.status() == StatusCode::METHOD_NOT_ALLOWED {
            response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
        }
        match self.doorkeepers.first() {
            Some(endpoint) => self.with_challenge(response, endpoint.def),
            None => response,
        }
    }

    /// For a message that does not reach the pipeline, which would have logged it.
    pub(super) fn send(&self, request: &Parts, reply: Envelope) -> Response {
        self.observe(request).answered(&self.settings, reply.status, reply.code);
        to_response(reply)
    }

    fn observe(&self, request: &Parts) -> Observation {
        Observation::of_route(&self.settings, Surface::Mcp, request, Some(LABEL))
    }
}

pub(super) fn accepted() -> Response {
    let mut accepted = Response::default();
    *accepted.status_mut() = StatusCode::ACCEPTED;
    accepted
}

fn required<'a>(param: Option<&'a str>, name: &str) -> Result<&'a str, Refusal> {
    param.ok_or_else(|| Refusal::invalid_params(&format!("`params` needs `{name}`")))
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
