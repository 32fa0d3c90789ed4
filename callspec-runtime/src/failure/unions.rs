//! Listing a named union declares its members.
//!
//! ```text
//! type Checkout = OutOfStock | Declined;
//!
//! #[route(errors(Checkout, Closed))]
//! fn buy() -> Result<(), _> { Err(OutOfStock)? }
//! ```
//!
//! # Searching a list of types
//!
//! `#[route]` sees only the name `Checkout`, so it cannot write `DeclaredOn` for `OutOfStock`. The
//! compiler has to find the union that holds it, which means comparing two types and going on if they
//! differ. A bound can say "these are the same", but never "these differ". So each error has an `Id`,
//! a hash of its name and codes that is spelled as a type, and [`Same`] compares two of them bit by
//! bit. A false match picks a conversion that does not compile, so it cannot go unnoticed.
//!
//! # The parameter `F`
//!
//! The route's own `DeclaredOn` for `Closed` must not overlap with the way through a union, and the
//! compiler believes "no" only of a bound that names a type of the crate it is compiling. Any other
//! could gain an implementation upstream. So every trait here carries the failure enum `F`.
//!
//! Skip all this unless you work on unions: an error that a route lists by itself needs none of it.

use super::{ErrorCode, Internal};

/// Implemented for each error, and for each union.
#[doc(hidden)]
pub trait Identity<F> {
    /// Such as `Bit<1, Bit<0, ()>>`.
    type Id;
}

/// What a failure enum lists, in [halves](crate::__halves). For a plain error, that is `()`. `E` is the error
/// that is searched for, which is the only local type where `F` is `Failure<E>`.
#[doc(hidden)]
pub trait Members<E, F> {
    type List;
}

/// Type equality as a bound. An `impl Members` can then take its `List` as a parameter, where naming
/// a private error type in it would not compile.
#[doc(hidden)]
pub trait Is<F> {
    type It;
}

impl<T, F> Is<F> for T {
    type It = T;
}

/// The result of a search: [`Found`] or [`Missing`].
pub trait Answer<F> {
    type IfFound<Then: Answer<F>, Else: Answer<F>>: Answer<F>;
}

type If<F, A, Then, Else> = <A as Answer<F>>::IfFound<Then, Else>;

#[derive(Debug)]
pub struct Found<T = ()>(T);

#[derive(Debug)]
pub struct Missing;

impl<T, F> Answer<F> for Found<T> {
    type IfFound<Then: Answer<F>, Else: Answer<F>> = Then;
}

impl<F> Answer<F> for Missing {
    type IfFound<Then: Answer<F>, Else: Answer<F>> = Else;
}

/// One bit of an id, before the rest. `()` ends an id.
#[derive(Debug)]
pub struct Bit<const B: u8, Rest>(Rest);

/// Four bits at a time, so that an id takes less room in an expansion.
pub type Bits<const A: u8, const B: u8, const C: u8, const D: u8, Rest> =
    Bit<A, Bit<B, Bit<C, Bit<D, Rest>>>>;

/// Compares two ids, up to the first bit in which they differ.
pub trait Same<Other, F> {
    type Answer: Answer<F>;
}

impl<F> Same<(), F> for () {
    type Answer = Found;
}

impl<A: Same<B, F>, B, F> Same<Bit<0, B>, F> for Bit<0, A> {
    type Answer = A::Answer;
}

impl<A: Same<B, F>, B, F> Same<Bit<1, B>, F> for Bit<1, A> {
    type Answer = A::Answer;
}

impl<A, B, F> Same<Bit<1, B>, F> for Bit<0, A> {
    type Answer = Missing;
}

impl<A, B, F> Same<Bit<0, B>, F> for Bit<1, A> {
    type Answer = Missing;
}

/// Whether a list has `E` itself.
pub trait Lists<E, F> {
    type Answer: Answer<F>;
}

impl<E, F> Lists<E, F> for () {
    type Answer = Missing;
}

impl<E: Identity<F>, F, Entry: Identity<F, Id: Same<E::Id, F>>> Lists<E, F> for (Entry,) {
    type Answer = <Entry::Id as Same<E::Id, F>>::Answer;
}

impl<E, F, Left: Lists<E, F>, Right: Lists<E, F>> Lists<E, F> for (Left, Right) {
    type Answer = If<F, Left::Answer, Found, Right::Answer>;
}

