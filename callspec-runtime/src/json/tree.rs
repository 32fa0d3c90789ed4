//! JSON text, taken apart.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::iter;

use jiter::{Jiter, Peek};
use serde_json::Value;

use super::Decimal;
use super::path::Step;
use super::read::{MAX_DEPTH, borrow_from};

/// One value, with the text that it was read from.
#[derive(Debug)]
pub(crate) struct Node<'a> {
    pub(crate) text: &'a str,
    pub(crate) content: Content<'a>,
}

#[derive(Debug)]
pub(crate) enum Content<'a> {
    Null,
    Boolean,
    Number,
    String(Cow<'a, str>),
    /// A string with half a surrogate pair, such as `"\ud83d"`. It is JSON, but no Rust string.
    BrokenString,
    /// An item of a [`Run`]. The first has the text of them all, and the others have none.
    Confirmed,
    Array(Vec<Node<'a>>),
    /// A repeated key keeps its first place and its last value, as in JavaScript.
    Object(Vec<(Cow<'a, str>, Node<'a>)>),
}

/// Items of a list, side by side, that are known to be good and so need not be taken apart.
pub(crate) struct Run<'a> {
    pub(crate) text: &'a str,
    pub(crate) count: usize,
}

impl<'a> Node<'a> {
    /// The error is serde_json's, which says where and what, and quotes nothing.
    pub(crate) fn parse(text: &'a str) -> Result<Self, serde_json::Error> {
        Self::parse_but_for(text, &[])
    }

    /// The runs are parts of `text`, in their order.
    pub(crate) fn parse_but_for(
        text: &'a str,
        confirmed: &[Run<'a>],
    ) -> Result<Self, serde_json::Error> {
        let mut parser = Parser { text, json: Jiter::new(text.as_bytes()), skipped: 0, confirmed };
        parser.value(0).filter(|_| parser.json.finish().is_ok()).ok_or_else(|| {
            let error = serde_json::from_str::<Value>(text).err();
            error.unwrap_or_else(|| serde::de::Error::custom("number out of range"))
        })
    }

    /// Tells this value from every other in its tree, since no two start at the same byte.
    pub(crate) fn id(&self) -> usize {
        self.text.as_ptr().addr()
    }

    /// The items of a list or the members of an object.
    pub(crate) fn children(&self) -> impl Iterator<Item = (Step<'_>, &Self)> {
        let items = self.items().iter().enumerate().map(|(index, item)| (Step::Index(index), item));
        items.chain(self.members().iter().map(|(key, value)| (Step::Key((&**key).into()), value)))
    }

    pub(crate) fn items(&self) -> &[Self] {
        if let Content::Array(items) = &self.content { items } else { &[] }
    }

    pub(crate) fn members(&self) -> &[(Cow<'a, str>, Self)] {
        if let Content::Object(members) = &self.content { members } else { &[] }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.members().iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// Whether this is the boolean, number or string `literal`.
    pub(crate) fn equals(&self, literal: &Value) -> bool {
        match (&self.content, literal) {
            (Content::String(text), Value::String(literal)) => text == literal,
            (Content::Boolean, Value::Bool(literal)) => (self.text == "true") == *literal,
            (Content::Number, Value::Number(literal)) => {
                Decimal::parse(self.text) == Some(Decimal::of(literal))
            }
            _ => false,
        }
    }

    /// Whether no two items of a list are equal.
    pub(crate) fn has_distinct_items(&self) -> bool {
        let mut seen = HashSet::with_capacity(self.items().len());
        self.items().iter().all(|item| seen.insert(item.canonical()))
    }

    /// One text for all the ways to write this value.
    pub(crate) fn canonical(&self) -> Cow<'a, str> {
        match &self.content {
            Content::Number if self.text.contains(['.', 'e', 'E']) || self.text == "-0" => {
                Decimal::parse(self.text).map_or(self.text.into(), |it| it.canonical().into())
            }
            Content::String(Cow::Owned(text)) => quoted(text).into(),
            Content::Array(items) => {
                let items: Vec<_> = items.iter().map(Self::canonical).collect();
                format!("[{}]", items.join(",")).into()
            }
            Content::Object(members) => {
                let member = |(key, value): &(Cow<'_, str>, Self)| {
                    format!("{}:{}", quoted(key), value.canonical())
                };
                let mut members: Vec<_> = members.iter().map(member).collect();
                members.sort_unstable();
                format!("{{{}}}", members.join(",")).into()
            }
            _ => self.text.into(),
        }
    }

    /// Writes the value again with each key once. `part` writes each item, and each member's value.
    #[cfg(feature = "client")]
    pub(crate) fn write_with(&self, out: &mut String, mut part: impl FnMut(&Self, &mut String)) {
        let Some((open, close)) = self.brackets() else { return out.push_str(self.text) };
        out.push(open);
        for (index, (step, child)) in self.children().enumerate() {
            out.extend((index > 0).then_some(','));
            if let Step::Key(key) = step {
                out.extend([&quoted(&key), ":"]);
            }
            part(child, out);
        }
        out.push(close);
    }

    /// `None` unless it is a list or an object.
    pub(crate) fn brackets(&self) -> Option<(char, char)> {
        match self.content {
            Content::Array(_) => Some(('[', ']')),
            Content::Object(_) => Some(('{', '}')),
            _ => None,
        }
    }
}

/// The keys of an object, each with the text of its value. `None` for any other text.
pub(crate) fn members(text: &str) -> Option<Vec<(Cow<'_, str>, &str)>> {
    let Content::Object(members) = Node::parse(text).ok()?.content else { return None };
    Some(members.into_iter().map(|(key, value)| (key, value.text)).collect())
}

/// Text as a JSON string.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("a string can always be serialized")
}

struct Parser<'a, 'c> {
    text: &'a str,
    json: Jiter<'a>,
    /// How much of `text` lies before the start of `json`.
    skipped: usize,
    confirmed: &'c [Run<'a>],
}

