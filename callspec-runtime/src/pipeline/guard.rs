//! Extractors as typed guards: a route takes one only if it declares the extractor's rejection.
//!
//! [`Guard`] is the check that holds, at the mount. [`probe`](super::probe) tries to make it earlier.

use axum::extract::FromRequestParts;
use axum::extract::rejection::ExtensionRejection;
use axum::http::request::Parts;

use super::Stop;
use crate::failure::{DeclaredOn, FailureEnum, Internal};

/// A route's guards, as a list `(A, (B, ()))`.
pub trait Guards<S, F>: Sized + Send + 'static {
    /// The empty list, which needs no work.
    fn none() -> Option<Self> {
        None
    }

    fn admit(request: &mut Parts, state: &S) -> impl Future<Output = Result<Self, Stop>> + Send;
}

impl<S: Sync, F> Guards<S, F> for () {
    fn none() -> Option<Self> {
        Some(())
    }

    async fn admit(_: &mut Parts, _: &S) -> Result<Self, Stop> {
        Ok(())
    }
}

impl<S: Sync, F: FailureEnum, G, Rest> Guards<S, F> for (G, Rest)
where
    G: Guard<S, F, true> + 'static,
    Rest: Guards<S, F>,
{
    async fn admit(request: &mut Parts, state: &S) -> Result<Self, Stop> {
        let first = G::admit(request, state).await.map_err(|failure| Stop::new(failure.fault()))?;
        Ok((first, Rest::admit(request, state).await?))
    }
}

/// An extractor whose rejection `F` declares. `PROBED` is explained under "One error, not two" in
/// [`probe`](super::probe).
#[doc(hidden)]
pub trait Guard<S, F, const PROBED: bool>: Sized + Send {
    fn admit(request: &mut Parts, state: &S) -> impl Future<Output = Result<Self, F>> + Send;
}

impl<S: Sync, F, G> Guard<S, F, true> for G
where
    G: Extractor<S, Refusal: DeclaredOn<F>>,
{
    async fn admit(request: &mut Parts, state: &S) -> Result<Self, F> {
        G::extract(request, state).await.map_err(|refusal| refusal.declare())
    }
}

#[diagnostic::do_not_recommend]
impl<S: Sync, F, G: Send> Guard<S, F, false> for G {
    async fn admit(_: &mut Parts, _: &S) -> Result<Self, F> {
        unreachable!("`declared` is never false")
    }
}

/// `FromRequestParts`, with advice that suits a route.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an extractor",
    label = "if `{Self}` is the JSON body, name its parameter `input`; if it is shared state, take it as `State<{Self}>`",
    note = "every other parameter must implement `axum::extract::FromRequestParts` for the mounted state"
)]
pub trait Extractor<S>: Sized + Send {
    type Refusal;

    fn extract(
        request: &mut Parts,
        state: &S,
    ) -> impl Future<Output = Result<Self, Self::Refusal>> + Send;
}

#[diagnostic::do_not_recommend]
impl<S, G: FromRequestParts<S> + Send> Extractor<S> for G {
    type Refusal = G::Rejection;

    fn extract(
        request: &mut Parts,
        state: &S,
    ) -> impl Future<Output = Result<Self, G::Rejection>> + Send {
        G::from_request_parts(request, state)
    }
}

/// A missing `Extension` or `ConnectInfo` is a fault in the host's wiring, not the caller's.
#[diagnostic::do_not_recommend]
impl<F: FailureEnum> DeclaredOn<F> for ExtensionRejection {
    fn declare(self) -> F {
        Internal::unplaced(self.body_text()).declare()
    }
}
