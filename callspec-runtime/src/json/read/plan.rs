//! A schema, reduced to what can be confirmed while a body streams by.
//!
//! A plan only ever says yes. Whatever it cannot confirm, be it a broken rule or a keyword that it
//! does not know, is left to the full check. A property test holds the two together.

use std::ops::RangeInclusive;

use super::variant;

/// A plan's place among [`Plans`].
pub(crate) type Id = usize;

/// The plan that confirms everything.
pub(crate) const ANY: Id = 0;

/// Seen fields and remaining variants are kept as bits.
pub(crate) type Bits = u128;

pub(crate) struct Plans {
    pub(crate) all: Vec<Plan>,
    pub(crate) root: Id,
}

impl Plans {
    /// The first of `all` must be [`Plan::any`].
    pub(crate) fn new(mut all: Vec<Plan>, root: Id) -> Self {
        for id in 0..all.len() {
            if all[id].objects.len() > 1 {
                let openings = variant::openings(&all[id].objects, &all);
                for (variant, opening) in all[id].objects.iter_mut().zip(openings) {
                    variant.opening = opening;
                }
            }
        }
        Self { all, root }
    }
}

/// What is confirmed of each JSON type, if anything.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) null: bool,
    pub(crate) boolean: bool,
    pub(crate) number: Option<Numbers>,
    pub(crate) string: Option<Strings>,
    pub(crate) array: Option<Arrays>,
    /// One for a struct or a map, and one for each variant of an enum.
    pub(crate) objects: Vec<Objects>,
}

pub(crate) struct Numbers {
    pub(crate) integers: RangeInclusive<i128>,
    /// Empty for an integer.
    pub(crate) floats: RangeInclusive<f64>,
    /// The type is `f32` or `f64`, which has no use for more digits than a float holds.
    pub(crate) is_float: bool,
}

pub(crate) struct Strings {
    pub(crate) length: RangeInclusive<usize>,
    /// Empty if any text will do.
    pub(crate) choices: Vec<String>,
    pub(crate) format: Option<fn(&str) -> bool>,
    /// Any other rule, such as a pattern.
    pub(crate) rest: Option<Test>,
}

pub(crate) type Test = Box<dyn Fn(&str) -> bool + Send + Sync>;

pub(crate) struct Arrays {
    pub(crate) length: RangeInclusive<usize>,
    pub(crate) prefix: Vec<Id>,
    pub(crate) items: Id,
    pub(crate) unique: bool,
}

pub(crate) struct Objects {
    pub(crate) fields: Vec<Field>,
    pub(crate) required: Bits,
    /// Fields that are required once another is there: that one, and those that it needs.
    pub(crate) needs: Vec<(Bits, Bits)>,
    /// The plans for any other key and its value. `None` if the object is closed.
    pub(crate) others: Option<(Id, Id)>,
    /// For a variant, a start that rules out all the others.
    pub(crate) opening: Option<Box<str>>,
}

pub(crate) struct Field {
    pub(crate) name: Box<str>,
    /// `"name":`
    pub(crate) written: Box<[u8]>,
    /// Up to 16 bytes of that as a number, and which of its bits those are. Most keys are no longer.
    start: (u128, u128),
    pub(crate) bit: Bits,
    pub(crate) plan: Id,
}

impl Plan {
    pub(crate) fn any() -> Self {
        let (integers, floats) = (i128::MIN..=i128::MAX, f64::MIN..=f64::MAX);
        Self {
            null: true,
            boolean: true,
            number: Some(Numbers { integers, floats, is_float: false }),
            string: Some(Strings::among(Vec::new())),
            array: Some(Arrays {
                length: 0..=usize::MAX,
                prefix: Vec::new(),
                items: ANY,
                unique: false,
            }),
            objects: vec![Objects {
                fields: Vec::new(),
                required: 0,
                needs: Vec::new(),
                others: Some((ANY, ANY)),
                opening: None,
            }],
        }
    }
}

impl Field {
    /// The field at this index of its object.
    pub(crate) fn new(index: usize, name: &str, plan: Id) -> Self {
        let written: Box<[u8]> = format!("{}:", crate::json::quoted(name)).into_bytes().into();
        let start = (first_bytes(&written), first_bytes(&vec![u8::MAX; written.len()]));
        Self { name: name.into(), written, start, bit: 1 << index, plan }
    }
}

impl Strings {
    /// `choices` must be sorted.
    pub(crate) fn among(choices: Vec<String>) -> Self {
        Self { length: 0..=usize::MAX, choices, format: None, rest: None }
    }

    #[inline]
    pub(super) fn allow(&self, text: &str) -> bool {
        let Self { length, format, rest, .. } = self;
        // A character has one to four bytes, which settles most lengths without counting.
        let surely_fits = text.len().div_ceil(4) >= *length.start() && text.len() <= *length.end();
        (surely_fits || length.contains(&text.chars().count()))
            && self.may_be(text)
            && format.is_none_or(|is_valid| is_valid(text))
            && rest.as_ref().is_none_or(|rest| rest(text))
    }

    /// Unlike a plan's other answers, this one is also sure when it is no.
    #[inline]
    pub(crate) fn may_be(&self, text: &str) -> bool {
        match &self.choices[..] {
            [] => true,
            [only] => only == text,
            sorted => sorted.binary_search_by(|choice| choice.as_str().cmp(text)).is_ok(),
        }
    }
}

impl Objects {
    /// Whether an object that has these fields lacks none.
    #[inline]
    pub(super) fn is_complete(&self, seen: Bits) -> bool {
        seen & self.required == self.required
            && self
                .needs
                .iter()
                .all(|(field, needed)| seen & field == 0 || seen & needed == *needed)
    }

    pub(crate) fn find(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| *field.name == *key)
    }

    /// The field with which this JSON starts.
    #[inline]
    pub(crate) fn starting(&self, json: &[u8]) -> Option<&Field> {
        let first = first_bytes(json);
        self.fields.iter().find(|Field { start: (start, mask), written, .. }| {
            first & mask == *start && (written.len() <= 16 || json.starts_with(written))
        })
    }
}

/// The first 16 bytes, with zeros for any that are missing.
#[inline]
fn first_bytes(bytes: &[u8]) -> u128 {
    match bytes.first_chunk() {
        Some(first) => u128::from_le_bytes(*first),
        None => {
            let mut padded = [0; 16];
            padded[..bytes.len()].copy_from_slice(bytes);
            u128::from_le_bytes(padded)
        }
    }
}
