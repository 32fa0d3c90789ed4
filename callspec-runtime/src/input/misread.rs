//! The error of [`Reader`](super::de::Reader), and a watch on those that serde does not pass on.
//!
//! serde drops an error when it tries the next variant of an untagged enum, and when it turns a
//! flattened `Option` into `None`. Making an error is the only sign of either, so each is counted.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use serde::de::{self, Expected, Unexpected};

use super::messages;
use super::path::{self, Step};
use crate::err::{self, ValidationError};

/// What serde refused after the schema had passed. serde's own words are dropped, because they
/// quote the value and name Rust types.
#[derive(Debug)]
pub(crate) struct Misread(Box<Place>);

#[derive(Debug)]
struct Place {
    message: &'static str,
    /// From the value outwards.
    steps: Vec<Step<'static>>,
}

/// The errors made in one run, by their cause.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) missing: BTreeMap<&'static str, usize>,
    pub(super) spoiled: usize,
    pub(super) other: usize,
}

thread_local! {
    static MADE: Cell<u64> = const { Cell::new(0) };
    static BUDGET: Cell<Budget> = const { Cell::new(Budget { bytes: 0, since: None }) };
    static TALLY: RefCell<Option<Tally>> = const { RefCell::new(None) };
}

/// serde takes exponential time over an untagged enum whose variants recurse through the same
/// field, on a body that is small and valid. Such a run keeps making errors, so it is stopped there.
#[derive(Clone, Copy)]
struct Budget {
    bytes: usize,
    since: Option<Instant>,
}

struct OverBudget;

impl Budget {
    const ERRORS_BETWEEN_LOOKS: u64 = 256;

    #[cold]
    fn look() {
        let mut budget = BUDGET.get();
        let allowed = Duration::from_millis(500) + Duration::from_micros(10 * budget.bytes as u64);
        // Without unwinding, a panic would stop the process and not the run.
        if budget.since.get_or_insert_with(Instant::now).elapsed() > allowed
            && cfg!(panic = "unwind")
        {
            panic::resume_unwind(Box::new(OverBudget));
        }
        BUDGET.set(budget);
    }
}

/// Reads a body of this many bytes, and says how many errors serde dropped on the way.
pub(super) fn attempt(
    bytes: usize,
    read: impl FnOnce() -> Result<(), Misread>,
) -> Result<u64, Misread> {
    MADE.set(0);
    BUDGET.set(Budget { bytes, since: None });
    match panic::catch_unwind(AssertUnwindSafe(read)) {
        Ok(read) => read.map(|()| MADE.get()),
        Err(payload) if payload.is::<OverBudget>() => {
            Err(Misread::uncounted("is too deeply nested for its type"))
        }
        Err(payload) => panic::resume_unwind(payload),
    }
}

/// Like [`attempt`], but tells the dropped errors apart. `None` if the read fails.
pub(super) fn tally(bytes: usize, read: impl FnOnce() -> Result<(), Misread>) -> Option<Tally> {
    TALLY.set(Some(Tally::default()));
    let read = attempt(bytes, read);
    TALLY.take().filter(|_| read.is_ok())
}

impl Misread {
    pub(super) fn new(message: &'static str) -> Self {
        Self::counted(message, |tally| tally.other += 1)
    }

    fn counted(message: &'static str, count: impl FnOnce(&mut Tally)) -> Self {
        MADE.set(MADE.get() + 1);
        if MADE.get().is_multiple_of(Budget::ERRORS_BETWEEN_LOOKS) {
            Budget::look();
        }
        TALLY.with_borrow_mut(|tally| tally.as_mut().map(count));
        Self::uncounted(message)
    }

    fn uncounted(message: &'static str) -> Self {
        Self(Box::new(Place { message, steps: Vec::new() }))
    }

    fn refusing(found: Unexpected<'_>, message: &'static str) -> Self {
        match found {
            // JSON has no bytes: this is the stand-in for a value under test.
            Unexpected::Bytes(_) => Self::counted(message, |tally| tally.spoiled += 1),
            _ => Self::new(message),
        }
    }

    #[cold]
    pub(super) fn under_key(mut self, key: &str) -> Self {
        self.0.steps.push(Step::Key(key.to_owned().into()));
        self
    }

    #[cold]
    pub(super) fn under_index(mut self, index: usize) -> Self {
        self.0.steps.push(Step::Index(index));
        self
    }
}

impl de::Error for Misread {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::new(messages::INVALID)
    }

    fn invalid_type(found: Unexpected<'_>, _: &dyn Expected) -> Self {
        Self::refusing(found, messages::INVALID)
    }

    fn invalid_value(found: Unexpected<'_>, _: &dyn Expected) -> Self {
        let is_integer = matches!(found, Unexpected::Signed(_) | Unexpected::Unsigned(_));
        Self::refusing(found, if is_integer { messages::OUT_OF_RANGE } else { messages::INVALID })
    }

    fn missing_field(field: &'static str) -> Self {
        let count = |tally: &mut Tally| *tally.missing.entry(field).or_default() += 1;
        Self::counted(messages::REQUIRED, count).under_key(field)
    }
}

impl From<Misread> for ValidationError {
    fn from(Misread(place): Misread) -> Self {
        err::validation([(path::key(place.steps.iter().rev()), place.message)])
    }
}

impl fmt::Display for Misread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.message)
    }
}

impl std::error::Error for Misread {}
