//! Dates, times and durations.

use super::is_digits;

/// The number that is written with just these two digits.
fn two_digits(text: &str) -> Option<u32> {
    (text.len() == 2 && is_digits(text)).then(|| text.parse().ok())?
}

/// `2027-03-01`. A year with a sign may have up to six digits.
pub(super) fn is_date(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']);
    let digits = if unsigned.is_some() { 4..=6 } else { 4..=4 };
    let holds = || {
        let (year, rest) = unsigned.unwrap_or(text).split_once('-')?;
        let (month, day) = rest.split_once('-')?;
        let year: u32 =
            (digits.contains(&year.len()) && is_digits(year)).then(|| year.parse().ok())??;
        let is_leap = year.is_multiple_of(if year.is_multiple_of(100) { 400 } else { 4 });
        let days = match two_digits(month)? {
            2 => 28 + u32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => return None,
        };
        Some((1..=days).contains(&two_digits(day)?))
    };
    holds() == Some(true)
}

/// `09:30`, which is also how an offset is written.
fn is_hour_and_minute(text: &str) -> bool {
    let numbers =
        text.split_once(':').and_then(|(hour, minute)| two_digits(hour).zip(two_digits(minute)));
    numbers.is_some_and(|(hour, minute)| hour < 24 && minute < 60)
}

/// `09:30:05.25`. chrono writes a leap second in whatever minute it has one.
fn is_clock_time(text: &str) -> bool {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    whole.rsplit_once(':').is_some_and(|(start, second)| {
        is_hour_and_minute(start) && two_digits(second).is_some_and(|it| it <= 60)
    }) && is_digits(fraction)
}

pub(super) fn is_time(text: &str) -> bool {
    match text.strip_suffix(['Z', 'z']) {
        Some(time) => is_clock_time(time),
        None => (text.split_once(['+', '-']))
            .is_some_and(|(time, offset)| is_clock_time(time) && is_hour_and_minute(offset)),
    }
}

pub(super) fn is_date_time(text: &str) -> bool {
    text.split_once(['T', 't']).is_some_and(|(date, time)| is_date(date) && is_time(time))
}

pub(super) fn is_local_time(text: &str) -> bool {
    is_clock_time(text) || is_hour_and_minute(text)
}

pub(super) fn is_local_date_time(text: &str) -> bool {
    text.split_once(['T', 't', ' '])
        .is_some_and(|(date, time)| is_date(date) && is_local_time(time))
}

/// ISO 8601, in which any unit may be left out: `-P1W2DT3H0.5S`.
pub(super) fn is_duration(text: &str) -> bool {
    /// What is left after some of `units` in their order, each behind its number.
    fn after<'a>(text: &'a str, units: &str) -> &'a str {
        units.chars().fold(text, |rest, unit| match rest.split_once(unit) {
            Some((number, rest)) if is_digits(number) => rest,
            _ => rest,
        })
    }

    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let Some(units) = unsigned.strip_prefix('P').filter(|it| !it.is_empty()) else { return false };
    let Some(time) = after(units, "YMWD").strip_prefix('T') else {
        return after(units, "YMWD").is_empty();
    };
    let whole = match time.split_once(['.', ',']) {
        None => time.to_owned(),
        Some((whole, fraction)) => match fraction.strip_suffix(['H', 'M', 'S']) {
            Some(digits) if is_digits(digits) => format!("{whole}{}", &fraction[digits.len()..]),
            _ => return false,
        },
    };
    !whole.is_empty() && after(&whole, "HMS").is_empty()
}
