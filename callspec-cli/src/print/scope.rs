//! Identifiers: made from any text, and each given out once.

use std::collections::{HashMap, HashSet};

use unicode_ident::{is_xid_continue, is_xid_start};

/// A set of names that must differ.
#[derive(Debug, Default)]
pub struct Scope {
    taken: HashSet<String>,
    /// The last number tried for each name, so that many of one name take linear time.
    numbers: HashMap<String, usize>,
}

impl Scope {
    pub fn new<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: taken.into_iter().map(str::to_owned).collect(), numbers: HashMap::new() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// Takes the name if it is free.
    pub fn try_claim(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_owned())
    }

    /// Takes the name, with a number after it if need be.
    pub fn claim(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        while !self.try_claim(&candidate) {
            let number = self.numbers.entry(name.to_owned()).or_insert(1);
            *number += 1;
            candidate = format!("{name}{number}");
        }
        candidate
    }

    /// Takes the name, or else the name with `suffix`.
    pub fn claim_or(&mut self, name: &str, suffix: &str) -> String {
        if self.try_claim(name) { name.to_owned() } else { self.claim(&format!("{name}{suffix}")) }
    }
}

/// `get-v2URL` as `GetV2URL`: unlike a change of case, this keeps the capitals that are there.
pub fn pascal(text: &str) -> String {
    let words = text.split(|c| c == '_' || !is_xid_continue(c));
    let joined: String = words.map(|word| with_initial(word, char::to_ascii_uppercase)).collect();
    if joined.starts_with(is_xid_start) { joined } else { format!("Type{joined}") }
}

pub fn camel(text: &str) -> String {
    with_initial(&pascal(text), char::to_ascii_lowercase)
}

fn with_initial(word: &str, change: fn(&char) -> char) -> String {
    let mut chars = word.chars();
    chars.next().iter().map(change).chain(chars).collect()
}