impl<'a> Parser<'a, '_> {
    fn position(&self) -> usize {
        self.skipped + self.json.current_index()
    }

    fn resume(&mut self, at: usize) {
        (self.skipped, self.json) = (at, Jiter::new(&self.text.as_bytes()[at..]));
    }

    fn value(&mut self, depth: usize) -> Option<Node<'a>> {
        let (peek, start) = (self.json.peek().ok()?, self.position());
        let content = match peek {
            Peek::Null => self.json.known_null().ok().map(|()| Content::Null),
            Peek::True | Peek::False => self.json.known_bool(peek).ok().map(|_| Content::Boolean),
            Peek::String => match self.json.known_str() {
                Ok(string) => Some(Content::String(borrow_from(self.text, string))),
                Err(_) => self.broken_string(start),
            },
            Peek::Array | Peek::Object if depth == MAX_DEPTH => None,
            Peek::Array => self.array(depth + 1),
            Peek::Object => self.object(depth + 1),
            _ => self.number(peek, start),
        }?;
        Some(Node { text: &self.text[start..self.position()], content })
    }

    fn number(&mut self, peek: Peek, start: usize) -> Option<Content<'a>> {
        self.json.known_number_bytes(peek).ok()?;
        let text = &self.text[start..self.position()];
        let may_overflow = text.len() > 300 || text.bytes().any(|byte| matches!(byte, b'e' | b'E'));
        (!may_overflow || text.parse().is_ok_and(f64::is_finite)).then_some(Content::Number)
    }

    /// serde_json does not look at surrogates in a string that it only skips.
    #[cold]
    fn broken_string(&mut self, start: usize) -> Option<Content<'a>> {
        let values = serde_json::Deserializer::from_str(&self.text[start..]);
        let mut values = values.into_iter::<serde::de::IgnoredAny>();
        values.next()?.ok()?;
        self.resume(start + values.byte_offset());
        Some(Content::BrokenString)
    }

    fn array(&mut self, depth: usize) -> Option<Content<'a>> {
        let mut items = Vec::new();
        let mut next = self.json.known_array().ok()?;
        while next.is_some() {
            let here = self.text[self.position()..].as_ptr();
            if let [Run { text, count }, later @ ..] = self.confirmed
                && text.as_ptr() == here
            {
                let texts = iter::once(*text).chain(iter::repeat(&text[text.len()..])).take(*count);
                items.extend(texts.map(|text| Node { text, content: Content::Confirmed }));
                self.confirmed = later;
                self.resume(self.position() + text.len());
            } else {
                items.push(self.value(depth)?);
            }
            next = self.json.array_step().ok()?;
        }
        Some(Content::Array(items))
    }

    fn object(&mut self, depth: usize) -> Option<Content<'a>> {
        let mut members = Vec::new();
        let mut next = self.json.known_object().ok()?.map(|key| borrow_from(self.text, key));
        while let Some(key) = next {
            members.push((key, self.value(depth)?));
            next = self.json.next_key().ok()?.map(|key| borrow_from(self.text, key));
        }
        Some(Content::Object(without_repeats(members)))
    }
}

fn without_repeats<'a>(members: Vec<(Cow<'a, str>, Node<'a>)>) -> Vec<(Cow<'a, str>, Node<'a>)> {
    let is_new = |index: usize| members[..index].iter().all(|(key, _)| *key != members[index].0);
    // For a few keys, comparing every pair is quicker than a table.
    if members.len() <= 16 && (0..members.len()).all(is_new) {
        return members;
    }
    let (mut kept, mut places) = (Vec::new(), HashMap::new());
    for member in members {
        match places.entry(member.0.clone()) {
            Entry::Occupied(place) => kept[*place.get()] = member,
            Entry::Vacant(place) => {
                place.insert(kept.len());
                kept.push(member);
            }
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_keep_their_text() {
        let found = members(r#" {"a": 1, "b": [1.50, "\ud83d"], "\u0061": "x"} "#).unwrap();
        assert_eq!(found, [("a".into(), r#""x""#), ("b".into(), r#"[1.50, "\ud83d"]"#)]);
        assert_eq!((members("[]"), members("{")), (None, None));
    }
}
