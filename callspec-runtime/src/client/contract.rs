//! What a route tells a client about its types.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::IncomingFile;
use super::read::Errors;
use super::upload::Parts;
use crate::failure::decode::Declared;
use crate::schema::{SchemaFn, schema};

/// A route that a client can call. `#[route]` and [`contract!`](super::contract) implement it.
///
/// Name it to write a helper that serves every route. `Kind` is [`Single`], [`Streaming`] or
/// [`Uploading`].
// The types are parameters because an associated type may not be private, and a route's types may.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be called in this way",
    label = "pass the struct that `#[route]` generates, to the method for its kind",
    note = "a route with `Events` is called with `stream`, and any other with `call` or `download`",
    note = "a route with an `Upload` is given its files first: `route.with_files(..)`"
)]
pub trait Contract<Input, Output, Failure, Kind = Single>: Sized {
    #[doc(hidden)]
    const DESCRIPTION: Description<Failure>;

    #[doc(hidden)]
    fn into_parts(self) -> Option<Parts> {
        None
    }
}

/// The kind of a route that answers once, with JSON or a file.
#[derive(Debug)]
pub enum Single {}

/// The kind of a route that sends events of the type `Event` before its output.
#[derive(Debug)]
pub struct Streaming<Event>(PhantomData<Event>);

/// The kind of a route that takes files. Once it has them, it is of the kind `Then`.
#[derive(Debug)]
pub struct Uploading<Then>(PhantomData<Then>);

/// An output or an event that a client can read: any type that is `DeserializeOwned`.
#[diagnostic::on_unimplemented(
    message = "a client cannot read `{Self}` from JSON",
    label = "this route answers with `{Self}`",
    note = "an output must be `Deserialize` and hold no reference",
    note = "a route that returns a `Download` is called with `download`"
)]
pub trait Readable: DeserializeOwned {}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned> Readable for T {}

/// The output of a route that answers with a file: `Download`, or [`IncomingFile`] in its place.
#[diagnostic::on_unimplemented(
    message = "this route answers with `{Self}`, which is not a file",
    label = "call it with `call`"
)]
pub trait Downloadable {}

#[diagnostic::do_not_recommend]
impl Downloadable for IncomingFile {}

/// All that a call needs to know of its route, as a value, so that little is compiled per route.
#[derive(Debug)]
pub struct Description<F> {
    pub(super) name: &'static str,
    pub(super) has_input: bool,
    pub(super) output: Option<SchemaFn>,
    pub(super) event: Option<SchemaFn>,
    pub(super) errors: Errors<F>,
}

impl<F> Description<F> {
    /// `E` lists the domain errors of `F`.
    pub const fn new<E: Declared<F>>(
        name: &'static str,
        has_input: bool,
        output: Option<SchemaFn>,
        event: Option<SchemaFn>,
    ) -> Self {
        Self { name, has_input, output, event, errors: Errors::of::<E>() }
    }
}

/// `SchemaOf::<T>::SCHEMA` is the schema of `T`, or `None` if it has none.
///
/// The compiler prefers an inherent constant, and passes it over if its bounds fail. So `u32` gets
/// the one below, while `Download`, or a generated type with no `JsonSchema`, gets [`NoSchema`]'s.
#[derive(Debug)]
pub struct SchemaOf<T: ?Sized>(PhantomData<T>);

impl<T: JsonSchema> SchemaOf<T> {
    /// The schema of a type that has one.
    pub const SCHEMA: Option<SchemaFn> = Some(schema::<T>);
}

/// The fallback of [`SchemaOf`].
pub trait NoSchema {
    /// The schema of any other type.
    const SCHEMA: Option<SchemaFn> = None;
}

impl<T: ?Sized> NoSchema for SchemaOf<T> {}

