//! Extractors as typed guards: a route takes one only if it declares the extractor's rejection.
//!
//! A rejection's type depends on the state, which a route does not know until it is mounted. So
//! there are two checks. [`Guard`] is the one that holds, at the mount. [`declared`] tries the state
//! that the route's parameters suggest, so that the error usually underlines the parameter instead.

use std::any::TypeId;
use std::marker::PhantomData;

use axum::extract::FromRequestParts;
use axum::extract::rejection::ExtensionRejection;
use axum::http::request::Parts;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::Stop;
use super::kinds::Headers;
use crate::failure::{DeclaredOn, FailureEnum, Internal};
use crate::route::HeadersType;
use crate::schema::InputType;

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

/// An extractor whose rejection `F` declares. `PROBED` holds the result of [`declared`]: where that
/// did not compile, the compiler does not report this bound as well.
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

/// A constant that did not compile counts as any value, so such a route finds this one.
#[diagnostic::do_not_recommend]
impl<S: Sync, F, G: Send> Guard<S, F, false> for G {
    async fn admit(_: &mut Parts, _: &S) -> Result<Self, F> {
        unreachable!("`declared` is never false")
    }
}

/// `FromRequestParts`, with advice that suits a route.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an extractor",
    label = "if `{Self}` is the JSON body, name its parameter `input`",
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

/// Asks the compiler about a parameter `G`. Where one of its constants does not apply, the
/// compiler falls back on that of [`Unknown`].
#[derive(Debug)]
#[doc(hidden)]
pub struct Probe<G, S>(PhantomData<(G, S)>);

impl<G: FromRequestParts<S>, S> Probe<G, S> {
    pub const REJECTION: PhantomData<G::Rejection> = PhantomData;
}

impl<G: DeserializeOwned + JsonSchema, S> Probe<G, S> {
    pub const KIND: LikeABody = LikeABody;
}

impl<T: DeserializeOwned + JsonSchema + 'static, S> Probe<Headers<T>, S> {
    pub const HEADERS: Option<HeadersType> =
        Some(HeadersType { input: InputType::of::<T>(), id: TypeId::of::<T>() });
}

#[derive(Debug)]
pub struct LikeABody;

#[doc(hidden)]
pub trait Unknown {
    const REJECTION: () = ();
    const KIND: () = ();
    const HEADERS: Option<HeadersType> = None;
}

impl<G, S> Unknown for Probe<G, S> {}

/// What is required of `G`, given the two answers of [`Probe`].
pub trait Answers<G, F, S> {}

impl<G, F, Rejection: DeclaredOn<F>, Kind> Answers<G, F, ()> for (PhantomData<Rejection>, Kind) {}

/// It is probably a misnamed body, so it has to be an extractor for some state that can be inferred.
impl<G: Extractor<S, Refusal: DeclaredOn<F>>, F, S> Answers<G, F, S> for ((), LikeABody) {}

impl<G, F> Answers<G, F, ()> for ((), ()) {}

#[doc(hidden)]
pub const fn declared<G, F, S, A: Answers<G, F, S>>(answers: A) -> bool {
    std::mem::forget(answers);
    true
}
