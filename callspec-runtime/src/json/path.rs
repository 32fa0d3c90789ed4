//! The way to a value, as the dotted wire names that are the keys of `errors`.

use std::borrow::Cow;
use std::fmt::Write;

use crate::text::shorten;

/// Stands for the body as a whole.
pub(crate) const ROOT: &str = "root";

/// A key can repeat what the caller sent, so its length is bounded, in bytes.
pub(crate) const MAX_KEY: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

impl Step<'_> {
    pub(crate) fn into_owned(self) -> Step<'static> {
        match self {
            Self::Key(key) => Step::Key(key.into_owned().into()),
            Self::Index(index) => Step::Index(index),
        }
    }
}

pub(crate) fn key<'a, 'k: 'a>(steps: impl IntoIterator<Item = &'a Step<'k>>) -> String {
    let mut steps = steps.into_iter().peekable();
    if steps.peek().is_none() {
        return ROOT.to_owned();
    }
    let mut key = String::with_capacity(32);
    while let Some(step) = steps.next() {
        match step {
            Step::Key(name) => key.push_str(&name[..name.ceil_char_boundary(MAX_KEY + 1)]),
            Step::Index(index) => drop(write!(key, "{index}")),
        }
        if key.len() > MAX_KEY {
            return shorten(key, MAX_KEY);
        }
        key.extend(steps.peek().map(|_| '.'));
    }
    key
}
