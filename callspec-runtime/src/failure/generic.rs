//! `Failure<E>`: the failure enum of helpers, guards and hooks.

use std::convert::Infallible;
use std::error::Error;
use std::fmt;

use http::StatusCode;

use super::{DeclaredOn, DomainError, FailureEnum, Fault, Internal, Listed, err, widen_builtin};

/// The domain errors of `E`, the builtins and internal errors. Bare `Failure` has no domain errors.
///
/// In a route, `?` on it compiles exactly when the route declares `E`.
#[derive(Clone, Debug)]
pub enum Failure<E = Infallible> {
    /// A domain error.
    Domain(E),
    /// `VALIDATION_ERROR`
    ValidationError(err::ValidationError),
    /// `UNAUTHORIZED`
    Unauthorized(err::Unauthorized),
    /// `FORBIDDEN`
    Forbidden(err::Forbidden),
    /// `NOT_FOUND`
    NotFound(err::NotFound),
    /// `ROUTE_NOT_FOUND`
    RouteNotFound(err::RouteNotFound),
    /// `CONFLICT`
    Conflict(err::Conflict),
    /// `TOO_MANY_REQUESTS`
    TooManyRequests(err::TooManyRequests),
    /// `SERVICE_UNAVAILABLE`
    ServiceUnavailable(err::ServiceUnavailable),
    /// `INTERNAL_ERROR`
    Internal(Internal),
}

impl<E: Fault> Failure<E> {
    /// The code that callers see.
    pub fn code(&self) -> &'static str {
        self.fault().code()
    }

    /// The HTTP status that comes with the code.
    pub fn status(&self) -> StatusCode {
        self.fault().status()
    }

    /// Converts into any failure enum that declares `E`.
    pub fn widen<F: FailureEnum>(self) -> F
    where
        E: DeclaredOn<F>,
    {
        match self {
            Self::Domain(error) => error.declare(),
            builtin => widen_builtin(&builtin),
        }
    }
}

macro_rules! builtin_variants {
    ($($variant:ident($type:ty) by $wrap:ident,)*) => {
        impl Failure {
            /// Wraps this builtin with the matching one of an enum's constructors.
            #[doc(hidden)]
            #[expect(clippy::too_many_arguments, reason = "one for each builtin")]
            pub fn select<F>(self, $($wrap: fn($type) -> F),*) -> F {
                match self {
                    $(Self::$variant(builtin) => $wrap(builtin),)*
                }
            }
        }

        impl<E: Fault> FailureEnum for Failure<E> {
            fn fault(&self) -> &dyn Fault {
                match self {
                    Self::Domain(error) => error,
                    $(Self::$variant(builtin) => builtin,)*
                }
            }

            fn from_builtin(builtin: Failure) -> Self {
                builtin.select($(Self::$variant),*)
            }
        }

        $(
            #[diagnostic::do_not_recommend]
            impl<F: FailureEnum> DeclaredOn<F> for $type {
                fn declare(self) -> F {
                    F::from_builtin(Failure::$variant(self))
                }
            }
        )*
    };
}

builtin_variants! {
    ValidationError(err::ValidationError) by validation_error,
    Unauthorized(err::Unauthorized) by unauthorized,
    Forbidden(err::Forbidden) by forbidden,
    NotFound(err::NotFound) by not_found,
    RouteNotFound(err::RouteNotFound) by route_not_found,
    Conflict(err::Conflict) by conflict,
    TooManyRequests(err::TooManyRequests) by too_many_requests,
    ServiceUnavailable(err::ServiceUnavailable) by service_unavailable,
    Internal(Internal) by internal,
}

impl<E, X: DeclaredOn<Self>> From<X> for Failure<E> {
    #[track_caller]
    fn from(error: X) -> Self {
        error.declare()
    }
}

#[diagnostic::do_not_recommend]
impl<E: DomainError> DeclaredOn<Failure<E>> for E {
    fn declare(self) -> Failure<E> {
        self.declare_as(Failure::Domain)
    }
}

#[diagnostic::do_not_recommend]
impl<E: DomainError> DeclaredOn<Failure<E>> for Failure {
    fn declare(self) -> Failure<E> {
        Failure::from_builtin(self)
    }
}

impl<E: Fault + DeclaredOn<F>, F: Listed> DeclaredOn<F> for Failure<E> {
    fn declare(self) -> F {
        self.widen()
    }
}

impl<E: Fault> fmt::Display for Failure<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.fault(), f)
    }
}

impl<E: Fault> Error for Failure<E> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.fault().source()
    }
}
