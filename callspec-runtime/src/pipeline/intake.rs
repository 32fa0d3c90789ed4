//! From a request to the JSON and the files of one route's input.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use http::Method;
use http::header::CONTENT_TYPE;
use http::request::Parts;

use super::body::{self, Chunks, Limits};
use super::kinds::{HeaderReaders, RestReader, Upload, multipart};
use super::{Settings, Stop};
use crate::api::{ApiRoute, Problems};
use crate::failure::err::ValidationError;
use crate::input::{Check, Fill, MAX_FAULTS};
use crate::json::path::MAX_KEY;
use crate::route::{FileCount, RouteDef};
use crate::schema::TypeSchema;

/// Where the input of a call is.
pub(crate) enum Source {
    /// In the body of `POST {base}/{name}`.
    Body(Body),
    /// In the route's REST path, and in the query or the body.
    Rest(Body),
    /// The surface has read it. If that failed, the caller hears of it only once it is admitted.
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    Json(Result<Bytes, ValidationError>),
}

/// An input that has arrived.
#[derive(Default)]
pub(super) struct Received {
    pub(super) json: Bytes,
    /// Each with the name of its part.
    pub(super) files: Vec<(&'static str, Upload)>,
    /// Bad fields that the check of the JSON cannot see, such as a missing file.
    pub(super) faults: Vec<(String, String)>,
}

impl From<Bytes> for Received {
    fn from(json: Bytes) -> Self {
        Self { json, ..Self::default() }
    }
}

/// Makes the [`Intake`] of each route. Those that take the same type share its check.
#[derive(Default)]
pub(crate) struct Readers(HashMap<*const TypeSchema, Result<Arc<Check>, String>>);

impl Readers {
    pub(super) fn check(&mut self, schema: &Arc<TypeSchema>) -> Result<Arc<Check>, String> {
        let compile = || Check::of_input(schema).map(Arc::new);
        self.0.entry(Arc::as_ptr(schema)).or_insert_with(compile).clone()
    }

    pub(crate) fn intake(
        &mut self,
        route: &ApiRoute,
        settings: &Arc<Settings>,
        problems: &mut Problems,
    ) -> Option<Intake> {
        let def = route.def;
        let check = problems.keep(def, "input", self.check(&route.input));
        let rest = def.rest.map(|rest| RestReader::new(rest, route)).transpose();
        let rest = problems.keep(def, "input", rest);
        let headers = problems.keep(def, "headers", HeaderReaders::new(route, self));
        let bytes = def.body_limit.unwrap_or(settings.body_limit);
        Some(Intake {
            def,
            settings: Arc::clone(settings),
            limits: Limits { bytes, time: settings.body_timeout },
            check: check?,
            rest: rest?,
            headers: headers?,
        })
    }
}

/// How one route reads a request.
pub(crate) struct Intake {
    pub(super) def: &'static RouteDef,
    pub(super) settings: Arc<Settings>,
    pub(super) limits: Limits,
    check: Arc<Check>,
    rest: Option<RestReader>,
    headers: Option<HeaderReaders>,
}

impl Intake {
    /// Leaves in the request what `Headers<T>` and `Auth<U>` look for.
    pub(super) fn prepare_guards(&self, request: &mut Parts) {
        if let Some(headers) = &self.headers {
            request.extensions.insert(headers.clone());
        }
        self.settings.trusted_origins.lend_to(request);
    }

    /// The usual calls come first. The future for the others is boxed, so that it does not make every
    /// call's larger.
    pub(super) async fn receive(
        &self,
        request: &Parts,
        source: &mut Source,
    ) -> Result<Received, Stop> {
        match (source, &self.rest) {
            (Source::Json(Ok(json)), _) if json.len() <= self.limits.bytes => {
                Ok(json.clone().into())
            }
            (Source::Body(body), _)
                if self.def.files.is_empty() && body::is_json(&request.headers) =>
            {
                Chunks::new(&request.headers, body, self.limits)?.join().await.map(Received::from)
            }
            (Source::Rest(body), Some(rest))
                if request.method.is_safe() && body.is_end_stream() =>
            {
                Ok(rest.complete(&request.uri, Received::default()))
            }
            (source, _) => Box::pin(self.receive_any(request, source)).await,
        }
    }

