//! Changes to the rules of one value, and whom each kind of change breaks.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::patterns;
use super::report::Severity;
use callspec::model::{Bound, Direction, Numeric, Schema, Size, Text, order};

/// What a change does to the set of values that a schema admits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Some values are no longer admitted, and an old client may still send them.
    Narrows,
    /// Some values are new, and an old client cannot read them.
    Widens,
    /// Both at once.
    Replaces,
    /// Nothing that an old client would trip over, such as a longer string in a reply.
    Harmless,
}

impl Effect {
    pub fn new(narrows: bool, widens: bool) -> Self {
        match (narrows, widens) {
            (true, true) => Self::Replaces,
            (true, false) => Self::Narrows,
            (false, true) => Self::Widens,
            (false, false) => Self::Harmless,
        }
    }

    /// For rules that the server holds inputs to, and that clients do not hold replies to.
    pub fn of_rule(tightens: bool) -> Self {
        Self::new(tightens, false)
    }

    pub fn severity(self, direction: Direction) -> Severity {
        Severity::breaking_if(matches!(
            (self, direction),
            (Self::Replaces, _)
                | (Self::Narrows, Direction::Input)
                | (Self::Widens, Direction::Output)
        ))
    }

    pub fn because(self, message: impl Into<String>) -> Finding {
        Finding { effect: self, message: message.into() }
    }
}

#[derive(Debug)]
pub struct Finding {
    pub effect: Effect,
    pub message: String,
}

fn changed(what: &str, old: Option<String>, new: Option<String>) -> String {
    match (old, new) {
        (Some(old), Some(new)) => format!("{what} changed from {old} to {new}"),
        (Some(old), None) => format!("{what} {old} removed"),
        (None, new) => format!("{what} {} added", new.unwrap_or_default()),
    }
}

pub fn sizes(what: &str, old: Size, new: Size) -> Vec<Finding> {
    let mut found = Vec::new();
    if old.min != new.min {
        let show = |min: u64| (min > 0).then(|| min.to_string());
        let message = changed(&format!("minimum {what}"), show(old.min), show(new.min));
        found.push(Effect::of_rule(new.min > old.min).because(message));
    }
    if old.max != new.max {
        let show = |max: Option<u64>| max.map(|max| max.to_string());
        let message = changed(&format!("maximum {what}"), show(old.max), show(new.max));
        let tightens = new.max.unwrap_or(u64::MAX) < old.max.unwrap_or(u64::MAX);
        found.push(Effect::of_rule(tightens).because(message));
    }
    found
}

/// For changed rules that may be part of a client's type, which replies are held to.
pub fn widen(findings: &mut [Finding]) {
    for finding in findings {
        finding.effect = Effect::new(finding.effect == Effect::Narrows, true);
    }
}

fn listed(all: &BTreeSet<String>) -> Option<String> {
    let quoted: Vec<_> = all.iter().map(|item| format!("`{item}`")).collect();
    (!all.is_empty()).then(|| quoted.join(" and "))
}

/// The length of a `char`.
const CHAR: Size = Size { min: 1, max: Some(1) };

/// Whether a client surely holds the text as a string, and not as a `char`, `Decimal` or `Uuid`.
pub fn is_any_string(text: &Text) -> bool {
    text.size != CHAR
        && text.formats.is_empty()
        && !text.patterns.iter().any(|pattern| patterns::names_a_type(pattern))
}

pub fn texts(old: &Text, new: &Text) -> Vec<Finding> {
    let mut found = sizes("length", old.size, new.size);
    if old.size != new.size && old.size == CHAR {
        widen(&mut found);
    }
    if old.trimmed != new.trimmed {
        // `" a"` passes a maximum of 1 only if it is trimmed, and `" "` a minimum only if it is not.
        let has_rules = *new != Text { trimmed: new.trimmed, ..Text::default() };
        let message = if new.trimmed { "now trimmed" } else { "no longer trimmed" };
        found.push(Effect::of_rule(has_rules).because(message));
    }
    if old.number != new.number {
        let [old, new] = [old, new].map(|text| text.number.clone().unwrap_or_default());
        found.extend(numbers(&old, &new));
    }
    if let [Some(old), Some(new)] = [&old.integer, &new.integer] {
        let [old, new] = [old, new].map(|format| Numeric {
            integer: true,
            format: Some(format.clone()),
            ..Numeric::default()
        });
        found.extend(numbers(&old, &new));
    }
    if old.patterns != new.patterns {
        let implied = |wide: &String, by: &Text| {
            by.patterns.iter().any(|narrow| patterns::implies(narrow, wide))
        };
        let narrows = !new.patterns.iter().all(|pattern| implied(pattern, old));
        let widens = old
            .patterns
            .iter()
            .any(|pattern| patterns::names_a_type(pattern) && !implied(pattern, new));
        let message = changed("pattern", listed(&old.patterns), listed(&new.patterns));
        found.push(Effect::new(narrows, widens).because(message));
    }
    if old.formats != new.formats {
        let implied = |format: &String, by: &Text| {
            let is_address = |other: &String| other == "ipv4" || other == "ipv6";
            let plain = format.strip_prefix("idn-").unwrap_or(format);
            by.formats.contains(format)
                || by.formats.contains(plain)
                || format == "ip" && by.formats.iter().any(is_address)
        };
        // A Rust client reads a `uuid` or a `date-time` into a type of its own. These stay strings.
        let is_rule = |format: &String| format.ends_with("email") || format.ends_with("hostname");
        let narrows = !new.formats.iter().all(|format| implied(format, old));
        let widens = !old.formats.iter().all(|format| implied(format, new) || is_rule(format));
        let message = changed("format", listed(&old.formats), listed(&new.formats));
        found.push(Effect::new(narrows, widens).because(message));
    }
    found
}

