//! Changes to routes, errors and exports.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::report::Severity::{Breaking, Safe};
use super::report::{Change, Report, Severity};
use super::schemas::Comparer;
use crate::contract::{Contract, Error, Route};
use callspec::model::{Direction, Schema};

pub fn compare(old: &Contract, new: &Contract) -> Report {
    let comparer = Comparer::new(old, new);
    let mut diff = Diff { old, new, comparer, route: None, changes: Vec::new() };
    for (name, old, new) in by_name(&old.exports, &new.exports) {
        let path = format!("exports.{name}");
        match (old, new) {
            (Some(old), Some(new)) => diff.schemas(&path, Direction::Input, old, new),
            (Some(_), None) => diff.note(Safe, &path, "export removed"),
            (None, _) => diff.note(Safe, &path, "export added"),
        }
    }
    // No call carries an export. Where a route has the same type, the change shows there too.
    for change in &mut diff.changes {
        change.severity = Safe;
    }
    for (name, old_route, new_route) in by_name(&old.routes, &new.routes) {
        diff.route = Some(name);
        match (old_route, new_route) {
            _ if old.skipped.contains_key(name) => {}
            (Some(old), Some(new)) => diff.routes(old, new),
            (Some(_), None) if new.skipped.contains_key(name) => {
                diff.note(Breaking, "kind", "changed to a kind that this version does not know");
            }
            (Some(_), None) => diff.note(Breaking, "", "route removed"),
            (None, _) => diff.note(Safe, "", "route added"),
        }
    }
    for (name, old_route, new_route) in by_name(&old.skipped, &new.skipped) {
        diff.route = Some(name);
        match (old_route, new_route) {
            (None, _) if old.routes.contains_key(name) => {}
            (None, _) => diff.note(Safe, "", "route added"),
            (_, None) if !new.routes.contains_key(name) => diff.note(Breaking, "", "route removed"),
            _ if old_route == new_route => {}
            _ => diff.note(Breaking, "", "changed, and this version does not know its kind"),
        }
    }
    Report::new(diff.changes)
}

/// Every name in either map, with what each has for it.
pub fn by_name<'a, T>(
    old: &'a BTreeMap<String, T>,
    new: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = (&'a str, Option<&'a T>, Option<&'a T>)> {
    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    names.into_iter().map(|name| (name.as_str(), old.get(name), new.get(name)))
}

pub struct Diff<'a> {
    pub old: &'a Contract,
    pub new: &'a Contract,
    comparer: Comparer<'a>,
    route: Option<&'a str>,
    changes: Vec<Change>,
}

impl<'a> Diff<'a> {
    pub fn note(&mut self, severity: Severity, path: &str, message: impl Into<String>) {
        self.changes.push(Change {
            severity,
            route: self.route.map(str::to_owned),
            path: path.to_owned(),
            message: message.into(),
        });
    }

    pub fn schemas(&mut self, path: &str, direction: Direction, old: &'a Schema, new: &'a Schema) {
        for (path, finding) in self.comparer.compare(path, old, new) {
            self.note(finding.effect.severity(direction), &path, finding.message);
        }
    }

    fn routes(&mut self, old: &'a Route, new: &'a Route) {
        self.address(old, new);
        self.credentials(old, new);
        self.promises(old, new);
        self.headers(old, new);
        self.files(old, new);
        self.schemas("input", Direction::Input, &old.input, &new.input);
        if old.kind != new.kind {
            self.note(
                Breaking,
                "kind",
                format!("changed from {} to {}", json!(old.kind), json!(new.kind)),
            );
        } else {
            self.schemas("output", Direction::Output, &old.output, &new.output);
        }
        if let (Some(old), Some(new)) = (&old.events, &new.events) {
            self.schemas("events", Direction::Output, old, new);
        }
        for (code, old, new) in by_name(&old.errors, &new.errors) {
            let path = format!("errors.{code}");
            match (old, new) {
                (Some(old), Some(new)) => self.errors(&path, old, new),
                (None, _) if self.old.builtins.contains_key(code) => {
                    self.note(Safe, &path, "now has data of its own");
                }
                (Some(_), None) if self.new.builtins.contains_key(code) => {
                    self.note(Safe, &path, "no longer has data of its own");
                }
                (Some(_), None) => self.note(Safe, &path, "error code removed"),
                (None, _) => self.note(Breaking, &path, "error code added"),
            }
        }
    }

    fn errors(&mut self, path: &str, old: &'a Error, new: &'a Error) {
        if old.status != new.status {
            // Clients go by the code: the status is a hint for whatever stands in between.
            let message = format!("status changed from {} to {}", old.status, new.status);
            self.note(Safe, path, message);
        }
        let path = &format!("{path}.data");
        match (&old.data, &new.data) {
            (None, None) => {}
            (None, Some(_)) => self.note(Safe, path, "data added"),
            (Some(_), None) => {
                self.note(Severity::breaking_if(old.requires_data), path, "data removed");
            }
            (Some(old_data), Some(new_data)) => {
                match (old.requires_data, new.requires_data) {
                    (true, false) => self.note(Breaking, path, "now optional"),
                    (false, true) => self.note(Safe, path, "now required"),
                    _ => {}
                }
                self.schemas(path, Direction::Output, old_data, new_data);
            }
        }
    }
}
