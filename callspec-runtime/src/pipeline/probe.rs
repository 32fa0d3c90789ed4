//! Asking the compiler about the types in a route, mostly to give a better message at the token that
//! the user wrote.
//!
//! Nothing here makes a route sound: [`Guard`](super::guard::Guard) and [`Wraps`] do that, where the
//! route is mounted. Skip this file unless you change the compiler's messages.
//!
//! # Asking without failing
//!
//! What a guard rejects with depends on the state, which a route does not know until it is mounted. So
//! the macro tries a likely one: the `T` of the route's `State<T>`, or else `()`. A wrong guess must
//! not be an error. A path finds an inherent constant before a trait's, and passes over one whose
//! `impl` does not apply. So `Probe::<PaidPlan, App>::REJECTION` has the type of the rejection if
//! `PaidPlan` is an extractor for `App`, and is otherwise the `()` of [`Unknown`].
//!
//! # Inferring the state
//!
//! Where the guess fails, `G: Extractor<_>` would still tell an extractor from a misnamed body. But for
//! `impl<S> FromRequestParts<S> for Claims where Keys: FromRef<S>`, there is no one state to infer, and
//! a sound route would not compile. So that is asked only of a [`Suspect`].
//!
//! # One error, not two
//!
//! A mistake that a probe finds would be reported again at the mount. So the probe is the constant in
//! the bound itself: `PaidPlan: Guard<S, ExportFailure, { declared(..) }>`. To recover from an error in a
//! constant, rustc lets that constant match any value. The route then finds the implementation for
//! `false`, which every type has and no compiled program uses, and the mount has nothing to report.

use std::any::TypeId;
use std::marker::PhantomData;

use axum::extract::FromRequestParts;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Stop;
use super::admit::{Admitted, Defined, State};
use super::around::Around;
use super::guard::Extractor;
use super::kinds::Headers;
use crate::failure::{DeclaredOn, FailureEnum};
use crate::route::HeadersType;
use crate::schema::{InputType, ReadBack, SchemaFn, schema};

/// Asks about a guard or a wrapper `G`, with the state `S`.
#[derive(Debug)]
#[doc(hidden)]
pub struct Probe<G, S>(PhantomData<(G, S)>);

impl<G: FromRequestParts<S>, S> Probe<G, S> {
    pub const REJECTION: PhantomData<G::Rejection> = PhantomData;
}

impl<G: Around<S>, S> Probe<G, S> {
    pub const WRAPPER_REJECTION: PhantomData<G::Rejection> = PhantomData;
}

impl<G: DeserializeOwned + JsonSchema, S> Probe<G, S> {
    pub const KIND: Suspect = Suspect;
}

impl<T: DeserializeOwned + JsonSchema + 'static, S> Probe<Headers<T>, S> {
    pub const HEADERS: Option<HeadersType> =
        Some(HeadersType { input: InputType::of::<T>(), id: TypeId::of::<T>() });
}

/// `T` is an output or an event here.
impl<T: Deserialize<'static>> Probe<T, ()> {
    pub const READ_BACK: ReadBack = ReadBack::of::<T>();
}

/// The answers of a [`Probe`] that does not apply.
#[doc(hidden)]
pub trait Unknown {
    const REJECTION: () = ();
    const WRAPPER_REJECTION: () = ();
    const KIND: () = ();
    const HEADERS: Option<HeadersType> = None;
    const READ_BACK: ReadBack = ReadBack::NONE;
}

impl<G, S> Unknown for Probe<G, S> {}

/// A parameter that is probably no extractor: its type could be an input, or the macro knows its name.
#[derive(Debug)]
pub struct Suspect;

/// What is required of `G`, given its rejection and its kind.
#[doc(hidden)]
pub trait Answers<G, F, S> {}

impl<G, F, Rejection: DeclaredOn<F>, Kind> Answers<G, F, ()> for (PhantomData<Rejection>, Kind) {}

impl<G: Extractor<S, Refusal: DeclaredOn<F>>, F, S> Answers<G, F, S> for ((), Suspect) {}

impl<G, F> Answers<G, F, ()> for ((), ()) {}

#[doc(hidden)]
pub const fn declared<G, F, S, A: Answers<G, F, S>>(answers: A) -> bool {
    std::mem::forget(answers);
    true
}

/// A wrapper whose rejection `F` declares.
#[doc(hidden)]
pub trait Wraps<S, F, const PROBED: bool> {
    fn wrap(route: Defined<S>) -> Defined<S>;
}

impl<S: State, F: FailureEnum + 'static, W> Wraps<S, F, true> for W
where
    W: Around<S, Rejection: DeclaredOn<F>>,
{
    fn wrap(route: Defined<S>) -> Defined<S> {
        route.around::<W, F>()
    }
}

#[diagnostic::do_not_recommend]
impl<S, F, W> Wraps<S, F, false> for W {
    fn wrap(_: Defined<S>) -> Defined<S> {
        unreachable!("`declared` is never false")
    }
}

/// Two bounds as one, so that a type with neither gets one message.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the input of a route",
    label = "an input derives `serde::Deserialize` and `schemars::JsonSchema`",
    note = "it needs no extractor around it: the fields of a REST path and of its query are in it too"
)]
#[doc(hidden)]
pub trait Input: Sized {
    const TYPE: InputType;

    fn read<S>(call: &mut Admitted<'_, S>) -> Result<Self, Stop>;
}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema> Input for T {
    const TYPE: InputType = InputType::of::<T>();

    fn read<S>(call: &mut Admitted<'_, S>) -> Result<Self, Stop> {
        call.input()
    }
}

/// The same for the `T` of an `Events<T>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the event of a stream",
    label = "an event derives `serde::Serialize` and `schemars::JsonSchema`"
)]
#[doc(hidden)]
pub trait Event {
    const SCHEMA: SchemaFn;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema> Event for T {
    const SCHEMA: SchemaFn = schema::<T>;
}
