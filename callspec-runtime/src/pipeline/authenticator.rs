//! A route's first step by itself, for a surface that asks for a credential where it calls no route.

use std::any::TypeId;
use std::pin::{Pin, pin};
use std::sync::Arc;

use http::request::Parts;

use super::Stop;
use super::admit::{Site, State};
use super::edge::caught;
use crate::failure::FailureEnum;
use crate::route::Caller;

type Verdict = Pin<Box<dyn Future<Output = Result<(), Stop>> + Send>>;

pub(crate) struct Authenticator {
    /// Routes with the same `auth` have the same.
    pub(crate) caller: TypeId,
    check: Box<dyn Fn(Parts) -> Verdict + Send + Sync>,
}

impl Authenticator {
    pub(super) fn new<S: State, C: Caller<S>>(site: Arc<Site<S>>) -> Self {
        let check = move |request| Box::pin(identify::<S, C>(request, Arc::clone(&site))) as _;
        Self { caller: TypeId::of::<C>(), check: Box::new(check) }
    }

    pub(crate) fn check(&self, request: Parts) -> Verdict {
        (self.check)(request)
    }
}

async fn identify<S: State, C: Caller<S>>(
    mut request: Parts,
    site: Arc<Site<S>>,
) -> Result<(), Stop> {
    let step = async {
        let caller = C::identify(&mut request, &site.state, &site.intake.settings.trusted_origins);
        caller.await.map(drop).map_err(|failure| Stop::new(failure.fault()))
    };
    caught(pin!(step)).await
}
