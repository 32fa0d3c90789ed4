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
}

/// The texts that a request has for each of a reader's fields.
type Texts<'a> = Vec<Vec<Cow<'a, str>>>;

impl RestReader {
    /// The error says what is wrong with the input's type.
    pub(in crate::pipeline) fn new(rest: Rest, route: &ApiRoute) -> Result<Self, String> {
        let (types, root) = crate::pipeline::pending::model(&route.input)?;
        let parameters = route.parameters.iter().filter(|field| field.place != Place::Header);
        let fields = parameters.map(|parameter| TextField::new(parameter, &root, &types));
        Ok(Self { rest, fields: fields.collect::<Result<_, _>>()? })
    }

    /// Makes one JSON object of the body and of all that came in `uri`.
    pub(in crate::pipeline) fn complete(&self, uri: &Uri, mut received: Received) -> Received {
        let (mut texts, mut object) = (vec![Vec::new(); self.fields.len()], ObjectText::new());
        self.read_path(uri.path(), &mut texts, &mut received);
        self.read_query(uri.query().unwrap_or_default(), &mut texts, &mut object, &mut received);
        if self.fields.is_empty() && !self.rest.has_query() {
            return received;
        }
        for (field, texts) in self.fields.iter().zip(&texts) {
            field.write(texts, &mut object, &mut received);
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
        for (segment, written) in self.rest.segments().rev().zip(path.rsplit('/')) {
            let Segment::Parameter(name) = segment else { continue };
            match (self.position(name), percent_decode_str(written).decode_utf8()) {
                (Some(index), Ok(text)) => texts[index].push(text),
                _ => faults.blame(name, NOT_UTF_8),
            }
        }
    }

    fn read_query<'a>(
        &self,
        query: &'a str,
        texts: &mut Texts<'a>,
        object: &mut ObjectText,
        faults: &mut Received,
    ) {
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let key = decode(key).unwrap_or(key.into());
            let Some(value) = decode(value) else {
                faults.blame(&key, NOT_UTF_8);
                continue;
            };
            match self.position(&key) {
                Some(index) if self.fields[index].place == Place::Query => texts[index].push(value),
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

/// As a form is decoded, except that bytes which are not UTF-8 are refused and not replaced.
fn decode(written: &str) -> Option<Cow<'_, str>> {
    if written.contains('+') {
        let spaced = written.replace('+', " ");
        Some(percent_decode_str(&spaced).decode_utf8().ok()?.into_owned().into())
    } else {
        percent_decode_str(written).decode_utf8().ok()
    }
}
