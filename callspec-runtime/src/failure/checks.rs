//! Rules that generated code checks in constants, where codes from other crates can be seen.

use std::marker::PhantomData;

use super::err::BUILTINS;
use super::{DomainError, ErrorCode};
use crate::code::CLIENT_ONLY;

/// Refuses a builtin or client-only code.
#[track_caller]
pub const fn check_not_reserved(code: &str) {
    let mut index = 0;
    while index < CLIENT_ONLY.len() {
        if same(code, CLIENT_ONLY[index]) {
            refuse(&[
                "`",
                code,
                "` is made by clients only: rename this error, or give it another `code`",
            ]);
        }
        index += 1;
    }
    if find(BUILTINS, code).is_some() {
        let fix = "` is built in: use `callspec::err`, or give this error another `code`";
        refuse(&["`", code, fix]);
    }
}

/// Refuses a member that shares a code with one listed before it. One error may come twice, by way
/// of unions.
#[track_caller]
pub const fn check_distinct(members: &[&[ErrorCode]], member: usize) {
    let mut index = 0;
    while index < members[member].len() {
        let entry = &members[member][index];
        let mut earlier = 0;
        while earlier < member {
            if let Some(other) = find(members[earlier], entry.code)
                && !other.is(entry)
            {
                let fix = "` is declared twice here: drop one error, or give it another `code`";
                refuse(&["`", entry.code, fix]);
            }
            earlier += 1;
        }
        index += 1;
    }
}

/// Asks whether `E` is a derived enum with variants for callers, which `internal(E)` would hide.
///
/// No bound says "does not implement". But a path finds an inherent constant before a trait's, and
/// passes over one whose `impl` does not apply. So `Derived::<IssueError>::REFUSES` is the enum's own
/// answer, and `Derived::<io::Error>::REFUSES` that of [`NotDerived`].
#[derive(Debug)]
#[doc(hidden)]
pub struct Derived<E: ?Sized>(PhantomData<E>);

#[doc(hidden)]
impl<E: DomainError> Derived<E> {
    pub const REFUSES: bool = E::DERIVES_REFUSALS;
}

#[doc(hidden)]
pub trait NotDerived {
    const REFUSES: bool = false;
}

impl<E: ?Sized> NotDerived for Derived<E> {}

/// Refuses an entry of `internal(..)` that has refusals.
#[track_caller]
pub const fn check_internal(name: &str, refuses: bool) {
    if refuses {
        refuse(&[
            "`internal(..)` would turn the refusals of `",
            name,
            "` into 500s: move it to `errors(..)`, where its `internal` variants stay opaque",
        ]);
    }
}

const fn find<'a>(mut codes: &'a [ErrorCode], code: &str) -> Option<&'a ErrorCode> {
    while let [entry, rest @ ..] = codes {
        if same(entry.code, code) {
            return Some(entry);
        }
        codes = rest;
    }
    None
}

pub(super) const fn same(left: &str, right: &str) -> bool {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    if left.len() != right.len() {
        return false;
    }
    // Codes of one set tend to share their start, so they differ soonest from the end.
    let mut index = left.len();
    while index > 0 && left[index - 1] == right[index - 1] {
        index -= 1;
    }
    index == 0
}

/// A panic in a constant cannot format, so the message is joined by hand.
#[track_caller]
const fn refuse(mut parts: &[&str]) -> ! {
    let (mut buffer, mut length) = ([0; 1024], 0);
    while let [part, rest @ ..] = parts {
        let unfilled = buffer.split_at_mut(length).1;
        unfilled.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
        (length, parts) = (length + part.len(), rest);
    }
    match str::from_utf8(buffer.split_at(length).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}
