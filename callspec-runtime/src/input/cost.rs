//! Counting what serde would spend on a body, before it starts.
//!
//! serde copies the value of an untagged enum, and offers the copy to each variant in turn. If the
//! enum holds itself, 120 `[` around a long list make 120 copies of that list. If two variants hold
//! it in the same field, each level doubles the work. The count is of the worst case, in which every
//! variant is tried, and it stops at its limit.

use crate::json::{Content, Node};
use crate::model::{Kind, Object, Schema, Types};

/// In values copied. Offering a value to a type costs about as much as copying this many.
const OFFER: usize = 4;
const WORK_PER_VALUE: usize = 40;
const FREE_WORK: usize = 1 << 20;

/// How many copied values may be alive at once. One takes 32 bytes.
const COPIES_PER_VALUE: usize = 2;
const FREE_COPIES: usize = 1 << 21;

pub(super) fn is_bounded(types: &Types, root: &Schema, body: &Node<'_>) -> bool {
    let values = size(body);
    let mut count = Count { types, work_left: FREE_WORK + WORK_PER_VALUE * values };
    count.value(root, body, FREE_COPIES + COPIES_PER_VALUE * values).is_some()
}

/// A copy borrows a string from the body, unless it has an escape.
fn size(node: &Node<'_>) -> usize {
    let of_text = |text: &_| {
        if let std::borrow::Cow::Owned(text) = text { String::len(text) / 32 } else { 0 }
    };
    1 + match &node.content {
        Content::String(text) => of_text(text),
        Content::Array(items) => items.iter().map(size).sum(),
        Content::Object(members) => members.iter().map(|(key, it)| of_text(key) + size(it)).sum(),
        _ => 0,
    }
}

struct Count<'a> {
    types: &'a Types,
    work_left: usize,
}

impl Count<'_> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }

    /// `None` if a limit is passed.
    fn value(&mut self, schema: &Schema, node: &Node<'_>, copies_left: usize) -> Option<()> {
        self.spend(OFFER)?;
        match &self.types.resolve(schema).kind {
            Kind::Union(options) => self.union(options, node, copies_left),
            Kind::Array(array) => node.items().iter().enumerate().try_for_each(|(index, item)| {
                self.value(array.prefix.get(index).unwrap_or(&array.rest), item, copies_left)
            }),
            Kind::Object(object) if has_tags_of(object, node) => {
                node.members().iter().try_for_each(|(key, value)| {
                    let field = object.fields.get(&**key).map(|field| &field.schema);
                    let schema = field.or(object.rest.as_ref()).unwrap_or(Schema::any());
                    self.value(schema, value, copies_left)
                })
            }
            _ => Some(()),
        }
    }

    fn union(&mut self, options: &[Schema], node: &Node<'_>, mut copies_left: usize) -> Option<()> {
        if options.iter().filter(|option| option.kind != Kind::Null).count() > 1 {
            let copied = size(node);
            self.spend(copied)?;
            copies_left = copies_left.checked_sub(copied)?;
        }
        let mut list_is_taken = false;
        for option in options.iter().filter(|_| node.brackets().is_some()) {
            match (&self.types.resolve(option).kind, &node.content) {
                // serde also tries to fill a struct from a list, in an order that we do not know.
                (Kind::Object(object), Content::Array(items)) if !list_is_taken => {
                    for item in items.iter().take(object.fields.len()) {
                        let mut fields = object.fields.values();
                        fields
                            .try_for_each(|field| self.value(&field.schema, item, copies_left))?;
                    }
                }
                (Kind::Array(_), Content::Array(_)) => {
                    list_is_taken = true;
                    self.value(option, node, copies_left)?;
                }
                (Kind::Object(_), Content::Object(_)) | (Kind::Union(_), _) => {
                    self.value(option, node, copies_left)?;
                }
                _ => {}
            }
        }
        Some(())
    }
}

/// serde reads no variant of a tagged enum but the one that the tag names.
fn has_tags_of(object: &Object, node: &Node<'_>) -> bool {
    object.tags().all(|(name, tag)| node.get(name).is_some_and(|value| value.equals(tag)))
}
