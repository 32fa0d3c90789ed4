//! Reading a reply. No schema is checked: the type alone holds it to its form.

use serde::de::DeserializeOwned;

use super::read::Cursor;
use super::{Content, Decimal, Misread, Node, Reader, path};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ReadError {
    NotJson,
    /// It is JSON, but not of the type. `key` is a dotted path, and `message` quotes nothing.
    Unfit {
        key: String,
        message: &'static str,
    },
}

/// Reads text as JavaScript would. Unknown fields are skipped, even if a struct denies them. Of a
/// repeated key the last value counts, and `1.0` is an integer.
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T, ReadError> {
    read_with(text, |reader| T::deserialize(reader))
}

/// The same, for what is not a plain `Deserialize`. It is called at most twice.
pub(crate) fn read_with<T>(
    text: &str,
    deserialize: impl Fn(Reader<'_, '_>) -> Result<T, Misread>,
) -> Result<T, ReadError> {
    let attempt = |text: &str| {
        let mut cursor = Cursor::unchecked(text);
        cursor.skips_unknown_fields = true;
        let value = deserialize(cursor.reader())?;
        cursor.finish().map(|()| value)
    };
    attempt(text).or_else(|_: Misread| {
        let tree = Node::parse(text).map_err(|_| ReadError::NotJson)?;
        let mut plain = String::with_capacity(text.len());
        write_plainly(&tree, &mut plain);
        attempt(&plain).map_err(|misread| ReadError::Unfit {
            key: path::key(misread.steps()),
            message: misread.cause().message(),
        })
    })
}

fn write_plainly(node: &Node<'_>, out: &mut String) {
    let is_number = matches!(node.content, Content::Number);
    match is_number.then(|| Decimal::parse(node.text)?.as_integer()).flatten() {
        Some(integer) => out.push_str(&integer),
        None => node.write_with(out, write_plainly),
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Line {
        count: u8,
    }

    #[test]
    fn a_reply_is_read_as_javascript_would() {
        let text = r#"[{"count":"x","new":[1],"count":2},{"count":3.0}]"#;
        assert_eq!(read(text), Ok(vec![Line { count: 2 }, Line { count: 3 }]));
    }

    #[test]
    fn bad_json_is_told_from_a_bad_value() {
        let unfit = |key: &str, message| Err(ReadError::Unfit { key: key.into(), message });
        assert_eq!(read::<Vec<Line>>(r#"[{"count":"x"}"#), Err(ReadError::NotJson));
        assert_eq!(read::<Vec<Line>>(r#"[{"count":1},{}]"#), unfit("1.count", "is required"));
        assert_eq!(read::<Vec<Line>>(r#"[{"count":256}]"#), unfit("0.count", "is out of range"));
        assert_eq!(read::<Vec<Line>>("[[1]]"), unfit("0", "is not valid"));
    }
}
