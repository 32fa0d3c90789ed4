//! Collecting mistakes, so that one run of the compiler shows them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub struct Mistakes(Vec<TokenStream>);

impl Mistakes {
    /// Underlines `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message).into_compile_error());
    }

    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error.into_compile_error())).ok()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl ToTokens for Mistakes {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().cloned());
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
