//! The builtin errors, which a document leaves out.

use std::collections::BTreeMap;

use super::ErrorEntry;
use crate::failure::err::BUILTINS;
use crate::failure::{Data, ErrorCode};
use crate::schema::{Direction, TypeSchema};

/// The nine builtins, which every route has, as a document would list them.
pub fn builtin_errors() -> BTreeMap<String, ErrorEntry> {
    BUILTINS.iter().map(|builtin| (builtin.code.to_owned(), entry(builtin))).collect()
}

fn entry(builtin: &ErrorCode) -> ErrorEntry {
    let (source, data_required) = match builtin.data {
        Data::None => (None, None),
        Data::Required(source) => (Some(source), Some(true)),
        Data::Optional(source) => (Some(source), Some(false)),
    };
    let schema = |source| TypeSchema::of(source, Direction::Output).expect("a plain schema");
    ErrorEntry {
        status: builtin.status,
        data: source.map(|source| schema(source).standalone()),
        data_required,
        description: Some(builtin.doc.to_owned()),
    }
}
