//! Small pieces of TypeScript. All text from a document passes through here on its way out.

use serde_json::Value;
use unicode_ident::{is_xid_continue, is_xid_start};

use callspec::model::Notes;

/// How long a list may be on one line. The rest of the line is left for what stands before it.
const WIDTH: usize = 72;

pub fn is_identifier(text: &str) -> bool {
    let mut chars = text.chars();
    chars.next().is_some_and(|c| is_xid_start(c) || c == '_' || c == '$')
        && chars.all(|c| is_xid_continue(c) || c == '$')
}

pub fn literal(value: &Value) -> String {
    // JSON allows these two in a string, where TypeScript ends the line.
    (value.to_string().replace('\u{2028}', "\\u2028")).replace('\u{2029}', "\\u2029")
}

pub fn string(text: &str) -> String {
    literal(&text.into())
}

/// The name of a property in a type.
pub fn key(name: &str) -> String {
    if name.is_ascii() && is_identifier(name) { name.to_owned() } else { string(name) }
}

/// One property of an object literal.
pub fn property(name: &str, value: &str) -> String {
    match name {
        // Written in any other way, it would set the object's prototype.
        "__proto__" => format!("[{}]: {value}", string(name)),
        _ => format!("{}: {value}", key(name)),
    }
}

pub fn object(properties: impl IntoIterator<Item = String>) -> String {
    list("{ ", properties, ',', " }")
}

pub fn array(items: impl IntoIterator<Item = String>) -> String {
    list("[", items, ',', "]")
}

/// Items between brackets: on one line if they fit, and otherwise one to a line.
pub fn list(open: &str, items: impl IntoIterator<Item = String>, end: char, close: &str) -> String {
    let items = Vec::from_iter(items);
    if items.is_empty() {
        format!("{}{}", open.trim(), close.trim())
    } else if fit_one_line(&items) {
        format!("{open}{}{close}", items.join(&format!("{end} ")))
    } else {
        block(open.trim(), items, end, close.trim())
    }
}

/// Items between brackets, one to a line.
pub fn block(
    open: &str,
    items: impl IntoIterator<Item = String>,
    end: char,
    close: &str,
) -> String {
    let lines: String = items.into_iter().map(|item| format!("\n{item}{end}")).collect();
    format!("{open}{}\n{close}", indent(&lines))
}

pub fn fit_one_line(items: &[String]) -> bool {
    items.iter().map(|item| item.len() + 2).sum::<usize>() <= WIDTH
        && !items.iter().any(|item| item.contains('\n'))
}

/// Indents every line but the first.
pub fn indent(text: &str) -> String {
    text.replace('\n', "\n  ")
}

/// Joins two pieces with a space, unless the second begins on a line of its own.
pub fn spaced(before: &str, after: &str) -> String {
    let space = if after.starts_with('\n') { "" } else { " " };
    format!("{before}{space}{after}")
}

/// A doc comment with its line break, or nothing if there is nothing to say.
pub fn comment(text: &str) -> String {
    comment_with_tags(text, &[])
}

pub fn notes(notes: &Notes) -> String {
    let default = notes.default.iter().filter(|value| !value.is_null());
    let mut tags: Vec<_> = default.map(|value| format!("@default {}", literal(value))).collect();
    if notes.deprecated {
        tags.push("@deprecated".to_owned());
    }
    comment_with_tags(&notes.description, &tags)
}

pub fn comment_with_tags(text: &str, tags: &[String]) -> String {
    let is_break = |c: char| c == '\n' || crate::print::is_hidden(c);
    let lines = text.trim().lines().map(|line| {
        let line = line.replace(is_break, " ");
        // At the start of a line, `@ts-ignore` or `@internal` would be an order to the compiler.
        if line.trim_start().starts_with('@') { line.replacen('@', "\\@", 1) } else { line }
    });
    let lines = lines.chain(tags.iter().map(|tag| tag.replace(is_break, " ")));
    let lines: Vec<_> = lines.map(|line| line.trim_end().replace("*/", "*\\/")).collect();
    match lines.as_slice() {
        [] => String::new(),
        [line] => format!("/** {line} */\n"),
        _ => {
            let starred = lines.iter().map(|line| spaced_star(line));
            format!("/**\n{} */\n", starred.collect::<String>())
        }
    }
}

fn spaced_star(line: &str) -> String {
    if line.is_empty() { " *\n".to_owned() } else { format!(" * {line}\n") }
}

/// The line that begins a section of a file.
pub fn heading(title: &str) -> String {
    format!("// {:-<97}", format!("--- {title} "))
}
