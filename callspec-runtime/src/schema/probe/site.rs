//! Offering a value to a type at one place in it.

use std::collections::BTreeSet;
use std::panic;
use std::sync::{Arc, Mutex, PoisonError};

use crate::json::path::{self, Step};
use crate::json::read::watch::Watch;
use crate::json::read::{Cause, Cursor};
use crate::json::{Misread, Reader};
use crate::schema::ReadFn;

/// The `Deserialize` that is probed.
#[derive(Clone, Copy, Debug)]
pub(in crate::schema) enum Read {
    Input(ReadFn),
    /// It is asked only about the keys of maps. The type may hold a `&'static str`.
    Output(fn(Reader<'_, 'static>) -> Result<(), Misread>),
}

impl Read {
    /// Also says whether the last object to begin was read as a plain struct.
    fn run(self, text: &str) -> (Result<(), Misread>, bool) {
        fn with<'de>(
            text: &'de str,
            read: fn(Reader<'_, 'de>) -> Result<(), Misread>,
        ) -> (Result<(), Misread>, bool) {
            let mut cursor = Cursor::unchecked(text);
            (read(cursor.reader()), cursor.is_in_struct)
        }
        match self {
            Self::Input(read) => with(text, read),
            Self::Output(read) => with(kept(text), read),
        }
    }
}

/// Keeps a text for good, and only once however often a spec is mounted. A map has up to six.
fn kept(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let text = kept.get(text).copied().unwrap_or_else(|| text.to_owned().leak());
    kept.insert(text);
    text
}

/// A place in a body, as the text around it. The value comes first wherever it can, so that the type
/// reads it before anything else can go wrong.
#[derive(Clone, Default)]
pub(super) struct Site {
    before: String,
    after: String,
    path: Vec<Step<'static>>,
    /// serde reads the value from a buffer of its own, and not from our reader.
    pub(super) is_buffered: bool,
    /// serde may offer the value to several variants.
    pub(super) is_untagged: bool,
}

/// What came of an offer.
#[derive(Default, PartialEq)]
pub(super) struct Outcome {
    /// The error that ended the read, unless the value was taken.
    pub(super) failure: Option<Cause>,
    /// The key in the value that the failure is about, if serde had not buffered it.
    pub(super) key: Option<String>,
    /// Every error that the type made, in order, whether or not it ended the read.
    pub(super) errors: Vec<Cause>,
    pub(super) is_in_struct: bool,
}

impl Site {
    /// The place of a child. Without an `after` the text ends there, which spares making the rest
    /// where serde reads as it goes.
    pub(super) fn inside(&self, step: Step<'_>, before: &str, after: Option<&str>) -> Self {
        let mut site = self.clone();
        site.path.push(step.into_owned());
        site.before.push_str(before);
        site.after = after.map(|after| format!("{after}{}", self.after)).unwrap_or_default();
        site
    }

    /// For a message.
    pub(super) fn name(&self) -> String {
        format!("`{}`", path::key(&self.path))
    }

    /// Whether an object here is read as a plain struct, field by field from our reader.
    pub(super) fn has_plain_struct(&self, read: Read) -> bool {
        let outcome = self.read(read, &format!("{}{{", self.before));
        outcome.is_in_struct && outcome.failure == Some(Cause::Doubt)
    }

    pub(super) fn offer(&self, read: Read, value: &str) -> Outcome {
        self.read(read, &[&self.before, value, &self.after].concat())
    }

    fn read(&self, read: Read, text: &str) -> Outcome {
        let attempt = || {
            let watch = Watch::new(Arc::new(|cause| *cause != Cause::Doubt));
            let (result, is_in_struct) = read.run(text);
            let depth = self.path.len();
            // Further out, our reader doubts only the early end of the text.
            let misread = result
                .err()
                .filter(|it| *it.cause() != Cause::Doubt || it.steps().count() >= depth);
            let key = misread.as_ref().and_then(|misread| match misread.steps().nth(depth)? {
                Step::Key(key) if !matches!(misread.cause(), Cause::Missing(_)) => {
                    Some(key.to_string())
                }
                _ => None,
            });
            let failure = misread.map(|misread| misread.cause().clone());
            Outcome { failure, key, errors: watch.take(), is_in_struct }
        };
        // A `Deserialize` that panics on a sample has only refused it.
        panic::catch_unwind(attempt).unwrap_or_else(|_| {
            let refusal = Cause::Refused(String::new());
            Outcome { failure: Some(refusal.clone()), errors: vec![refusal], ..Outcome::default() }
        })
    }
}

impl Outcome {
    /// The fields that serde missed, though it may have gone on without their struct.
    pub(super) fn missed(&self) -> impl Iterator<Item = &'static str> {
        self.errors
            .iter()
            .filter_map(|it| if let Cause::Missing(name) = it { Some(*name) } else { None })
    }

    pub(super) fn refusal(&self) -> Option<&Cause> {
        self.errors.iter().find(|cause| matches!(cause, Cause::Refused(_)))
    }

    /// What the type wanted in place of each value of a wrong kind.
    pub(super) fn expected(&self) -> impl Iterator<Item = &str> {
        self.errors
            .iter()
            .filter_map(|it| if let Cause::Mismatch(text, _) = it { Some(&**text) } else { None })
    }
}
