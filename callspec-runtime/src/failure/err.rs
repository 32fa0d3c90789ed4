//! The builtin failures, which every route may return without declaring them.
//!
//! ```
//! use std::time::Duration;
//! use callspec::{Failure, err};
//!
//! fn find(id: u32) -> Result<&'static str, Failure> {
//!     match id {
//!         1 => Ok("kettle"),
//!         2 => Err(err::too_many_requests().retry_after(Duration::from_secs(30)).into()),
//!         _ => Err(err::not_found().message("no such product").into()),
//!     }
//! }
//!
//! assert_eq!(find(3).unwrap_err().code(), "NOT_FOUND");
//! ```

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Data, Envelope, ErrorCode, Failure, Fault, Internal};
use crate::code;
use crate::schema::schema;

/// The one table of builtins. Documents and clients are made from it.
pub(crate) const BUILTINS: &[ErrorCode] = &[
    ValidationError::CODE,
    Unauthorized::CODE,
    Forbidden::CODE,
    NotFound::CODE,
    RouteNotFound::CODE,
    Conflict::CODE,
    TooManyRequests::CODE,
    Internal::CODE,
    ServiceUnavailable::CODE,
];

const OWNER: &str = module_path!();

/// Makes a type the builtin with this code, status, description and data.
macro_rules! builtin {
    ($type:ident = $code:ident, $status:literal, $doc:literal, $data:expr, |$this:pat_param, $reply:pat_param| $write:expr) => {
        impl $type {
            #[doc(hidden)]
            pub const CODE: ErrorCode = ErrorCode {
                code: code::$code,
                status: $status,
                doc: $doc,
                data: $data,
                owner: OWNER,
            };
        }

        impl Fault for $type {
            fn entry(&self) -> &'static ErrorCode {
                &Self::CODE
            }

            fn write(&self, reply: &mut Envelope) -> Result<(), Internal> {
                let ($this, $reply) = (self, reply);
                $write
            }

            fn to_builtin(&self) -> Option<Failure> {
                Some(Failure::$type(self.clone()))
            }
        }

        impl Error for $type {}
    };
}

