//! Bearer tokens: the hook that checks one, and the caller that it yields.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::FromRequestParts;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};

use crate::failure::{DeclaredOn, Failure, FailureEnum, Fault, err};

/// Turns a bearer token into the caller, for routes with `auth = Self` and the state `S`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot authenticate callers with the state `{S}`",
    label = "needs `impl callspec::Authenticate<{S}> for {Self}`"
)]
pub trait Authenticate<S>: Sized + Send + 'static {
    /// The schemes.
    const SCHEMES: &'static [super::Scheme] = &[super::Scheme::Bearer];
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
    fn identify(request: &Parts, state: &S) -> impl Future<Output = Result<Self, Failure>> + Send;
}

impl<S: Sync> Caller<S> for () {
    async fn identify(_: &Parts, _: &S) -> Result<Self, Failure> {
        Ok(())
    }
}

impl<S: Sync, U: Authenticate<S>> Caller<S> for Option<Auth<U>> {
    async fn identify(request: &Parts, state: &S) -> Result<Self, Failure> {
        let Some(token) = bearer_token(request)? else { return Ok(None) };
        required(U::authenticate(token, request, state).await?.map(Auth)).map(Some)
    }
}

impl<S: Sync, U: Authenticate<S>> Caller<S> for Auth<U> {
    async fn identify(request: &Parts, state: &S) -> Result<Self, Failure> {
        required(Option::identify(request, state).await?)
    }
}

fn required<U>(caller: Option<Auth<U>>) -> Result<Auth<U>, Failure> {
    caller.ok_or_else(|| err::unauthorized().into())
}

/// Another scheme, such as the `Basic` of a proxy in front, counts as no token.
fn bearer_token(request: &Parts) -> Result<Option<&str>, err::Unauthorized> {
    let Some(header) = request.headers.get(AUTHORIZATION) else { return Ok(None) };
    let Some((scheme, rest)) = header.as_bytes().trim_ascii().split_at_checked("bearer".len())
    else {
        return Ok(None);
    };
    if !scheme.eq_ignore_ascii_case(b"bearer")
        || rest.first().is_some_and(|next| !next.is_ascii_whitespace())
    {
        return Ok(None);
    }
    let token = str::from_utf8(rest.trim_ascii_start()).ok().filter(|token| !token.is_empty());
    token.map(Some).ok_or_else(err::unauthorized)
}

/// The caller, while guards may look at it. The route takes it back before its resolver runs.
pub(crate) struct Lent<C>(Arc<Mutex<Option<C>>>);

impl<C: Send + 'static> Lent<C> {
    pub(crate) fn new(caller: C, request: &mut Parts) -> Self {
        let lent = Self(Arc::new(Mutex::new(Some(caller))));
        request.extensions.insert(lent.clone());
        lent
    }

    pub(crate) fn take(self) -> C {
        self.lock().take().expect("guards get only copies of the caller")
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
        let caller = match Lent::<Self>::copy(request).map(Some).or_else(|| Lent::copy(request)) {
            Some(lent) => required(lent),
            None => Self::identify(request, state).await,
        };
        caller.map_err(|failure| AuthRejection(failure, PhantomData))
    }
}

/// Why [`Auth`] could not be extracted. In a guard, `?` turns it into a [`Failure`].
///
/// Of the routes, only those with `auth = U` declare it. So a type alias cannot bring `Auth<U>`
/// onto a route that the documents call open.
#[derive(Debug)]
pub struct AuthRejection<U>(Failure, PhantomData<fn() -> U>);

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

impl<U> IntoResponse for AuthRejection<U> {
    fn into_response(self) -> Response {
        self.0.into_response()
    }
}
