//! The compile-time check: an error converts into a failure enum only if that enum declares it.

use std::convert::Infallible;

use axum::extract::rejection::ExtensionRejection;

use super::{Failure, Fault, Internal};

/// `Self` may travel in the failure enum `F`. Every `?` in a resolver goes through this trait.
///
/// There is no implementation for errors in general. One would turn a forgotten domain error into
/// a 500, which is the mistake that this crate exists to refuse.
// At a `?` the compiler keeps only the label, so the label carries the fix.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not declared on `{F}`",
    label = "list `{Self}` in `errors(..)` if it is a domain error, or in `internal(..)` for an opaque 500",
    note = "a domain error is one made by `define_errors!`, whose code and data callers see",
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

// `?` lifts a `Failure<E>` into a named enum or a route's, and a named enum into a route's. No enum
// is lifted into one of its own rank, as lifting it into itself would clash with `From<T> for T`.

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

/// A missing `Extension` or `ConnectInfo` is a fault in the host's wiring, not the caller's.
#[diagnostic::do_not_recommend]
impl<F: FailureEnum> DeclaredOn<F> for ExtensionRejection {
    fn declare(self) -> F {
        Internal::unplaced(self.body_text()).declare()
    }
}
