//! Gathering an input from a REST path, its query and its body.

use std::borrow::Cow;

use http::Uri;
use percent_encoding::percent_decode_str;

use super::text_form::{ObjectText, TextField, write_string};
use crate::api::{ApiRoute, Place};
use crate::pipeline::intake::Received;
use crate::route::{Rest, Segment};
use crate::{json, text};

const NOT_UTF_8: &str = "must be UTF-8 text";
const IN_PATH: &str = "is already in the path";

pub(in crate::pipeline) struct RestReader {
    rest: Rest,
    fields: Vec<TextField>,
    /// For each segment of the path from its end, the index of the field that it holds.
    segments: Vec<Option<usize>>,
}

/// Each text of a request, with the index of its field.
type Texts<'a> = Vec<(usize, Cow<'a, str>)>;

impl RestReader {
    /// The error says what is wrong with the input's type.
    pub(in crate::pipeline) fn new(rest: Rest, route: &ApiRoute) -> Result<Self, String> {
        let (types, root) = route.input.model()?;
        let parameters = route.parameters.iter().filter(|field| field.place != Place::Header);
        let fields = parameters.map(|parameter| TextField::new(parameter, &root, &types));
        let mut reader =
            Self { rest, fields: fields.collect::<Result<_, _>>()?, segments: Vec::new() };
        let field = |segment| match segment {
            Segment::Parameter(name) => reader.position(name),
            Segment::Text(_) => None,
        };
        reader.segments = rest.segments().rev().map(field).collect();
        Ok(reader)
    }

    /// Makes one JSON object of the body and of all that came in `uri`.
    pub(in crate::pipeline) fn complete(&self, uri: &Uri, mut received: Received) -> Received {
        let (mut texts, mut object) = (Vec::with_capacity(self.fields.len()), ObjectText::new());
        self.read_path(uri.path(), &mut texts, &mut received);
        self.read_query(uri.query().unwrap_or_default(), &mut texts, &mut object, &mut received);
        if self.fields.is_empty() && !self.rest.has_query() {
            return received;
        }
        for (index, field) in self.fields.iter().enumerate() {
            let own = texts.iter().filter(|(owner, _)| *owner == index).map(|(_, text)| &**text);
            field.write(own, &mut object, &mut received);
        }
        if received.json.is_empty() {
            received.json = object.finish().into();
            return received;
        }

        let body = received.json.clone();
        let members = match text::of_body(&body).map(str::trim_ascii) {
            Some("") => Some(Vec::new()),
            text => text.and_then(json::members),
        };
        // The check says what is wrong with a body that is no object.
        let Some(members) = members else { return received };
        for (key, value) in members {
            match self.fields.iter().find(|field| field.name == key) {
                Some(field) if field.place == Place::Path => received.blame(&key, IN_PATH),
                _ if self.rest.has_query() => received.blame(&key, "must be sent in the query"),
                _ => object.member(&key).push_str(value),
            }
        }
        Received { json: object.finish().into(), ..received }
    }

    /// It counts from the end, so that it need not know the base or how the router is nested.
    fn read_path<'a>(&self, path: &'a str, texts: &mut Texts<'a>, faults: &mut Received) {
        let mut end = path.len();
        for field in &self.segments {
            let slash = path.as_bytes()[..end].iter().rposition(|byte| *byte == b'/').unwrap_or(0);
            match field.map(|index| (index, decode(&path[slash + 1..end], "+"))) {
                Some((index, Some(text))) => texts.push((index, text)),
                Some((index, None)) => faults.blame(&self.fields[index].name, NOT_UTF_8),
                None => {}
            }
            end = slash;
        }
    }

    fn read_query<'a>(
        &self,
        query: &'a str,
        texts: &mut Texts<'a>,
        object: &mut ObjectText,
        faults: &mut Received,
    ) {
        let mut rest = query;
        while !rest.is_empty() {
            let pair;
            (pair, rest) = split_at(rest, b'&');
            if pair.is_empty() {
                continue;
            }
            let (key, value) = split_at(pair, b'=');
            let key = decode(key, " ").unwrap_or(key.into());
            let Some(value) = decode(value, " ") else {
                faults.blame(&key, NOT_UTF_8);
                continue;
            };
            match self.position(&key) {
                Some(index) if self.fields[index].place == Place::Query => {
                    texts.push((index, value))
                }
                Some(_) => faults.blame(&key, IN_PATH),
                // The check refuses it, unless the input takes other keys.
                None if self.rest.has_query() => write_string(&value, object.member(&key)),
                None => faults.blame(&key, "must be sent in the body"),
            }
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }
}

/// What comes before the first `mark`, and what comes after it. On texts as short as these, this is
/// cheaper than `split_once`.
fn split_at(text: &str, mark: u8) -> (&str, &str) {
    match text.bytes().position(|byte| byte == mark) {
        Some(at) => (&text[..at], &text[at + 1..]),
        None => (text, ""),
    }
}

/// `plus` is what a `+` stands for. Bytes that are not UTF-8 are refused, and not replaced.
fn decode<'a>(written: &'a str, plus: &str) -> Option<Cow<'a, str>> {
    if !written.bytes().any(|byte| matches!(byte, b'%' | b'+')) {
        return Some(written.into());
    }
    let spaced = written.replace('+', plus);
    if !spaced.contains('%') {
        return Some(spaced.into());
    }
    String::from_utf8(percent_decode_str(&spaced).collect()).ok().map(Cow::Owned)
}
