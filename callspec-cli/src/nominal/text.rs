//! Names and comments, made from any text that a document holds.

use callspec::document::Info;
use callspec::model::Notes;
use heck::{ToSnakeCase, ToUpperCamelCase};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::print::{Scope, is_hidden, pascal};

/// The lines of a comment. None has a character that could end it, or hide what follows.
#[derive(Clone, Debug, Default)]
pub struct Doc(pub Vec<String>);

impl Doc {
    /// Empty paragraphs are left out.
    pub fn new<T: AsRef<str>>(paragraphs: impl IntoIterator<Item = T>) -> Self {
        let mut lines = Vec::new();
        for paragraph in paragraphs {
            let text = paragraph.as_ref().replace("\r\n", "\n").replace(is_hidden, " ");
            if !lines.is_empty() && !text.trim().is_empty() {
                lines.push(String::new());
            }
            lines.extend(text.trim().lines().map(|line| line.trim_end().to_owned()));
        }
        Self(lines)
    }

    /// The comment at the top of a client.
    pub fn of_client(info: &Info) -> Self {
        let title = format!("The client of {} {}.", info.title, info.version);
        Self::new([&title, info.description.as_deref().unwrap_or_default()])
    }

    pub fn of(notes: &Notes) -> Self {
        let default = notes.default.as_ref().filter(|value| !value.is_null());
        let default = default.map(|value| format!("The default is `{value}`."));
        let deprecated = if notes.deprecated { "Deprecated." } else { "" };
        Self::new([&notes.description, &default.unwrap_or_default(), deprecated])
    }
}

/// `user-v2` as `UserV2`, and `USER_EXISTS` as `UserExists`.
pub fn type_name(text: &str) -> String {
    let is_shouted = !text.contains(char::is_lowercase);
    let mut name = if is_shouted { pascal(&text.to_upper_camel_case()) } else { pascal(text) };
    // `pascal` leaves an initial alone unless it is ASCII.
    if let Some(initial) = name.chars().next() {
        name.replace_range(..initial.len_utf8(), &initial.to_uppercase().to_string());
    }
    name
}

/// A name in snake case for each field or method, with `_` after one that `scope` has taken.
///
/// Names that need no change choose first, so `user_id` is never renamed for the sake of `userId`.
pub fn members(wire_names: &[&str], mut scope: Scope) -> Vec<String> {
    let mut names: Vec<_> = wire_names.iter().map(|name| snake(name)).collect();
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by_key(|&at| names[at] != wire_names[at]);
    for at in order {
        names[at] = scope.claim_or(&names[at], "_");
    }
    names
}

fn snake(text: &str) -> String {
    let name = text.replace(|c| !is_xid_continue(c), " ").to_snake_case();
    match name.chars().next() {
        None => "field".to_owned(),
        Some(initial) if is_xid_start(initial) => name,
        Some(_) => format!("field_{name}"),
    }
}
