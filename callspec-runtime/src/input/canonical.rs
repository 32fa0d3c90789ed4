//! A body as the full check saw it.

use jsonschema::json::{Array, JsonTextNode, Node, Object};
use jsonschema_value::LazyInstance;

/// Of a repeated key, the check sees only the last value. Writing the body out again makes sure
/// that serde reads no other. Scalars keep their text, so no number is rounded.
pub(super) fn text(root: JsonTextNode<'_>, capacity: usize) -> String {
    let mut bytes = Vec::with_capacity(capacity);
    write(root, &mut bytes);
    String::from_utf8(bytes).expect("made of whole tokens of checked text")
}

fn write(node: JsonTextNode<'_>, out: &mut Vec<u8>) {
    if let Some(object) = node.as_object() {
        separated(out, *b"{}", object.members(), |out, (key, value)| {
            serde_json::to_writer(&mut *out, &key).expect("a string can always be serialized");
            out.push(b':');
            write(value, out);
        });
    } else if let Some(array) = node.as_array() {
        separated(out, *b"[]", array.elements(), |out, element| write(element, out));
    } else {
        match node.lazy_value() {
            LazyInstance::Deferred { bytes, .. } => out.extend_from_slice(bytes),
            LazyInstance::Ready(value) => out.extend(value.to_string().bytes()),
        }
    }
}

fn separated<T>(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    items: impl Iterator<Item = T>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    out.push(open);
    for (index, item) in items.enumerate() {
        out.extend((index > 0).then_some(b','));
        write(out, item);
    }
    out.push(close);
}
