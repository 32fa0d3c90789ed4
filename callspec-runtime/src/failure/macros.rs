//! The macros that declare and raise errors.

/// Declares domain errors, and failure enums for service functions.
///
/// ```
/// callspec::define_errors! {
///     /// A struct is one code: `USER_EXISTS`, with its fields as data.
///     #[error(status = 409)]
///     pub struct UserExists { pub email: String }
///
///     /// An enum is a set, with a code for each variant.
///     pub enum SignupError {
///         /// The status is 400 unless another is given.
///         SignupClosed,
///         /// One `Option` is optional data.
///         #[error(status = 402, code = "OVER_QUOTA")]
///         QuotaReached(Option<u32>),
///     }
///
///     /// An enum like a route's. `?` on it compiles where each domain error in it is declared.
///     pub type SignupFailure = UserExists | SignupError | internal(std::io::Error);
/// }
/// ```
///
/// Doc comments reach the contract, and `serde`, `schemars`, `derive` and `cfg` attributes work as
/// usual. The types implement `Debug`, `Display`, `Error`, `IntoResponse` and [`DomainError`](crate::DomainError).
#[macro_export]
macro_rules! define_errors {
    ($($items:tt)*) => {
        $crate::__private::define_errors! { $crate $($items)* }
    };
}

/// Returns early with a domain or builtin failure.
///
/// `fail!(error)` is `return Err(error.into())`, with a fuller message if the error is not declared.
#[macro_export]
macro_rules! fail {
    ($error:expr $(,)?) => {
        return $crate::__private::Err($crate::__private::convert($error))
    };
}
