//! Probing the keys of an object that are not its fields.

use serde_json::{Value, json};

use super::objects::Members;
use super::site::Site;
use super::{Origin, Probe, samples};
use crate::json::path::Step;
use crate::json::read::{Cause, is_integer_type};
use crate::model::{Object, SIGNED, UNSIGNED};
use crate::types::refusal_of_int_string;

impl<'a> Probe<'a> {
    pub(super) fn map(
        &mut self,
        object: &'a Object,
        site: &Site,
        origin: Origin,
        members: &Members<'a>,
    ) {
        let Some(values) = object.rest.as_ref().filter(|values| !values.is_never()) else {
            let is_tag = |name: &String| object.tags().any(|(tag, _)| tag == name);
            if object.rest.is_none() && object.fields.keys().all(is_tag) {
                self.open_unless_struct(site, origin, members);
            }
            return;
        };
        let value = samples::sample(self.types, values, 0).unwrap_or_else(|| "null".into());
        let offer = |key: &str, value: &str| {
            let (before, after) = members.around(key);
            site.offer(self.read, &[&before, value, &after].concat())
        };
        // A buffered key stays a string, so a type that wants an integer fails whatever the value.
        let wants_integer = |value: &str| {
            let outcome = offer("1", value);
            let is_lost = outcome.failure.is_some() || !site.is_untagged;
            is_lost && outcome.expected().any(is_integer_type)
        };
        let is_unreadable = wants_integer(&value)
            && wants_integer("1")
            && offer("1", &value) != site.offer(self.read, &members.text());
        let is_plain_map = object.keys.is_none() && object.fields.is_empty() && !site.is_untagged;
        let wanted =
            is_plain_map.then(|| keys_wanted(offer("?", &value).errors.first()?)).flatten();

        let mut key = "1".to_owned();
        if is_unreadable {
            self.unbufferable(site, "a map with integer keys", "`IntString` or `String` keys");
        } else if let Some((keys, sample)) = wanted {
            self.amend(origin, "propertyNames", keys);
            key = sample;
        }
        let (before, after) = members.around(&key);
        let mut site = site.inside(Step::Key("*".into()), &before, Some(&after));
        site.is_buffered |= !object.fields.is_empty();
        self.pending.push_back((values, site, Origin::default()));
    }

    /// `{"type": "object"}` is an empty struct, or else a schema that was written by hand for a
    /// `Value` or a map, and that must not be closed.
    fn open_unless_struct(&mut self, site: &Site, origin: Origin, members: &Members<'a>) {
        let misfit = site.offer(self.read, "true");
        let takes_anything = misfit == site.offer(self.read, &members.text());
        let is_struct = || misfit.expected().any(|it| it.starts_with("struct "));
        let is_bare = members.text() == "{}";
        if is_bare && (takes_anything && !site.is_untagged || !origin.is_variant && !is_struct()) {
            self.amend(origin, "additionalProperties", true.into());
        }
    }
}

/// schemars says nothing of some types of keys, and their refusal of `?` does. Gives their schema,
/// and a key that fits it.
fn keys_wanted(refusal: &Cause) -> Option<(Value, String)> {
    match refusal {
        Cause::Mismatch(variants, _) => {
            let variants: Vec<String> = serde_json::from_str(variants).ok()?;
            Some((json!({ "enum": variants }), variants.first()?.clone()))
        }
        Cause::Refused(text) if text.starts_with("UUID parsing failed") => Some((
            json!({ "type": "string", "format": "uuid" }),
            samples::of_format("uuid")?.into(),
        )),
        Cause::Refused(text) => {
            let pattern =
                [UNSIGNED, SIGNED].into_iter().find(|it| text == refusal_of_int_string(it))?;
            Some((json!({ "type": "string", "pattern": pattern }), "1".into()))
        }
        _ => None,
    }
}
