//! The steps of a call before its resolver. They are generic over the state, the caller and the
//! guards but not over the route, so routes share their compiled code.

use std::fmt;
use std::pin::{Pin, pin};
use std::sync::Arc;

use axum::extract::{self, FromRef};
use http::request::Parts;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::around::{self, Around, Wrapper};
use super::edge::caught;
use super::guard::Guards;
use super::intake::Received;
use super::kinds::{Channel, Events, FromFiles};
use super::resolver::{Held, Resolver, Started};
use super::unread::Leftover;
use super::{Intake, Source, Stop};
use crate::failure::{DeclaredOn, FailureEnum};
use crate::route::{Caller, Lent, RouteDef};

/// A route that is yet to be mounted.
#[doc(hidden)]
pub struct Defined<S> {
    pub(crate) def: &'static RouteDef,
    pub(super) admit: Box<Admit<S>>,
    pub(super) wrappers: Vec<Bind<S>>,
    #[cfg(feature = "mcp")]
    pub(super) authenticator: fn(Arc<Site<S>>) -> super::Authenticator,
}

type Admit<S> = dyn Fn(Applicant, Arc<Site<S>>) -> Admitting + Send + Sync;

/// Gives a wrapper its state.
type Bind<S> = fn(Arc<S>) -> Box<dyn Wrapper>;

impl<S: State> Defined<S> {
    /// Adds a wrapper inside those so far. `F` is the enum that declares its rejection.
    pub fn around<W: Around<S, Rejection: DeclaredOn<F>>, F: FailureEnum + 'static>(
        mut self,
    ) -> Self {
        self.wrappers.push(around::bind::<W, S, F>);
        self
    }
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
    let admit = move |applicant, site| admit::<S, C, G, F>(applicant, site, start);
    Defined {
        def,
        admit: Box::new(admit),
        wrappers: Vec::new(),
        #[cfg(feature = "mcp")]
        authenticator: super::Authenticator::new::<S, C>,
    }
}

/// A route's own part: it reads its input, and calls its resolver.
type Start<S, C, G> = fn(&mut Admitted<'_, S>, C, G) -> Result<Started, Stop>;

/// What any state must be, in one word.
pub trait State: Send + Sync + 'static {}

impl<S: Send + Sync + 'static> State for S {}

/// What all calls of one mounted route share.
pub(super) struct Site<S> {
    pub(super) state: Arc<S>,
    pub(super) intake: Intake,
}

/// A request that is yet to be admitted.
pub(super) struct Applicant {
    pub(super) request: Box<Parts>,
    pub(super) source: Source,
    /// Where the events of a stream go.
    pub(super) channel: Option<Arc<Channel>>,
}

pub(super) type Admitting = Pin<Box<dyn Future<Output = Verdict> + Send>>;

/// The request comes back in any case, for the wrappers and the error hooks.
pub(super) struct Verdict {
    pub(super) request: Box<Parts>,
    pub(super) started: Result<Started, Stop>,
    pub(super) leftover: Leftover,
}

impl Applicant {
    #[inline]
    pub(super) fn verdict(self, started: Result<Started, Stop>) -> Verdict {
        let leftover = match (&started, self.source) {
            (Err(_), Source::Body(body) | Source::Rest(body)) => Leftover::of(&self.request, body),
            _ => Leftover::Nothing,
        };
        Verdict { request: self.request, started, leftover }
    }
}

fn admit<S: State, C: Caller<S>, G: Guards<S, F>, F>(
    mut applicant: Applicant,
    site: Arc<Site<S>>,
    start: Start<S, C, G>,
) -> Admitting {
    Box::pin(async move {
        let (Applicant { request, source, channel }, Site { state, intake }) =
            (&mut applicant, &*site);
        let steps = async {
            let mut caller = C::identify(request, state, &intake.settings.trusted_origins)
                .await
                .map_err(|failure| Stop::new(failure.fault()))?;
            let guards = match G::none() {
                Some(none) => none,
                None => {
                    intake.prepare_guards(request);
                    let lent = Lent::new(caller, request);
                    let guards = G::admit(request, state).await;
                    caller = lent.take_back().map_err(Stop::Failed)?;
                    guards?
                }
            };
            let received = intake.receive(request, source).await?;
            start(&mut Admitted { received, intake, state, channel }, caller, guards)
        };
        let started = caught(pin!(steps)).await;
        applicant.verdict(started)
    })
}

/// A call whose input has arrived, and is yet to be checked.
#[doc(hidden)]
pub struct Admitted<'a, S> {
    received: Received,
    intake: &'a Intake,
    state: &'a S,
    channel: &'a Option<Arc<Channel>>,
}

impl<S> Admitted<'_, S> {
    pub fn input<T: DeserializeOwned>(&mut self) -> Result<T, Stop> {
        let mut input = None;
        match self.intake.check(&mut self.received, &mut input) {
            Err(stop) => Err(stop),
            Ok(()) => match input {
                Some(input) => Ok(input),
                None => unreachable!("the check succeeds only after a value was read"),
            },
        }
    }

    /// For a route that takes `{}`.
    pub fn no_input(&mut self) -> Result<(), Stop> {
        self.input().map(|IgnoredAny| ())
    }

    pub fn state<T: FromRef<S>>(&self) -> extract::State<T> {
        extract::State(T::from_ref(self.state))
    }

    pub fn files<T: FromFiles>(&mut self, part: &str) -> T {
        let files = self.received.files.extract_if(.., |(name, _)| *name == part);
        T::from_files(files.map(|(_, file)| file).collect())
    }

    pub fn events<T>(&self) -> Events<T> {
        Events::to(self.channel.clone().expect("a route with events has a channel"))
    }

    /// Keeps the resolver from starting until the wrappers have seen its caller and input.
    pub fn hold<C: State, I: State>(
        &self,
        caller: C,
        input: I,
        start: impl FnOnce(C, I) -> Pin<Box<dyn Resolver>> + Send + 'static,
    ) -> Result<Started, Stop> {
        Ok(Started::Held(Held::new(caller, input, start), self.received.json.clone()))
    }
}

impl<S> fmt::Debug for Admitted<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Admitted").finish_non_exhaustive()
    }
}
