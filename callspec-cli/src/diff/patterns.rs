//! The patterns that stand for a type, such as `Decimal`, and not for a rule on a string.
//!
//! A Rust client reads such a text into that type, so unlike a rule it binds replies too.

use callspec::model::{SIGNED, UNSIGNED};

/// The patterns of numbers in text, each with whether it has a sign, and its rank: a higher one
/// admits more ways to write a number.
const NUMBERS: [(&str, bool, u8); 7] = [
    (UNSIGNED, false, 0),
    (SIGNED, true, 0),
    (r"^\d+$", false, 1),
    (r"^-?\d+$", true, 1),
    (r"^-?\d+(\.\d+)?$", true, DECIMAL),
    (r"^-?\d+(\.\d+)?([eE]\d+)?$", true, DECIMAL + 1),
    (r"^-?\d+(\.\d+)?([eE][+-]?\d+)?$", true, DECIMAL + 2),
];

/// The lowest rank with fractions.
const DECIMAL: u8 = 2;

/// How the pattern of `semver::Version` begins.
const VERSION: &str = r"^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-";

fn number(pattern: &str) -> Option<(bool, u8)> {
    NUMBERS.iter().find(|(known, ..)| *known == pattern).map(|(_, signed, rank)| (*signed, *rank))
}

pub fn names_a_type(pattern: &str) -> bool {
    number(pattern).is_some() || pattern.starts_with(VERSION)
}

/// Whether all that matches `narrow` surely matches `wide`. Of other patterns that cannot be told.
pub fn implies(narrow: &str, wide: &str) -> bool {
    match (number(narrow), number(wide)) {
        // An `i64` does not hold every `u64`, though its pattern admits them.
        (Some(narrow), Some(wide)) if wide.1 < DECIMAL => narrow.0 == wide.0 && narrow.1 <= wide.1,
        (Some(narrow), Some(wide)) => narrow.1 <= wide.1,
        _ => narrow == wide,
    }
}
