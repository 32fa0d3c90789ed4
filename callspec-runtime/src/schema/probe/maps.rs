//! Probing the keys of an object that are not its fields.

use serde_json::{Value, json};

use super::objects::{Members, beside_tags};
use super::site::{Outcome, Site};
use super::{Origin, Probe, samples};
use crate::json::path::Step;
use crate::json::read::{Cause, is_integer_type};
use crate::model::{Kind, Object, SIGNED, UNSIGNED};
use crate::types::refusal_of_int_string;

/// The keywords in which the keys of a map are stated.
pub(in crate::schema) const OF_KEYS: [&str; 2] = ["propertyNames", "x-integer"];

impl<'a> Probe<'a> {
    pub(super) fn map(
        &mut self,
        object: &'a Object,
        site: &Site,
        origin: Origin,
        members: &Members<'a>,
    ) {
        if object.rest.is_none() && beside_tags(object).next().is_none() {
            return self.open_unless_struct(site, origin, members);
        }
        let Some(values) = object.stated_entries() else { return };
        let offer = |value: &str| self.offer_entry(site, members, "1", value);
        // A buffered key stays a string, so a type that wants an integer fails whatever the value.
        let wants_integer = |value: &str| {
            let outcome = offer(value);
            let is_lost = outcome.failure.is_some() || !site.is_untagged;
            is_lost && outcome.expected().any(is_integer_type)
        };
        let value = self.sample_or_null(values);
        if wants_integer(&value)
            && wants_integer("1")
            && offer(&value) != site.offer(self.read, &members.text())
        {
            self.unbufferable(site, "a map with integer keys", "`IntString` or `String` keys");
        }
        self.entries(object, site, origin, members);
    }

    /// States the keys of a map as far as its type shows them, and leads on to its values.
    pub(super) fn entries(
        &mut self,
        object: &'a Object,
        site: &Site,
        origin: Origin,
        members: &Members<'a>,
    ) {
        let Some(values) = object.stated_entries() else { return };
        let (value, mut key) = (self.sample_or_null(values), "1".to_owned());
        if object.fields.is_empty() {
            let refusal = |key: &str| self.refusal_of_key(site, members, key, &value);
            let wanted = object.keys.is_none().then(|| keys_wanted(&refusal("?")?)).flatten();
            let pattern = match (&wanted, object.keys.as_ref().map(|keys| &keys.kind)) {
                (Some((keys, _)), _) => keys["pattern"].as_str(),
                (_, Some(Kind::String(text))) => text.patterns.first().map(String::as_str),
                _ => None,
            };
            if let Some(format) = pattern.and_then(|pattern| integer_format(pattern, refusal)) {
                self.amend(origin, "x-integer", format.into());
            }
            if let Some((keys, sample)) = wanted {
                self.amend(origin, "propertyNames", keys);
                key = sample;
            }
        }
        let (before, after) = members.around(&key);
        let mut site = site.inside(Step::Key("*".into()), &before, Some(&after));
        site.is_buffered |= !object.fields.is_empty();
        self.pending.push_back((values, site, Origin::default()));
    }

    /// In an untagged enum, an error may be another variant's. An externally tagged one can have the
    /// same schema, but there the error has the way to the key.
    fn refusal_of_key(
        &self,
        site: &Site,
        members: &Members<'a>,
        key: &str,
        value: &str,
    ) -> Option<Cause> {
        let outcome = self.offer_entry(site, members, key, value);
        let is_sure =
            !(self.has_untagged && site.is_untagged) || outcome.key.as_deref() == Some(key);
        outcome.errors.into_iter().next().filter(|_| is_sure)
    }

    fn offer_entry(&self, site: &Site, members: &Members<'a>, key: &str, value: &str) -> Outcome {
        let (before, after) = members.around(key);
        site.offer(self.read, &[&before, value, &after].concat())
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

/// The type that keys of this pattern are read as: `uint16` if 256 is in its range and 65536 is not.
fn integer_format(pattern: &str, refusal: impl Fn(&str) -> Option<Cause>) -> Option<String> {
    let (name, sign_bits) = match pattern {
        UNSIGNED => ("uint", 0),
        SIGNED => ("int", 1),
        _ => return None,
    };
    let is_too_narrow = |bits: &i32| match refusal(&format!("{:.0}", 2_f64.powi(bits - sign_bits)))
    {
        Some(Cause::Refused(text)) => text == refusal_of_int_string(pattern),
        cause => cause == Some(Cause::OutOfRange),
    };
    [8, 16, 32, 64, 128].into_iter().find(is_too_narrow).map(|bits| format!("{name}{bits}"))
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
