//! Finding the flattened `Option`s of an object, and the fields that each needs.
//!
//! Given no field of `Cap { id, step }`, serde misses `id`, and makes the `Option` `None`. Given a
//! `step` of the wrong type, it fails on that first and never misses `id`. So `step` is in the group
//! of `id`. Half a group is then refused by the schema, through `dependentRequired`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::objects::Members;
use super::site::{Outcome, Site};
use super::{Origin, Probe, samples};
use crate::json::quoted;
use crate::model::{Field, Kind};

type Named<'a> = (&'a String, &'a Field);

impl<'a> Probe<'a> {
    /// `base` is the outcome of `members`. Gives the fields that serde buffers.
    pub(super) fn find_groups(
        &mut self,
        fields: Vec<Named<'a>>,
        site: &Site,
        origin: Origin,
        members: &Members<'a>,
        base: &Outcome,
    ) -> Vec<Named<'a>> {
        // What an earlier untagged variant misses is no sign of a group.
        let starts_group = |name: &&str| {
            fields.iter().any(|(own, field)| {
                own == name && !members.has(name) && (!site.is_untagged || self.looks_needed(field))
            })
        };
        let firsts: Vec<&str> = base.missed().filter(starts_group).collect();
        let obstacle = base.failure.as_ref().map(|failure| base.refusal().unwrap_or(failure));

        let (mut buffered, mut groups) = (Vec::new(), BTreeMap::<&str, Vec<Named<'a>>>::new());
        for (name, field) in fields {
            // A field that takes any value fails when it comes again.
            let misfit = samples::misfit(self.types, &field.schema);
            let (before, after) = members.around(name);
            let twice = format!("{before}{misfit},{}:{misfit}{after}", quoted(name));
            let outcome = site.offer(self.read, &twice);
            if outcome.key.as_ref() == Some(name) {
                continue;
            }
            buffered.push((name, field));
            let is_unknown = obstacle.is_some_and(|obstacle| outcome.errors.contains(obstacle));
            if field.required || members.has(name) || outcome.failure.is_some() && !is_unknown {
                continue;
            }
            self.lessons.droppable.insert(name.clone());
            if let Some(first) =
                firsts.iter().find(|first| outcome.missed().all(|it| it != **first))
            {
                groups.entry(first).or_default().push((name, field));
            } else if is_unknown && self.looks_needed(field) {
                self.unsound(site, name, "may be in a flattened `Option`, but the fields beside it refuse every sample that would show it: give them a `#[schemars(example = ..)]`, or");
            } else if !is_unknown && outcome.errors == base.errors && !firsts.is_empty() {
                self.unsound(site, name, "is flattened into a flattened `Option`: give one of the two a field of its own, or");
            }
        }

        for (first, group) in groups {
            let needed = self.needed(first, &group, site, members.clone());
            let others =
                |name: &str| Vec::from_iter(needed.iter().copied().filter(|it| *it != name));
            let needs = group.iter().map(|(name, _)| (name.as_str(), others(name)));
            let needs: Value = needs.filter(|(_, others)| !others.is_empty()).collect();
            if origin.number.is_none() {
                self.unsound(
                    site,
                    first,
                    "is in a flattened `Option` that has no schema of its own:",
                );
            } else if group.len() > 1 {
                self.amend(origin, "dependentRequired", needs);
            }
        }
        buffered
    }

    /// Adds the fields that serde misses, one by one, until the group is whole.
    fn needed(
        &self,
        first: &str,
        group: &[Named<'a>],
        site: &Site,
        mut members: Members<'a>,
    ) -> Vec<&'a str> {
        let mut needed = Vec::new();
        let mut next = group.iter().find(|(name, _)| *name == first);
        while let Some((name, field)) = next {
            needed.push(name.as_str());
            let newest = self.add(&mut members, name, field);
            let outcome = self.settle(site, &mut members, newest, |it| it.refusal().is_some());
            let rest = || group.iter().filter(|(name, _)| !members.has(name));
            next = rest().find(|(name, _)| outcome.missed().any(|missed| missed == *name));
            let has_passed = outcome.refusal().is_none() && outcome.missed().all(|it| it != *name);
            if next.is_none() && !has_passed {
                // No sample gets past this field, so the others are judged by their looks.
                needed.extend(
                    rest().filter(|(_, it)| self.looks_needed(it)).map(|(it, _)| it.as_str()),
                );
            }
        }
        needed.sort_unstable();
        needed
    }

    /// Whether a field shows no reason to be optional.
    fn looks_needed(&self, field: &Field) -> bool {
        let alternatives = self.types.alternatives(&field.schema);
        field.schema.notes.default.is_none() && alternatives.iter().all(|it| it.kind != Kind::Null)
    }

    fn unsound(&mut self, site: &Site, field: &str, why: &str) {
        self.lessons.problems.push(format!(
            "in {}, `{field}` {why} flatten an `AllOrNone<T>` in place of the `Option<T>`",
            site.name()
        ));
    }
}