/// The first union in a list that holds `E`, at any depth. A list without unions compares no ids.
pub trait Holds<E, F> {
    type Union: Answer<F>;
}

impl<E, F> Holds<E, F> for () {
    type Union = Missing;
}

impl<E, F, Entry: Members<E, F, List: Lists<E, F> + Holds<E, F>>> Holds<E, F> for (Entry,) {
    type Union = If<
        F,
        <Entry::List as Lists<E, F>>::Answer,
        Found<Entry>,
        If<F, <Entry::List as Holds<E, F>>::Union, Found<Entry>, Missing>,
    >;
}

impl<E, F, Left: Holds<E, F>, Right: Holds<E, F>> Holds<E, F> for (Left, Right) {
    type Union = If<F, Left::Union, Left::Union, Right::Union>;
}

/// `F` does not list `Self` by itself, so it has no `DeclaredOn` of its own for it.
pub trait Unlisted<F> {}

impl<E, F: Members<E, F, List: Lists<E, F, Answer = Missing>>> Unlisted<F> for E {}

/// A union that the failure enum `F` lists holds the domain error `Self`.
///
/// It is such an error's last way into `F`, so the compiler names it for one that is not declared.
/// There is no need to implement or call it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not declared on `{F}`",
    label = "list `{Self}` in `errors(..)`"
)]
pub trait InErrorsOf<F> {
    #[doc(hidden)]
    #[track_caller]
    fn enter(self) -> F;
}

#[diagnostic::do_not_recommend]
impl<E, F: Members<E, F, List: Holds<E, F, Union: Leads<E, F>>>> InErrorsOf<F> for E {
    fn enter(self) -> F {
        <F::List as Holds<E, F>>::Union::lead(self)
    }
}

/// Takes `E` into `F` by way of the union that was found.
pub trait Leads<E, F> {
    #[track_caller]
    fn lead(error: E) -> F;
}

impl<E: Unlisted<F>, U: From<E>, F: From<U>> Leads<E, F> for Found<U> {
    fn lead(error: E) -> F {
        F::from(U::from(error))
    }
}

/// How many codes a union has.
pub const fn count(mut members: &[&[ErrorCode]]) -> usize {
    let mut count = 0;
    while let [member, rest @ ..] = members {
        (count, members) = (count + member.len(), rest);
    }
    count
}

/// The codes of a union, in one list.
pub const fn join<const COUNT: usize>(mut members: &[&[ErrorCode]]) -> [ErrorCode; COUNT] {
    let mut codes = [Internal::CODE; COUNT];
    let mut unfilled: &mut [ErrorCode] = &mut codes;
    while let [member, rest @ ..] = members {
        let (part, after) = unfilled.split_at_mut(member.len());
        part.copy_from_slice(member);
        (unfilled, members) = (after, rest);
    }
    codes
}

/// `(A,) (B,) (C,) (D,)` as `(((A,), (B,)), ((C,), (D,)))`. The compiler gives up on a search that goes
/// deep, which one through `(A, (B, ..))` would for a few dozen errors.
#[doc(hidden)]
#[macro_export]
macro_rules! __halves {
    () => { () };
    ($whole:tt) => { $whole };
    ($($left:tt $right:tt)*) => { $crate::__halves!($(($left, $right))*) };
    ($odd:tt $($left:tt $right:tt)*) => { $crate::__halves!($odd $(($left, $right))*) };
}

/// `A, B` as `(A, (B, ()))`.
#[doc(hidden)]
#[macro_export]
macro_rules! __nest {
    () => { () };
    ($first:ty $(, $rest:ty)*) => { ($first, $crate::__nest!($($rest),*)) };
}

/// Lets a plain error be found in a union. Were this written by the derive itself, the compiler would
/// advise whoever forgets to list the error to implement `DeclaredOn` by hand.
#[doc(hidden)]
#[macro_export]
macro_rules! __findable {
    ($error:ty, $id:ty) => {
        impl<__F> $crate::__private::Identity<__F> for $error {
            type Id = $id;
        }
        impl<__E, __F> $crate::__private::Members<__E, __F> for $error {
            type List = ();
        }
        impl<__F> $crate::DeclaredOn<__F> for $error
        where
            Self: $crate::__private::InErrorsOf<__F>,
        {
            fn declare(self) -> __F {
                $crate::__private::InErrorsOf::enter(self)
            }
        }
    };
}
