//! A number within its rules.

use serde_json::Number;

use crate::model::{Bound, Numeric, order};

/// The first of these that fits: 1, the least value, the greatest, and the one between them.
pub(super) fn of(rules: &Numeric, nth: usize) -> Option<Number> {
    let step = rules.multiple_of.iter().filter_map(Number::as_f64).reduce(|a, b| a * b);
    let step = step.or(rules.integer.then_some(1.0));
    let unit = step.unwrap_or(1.0);
    let offset = nth as f64 * unit;
    let [min, max] = [&rules.min, &rules.max].map(|bound| bound.as_ref()?.value.as_f64());
    let guesses = [
        Some(1.0 + offset),
        min.map(|min| min + offset),
        min.map(|min| min + offset + unit),
        max.map(|max| max - offset),
        max.map(|max| max - offset - unit),
        min.zip(max).map(|(min, max)| min.midpoint(max)),
    ];
    let mut numbers = guesses.into_iter().flatten().filter_map(|guess| {
        let multiple = step.map_or(guess, |step| (guess / step).ceil() * step);
        // Three times 0.1 is 0.30000000000000004, and a whole number needs no `.0`.
        format!("{multiple:.9}").trim_end_matches('0').trim_end_matches('.').parse().ok()
    });
    numbers.find(|number| fits(number, rules))
}

fn fits(number: &Number, rules: &Numeric) -> bool {
    let is_in_order = |low, high, bound: &Bound| {
        if bound.exclusive { order(low, high).is_lt() } else { order(low, high).is_le() }
    };
    rules.min.as_ref().is_none_or(|min| is_in_order(&min.value, number, min))
        && rules.max.as_ref().is_none_or(|max| is_in_order(number, &max.value, max))
}
