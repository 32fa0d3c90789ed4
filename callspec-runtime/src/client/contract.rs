//! What a route tells a client about its types.

/// The types of a route, for clients: input, output, failure enum, and the domain errors as a
/// list `(A, (B, ()))`. As parameters, unlike associated types, they may be private.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a route that takes `{Input}`",
    label = "pass the struct that `#[route]` generates, and a reference to its input"
)]
#[doc(hidden)]
pub trait Contract<Input, Output, Failure, Errors> {
    const NAME: &'static str;
    const HAS_INPUT: bool = true;
}

/// Says what a route is called and what it takes and gives. Each list may be empty.
#[doc(hidden)]
#[macro_export]
macro_rules! __contract {
    (
        $route:ident = $name:literal,
        input($($input:ty)?), output($output:ty), failure($failure:ty), errors($($error:ty),*),
        headers($($headers:ty),*), events($($event:ty)?), files($($part:literal: $count:ident),*)
    ) => {
        #[allow(unused_parens)]
        impl $crate::__private::Contract<($($input)?), $output, $failure, $crate::__list!($($error),*)>
            for $route
        {
            const NAME: &'static $crate::__private::str = $name;
            const HAS_INPUT: $crate::__private::bool = !::core::stringify!($($input)?).is_empty();
        }
    };
}

/// `A, B` as `(A, (B, ()))`.
#[doc(hidden)]
#[macro_export]
macro_rules! __list {
    () => { () };
    ($first:ty $(, $rest:ty)*) => { ($first, $crate::__list!($($rest),*)) };
}
