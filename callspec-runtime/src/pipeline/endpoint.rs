//! A mounted route, with its state's type erased, for surfaces to call.

use std::sync::Arc;

use axum::body::Body;
use axum::http::request::Parts;

use super::body::Limits;
use super::call::Site;
use super::{Call, Defined, Pending};
use crate::Options;
use crate::input::Check;
use crate::route::RouteDef;

pub(crate) struct Endpoint {
    pub(crate) def: &'static RouteDef,
    pub(crate) options: Arc<Options>,
    start: Box<dyn Fn(Parts, Body) -> Pending + Send + Sync>,
}

impl Endpoint {
    pub(crate) fn new<S: Send + Sync + 'static>(
        Defined { def, serve }: Defined<S>,
        check: Arc<Check>,
        state: Arc<S>,
        options: Arc<Options>,
    ) -> Self {
        let limits = Limits {
            bytes: def.body_limit.unwrap_or(options.body_limit),
            time: options.body_timeout,
        };
        let site = Arc::new(Site { state, check, limits });
        let start = move |request, body| serve(Call { request, body, site: Arc::clone(&site) });
        Self { def, options, start: Box::new(start) }
    }

    pub(super) fn start(&self, request: Parts, body: Body) -> Pending {
        (self.start)(request, body)
    }
}
