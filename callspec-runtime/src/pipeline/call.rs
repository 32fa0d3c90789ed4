//! The steps that a route's generated code takes. They are generic over the state, the caller or
//! the input, but not over the route, so routes share their compiled code.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{self, FromRef};
use axum::http::request::Parts;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::Guard;
use super::body::{self, Limits};
use crate::failure::{FailureEnum, Stop, err};
use crate::input::Check;
use crate::output;
use crate::route::{self, Auth, Authenticate, Lent};

/// A route at work. It ends with the output as JSON, or with the reason for none.
pub type Pending = Pin<Box<dyn Future<Output = Result<Vec<u8>, Stop>> + Send>>;

pub type Serve<S> = fn(Call<S>) -> Pending;

/// What any state must be, in one word.
pub trait State: Send + Sync + 'static {}

impl<S: Send + Sync + 'static> State for S {}

/// What all calls of one mounted route share.
pub(super) struct Site<S> {
    pub(super) state: Arc<S>,
    pub(super) check: Arc<Check>,
    pub(super) limits: Limits,
    pub(super) serve: Serve<S>,
}

/// One request to one route.
#[doc(hidden)]
pub struct Call<S> {
    pub(super) request: Parts,
    pub(super) body: Body,
    pub(super) site: Arc<Site<S>>,
}

impl<S: Send + Sync> Call<S> {
    /// For `auth = U`.
    pub async fn authenticate<U: Authenticate<S>>(&mut self) -> Result<Auth<U>, Stop> {
        self.identify().await?.ok_or_else(|| Stop::new(&err::unauthorized()))
    }

    /// For `Option<Auth<U>>` on an open route.
    pub async fn identify<U: Authenticate<S>>(&mut self) -> Result<Option<Auth<U>>, Stop> {
        match route::authenticate(&self.request, &*self.site.state).await {
            Ok(user) => Ok(user.map(Auth)),
            Err(failure) => Err(Stop::new(failure.fault())),
        }
    }

    /// Lets guards see the caller.
    pub fn lend<U: Send + 'static>(&mut self, user: impl Into<Option<Auth<U>>>) -> Lent<U> {
        let lent = Lent::new(user.into().map(|Auth(user)| user));
        self.request.extensions.insert(lent.clone());
        lent
    }

    pub async fn guard<G: Guard<S, F, PROBED>, F: FailureEnum, const PROBED: bool>(
        &mut self,
    ) -> Result<G, Stop> {
        G::admit(&mut self.request, &self.site.state)
            .await
            .map_err(|failure| Stop::new(failure.fault()))
    }

    pub fn state<T: FromRef<S>>(&self) -> extract::State<T> {
        extract::State(T::from_ref(&self.site.state))
    }

    /// Receives the body.
    pub async fn input(&mut self) -> Result<Input<'_>, Stop> {
        let bytes = body::receive(&self.request.headers, &mut self.body, self.site.limits).await?;
        Ok(Input { bytes, check: &self.site.check })
    }
}

impl<S> fmt::Debug for Call<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").finish_non_exhaustive()
    }
}

/// A body that has arrived whole, and is yet to be checked.
pub struct Input<'a> {
    bytes: Bytes,
    check: &'a Check,
}

impl Input<'_> {
    pub fn read<T: DeserializeOwned>(self) -> Result<T, Stop> {
        match self.check.read(&self.bytes) {
            Ok(input) => Ok(input),
            Err(invalid) => Err(Stop::new(&invalid)),
        }
    }

    /// For a route that takes `{}`.
    pub fn nothing(self) -> Result<(), Stop> {
        self.read().map(|IgnoredAny| ())
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").finish_non_exhaustive()
    }
}

/// Writes what a resolver returned.
pub fn reply<T: Serialize, F: FailureEnum>(result: Result<T, F>) -> Result<Vec<u8>, Stop> {
    match &result {
        Ok(value) => to_json(value),
        Err(failure) => Err(Stop::new(failure.fault())),
    }
}

fn to_json<T: Serialize>(value: &T) -> Result<Vec<u8>, Stop> {
    let mut json = Vec::with_capacity(output::FIRST_CAPACITY);
    output::write(&mut json, value).map_err(Stop::Failed)?;
    Ok(json)
}
