//! The schema, reduced to what can be confirmed while a body streams by.
//!
//! A plan only ever says yes. Whatever it cannot confirm, be it a broken rule or a keyword that it
//! does not know, is left to the full check. A property test holds the two together.

use std::ops::RangeInclusive;

use super::validator::{Part, Scratch};

/// A plan's place among [`Plans`].
pub(super) type Id = usize;

/// The plan that confirms everything.
pub(super) const ANY: Id = 0;

/// Seen fields and remaining variants are kept as bits.
pub(super) type Bits = u128;

pub(super) struct Plans {
    pub(super) all: Vec<Plan>,
    pub(super) root: Id,
}

/// What is confirmed of each JSON type, if anything.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) null: bool,
    pub(super) boolean: bool,
    pub(super) number: Option<Numbers>,
    pub(super) string: Option<Strings>,
    pub(super) array: Option<Arrays>,
    /// One for a struct or a map, and one for each variant of an enum.
    pub(super) objects: Vec<Objects>,
}

pub(super) struct Numbers {
    pub(super) integers: RangeInclusive<i128>,
    /// Empty for an integer.
    pub(super) floats: RangeInclusive<f64>,
}

pub(super) struct Strings {
    pub(super) length: RangeInclusive<usize>,
    /// Empty if any text will do.
    pub(super) choices: Vec<String>,
    pub(super) format: Option<fn(&str) -> bool>,
    /// A pattern, or a rare format.
    pub(super) rest: Option<Box<Part>>,
}

pub(super) struct Arrays {
    pub(super) length: RangeInclusive<usize>,
    pub(super) prefix: Vec<Id>,
    pub(super) items: Id,
    pub(super) unique: Option<Box<Part>>,
}

pub(super) struct Objects {
    pub(super) fields: Vec<Field>,
    pub(super) required: Bits,
    /// The plans for any other key and its value. `None` if the object is closed.
    pub(super) others: Option<(Id, Id)>,
    /// For a variant, a start that rules out all the others.
    pub(super) opening: Option<Box<str>>,
}

pub(super) struct Field {
    pub(super) name: Box<str>,
    /// `"name":`
    pub(super) written: Box<[u8]>,
    /// The first four bytes of that, which tell most fields apart.
    pub(super) start: [u8; 4],
    pub(super) bit: Bits,
    pub(super) plan: Id,
}

impl Strings {
    #[inline]
    pub(super) fn allow(&self, text: &str, scratch: &mut Scratch) -> bool {
        let Self { length, format, rest, .. } = self;
        // A character has one to four bytes, which settles most lengths without counting.
        let surely_fits = text.len().div_ceil(4) >= *length.start() && text.len() <= *length.end();
        (surely_fits || length.contains(&text.chars().count()))
            && self.may_be(text)
            && format.is_none_or(|is_valid| is_valid(text))
            && rest.as_ref().is_none_or(|rest| rest.accepts_text(text, scratch))
    }

    /// Unlike a plan's other answers, this one is also sure when it is no.
    #[inline]
    pub(super) fn may_be(&self, text: &str) -> bool {
        match &self.choices[..] {
            [] => true,
            [only] => only == text,
            sorted => sorted.binary_search_by(|choice| choice.as_str().cmp(text)).is_ok(),
        }
    }
}

impl Objects {
    pub(super) fn find(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| *field.name == *key)
    }

    /// The field with which this JSON starts.
    #[inline]
    pub(super) fn starting(&self, json: &[u8]) -> Option<&Field> {
        let start = json.first_chunk()?;
        self.fields.iter().find(|field| field.start == *start && json.starts_with(&field.written))
    }
}
