//! Small pieces of Rust, laid out as rustfmt leaves them by default. All text from a document passes
//! through here on its way out.

use crate::nominal::{Doc, members};
use crate::print::Scope;

/// rustfmt's `max_width`, `attr_fn_like_width` and `fn_call_width`.
const WIDTH: usize = 100;
const ATTRIBUTE_WIDTH: usize = 70;
const TUPLE_WIDTH: usize = 60;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// The name of each field, and then of the flattened map if there is one, without any `r#`.
pub fn field_names(wire_names: &[&str], has_rest: bool) -> Vec<String> {
    let rest: &[&str] = if has_rest { &["rest"] } else { &[] };
    members(&[wire_names, rest].concat(), Scope::new(["crate", "self", "super"]))
}

pub fn raw(name: &str) -> String {
    let prefix = if KEYWORDS.split(' ').any(|keyword| keyword == name) { "r#" } else { "" };
    format!("{prefix}{name}")
}

pub fn string(text: &str) -> String {
    format!("{text:?}")
}

pub fn doc(doc: &Doc) -> String {
    comment(doc, "///")
}

/// Code in a comment would become a doctest of the caller's crate. So each fence is marked as
/// `text`, and no line outside one keeps the indentation that makes it code.
pub fn comment(doc: &Doc, marker: &str) -> String {
    let (mut text, mut open_fence) = (String::new(), None::<&str>);
    for line in &doc.0 {
        let content =
            line.trim_start_matches(|c: char| " >-*+.)".contains(c) || c.is_ascii_digit());
        let mark = content.chars().next().filter(|c| "`~".contains(*c));
        let info = content.trim_start_matches(|c| Some(c) == mark);
        let (lead, fence) =
            (&line[..line.len() - content.len()], &content[..content.len() - info.len()]);
        let line = match open_fence {
            Some(open) => {
                open_fence = open_fence.filter(|_| !fence.starts_with(open) || !info.is_empty());
                line.clone()
            }
            None if fence.len() >= 3 && !info.contains('`') => {
                open_fence = Some(fence);
                format!("{}{fence}text", narrow(lead))
            }
            None => narrow(lead) + content,
        };
        text.extend([format!("{marker} {line}").trim_end(), "\n"]);
    }
    text
}

fn narrow(lead: &str) -> String {
    let mut lead = lead.to_owned();
    while lead.contains("    ") {
        lead = lead.replace("    ", "  ");
    }
    lead
}

/// `#[serde(..)]`, or one for each option where they are long.
pub fn serde(options: &[String]) -> String {
    let joined = options.join(", ");
    if !options.is_empty() && joined.len() <= ATTRIBUTE_WIDTH {
        return format!("#[serde({joined})]\n");
    }
    options.iter().map(|option| format!("#[serde({option})]\n")).collect()
}

pub fn indent(lines: &str) -> String {
    let indent =
        |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") };
    lines.lines().map(indent).collect()
}

pub fn braces(lines: &str) -> String {
    if lines.is_empty() { "{}".to_owned() } else { format!("{{\n{}}}", indent(lines)) }
}

/// A whole item. One that rustfmt would break in the middle of a type or a name is left as it is.
pub fn item(comment: &Doc, code: &str) -> String {
    let is_long = |line: &str| {
        let line_is_code = !line.trim_start().starts_with("///");
        let in_parentheses = line.find('(').zip(line.rfind(')')).filter(|_| !line.contains("#["));
        let tuple = in_parentheses.map_or(0, |(open, close)| close.saturating_sub(open + 1));
        line_is_code && (line.len() > WIDTH || tuple > TUPLE_WIDTH)
    };
    let skip = if code.lines().any(is_long) { "#[rustfmt::skip]\n" } else { "" };
    format!("{}{skip}{code}\n", doc(comment))
}

/// One of serde's `rename_all` rules: its name, and what it makes of a name in Rust.
pub type Case = (&'static str, fn(&str) -> String);

pub const FIELD_CASES: [Case; 2] = [("camelCase", camel_case), ("kebab-case", dashed)];
pub const VARIANT_CASES: [Case; 4] = [
    ("snake_case", snake_case),
    ("kebab-case", |name| dashed(&snake_case(name))),
    ("SCREAMING_SNAKE_CASE", |name| snake_case(name).to_ascii_uppercase()),
    ("camelCase", |name| name[..1].to_ascii_lowercase() + &name[1..]),
];

/// The `rename_all` that leaves the fewest names to rename, if any helps, and each name's `rename`.
pub fn renames(names: &[(&str, &str)], cases: &[Case]) -> (Option<String>, Vec<Option<String>>) {
    let under = |case: fn(&str) -> String| -> Vec<_> {
        let rename = |(name, wire): &(&str, &str)| {
            (case(name) != *wire).then(|| format!("rename = {}", string(wire)))
        };
        names.iter().map(rename).collect()
    };
    // serde's rules cut names at bytes.
    let cases = cases.iter().filter(|_| names.iter().all(|(name, _)| name.is_ascii()));
    let ruled = cases.map(|(rule, case)| (Some(format!("rename_all = {rule:?}")), under(*case)));
    let plain = (None, under(str::to_owned));
    let left = |renames: &[Option<String>]| renames.iter().flatten().count();
    ruled.fold(plain, |best, next| if left(&next.1) < left(&best.1) { next } else { best })
}

fn dashed(name: &str) -> String {
    name.replace('_', "-")
}

fn camel_case(field: &str) -> String {
    let mut words = field.split('_').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}

fn snake_case(variant: &str) -> String {
    let mut name = String::new();
    for (at, c) in variant.char_indices() {
        name.extend((at > 0 && c.is_uppercase()).then_some('_'));
        name.push(c.to_ascii_lowercase());
    }
    name
}
