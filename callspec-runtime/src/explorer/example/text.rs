//! A string of the right format, pattern and length.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::number;
use crate::input::Pattern;
use crate::model::Text;

/// No example is longer, in characters.
const MAX_LENGTH: usize = 256;

/// Where a class has one of these, it is the easiest to read.
const PLAIN: &str = "a1A";

/// The first guess that fits.
pub(super) fn of(rules: &Text, nth: usize) -> Option<String> {
    let least = usize::try_from(rules.size.min).ok().filter(|least| *least <= MAX_LENGTH)?;
    let most = rules.size.max.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX);
    let patterns: Vec<_> = rules.patterns.iter().filter_map(|it| Pattern::new(it).ok()).collect();

    let of_bounds = rules.number.iter().filter_map(|bounds| number::of(bounds, nth));
    let of_bounds = of_bounds.map(|number| number.to_string());
    let of_formats = rules.formats.iter().filter_map(|format| of_format(format, nth + 1));
    // The second is for a password, which may have a pattern for each kind of character.
    let words = ["text", "Text-1!"].into_iter().map(|word| {
        let number = if nth == 0 { String::new() } else { nth.to_string() };
        format!("{number}{word:x<least$}").chars().take(most).collect()
    });
    let trees = rules.patterns.iter().filter_map(|pattern| regex_syntax::parse(pattern).ok());
    let of_patterns = trees.flat_map(|tree| {
        (0..=least).map(move |extra| {
            let mut writer = Writer { text: String::new(), extra, nth };
            writer.write(&tree);
            writer.text
        })
    });
    of_bounds.chain(of_formats).chain(words).chain(of_patterns).find(|text: &String| {
        (least..=most).contains(&text.chars().count())
            && patterns.iter().all(|pattern| pattern.matches(text))
    })
}

fn of_format(format: &str, number: usize) -> Option<String> {
    let suffix = if number == 1 { String::new() } else { number.to_string() };
    let year = 2029 + number;
    Some(match format {
        "email" | "idn-email" => format!("ada{suffix}@example.com"),
        "hostname" | "idn-hostname" => format!("www{suffix}.example.com"),
        "uri" | "iri" | "uri-reference" | "iri-reference" | "url" => {
            format!("https://example.com/{suffix}")
        }
        "uuid" => format!("00000000-0000-4000-8000-{number:012}"),
        "ip" | "ipv4" => format!("192.0.2.{number}"),
        "ipv6" => format!("2001:db8::{number}"),
        "date" => format!("{year}-01-31"),
        "date-time" => format!("{year}-01-31T09:30:00Z"),
        "partial-date-time" => format!("{year}-01-31T09:30:00"),
        "zoned-date-time" => format!("{year}-01-31T09:30:00+00:00[UTC]"),
        "time" => format!("09:{number:02}:00Z"),
        "partial-time" => format!("09:{number:02}:00"),
        "duration" => format!("PT{number}H"),
        "json-pointer" => format!("/items/{number}"),
        "relative-json-pointer" => format!("0/items/{number}"),
        _ => return None,
    })
}

/// Writes a text that a pattern matches: `aa-1` for `[a-z]{2,4}-\d+`, and `aaa-1` with one `extra`.
struct Writer {
    text: String,
    /// How many more repetitions to make than the pattern needs, to reach a least length.
    extra: usize,
    nth: usize,
}

impl Writer {
    fn write(&mut self, part: &Hir) {
        match part.kind() {
            HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
            HirKind::Literal(literal) => self.text += &String::from_utf8_lossy(&literal.0),
            HirKind::Class(Class::Unicode(class)) => {
                let has =
                    |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
                let all = class.ranges().iter().flat_map(|range| range.start()..=range.end());
                let first = PLAIN.chars().chain('!'..='~').find(has).or(all.clone().next());
                self.text.extend(all.cycle().skip_while(|c| Some(*c) != first).nth(self.nth));
            }
            HirKind::Capture(capture) => self.write(&capture.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.write(part)),
            HirKind::Alternation(parts) => self.write(&parts[self.nth % parts.len()]),
            HirKind::Repetition(repetition) => {
                let room = repetition.max.unwrap_or(u32::MAX) - repetition.min;
                let more = self.extra.min(room as usize);
                self.extra -= more;
                for _ in 0..(repetition.min as usize + more).min(MAX_LENGTH) {
                    if self.text.len() <= MAX_LENGTH {
                        self.write(&repetition.sub);
                    }
                }
            }
        }
    }
}
