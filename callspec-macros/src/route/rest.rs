//! The REST path of a route: `get = "/projects/{id}"`.

use proc_macro2::Ident;
use syn::{LitInt, LitStr};

use crate::mistakes::Mistakes;

pub const METHODS: [&str; 5] = ["get", "post", "put", "patch", "delete"];

/// Far more than any real path has, and fewer than make axum's router panic.
const MAX_PARAMETERS: usize = 16;

pub struct Rest {
    /// One of [`METHODS`].
    pub method: Ident,
    pub path: LitStr,
}

impl Rest {
    pub fn has_body(&self) -> bool {
        self.method != "get" && self.method != "delete"
    }

    pub fn check(&self, mistakes: &mut Mistakes) {
        if let Err(problem) = check_path(&self.path.value()) {
            mistakes.at(&self.path, problem);
        }
    }
}

fn check_path(path: &str) -> Result<(), String> {
    let Some(path) = path.strip_prefix('/') else {
        return Err(format!("a path starts with a slash: write \"/{path}\""));
    };
    if path.contains('?') {
        return Err("a path has no query: the input's other fields are its query".to_owned());
    }
    let mut names = Vec::new();
    // A last slash is part of the path, for an API that has always had one.
    for segment in path.split_terminator('/') {
        match segment.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(name) if names.contains(&name) => {
                return Err(format!("`{segment}` is in the path twice: remove one"));
            }
            Some(name) if is_plain(name) => names.push(name),
            None if is_plain(segment) => {}
            _ => return Err(advice(segment)),
        }
    }
    if names.len() > MAX_PARAMETERS {
        return Err(format!("a path has at most {MAX_PARAMETERS} parameters"));
    }
    Ok(())
}

fn is_plain(text: &str) -> bool {
    text.contains(|c| c != '.')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._~@".contains(c))
}

fn advice(segment: &str) -> String {
    match segment.strip_prefix(':') {
        Some(name) => format!("a parameter is written `{{{name}}}`"),
        None => format!(
            "{segment:?} cannot stand between two slashes: write letters, digits and `-._~@`, \
             or one whole parameter such as `{{id}}`"
        ),
    }
}

/// The status of a success at the REST path.
pub fn status(number: &LitInt, mistakes: &mut Mistakes) -> u16 {
    let status = number.base10_parse().ok().filter(|status| (200..=204).contains(status));
    status.unwrap_or_else(|| {
        mistakes.at(
            number,
            "the status of a success is from 200 to 204: a failure's is set on its error",
        );
        200
    })
}