pub fn numbers(old: &Numeric, new: &Numeric) -> Vec<Finding> {
    let mut found = Vec::new();
    if old.integer != new.integer {
        let name = |number: &Numeric| if number.integer { "integer" } else { "number" };
        let message = format!("type changed from {} to {}", name(old), name(new));
        found.push(Effect::new(new.integer, old.integer).because(message));
    } else if old.format != new.format {
        // An old client holds an integer in the old machine type, whatever its bounds were.
        let ((old_min, old_max), (new_min, new_max)) = (capacity(old), capacity(new));
        let effect = Effect::new(
            new_min > reach(old).0 || new_max < reach(old).1,
            reach(new).0 < old_min || reach(new).1 > old_max,
        );
        found.push(effect.because(changed("format", old.format.clone(), new.format.clone())));
    }
    let mut minimum = Vec::from_iter(bounds("minimum", &old.min, &new.min, Ordering::Greater));
    let is_unsigned = old.format.as_ref().is_some_and(|format| format.starts_with("uint"));
    if is_unsigned && reach(old).0 == 1.0 && reach(new).0 < 1.0 {
        widen(&mut minimum); // It may be a `NonZeroU32`.
    }
    found.extend(minimum);
    found.extend(bounds("maximum", &old.max, &new.max, Ordering::Less));
    if old.multiple_of != new.multiple_of {
        let steps = |number: &Numeric| number.multiple_of.iter().map(ToString::to_string).collect();
        let follows = |step: &serde_json::Number| {
            old.multiple_of.iter().any(|old| match (old.as_u64(), step.as_u64()) {
                (Some(old), Some(step)) => old.is_multiple_of(step),
                _ => order(old, step).is_eq(),
            })
        };
        let message = changed("step", listed(&steps(old)), listed(&steps(new)));
        found.push(Effect::of_rule(!new.multiple_of.iter().all(follows)).because(message));
    }
    found
}

/// The range of a number's machine type.
fn capacity(number: &Numeric) -> (f64, f64) {
    let format = number.format.as_deref().unwrap_or("");
    let bits = match format.trim_start_matches('u').strip_prefix("int") {
        Some("") => Some(64),
        Some(bits) => bits.parse().ok(),
        None => None,
    };
    match bits.map(|bits| 2_f64.powi(bits)) {
        Some(span) if format.starts_with('u') => (0.0, span - 1.0),
        Some(span) => (-span / 2.0, span / 2.0 - 1.0),
        None if format == "float" => (f32::MIN.into(), f32::MAX.into()),
        // It may be a `Decimal`, which has 96 bits.
        None if format.is_empty() && !number.integer => (-(2_f64.powi(96)), 2_f64.powi(96)),
        None => (f64::NEG_INFINITY, f64::INFINITY),
    }
}

/// The part of that range that the bounds leave.
fn reach(number: &Numeric) -> (f64, f64) {
    let (min, max) = capacity(number);
    let value = |bound: &Option<Bound>| bound.as_ref()?.value.as_f64();
    (
        value(&number.min).map_or(min, |bound| bound.max(min)),
        value(&number.max).map_or(max, |bound| bound.min(max)),
    )
}

fn bounds(
    what: &str,
    old: &Option<Bound>,
    new: &Option<Bound>,
    tighter: Ordering,
) -> Option<Finding> {
    let tightens = match (old, new) {
        (Some(old), Some(new)) => match order(&new.value, &old.value) {
            Ordering::Equal if old.exclusive == new.exclusive => return None,
            Ordering::Equal => new.exclusive,
            moved => moved == tighter,
        },
        (None, None) => return None,
        (old, _) => old.is_none(),
    };
    let show = |bound: &Option<Bound>| {
        let Bound { value, exclusive } = bound.as_ref()?;
        Some(format!("{value}{}", if *exclusive { " (exclusive)" } else { "" }))
    };
    Some(Effect::of_rule(tightens).because(changed(what, show(old), show(new))))
}

/// A keyword that the model leaves out narrows where it comes, and widens where it goes.
pub fn unsupported(old: &Schema, new: &Schema) -> Vec<Finding> {
    let differing = old.unsupported.symmetric_difference(&new.unsupported);
    let keywords: BTreeSet<_> = differing.map(|(keyword, _)| keyword).collect();
    let findings = keywords.into_iter().map(|keyword| {
        let has = |schema: &Schema| schema.unsupported.iter().any(|(own, _)| own == keyword);
        match (has(old), has(new)) {
            (false, _) => Effect::Narrows.because(format!("`{keyword}` added")),
            (_, false) => Effect::Widens.because(format!("`{keyword}` removed")),
            _ => Effect::Replaces.because(format!("`{keyword}` changed")),
        }
    });
    findings.collect()
}
