//! The builtin errors, which a document leaves out.

use std::collections::BTreeMap;

use super::ErrorEntry;
use crate::failure::ErrorCode;
use crate::failure::err::BUILTINS;
use crate::schema::{Direction, TypeSchema};

/// The nine builtins, which every route has, as a document would list them.
pub fn builtin_errors() -> BTreeMap<String, ErrorEntry> {
    BUILTINS.iter().map(|builtin| (builtin.code.to_owned(), entry(builtin))).collect()
}

fn entry(builtin: &ErrorCode) -> ErrorEntry {
    let source = builtin.data.schema();
    let schema = |source| TypeSchema::of(source, Direction::Output).expect("a plain schema");
    ErrorEntry {
        status: builtin.status,
        data: source.map(|source| schema(source).standalone()),
        data_required: source.map(|_| builtin.data.is_required()),
        description: Some(builtin.doc.to_owned()),
    }
}
