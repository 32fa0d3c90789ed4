//! The formats of strings.
//!
//! Each accepts what its standard does, and also what the Rust types with that format write: a `Url`
//! leaves `[` in a query, a jiff duration can be negative, and a chrono year can have five digits.

use std::net::IpAddr;

use jsonschema::formats as standard;

type IsValid = fn(&str) -> bool;

/// Every format of JSON Schema 2020-12, and those that schemars adds. Any other is only a note.
pub(super) const ALL: [(&str, IsValid); 22] = [
    ("email", is_email),
    ("uuid", standard::is_valid_uuid),
    ("date-time", is_date_time),
    ("date", is_date),
    ("time", is_time),
    ("partial-date-time", is_local_date_time),
    ("partial-time", is_local_time),
    ("duration", is_duration),
    ("uri", is_url),
    ("iri", is_url),
    ("uri-reference", standard::is_valid_uri_reference),
    ("iri-reference", standard::is_valid_iri_reference),
    ("uri-template", standard::is_valid_uri_template),
    ("idn-email", |text| is_email(&as_ascii(text))),
    ("hostname", standard::is_valid_hostname),
    ("idn-hostname", |text| standard::is_valid_hostname(&as_ascii(text))),
    ("ip", |text| text.parse::<IpAddr>().is_ok()),
    ("ipv4", standard::is_valid_ipv4),
    ("ipv6", standard::is_valid_ipv6),
    ("json-pointer", standard::is_valid_json_pointer),
    ("relative-json-pointer", standard::is_valid_relative_json_pointer),
    ("regex", standard::is_valid_regex),
];

fn find(name: &str) -> Option<IsValid> {
    ALL.iter().find(|(own, _)| *own == name).map(|(_, is_valid)| *is_valid)
}

pub(super) fn accepts(name: &str, text: &str) -> bool {
    find(name).is_none_or(|is_valid| is_valid(text))
}

/// Tests that text is valid, and that a type can have it as it is.
pub(in crate::input) fn as_written(name: &str) -> Option<IsValid> {
    match name {
        "partial-date-time" => {
            Some(|text| is_local_date_time(text) && completed("partial-date-time", text).is_none())
        }
        _ => find(name),
    }
}

/// A browser's form gives `2027-03-01T09:30`, and chrono wants the seconds. `text` must be valid.
pub(super) fn completed(name: &str, text: &str) -> Option<String> {
    let (date, time) = text.split_once(['T', 't', ' ']).filter(|_| name == "partial-date-time")?;
    let seconds = if time.len() == "09:30".len() { ":00" } else { "" };
    (!seconds.is_empty() || !text.contains('T')).then(|| format!("{date}T{time}{seconds}"))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_date(text: &str) -> bool {
    let Some(unsigned) = text.strip_prefix(['+', '-']) else {
        return standard::is_valid_date(text);
    };
    // The last four digits of a year tell whether it is a leap year.
    let extra = unsigned.find('-').and_then(|digits| digits.checked_sub(4));
    extra.is_some_and(|extra| {
        extra <= 2
            && unsigned.bytes().take(extra).all(|byte| byte.is_ascii_digit())
            && standard::is_valid_date(&unsigned[extra..])
    })
}

/// chrono writes a leap second in whatever minute it has one.
fn is_time(text: &str) -> bool {
    match text.get(5..8) {
        Some(":60") => standard::is_valid_time(&format!("{}:59{}", &text[..5], &text[8..])),
        _ => standard::is_valid_time(text),
    }
}

fn is_date_time(text: &str) -> bool {
    standard::is_valid_datetime(text)
        || text.split_once(['T', 't']).is_some_and(|(date, time)| is_date(date) && is_time(time))
}

fn is_local_time(text: &str) -> bool {
    is_time(&format!("{text}{}Z", if text.len() == "09:30".len() { ":00" } else { "" }))
}

fn is_local_date_time(text: &str) -> bool {
    text.split_once(['T', 't', ' '])
        .is_some_and(|(date, time)| is_date(date) && is_local_time(time))
}

/// ISO 8601, in which any unit may be left out: `-P1W2DT3H0.5S`.
fn is_duration(text: &str) -> bool {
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

/// RFC 3986, or an absolute URL as a browser shows it.
fn is_url(text: &str) -> bool {
    let is_as_in_a_browser = || {
        let (scheme, rest) = text.split_once(':')?;
        let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme.chars().all(|it| it.is_ascii_alphanumeric() || "+.-".contains(it));
        // Only a URL such as `mailto:` or `data:` keeps these as they are.
        let has_stray = rest.starts_with('/') && rest.contains([' ', '<', '>']);
        let authority = rest.strip_prefix("//").and_then(|it| it.split(['/', '?', '#']).next());
        let has_control = rest.contains(|it: char| it.is_ascii_control());
        Some(is_scheme && !has_stray && !has_control && authority.is_none_or(is_authority))
    };
    standard::is_valid_uri(text) || is_as_in_a_browser() == Some(true)
}

fn is_authority(text: &str) -> bool {
    let address = text.rsplit('@').next().unwrap_or(text);
    let host = match address.rsplit_once(':') {
        Some((host, port)) if port.is_empty() || is_digits(port) => host,
        _ => address,
    };
    match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => standard::is_valid_ipv6(address),
        None => !host.contains(['[', ']', ':', '\\', '^', '|']),
    }
}

/// Letters of any script count as `a`. Which of them a registry allows is not checked.
fn as_ascii(text: &str) -> String {
    text.replace(|it: char| !it.is_ascii() && !it.is_whitespace() && !it.is_control(), "a")
}

/// The library's check allocates, and most addresses do not need it. It also lets a display name
/// through, as in `Ann <ann@example.com>`, which JSON Schema does not.
fn is_email(text: &str) -> bool {
    is_plain_email(text)
        || text.contains('@') && !text.trim_end().ends_with('>') && standard::is_valid_email(text)
}

/// Words joined by single marks on both sides, too short to meet any limit on length.
fn is_plain_email(text: &str) -> bool {
    static IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    let (mut word_start, mut in_domain) = (0, false);
    for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| !IN_WORD[usize::from(*byte)]) {
        match byte {
            _ if at == word_start => return false,
            b'.' | b'-' => {}
            b'_' | b'+' | b'@' if !in_domain => in_domain = byte == b'@',
            _ => return false,
        }
        word_start = at + 1;
    }
    in_domain && word_start < text.len() && text.len() < 64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_accepts_only_what_the_full_check_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pieces = ["a", "Z", "xn", "9", "bcd", ".", "-", "_", "+", "@", "@", " ", "é"];
        let mut plain = 0;
        for _ in 0..200_000 {
            let text: String =
                (0..rng.usize(1..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            if is_plain_email(&text) {
                plain += 1;
                assert!(standard::is_valid_email(&text), "{text}");
            }
        }
        assert!(plain > 1000);
    }
}
