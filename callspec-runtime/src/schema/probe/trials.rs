//! Learning the errors that serde makes as it tries the variants of an untagged enum.
//!
//! On the way to `Text("a")`, the variant `Number(u8)` says "a string, where I expected u8". That loses
//! nothing. A hand-written `Deserialize` may refuse a value in much the same way, and so make a
//! flattened `Option` `None`. What tells them apart is that the first is about a value which the schema
//! rules out as well. So each place is offered such values, and its answers are noted as harmless.

use super::Probe;
use super::site::Site;
use crate::json::read::{Cause, Found};
use crate::model::Kind;

/// A value of each kind that a type can tell apart.
const VALUES: [&str; 7] = ["null", "true", "1", "0.5", r#""?""#, "[]", r#"{"?":null}"#];

impl Probe<'_> {
    /// `kind` is neither a union nor a name.
    pub(super) fn note_trials(&mut self, kind: &Kind, site: &Site) {
        let admitted: &[&str] = match kind {
            Kind::Any => &VALUES,
            Kind::Number(number) if number.integer => &["1"],
            Kind::Number(_) => &["1", "0.5"],
            Kind::String(_) => &[r#""?""#],
            Kind::Array(array) if array.size.min == 0 => &["[]"],
            _ => &[],
        };
        for value in VALUES.iter().filter(|value| !admitted.contains(value)) {
            let is_harmless = |cause: &Cause| match cause {
                // At the `null` of an `Option`, its type answers, and may have been given what it admits.
                Cause::Mismatch(expected, _) if *kind == Kind::Null => expected.starts_with("unit"),
                // These are the words of a type that takes strings or lists, so of another variant's.
                Cause::Mismatch(_, Found::Word | Found::Length) => {
                    matches!(kind, Kind::Literal(_) | Kind::Array(_) | Kind::Object(_))
                }
                cause => matches!(cause, Cause::Mismatch(..)),
            };
            self.lessons
                .trials
                .extend(site.offer(self.read, value).errors.into_iter().filter(is_harmless));
        }
    }
}