/// A builtin whose data is a few optional texts.
macro_rules! builtin_with_texts {
    ($make:ident -> $type:ident = $code:ident, $status:literal, $doc:literal, { $($(#[$text_doc:meta])* $text:ident,)* } $($wait:ident)?) => {
        #[doc = $doc]
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[schemars(inline, description = "")]
        #[non_exhaustive]
        pub struct $type {
            $(
                $(#[$text_doc])*
                #[serde(default, deserialize_with = "text", skip_serializing_if = "Option::is_none")]
                #[schemars(with = "String")]
                pub $text: Option<String>,
            )*
            $(
                /// How long the caller should wait: the `Retry-After` header.
                #[serde(skip)]
                pub $wait: Option<Duration>,
            )?
        }

        #[doc = $doc]
        pub fn $make() -> $type {
            $type::default()
        }

        impl $type {
            $(
                $(#[$text_doc])*
                #[must_use]
                pub fn $text(mut self, text: impl Into<String>) -> Self {
                    self.$text = Some(text.into());
                    self
                }
            )*
            $(
                /// Sends `Retry-After`, rounded up to whole seconds.
                #[must_use]
                pub fn $wait(mut self, wait: Duration) -> Self {
                    self.$wait = Some(wait);
                    self
                }
            )?
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(code::$code)?;
                self.message.iter().try_for_each(|message| write!(f, ": {message}"))
            }
        }

        builtin!($type = $code, $status, $doc, Data::Optional(schema::<$type>), |this, reply| {
            $(reply.retry_after = this.$wait;)?
            if $(this.$text.is_some())||* { reply.with("data", this) } else { reply.without_data() }
        });
    };
}

/// A text may be left out, but the schema does not let it be `null`.
fn text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    String::deserialize(deserializer).map(Some)
}

builtin_with_texts!(forbidden -> Forbidden = FORBIDDEN, 403, "The caller may not do this.", {
    /// A short reason.
    message,
    /// A longer explanation.
    description,
});

builtin_with_texts!(not_found -> NotFound = NOT_FOUND, 404, "What the call names does not exist.", {
    /// A short reason.
    message,
    /// A longer explanation.
    description,
});

builtin_with_texts!(conflict -> Conflict = CONFLICT, 409, "The call conflicts with the current state.", {
    /// A short reason.
    message,
    /// A longer explanation.
    description,
});

builtin_with_texts!(too_many_requests -> TooManyRequests = TOO_MANY_REQUESTS, 429, "The caller should slow down.", {
    /// A heading.
    title,
    /// A short reason.
    message,
} retry_after);

builtin_with_texts!(service_unavailable -> ServiceUnavailable = SERVICE_UNAVAILABLE, 503, "The server cannot answer for now.", {
    /// A short reason.
    message,
    /// A longer explanation.
    description,
} retry_after);

/// The input is not acceptable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValidationError {
    /// A message for each bad field, by its dotted wire name. `root` is the body as a whole.
    pub errors: BTreeMap<String, String>,
}

/// Refuses an input by a rule that a schema cannot hold, such as one that spans fields.
/// Several messages for one field are joined.
pub fn validation<K: Into<String>, M: Into<String>>(
    errors: impl IntoIterator<Item = (K, M)>,
) -> ValidationError {
    let mut joined = BTreeMap::<String, String>::new();
    for (field, message) in errors {
        let message = message.into();
        joined
            .entry(field.into())
            .and_modify(|earlier| *earlier = format!("{earlier}; {message}"))
            .or_insert(message);
    }
    ValidationError { errors: joined }
}

impl fmt::Display for ValidationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(code::VALIDATION_ERROR)?;
        for (index, (field, message)) in self.errors.iter().enumerate() {
            write!(f, "{} {field} {message}", if index == 0 { ":" } else { "," })?;
        }
        Ok(())
    }
}

builtin!(
    ValidationError = VALIDATION_ERROR,
    400,
    "The input is not acceptable. `errors` has a message for each bad field.",
    Data::None,
    |this, reply| reply.with("errors", &this.errors)
);

/// The token is missing or bad.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unauthorized;

/// The token is missing or bad.
pub fn unauthorized() -> Unauthorized {
    Unauthorized
}

impl fmt::Display for Unauthorized {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(code::UNAUTHORIZED)
    }
}

builtin!(
    Unauthorized = UNAUTHORIZED,
    401,
    "The token is missing or bad.",
    Data::None,
    |_, reply| reply.without_data()
);

/// No route has this path and method. Only the edge sends it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
#[non_exhaustive]
pub struct RouteNotFound {
    /// The name that was asked for.
    pub route: String,
}

impl fmt::Display for RouteNotFound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", code::ROUTE_NOT_FOUND, self.route)
    }
}

builtin!(
    RouteNotFound = ROUTE_NOT_FOUND,
    404,
    "No route has this path and method.",
    Data::Required(schema::<RouteNotFound>),
    |this, reply| reply.with("data", this)
);

/// An opaque 500 whose cause is this error, `anyhow::Error` or message.
///
/// The caller gets only a trace id. The log gets the cause, and the file and line of this call.
#[track_caller]
pub fn internal(cause: impl Into<Box<dyn Error + Send + Sync>> + 'static) -> Internal {
    Internal::new(cause)
}

/// The data of `INTERNAL_ERROR`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline, description = "")]
pub(crate) struct Trace {
    /// Finds the cause in the server's log or error tracker.
    pub(crate) trace_id: String,
}

impl Internal {
    #[doc(hidden)]
    pub const CODE: ErrorCode = ErrorCode {
        code: code::INTERNAL_ERROR,
        status: 500,
        doc: "The server failed. The trace id finds the cause.",
        data: Data::Optional(schema::<Trace>),
        owner: OWNER,
    };
}
