//! The compile-time check: an error converts into a failure enum only if that enum declares it.
//!
//! # One `From` for each enum
//!
//! `?` calls `From`, and the compiler's message for a missing `From` cannot be changed. So a failure
//! enum has a single `impl<E: DeclaredOn<Self>> From<E>`, and [`DeclaredOn`] carries our message.
//!
//! # Ranks
//!
//! `?` also lifts one enum into another, if the other declares all its errors. Were that allowed
//! between any two, `BuyFailure` would lift into `BuyFailure`, which clashes with the standard
//! `From<T> for T`. So enums have ranks, and lift only upwards: `Failure<E>`, then a named union
//! ([`Listed`]), then a route's ([`Lifts`]). Within one rank there is `widen`.

use std::convert::Infallible;

use super::{Failure, Fault};

/// `Self` may travel in the failure enum `F`. Every `?` in a resolver goes through this trait.
///
/// There is no implementation for errors in general. One would turn a forgotten domain error into
/// a 500, which is the mistake that this crate exists to refuse.
// At a `?` the compiler keeps only the label, so the label carries the fix.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not declared on `{F}`",
    label = "if `{Self}` is never the caller's doing, list it in `internal(..)` for an opaque 500; otherwise map it to one of `callspec::err`, or give it `#[derive(callspec::Errors)]` and list it in `errors(..)`",
    note = "to pass on the failure of another route, use `.map_err(OtherFailure::widen)`"
)]
pub trait DeclaredOn<F> {
    /// Wraps the error in its variant of `F`.
    #[track_caller]
    fn declare(self) -> F;
}

/// An enum of some domain errors and all the builtins.
#[doc(hidden)]
pub trait FailureEnum: Sized {
    fn fault(&self) -> &dyn Fault;

    fn from_builtin(builtin: Failure) -> Self;
}

#[doc(hidden)]
pub fn fault(failure: &impl FailureEnum) -> &dyn Fault {
    failure.fault()
}

/// The arm of `widen` for everything but the domain errors.
pub fn widen_builtin<F: FailureEnum>(failure: &impl FailureEnum) -> F {
    F::from_builtin(failure.fault().to_builtin().expect("domain errors have their own arms"))
}

/// A named enum or a route's.
#[diagnostic::on_unimplemented(
    message = "this failure does not convert into `{Self}`",
    label = "to convert between two `Failure` types, use `.map_err(Failure::widen::<{Self}>)`"
)]
pub trait Listed: FailureEnum {}

/// A route's enum.
#[diagnostic::on_unimplemented(
    message = "`?` lifts a named failure enum only into a route's",
    label = "`{Self}` is not a route's enum: convert with `.map_err(|failure| failure.widen::<{Self}>())`"
)]
pub trait Lifts: FailureEnum {}

#[diagnostic::do_not_recommend]
impl<F: Lifts> Listed for F {}

#[diagnostic::do_not_recommend]
impl<F> DeclaredOn<F> for Infallible {
    fn declare(self) -> F {
        match self {}
    }
}
