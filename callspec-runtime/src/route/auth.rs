//! The hook that checks a credential, and the caller that it yields.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::FromRequestParts;
use http::request::Parts;

use super::{Scheme, TrustedOrigins};
use crate::failure::{DeclaredOn, Failure, FailureEnum, Fault, Internal, err};

/// Turns a credential into the caller, for routes with `auth = Self` and the state `S`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot authenticate callers with the state `{S}`",
    label = "needs `impl callspec::Authenticate<{S}> for {Self}`"
)]
pub trait Authenticate<S>: Sized + Send + 'static {
    /// Where to look for a credential. The first that is present decides, and [`Scheme::of`] tells
    /// the hook which one that was.
    const SCHEMES: &'static [Scheme] = &[Scheme::Bearer];

    /// `Ok(None)` is a 401. A storage fault is an `Err`, so that it becomes a 500 and not a sign-out.
    fn authenticate(
        token: &str,
        request: &Parts,
        state: &S,
    ) -> impl Future<Output = Result<Option<Self>, Failure>> + Send;
}

/// The caller of a route with `auth = U`. An open route may take `Option<Auth<U>>`.
///
/// If `U` is `Clone`, this is also an extractor for guards and plain axum handlers. A guard gets
/// the caller whom the route has already authenticated, so the hook runs once.
#[derive(Clone, Copy, Debug)]
pub struct Auth<U>(pub U);

/// What a route knows of its caller: `Auth<U>`, `Option<Auth<U>>`, or nothing.
pub trait Caller<S>: Sized + Send + 'static {
    fn identify(
        request: &mut Parts,
        state: &S,
        trusted: &TrustedOrigins,
    ) -> impl Future<Output = Result<Self, Failure>> + Send;
}

impl<S: Sync> Caller<S> for () {
    async fn identify(_: &mut Parts, _: &S, _: &TrustedOrigins) -> Result<Self, Failure> {
        Ok(())
    }
}

impl<S: Sync, U: Authenticate<S>> Caller<S> for Option<Auth<U>> {
    async fn identify(
        request: &mut Parts,
        state: &S,
        trusted: &TrustedOrigins,
    ) -> Result<Self, Failure> {
        let Some((scheme, written)) = Scheme::first(U::SCHEMES, &request.headers) else {
            return Ok(None);
        };
        if !matches!(U::SCHEMES, [Scheme::Bearer]) {
            scheme.note_in(&mut request.extensions);
        }
        let user = match scheme.token(written) {
            Some(token) => U::authenticate(&token, request, state).await?,
            None => None,
        };
        match (user, scheme) {
            // A page cannot clear a stale cookie, so that must not lock it out of open routes.
            (None, Scheme::Cookie(_)) => Ok(None),
            (None, _) => Err(err::unauthorized().into()),
            (Some(user), Scheme::Cookie(_)) => {
                trusted.admit(request)?;
                Ok(Some(Auth(user)))
            }
            (Some(user), _) => Ok(Some(Auth(user))),
        }
    }
}

impl<S: Sync, U: Authenticate<S>> Caller<S> for Auth<U> {
    async fn identify(
        request: &mut Parts,
        state: &S,
        trusted: &TrustedOrigins,
    ) -> Result<Self, Failure> {
        required(Option::identify(request, state, trusted).await?)
    }
}

fn required<U>(caller: Option<Auth<U>>) -> Result<Auth<U>, Failure> {
    caller.ok_or_else(|| err::unauthorized().into())
}

/// The `U` in a [`Caller`], if it has one.
pub(crate) fn user_in<U: 'static>(caller: &dyn Any) -> Option<&U> {
    let optional = || caller.downcast_ref::<Option<Auth<U>>>()?.as_ref();
    caller.downcast_ref().or_else(optional).map(|Auth(user)| user)
}

/// The caller, while guards may look at it. The route takes it back before its resolver runs.
pub(crate) struct Lent<C>(Arc<Mutex<Option<C>>>);

impl<C: Send + 'static> Lent<C> {
    pub(crate) fn new(caller: C, request: &mut Parts) -> Self {
        let lent = Self(Arc::new(Mutex::new(Some(caller))));
        request.extensions.insert(lent.clone());
        lent
    }

    /// Fails if a guard asked an open route for its caller, whatever that guard then made of it.
    pub(crate) fn take_back(self) -> Result<C, Internal> {
        self.lock().take().ok_or_else(|| {
            Internal::unplaced(
                "a guard extracts `Auth`, but the route's documents say that it takes no credential: \
                 set `auth` on the route, or give it an `Option<Auth<_>>` parameter",
            )
        })
    }

    fn copy(request: &Parts) -> Option<C>
    where
        C: Clone,
    {
        request.extensions.get::<Self>()?.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Option<C>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<C> Clone for Lent<C> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<S: Sync, U: Authenticate<S> + Clone> FromRequestParts<S> for Auth<U> {
    type Rejection = AuthRejection<U>;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Self::Rejection> {
        let lent = Lent::<Self>::copy(request).map(Some).or_else(|| Lent::copy(request));
        let caller = if let Some(lent) = lent {
            required(lent)
        } else if let Some(open_route) = request.extensions.get::<Lent<()>>() {
            // `take_back` will notice.
            *open_route.lock() = None;
            required(None)
        } else {
            let trusted = request.extensions.get().cloned().unwrap_or_default();
            Self::identify(request, state, &trusted).await
        };
        caller.map_err(|failure| AuthRejection(failure, PhantomData))
    }
}

/// Why [`Auth`] could not be extracted. In a guard, `?` turns it into a [`Failure`].
///
/// Of the routes, only those with `auth = U` declare it. So a type alias cannot bring `Auth<U>`
/// onto a route that the documents call open.
#[derive(Debug)]
pub struct AuthRejection<U>(pub(crate) Failure, PhantomData<fn() -> U>);

/// The failure enum of a route with `auth = U`.
#[diagnostic::on_unimplemented(
    message = "this route takes `Auth<{U}>` without `auth = {U}`",
    label = "set `auth = {U}` on the route or its group"
)]
pub trait AuthenticatedBy<U>: FailureEnum {}

#[diagnostic::do_not_recommend]
impl<U, E: Fault> AuthenticatedBy<U> for Failure<E> {}

impl<U, F: AuthenticatedBy<U>> DeclaredOn<F> for AuthRejection<U> {
    fn declare(self) -> F {
        F::from_builtin(self.0)
    }
}
