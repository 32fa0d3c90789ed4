//! The rules on single values. Each gives the message of the first that a value breaks.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::Number;

use super::{Patterns, formats};
use crate::input::explain::messages::{self, Counted};
use crate::json::Decimal;
use crate::json::read::{Cause, keeps_digits};
use crate::model::{Bound, Numeric, Size, Text};

/// A `rust_decimal::Decimal` rounds away any more digits, and could so land on an exclusive bound.
const MAX_DECIMAL_DIGITS: i64 = 28;

pub(super) fn size(size: Size, count: impl Fn() -> usize, counted: Counted) -> Result<(), String> {
    if size == Size::default() {
        return Ok(());
    }
    match (count() as u64, size.max) {
        (count, _) if count < size.min => Err(messages::too_few(size.min, counted)),
        (count, Some(max)) if count > max => Err(messages::too_many(max, counted)),
        _ => Ok(()),
    }
}

/// Gives the text that the type should get.
pub(super) fn text<'a>(
    text: &Text,
    patterns: &Patterns,
    sent: &'a str,
) -> Result<Cow<'a, str>, String> {
    let sent = if text.trimmed { sent.trim() } else { sent };
    if let Some(format) = text.formats.iter().find(|name| !formats::accepts(name, sent)) {
        return Err(messages::format(format));
    }
    size(text.size, || sent.chars().count(), messages::CHARACTERS)?;
    if let Some(pattern) = text.patterns.iter().find(|it| !patterns[*it].matches(sent)) {
        return Err(messages::pattern(pattern));
    }
    if let Some(message) = text.number.as_ref().and_then(|it| broken_by_digits(it, sent)) {
        return Err(message);
    }
    let completed = text.formats.iter().find_map(|name| formats::completed(name, sent));
    Ok(completed.map_or(Cow::Borrowed(sent), Cow::Owned))
}

pub(in crate::input) fn is_float(numeric: &Numeric) -> bool {
    matches!(numeric.format.as_deref(), Some("float" | "double"))
}

/// Checks the text of a JSON number. Gives other text for it where serde needs that.
pub(super) fn number(numeric: &Numeric, text: &str) -> Result<Option<String>, String> {
    let is_plain_integer = !text.contains(['.', 'e', 'E']) && text != "-0";
    let decimal = || Decimal::parse(text).expect("a JSON number is a decimal");
    if numeric.integer && !is_plain_integer && !decimal().is_whole() {
        return Err(messages::NOT_WHOLE.to_owned());
    }
    let float = || text.parse::<f64>().expect("a JSON number is a float");
    let compare = |bound: &Bound| {
        let exact = || match (text.parse::<i128>(), bound.value.as_i128()) {
            (Ok(value), Some(bound)) => value.cmp(&bound),
            _ => decimal().cmp(&Decimal::of(&bound.value)),
        };
        // What counts is the value that arrives: as an `f32`, `1e-50` is not more than 0.
        let limit = bound.value.as_f64().unwrap_or(f64::NAN);
        let rounds_to_it = || match numeric.format.as_deref() {
            Some("float") if bound.exclusive => float() as f32 == limit as f32,
            _ => (bound.exclusive || is_float(numeric)) && float() == limit,
        };
        if !numeric.integer && rounds_to_it() { Ordering::Equal } else { exact() }
    };
    if let Some(message) = broken(numeric, compare, decimal) {
        return Err(message);
    }
    if numeric.format.as_deref().is_some_and(|it| it.ends_with("int128")) {
        // No bound in a schema can be as wide as these types.
        let integer = decimal().as_integer().unwrap_or_default();
        if integer.parse::<i128>().is_err() && integer.parse::<u128>().is_err() {
            return Err(Cause::OutOfRange.message().to_owned());
        }
    }
    Ok(if is_plain_integer {
        None
    } else if numeric.integer {
        decimal().as_integer()
    } else {
        // Once serde has buffered all the digits of `1.10`, it cannot make a float of them.
        let is_needed = is_float(numeric) && keeps_digits();
        is_needed.then(|| Some(Number::from_f64(float())?.to_string())).flatten()
    })
}

/// Checks a string that may hold a number. Whether it must is for its pattern to say.
pub(in crate::input) fn broken_by_digits(numeric: &Numeric, text: &str) -> Option<String> {
    let value = Decimal::parse(text)?;
    let is_exclusive = [&numeric.min, &numeric.max].into_iter().flatten().any(|it| it.exclusive);
    broken(numeric, |bound| value.cmp(&Decimal::of(&bound.value)), || value.clone()).or_else(|| {
        let is_too_long = is_exclusive && !value.is_whole() && value.width() > MAX_DECIMAL_DIGITS;
        is_too_long.then(|| format!("must have at most {MAX_DECIMAL_DIGITS} digits"))
    })
}

fn broken(
    numeric: &Numeric,
    compare: impl Fn(&Bound) -> Ordering,
    value: impl Fn() -> Decimal,
) -> Option<String> {
    for (bound, outside) in [(&numeric.min, Ordering::Less), (&numeric.max, Ordering::Greater)] {
        let Some(bound) = bound else { continue };
        let order = compare(bound);
        if order == outside || order.is_eq() && bound.exclusive {
            return Some(messages::beyond(bound, outside));
        }
    }
    let step = numeric.multiple_of.iter().find(|step| !value().is_multiple_of(&Decimal::of(step)));
    step.map(messages::not_a_multiple)
}
