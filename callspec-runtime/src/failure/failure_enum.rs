//! The failure enum of a route, or a named one.

/// `#[route]` and `define_errors!` call this once they have checked their lists. It lives here,
/// beside the builtins and traits that it names. `$beside` is a block of the caller's own items.
#[doc(hidden)]
#[macro_export]
macro_rules! __failure_enum {
    (
        $(#[$attr:meta])*
        $vis:vis enum $name:ident: $rank:ident { $($variant:ident($member:ty)),* }
        internal($($internal:ty),*)
        $beside:tt
    ) => {
        $(#[$attr])*
        #[allow(dead_code, missing_docs)]
        $vis enum $name {
            $($variant($member),)*
            ValidationError($crate::err::ValidationError),
            Unauthorized($crate::err::Unauthorized),
            Forbidden($crate::err::Forbidden),
            NotFound($crate::err::NotFound),
            RouteNotFound($crate::err::RouteNotFound),
            Conflict($crate::err::Conflict),
            TooManyRequests($crate::err::TooManyRequests),
            ServiceUnavailable($crate::err::ServiceUnavailable),
            Internal($crate::Internal),
        }

        const _: () = {
            use $crate::__private as _cs;

            $beside

            $(impl _cs::DeclaredOn<$name> for $member {
                fn declare(self) -> $name { <$member as _cs::DomainError>::declare_as(self, $name::$variant) }
            })*
            $(impl _cs::DeclaredOn<$name> for $internal {
                fn declare(self) -> $name { $name::Internal(_cs::Internal::new::<$internal>(self)) }
            })*

            impl<__E: _cs::DeclaredOn<Self>> _cs::From<__E> for $name {
                #[track_caller]
                fn from(e: __E) -> Self { __E::declare(e) }
            }

            impl $name {
                /// The code that callers see.
                pub fn code(&self) -> &'static _cs::str { _cs::fault(self).code() }
                /// The HTTP status that comes with the code.
                pub fn status(&self) -> _cs::StatusCode { _cs::fault(self).status() }
                /// Converts into any failure enum that declares the same errors.
                pub fn widen<__F: _cs::FailureEnum>(self) -> __F
                where
                    $($member: _cs::DeclaredOn<__F>,)*
                {
                    match self {
                        $($name::$variant(e) => _cs::DeclaredOn::declare(e),)*
                        e => _cs::widen_builtin(&e),
                    }
                }
            }

            impl _cs::$rank for $name {}
            impl<__E, __F, __L> _cs::Members<__E, __F> for $name where $crate::__halves!($(($member,))*): _cs::Is<__F, It = __L> {
                type List = __L;
            }
            impl _cs::FailureEnum for $name {
                fn fault(&self) -> &dyn _cs::Fault {
                    match self {
                        $($name::$variant(e) => <$member as _cs::DomainError>::AS_FAULT(e),)*
                        $name::ValidationError(e) => e,
                        $name::Unauthorized(e) => e,
                        $name::Forbidden(e) => e,
                        $name::NotFound(e) => e,
                        $name::RouteNotFound(e) => e,
                        $name::Conflict(e) => e,
                        $name::TooManyRequests(e) => e,
                        $name::ServiceUnavailable(e) => e,
                        $name::Internal(e) => e,
                    }
                }
                fn from_builtin(e: _cs::Failure) -> Self {
                    e.select(
                        $name::ValidationError,
                        $name::Unauthorized,
                        $name::Forbidden,
                        $name::NotFound,
                        $name::RouteNotFound,
                        $name::Conflict,
                        $name::TooManyRequests,
                        $name::ServiceUnavailable,
                        $name::Internal,
                    )
                }
            }

            impl _cs::Debug for $name {
                fn fmt(&self, f: &mut _cs::Formatter<'_>) -> _cs::Written { _cs::Debug::fmt(_cs::fault(self), f) }
            }
            impl _cs::Display for $name {
                fn fmt(&self, f: &mut _cs::Formatter<'_>) -> _cs::Written { _cs::Display::fmt(_cs::fault(self), f) }
            }
            impl _cs::Error for $name {
                fn source(&self) -> _cs::Source<'_> { _cs::fault(self).source() }
            }
            _cs::if_server! {
                impl _cs::IntoResponse for $name {
                    fn into_response(self) -> _cs::Response { _cs::respond(_cs::fault(&self)) }
                }
            }
        };
    };
}