/// Declares a route of another service, for a client that does not depend on its crate.
///
/// ```
/// use callspec::client::contract;
///
/// callspec::define_errors! {
///     pub struct NoCredit;
///     pub type ChatFailure = NoCredit;
/// }
///
/// #[derive(Clone, Copy, Debug)]
/// pub struct ChatRoute;
///
/// contract! {
///     ChatRoute = "chat",
///     input(String), output(u32), failure(ChatFailure), errors(NoCredit), events(String),
/// }
/// ```
///
/// The keys come in this order, and all but `output` and `failure` may be left out.
///
/// | key | meaning |
/// |---|---|
/// | `input(T)` | Without it, the route is called with `&()`. |
/// | `output(T)` | [`IncomingFile`] for a download. |
/// | `failure(F)` | A named failure enum, or [`Failure`](crate::Failure) for the builtins alone. |
/// | `errors(A, B)` | The domain errors in `F`. |
/// | `events(T)` | Makes it a stream. |
/// | `files("scan": One, "cover": Optional, "pages": Many)` | The parts of an upload. |
///
/// A route with files gains the method `with_files`, which takes an
/// [`OutgoingFile`](super::OutgoingFile), an `Option` or a `Vec` for each part, in this order.
#[doc(hidden)]
#[macro_export]
macro_rules! __contract {
    (
        $route:ident = $name:literal,
        $(input($($input:ty)?),)? output($output:ty), failure($failure:ty)
        $(, errors($($error:ty),* $(,)?))?
        $(, events($($event:ty)?))?
        $(, files($($part:literal: $count:ident),* $(,)?))?
        $(,)?
    ) => {
        $crate::__contract_impls! {
            files [$($($part: $count)*)?] events [$($($event)?)?]
            $route $name [$($($input)?)?] $output, $failure, $crate::__nest!($($($error),*)?)
        }
    };
}

/// Works out a route's kind, and implements `Contract` for it.
#[doc(hidden)]
#[macro_export]
macro_rules! __contract_impls {
    (files $files:tt events [] $($rest:tt)*) => {
        $crate::__contract_impls! {
            files $files kind [$crate::client::Single, $crate::__private::None] $($rest)*
        }
    };
    (files $files:tt events [$event:ty] $($rest:tt)*) => {
        $crate::__contract_impls! {
            files $files kind [
                $crate::client::Streaming<$event>,
                $crate::__private::client::SchemaOf::<$event>::SCHEMA
            ] $($rest)*
        }
    };
    (
        files [] kind [$kind:ty, $event:expr]
        $route:ident $name:literal [$($input:ty)?] $output:ty, $failure:ty, $errors:ty
    ) => {
        // Under `for<'a>` a bound is checked only where the route is called, so an error that no
        // client can read may still be served.
        #[allow(deprecated, private_bounds, unused_parens)]
        impl $crate::client::Contract<($($input)?), $output, $failure, $kind> for $route
        where
            for<'__a> $errors: $crate::__private::client::Declared<$failure>,
        {
            const DESCRIPTION: $crate::__private::client::Description<$failure> = {
                #[allow(unused_imports)]
                use $crate::__private::client::{Description as __Description, NoSchema as _};
                __Description::new::<$errors>(
                    $name,
                    !::core::stringify!($($input)?).is_empty(),
                    $crate::__private::client::SchemaOf::<$output>::SCHEMA,
                    $event,
                )
            };
        }
    };
    (files [$($part:literal: $count:ident)+] kind [$kind:ty, $event:expr] $route:ident $($rest:tt)*) => {
        $crate::__with_files! { $route [] $($part: $count)+ }
        $crate::__contract_impls! {
            files [] kind [$crate::client::Uploading<$kind>, $event] $route $($rest)*
        }
        $crate::__contract_impls! { unless_needed [$($count)+] kind [$kind, $event] $route $($rest)* }
    };
    // A route that needs none of its files can also be called without `with_files`.
    (unless_needed [] $($rest:tt)*) => { $crate::__contract_impls! { files [] $($rest)* } };
    (unless_needed [One $($count:ident)*] $($rest:tt)*) => {};
    (unless_needed [$other:ident $($count:ident)*] $($rest:tt)*) => {
        $crate::__contract_impls! { unless_needed [$($count)*] $($rest)* }
    };
}

/// Writes `with_files`. Each step adds a parameter: by hygiene, its `file` is a name of its own.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_files {
    ($route:ident [$($done:tt)*] $part:literal: $count:ident $($rest:tt)*) => {
        $crate::__with_files! { $route [$($done)* file $part $count] $($rest)* }
    };
    ($route:ident [$($file:ident $part:literal $count:ident)*]) => {
        #[allow(dead_code, deprecated, clippy::too_many_arguments)]
        impl $route {
            /// The route with its files, for a client to call. They are, in this order:
            $(#[doc = ::core::concat!("- `", $part, "`")])*
            pub fn with_files(
                self,
                $($file: $crate::__private::client::$count),*
            ) -> $crate::client::WithFiles<Self> {
                $crate::client::WithFiles::new()$(.part($part, $file))*
            }
        }
    };
}