    async fn receive_any(&self, request: &Parts, source: &mut Source) -> Result<Received, Stop> {
        match source {
            Source::Body(body) if body::is_declared_empty(&request.headers) => {
                self.receive_nothing(request, body).await
            }
            Source::Body(body) => self.receive_body(request, body).await,
            Source::Rest(body) => {
                let rest = self.rest.as_ref().expect("only a route with a path is served at one");
                let may_be_form =
                    !self.def.files.is_empty() && request.headers.contains_key(CONTENT_TYPE);
                let received = if may_be_form || body::is_json(&request.headers) {
                    self.receive_body(request, body).await?
                } else {
                    self.receive_nothing(request, body).await?
                };
                Ok(rest.complete(&request.uri, received))
            }
            Source::Json(Ok(_)) => Err(body::too_large(self.limits.bytes)),
            Source::Json(Err(invalid)) => Err(Stop::new(invalid)),
        }
    }

    async fn receive_body(&self, request: &Parts, body: &mut Body) -> Result<Received, Stop> {
        if self.def.files.is_empty() {
            body::receive(&request.headers, body, self.limits).await.map(Received::from)
        } else if !self.needs_file() && body::is_json(&request.headers) {
            let limits = Limits { bytes: self.json_limit(), ..self.limits };
            body::receive(&request.headers, body, limits).await.map(Received::from)
        } else {
            self.refuse_other_sites(request)?;
            multipart::receive(&request.headers, body, self).await
        }
    }

    fn needs_file(&self) -> bool {
        self.def.files.iter().any(|part| part.count == FileCount::One)
    }

    /// A call needs no media type if it has no body.
    async fn receive_nothing(&self, request: &Parts, body: &mut Body) -> Result<Received, Stop> {
        if self.needs_file() {
            return Err(body::wrong_type("multipart/form-data"));
        }
        // For any other method that changes things, a browser asks first.
        if request.method == Method::POST {
            self.refuse_other_sites(request)?;
        }
        let nothing = Limits { bytes: 0, ..self.limits };
        let received = async { Chunks::new(&request.headers, body, nothing)?.join().await };
        received.await.map(Received::from).map_err(|_| body::wrong_type("application/json"))
    }

    /// For a request that another site's form could send. A header with a credential rules that out.
    fn refuse_other_sites(&self, request: &Parts) -> Result<(), Stop> {
        if self.def.schemes.iter().any(|scheme| scheme.is_in_header(&request.headers)) {
            return Ok(());
        }
        self.settings.trusted_origins.admit(request).map_err(|forbidden| Stop::new(&forbidden))
    }

    /// A limit that makes room for files makes none for JSON.
    pub(super) fn json_limit(&self) -> usize {
        self.limits.bytes.min(self.settings.body_limit)
    }

    /// One refusal lists the faults of the JSON and those that were found on the way.
    #[inline]
    pub(super) fn check(&self, received: &mut Received, fill: &mut dyn Fill) -> Result<(), Stop> {
        let mut errors = match self.check.read(&received.json, fill) {
            Ok(()) if received.faults.is_empty() => return Ok(()),
            Ok(()) => BTreeMap::new(),
            Err(invalid) => invalid.errors,
        };
        errors.extend(received.faults.drain(..));
        Err(Stop::new(&ValidationError { errors }))
    }
}

impl Received {
    /// Keeps the first message for a field. A caller's own keys are bounded in number and length.
    pub(super) fn blame(&mut self, field: &str, message: &str) {
        if self.faults.len() < MAX_FAULTS {
            let field = crate::text::shorten(field.to_owned(), MAX_KEY);
            if self.faults.iter().all(|(known, _)| *known != field) {
                self.faults.push((field, message.to_owned()));
            }
        }
    }
}
