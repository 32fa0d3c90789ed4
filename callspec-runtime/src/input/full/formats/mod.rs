//! The formats of strings.
//!
//! Each accepts what its standard does, and also what the Rust types with that format write: a `Url`
//! leaves `[` in a query, a jiff duration can be negative, and a chrono year can have five digits.

mod calendar;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use fluent_uri::{IriRef, UriRef};
use regex::Regex;

type IsValid = fn(&str) -> bool;

/// Every format of JSON Schema 2020-12, and those that schemars adds. Any other is only a note.
const ALL: [(&str, IsValid); 22] = [
    ("email", is_email),
    ("uuid", is_uuid),
    ("date-time", calendar::is_date_time),
    ("date", calendar::is_date),
    ("time", calendar::is_time),
    ("partial-date-time", calendar::is_local_date_time),
    ("partial-time", calendar::is_local_time),
    ("duration", calendar::is_duration),
    ("uri", is_url),
    ("iri", is_url),
    ("uri-reference", |text| UriRef::parse(text).is_ok()),
    ("iri-reference", |text| IriRef::parse(text).is_ok()),
    ("uri-template", is_uri_template),
    ("idn-email", |text| is_email(&as_ascii(text))),
    ("hostname", is_hostname),
    ("idn-hostname", |text| is_hostname(&as_ascii(text))),
    ("ip", |text| text.parse::<IpAddr>().is_ok()),
    ("ipv4", |text| text.parse::<Ipv4Addr>().is_ok()),
    ("ipv6", is_ipv6),
    ("json-pointer", is_pointer),
    ("relative-json-pointer", is_relative_pointer),
    ("regex", jsonschema_regex::is_valid_ecma_regex),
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
        "partial-date-time" => Some(|text| {
            calendar::is_local_date_time(text) && completed("partial-date-time", text).is_none()
        }),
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

fn is_uuid(text: &str) -> bool {
    let fits = |(at, byte): (usize, u8)| match at {
        8 | 13 | 18 | 23 => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    text.len() == 36 && text.bytes().enumerate().all(fits)
}

fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

fn is_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/'))
        && text.split('~').skip(1).all(|escaped| escaped.starts_with(['0', '1']))
}

fn is_relative_pointer(text: &str) -> bool {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    let levels = &text[..text.len() - rest.len()];
    (levels == "0" || is_digits(levels) && !levels.starts_with('0'))
        && (rest == "#" || is_pointer(rest))
}

/// The grammar of RFC 6570.
fn is_uri_template(text: &str) -> bool {
    static GRAMMAR: LazyLock<Regex> = LazyLock::new(|| {
        let letter = "(?:[A-Za-z0-9_]|%[[:xdigit:]]{2})";
        let variable = format!(r"{letter}(?:\.?{letter})*(?::[1-9][0-9]{{0,3}}|\*)?");
        let expression = format!(r"\{{[+#./;?&=,!@|]?{variable}(?:,{variable})*\}}");
        let literal = r#"[^\x00-\x20\x7F"%<>\\^`{|}]|%[[:xdigit:]]{2}"#;
        Regex::new(&format!("^(?:{literal}|{expression})*$")).expect("a valid pattern")
    });
    GRAMMAR.is_match(text)
}

/// An absolute URL, as RFC 3986 has it or as a browser shows it.
fn is_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.chars().all(|it| it.is_ascii_alphanumeric() || "+.-".contains(it));
    // Only a URL such as `mailto:` or `data:` keeps these as they are.
    let has_stray = rest.starts_with('/') && rest.contains([' ', '<', '>']);
    let authority = rest.strip_prefix("//").and_then(|it| it.split(['/', '?', '#']).next());
    let has_control = rest.contains(|it: char| it.is_ascii_control());
    is_scheme && !has_stray && !has_control && authority.is_none_or(is_authority)
}

fn is_authority(text: &str) -> bool {
    let address = text.rsplit('@').next().unwrap_or(text);
    let host = match address.rsplit_once(':') {
        Some((host, port)) if port.is_empty() || is_digits(port) => host,
        _ => address,
    };
    match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => is_ipv6(address),
        None => !host.contains(['[', ']', ':', '\\', '^', '|']),
    }
}

/// Letters of any script count as `a`. Which of them a registry allows is not checked.
fn as_ascii(text: &str) -> String {
    text.replace(|it: char| !it.is_ascii() && !it.is_whitespace() && !it.is_control(), "a")
}

/// Whether text is words between single dots. A word has letters, digits and these marks.
fn is_dotted(text: &[u8], marks: &[u8]) -> bool {
    static IS_ALPHANUMERIC: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    let mut word_start = 0;
    for (at, byte) in text.iter().enumerate() {
        match byte {
            _ if IS_ALPHANUMERIC[usize::from(*byte)] => {}
            b'.' if at > word_start => word_start = at + 1,
            _ if marks.contains(byte) => {}
            _ => return false,
        }
    }
    word_start < text.len()
}

/// RFC 1123.
fn is_hostname(text: &str) -> bool {
    let is_label =
        |label: &str| label.len() < 64 && !label.starts_with('-') && !label.ends_with('-');
    let is_plain = text.len() < 64 && memchr::memchr(b'-', text.as_bytes()).is_none();
    is_dotted(text.as_bytes(), b"-")
        && (is_plain || text.len() < 254 && text.split('.').all(is_label))
}

/// RFC 5321's mailbox, so with no display name and no comment.
fn is_email(text: &str) -> bool {
    let Some(at) = memchr::memrchr(b'@', text.as_bytes()) else { return false };
    let (name, host) = (&text[..at], &text[at + 1..]);
    let is_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => match address.split_once(':') {
            Some((tag, address)) => tag.eq_ignore_ascii_case("IPv6") && is_ipv6(address),
            None => address.parse::<Ipv4Addr>().is_ok(),
        },
        None => is_hostname(host),
    };
    is_host && name.len() <= 64 && is_mailbox_name(name.as_bytes())
}

/// Words between single dots, or any printable text in quotes.
fn is_mailbox_name(name: &[u8]) -> bool {
    if let [b'"', quoted @ .., b'"'] = name {
        let mut bytes = quoted.iter();
        while let Some(byte) = bytes.next() {
            let meant =
                if *byte == b'\\' { bytes.next() } else { Some(byte).filter(|it| **it != b'"') };
            if !matches!(meant, Some(b' '..=b'~')) {
                return false;
            }
        }
        return true;
    }
    is_dotted(name, b"!#$%&'*+-/=?^_`{|}~")
}

#[cfg(test)]
mod tests;
