//! The macros that declare and raise errors.

/// Declares domain errors, and unions of them for service functions.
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
///     /// A union. `?` on it compiles where it is listed, or each domain error in it.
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

/// Makes an error type that you already have into one that `errors(..)` can list.
///
/// ```
/// #[derive(Debug, thiserror::Error, callspec::Errors)]
/// pub enum IssueError {
///     /// The plan allows no more issues.
///     #[error("over the quota of {limit}")]
///     #[callspec(status = 402)]
///     OverQuota { limit: u32 },
///     #[error("no project {0}")]
///     #[callspec(not_found)]
///     NoProject(u64),
///     #[error(transparent)]
///     #[callspec(internal)]
///     Disk(#[from] std::io::Error),
/// }
/// ```
///
/// Each variant needs one mark. `Display` text never reaches a caller.
///
/// | `#[callspec(..)]` | the caller gets |
/// |---|---|
/// | `status = 402`, `code = "QUOTA"` or both | a domain error, with the fields as data |
/// | `unauthorized`, `forbidden`, `not_found`, `conflict`, `too_many_requests`, `service_unavailable` | that builtin, without the fields |
/// | `internal` | an opaque 500 |
/// | `transparent` | what its one field, an error with marks of its own, gives |
///
/// On the type itself, `into_response = false` keeps your own `IntoResponse`, and `crate = rpc` names
/// this crate if it was renamed.
pub use callspec_macros::Errors;

/// Returns early with a domain or builtin failure.
///
/// `fail!(error)` is `return Err(error.into())`, with a fuller message if the error is not declared.
#[macro_export]
macro_rules! fail {
    ($error:expr $(,)?) => {
        return $crate::__private::Err($crate::__private::convert($error))
    };
}

/// The `IntoResponse` of an error. If the type has its own, the compiler reports the conflict and
/// names this macro, which is the only place for the fix: `#[callspec(into_response = false)]`.
#[doc(hidden)]
#[macro_export]
macro_rules! __to_keep_your_own_set_into_response_false {
    ($error:ty, |$value:ident| $fault:expr) => {
        impl $crate::__private::IntoResponse for $error {
            fn into_response(self) -> $crate::__private::Response {
                let $value = self;
                $crate::__private::respond($fault)
            }
        }
    };
}
