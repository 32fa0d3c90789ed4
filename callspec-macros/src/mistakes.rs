//! Collecting mistakes, so that one run of the compiler shows them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub struct Mistakes {
    to_emit: Vec<TokenStream>,
    count: usize,
}

impl Mistakes {
    /// Underlines `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.add(syn::Error::new_spanned(tokens, message));
    }

    pub fn add(&mut self, error: syn::Error) {
        self.to_emit.push(error.into_compile_error());
        self.count += 1;
    }

    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Takes the latest, for a caller that will emit it in a place of its own.
    pub fn pop(&mut self) -> Option<TokenStream> {
        self.to_emit.pop()
    }

    /// How many there have been.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl ToTokens for Mistakes {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.to_emit.iter().cloned());
    }
}

/// The one of `known` that `typed` is at most two slips of the hand away from.
pub fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let near = known.iter().map(|name| (edit_distance(typed, name), *name));
    near.min()
        .filter(|(distance, name)| *distance <= 2 && *distance < name.len() - 1)
        .map(|(_, name)| name)
}

fn edit_distance(left: &str, right: &str) -> usize {
    let mut row: Vec<usize> = (0..=right.len()).collect();
    for (index, left) in left.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], index + 1);
        for (index, right) in right.bytes().enumerate() {
            let best =
                (diagonal + usize::from(left != right)).min(row[index] + 1).min(row[index + 1] + 1);
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
    }
    row[right.len()]
}
