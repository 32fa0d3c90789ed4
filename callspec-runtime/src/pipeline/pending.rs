//! Small things that belong to lower layers.

use std::borrow::Cow;

use crate::model::{Direction, Reader, Schema, Types};
use crate::schema::TypeSchema;

pub(super) fn model(schema: &TypeSchema) -> Result<(Types, Schema), String> {
    let (json, mut reader) = (schema.standalone(), Reader::default());
    let root = reader.read(&json, Direction::Input, "").map_err(|error| error.to_string())?;
    Ok((reader.finish(), root))
}

pub(super) fn members(text: &str) -> Option<Vec<(Cow<'_, str>, &str)>> {
    let (mut json, mut members) = (jiter::Jiter::new(text.as_bytes()), Vec::new());
    let mut next = json.next_object().ok()?.map(str::to_owned);
    while let Some(key) = next {
        let start = json.current_index();
        json.next_skip().ok()?;
        members.push((key.into(), &text[start..json.current_index()]));
        next = json.next_key().ok()?.map(str::to_owned);
    }
    json.finish().ok().map(|()| members)
}
