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

/// `Ok(None)` means that there was no token. A bad one is an error.
pub(crate) async fn authenticate<U: Authenticate<S>, S: Sync>(
    request: &Parts,
    state: &S,
) -> Result<Option<U>, Failure> {
    let Some(token) = bearer_token(request)? else { return Ok(None) };
    match U::authenticate(token, request, state).await? {
        None => Err(err::unauthorized().into()),
        user => Ok(user),
    }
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
#[derive(Debug)]
pub struct Lent<U>(Arc<Mutex<Option<U>>>);

impl<U> Lent<U> {
    pub(crate) fn new(user: Option<U>) -> Self {
        Self(Arc::new(Mutex::new(user)))
    }

    /// For `Option<Auth<U>>` on an open route.
    pub fn take_optional(self) -> Option<Auth<U>> {
        self.lock().take().map(Auth)
    }

    pub fn take(self) -> Auth<U> {
        self.take_optional().expect("guards get only copies of the caller")
    }

    fn lock(&self) -> MutexGuard<'_, Option<U>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<U> Clone for Lent<U> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<S: Sync, U: Authenticate<S> + Clone> FromRequestParts<S> for Auth<U> {
    type Rejection = AuthRejection<U>;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Self::Rejection> {
        let lent = request.extensions.get::<Lent<U>>().map(|lent| lent.lock().clone());
        let user = match lent {
            Some(user) => Ok(user),
            None => authenticate(request, state).await,
        };
        user.and_then(|user| Ok(Self(user.ok_or_else(err::unauthorized)?)))
            .map_err(|failure| AuthRejection(failure, PhantomData))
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
