//! The steps of a call, up to its output. They are generic over the state, the caller and the guards
//! but not over the route, so routes share their compiled code.

use std::fmt;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::body::Body;
use axum::extract::{self, FromRef};
use axum::http::request::Parts;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::body::{self, Limits};
use super::guard::Guards;
use crate::failure::FailureEnum;
use crate::input::Check;
use crate::json;
use crate::pipeline::Stop;
use crate::route::{Caller, Lent, RouteDef};

/// The output as JSON, or the reason for none.
type Ending = Result<Vec<u8>, Stop>;

/// A route at work.
pub(super) type Pending = Pin<Box<dyn Future<Output = Ending> + Send>>;

/// A route that is yet to be mounted.
#[doc(hidden)]
pub struct Defined<S> {
    pub(crate) def: &'static RouteDef,
    pub(super) serve: Box<dyn Fn(Call<S>) -> Pending + Send + Sync>,
}

impl<S> fmt::Debug for Defined<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.def.name.fmt(f)
    }
}

/// The caller `C` comes first, then the guards `G` in their order, and only then is the body read.
/// `F` is the enum that declares the guards' rejections.
#[doc(hidden)]
pub fn define<S: State, C: Caller<S>, G: Guards<S, F>, F: 'static>(
    def: &'static RouteDef,
    start: Start<S, C, G>,
) -> Defined<S> {
    Defined { def, serve: Box::new(move |call| call.run::<C, G, F>(start)) }
}

/// A route's own part: it reads its input, and calls its resolver.
type Start<S, C, G> = fn(Admitted<'_, S>, C, G) -> Result<Pin<Box<dyn Resolver>>, Stop>;

/// What any state must be, in one word.
pub trait State: Send + Sync + 'static {}

impl<S: Send + Sync + 'static> State for S {}

/// What all calls of one mounted route share.
pub(super) struct Site<S> {
    pub(super) state: Arc<S>,
    pub(super) check: Arc<Check>,
    pub(super) limits: Limits,
}

/// One request to one route.
pub(super) struct Call<S> {
    pub(super) request: Parts,
    pub(super) body: Body,
    pub(super) site: Arc<Site<S>>,
}

impl<S: State> Call<S> {
    fn run<C: Caller<S>, G: Guards<S, F>, F>(mut self, start: Start<S, C, G>) -> Pending {
        Box::pin(async move {
            let Self { request, body, site } = &mut self;
            let mut caller = C::identify(request, &site.state)
                .await
                .map_err(|failure| Stop::new(failure.fault()))?;
            let guards = match G::none() {
                Some(none) => none,
                None => {
                    let lent = Lent::new(caller, request);
                    let guards = G::admit(request, &site.state).await?;
                    caller = lent.take();
                    guards
                }
            };
            let body = body::receive(&request.headers, body, site.limits).await?;
            let mut resolver = start(Admitted { body: &body, site }, caller, guards)?;
            drop(body);
            poll_fn(|cx| resolver.as_mut().poll_to_json(cx)).await
        })
    }
}

/// A call whose body has arrived, and is yet to be checked.
#[doc(hidden)]
pub struct Admitted<'a, S> {
    body: &'a [u8],
    site: &'a Site<S>,
}

impl<S> Admitted<'_, S> {
    pub fn input<T: DeserializeOwned>(&self) -> Result<T, Stop> {
        let mut input = None;
        if let Err(invalid) = self.site.check.input(self.body, &mut input) {
            return Err(Stop::new(invalid.fault()));
        }
        let Some(input) = input else {
            unreachable!("`read` succeeds only after a value was read")
        };
        Ok(input)
    }

    /// For a route that takes `{}`.
    pub fn no_input(&self) -> Result<(), Stop> {
        self.input().map(|IgnoredAny| ())
    }

    pub fn state<T: FromRef<S>>(&self) -> extract::State<T> {
        extract::State(T::from_ref(&self.site.state))
    }
}

impl<S> fmt::Debug for Admitted<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Admitted").finish_non_exhaustive()
    }
}

/// A resolver's future, with its types erased. As a method of that future, the only code that depends
/// on a resolver's body is compiled with the resolver's module, so an edit rebuilds little else.
#[doc(hidden)]
pub trait Resolver: Send {
    fn poll_to_json(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Ending>;
}

impl<T: Serialize, F: FailureEnum, R: Future<Output = Result<T, F>> + Send> Resolver for R {
    fn poll_to_json(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Ending> {
        match self.poll(cx) {
            Poll::Ready(Ok(value)) => Poll::Ready(to_json(&value)),
            Poll::Ready(Err(failure)) => Poll::Ready(Err(Stop::new(failure.fault()))),
            Poll::Pending => Poll::Pending,
        }
    }
}

/// Boxes a resolver's future. For the same reason, this is a method and not a function.
#[doc(hidden)]
pub trait Resolve: Sized {
    /// The bounds are named apart, so that the compiler blames the type that fails one.
    fn resolve<T: Serialize, F: FailureEnum>(self) -> Result<Pin<Box<dyn Resolver>>, Stop>
    where
        Self: Future<Output = Result<T, F>> + Send + 'static,
    {
        Ok(Box::pin(self))
    }
}

impl<R> Resolve for R {}

fn to_json<T: Serialize>(value: &T) -> Ending {
    let mut json = Vec::with_capacity(json::FIRST_CAPACITY);
    match json::write(&mut json, value) {
        Ok(()) => Ok(json),
        Err(error) => Err(Stop::Failed(error)),
    }
}
