//! Changes to how a route is called: where, by whom, and with which headers and files.

use std::collections::BTreeMap;

use callspec::document::{Auth, RestEntry, SchemeEntry, Scope};
use callspec::model::{Direction, Field, Kind, Types};

use super::report::Severity::{self, Breaking, Safe};
use super::routes::{Diff, by_name};
use crate::contract::Route;

impl<'a> Diff<'a> {
    pub fn address(&mut self, old: &Route, new: &Route) {
        if old.path != new.path {
            self.note(Breaking, "path", format!("moved from {} to {}", old.path, new.path));
        }
        let line = |rest: &RestEntry| format!("{} {}", rest.method, rest.path);
        match (&old.rest, &new.rest) {
            (None, None) => {}
            (None, Some(new)) => self.note(Safe, "rest", format!("{} added", line(new))),
            (Some(old), None) => self.note(Breaking, "rest", format!("{} removed", line(old))),
            (Some(old), Some(new)) => {
                if line(old) != line(new) {
                    self.note(
                        Breaking,
                        "rest",
                        format!("moved from {} to {}", line(old), line(new)),
                    );
                }
                if old.status != new.status {
                    let message = format!("status changed from {} to {}", old.status, new.status);
                    self.note(Breaking, "rest", message);
                }
            }
        }
        match (old.scope, new.scope) {
            (Scope::Public, Scope::Private) => self.note(Safe, "scope", "now private"),
            (Scope::Private, Scope::Public) => self.note(Safe, "scope", "now public"),
            _ => {}
        }
        match (old.mcp, new.mcp) {
            (true, false) => self.note(Breaking, "mcp", "no longer offered as a tool"),
            (false, true) => self.note(Safe, "mcp", "now offered as a tool"),
            _ => {}
        }
    }

    pub fn credentials(&mut self, old: &Route, new: &Route) {
        match (old.auth == Auth::None, new.auth == Auth::None) {
            (true, false) => return self.note(Breaking, "auth", "a token is now required"),
            (false, true) => {
                self.note(Safe, "auth", "a token is no longer required");
                if new.schemes.is_empty() {
                    return;
                }
            }
            (true, true) if self.old.is_format_2 || self.new.is_format_2 => return,
            _ => {}
        }
        let (kept_old, removed): (Vec<_>, Vec<_>) =
            old.schemes.iter().partition(|scheme| new.schemes.contains(scheme));
        let (kept_new, added): (Vec<_>, Vec<_>) =
            new.schemes.iter().partition(|scheme| old.schemes.contains(scheme));
        for scheme in removed {
            self.note(Breaking, "auth", format!("scheme {} removed", label(scheme)));
        }
        for scheme in added {
            self.note(Safe, "auth", format!("scheme {} added", label(scheme)));
        }
        // The first credential decides, and a browser sends its cookie beside any token.
        if kept_old != kept_new {
            self.note(Breaking, "auth", "the order of the schemes changed");
        }
    }

    /// Clients cache and repeat calls on the strength of these.
    pub fn promises(&mut self, old: &Route, new: &Route) {
        let repeatable = |route: &Route| route.idempotent || route.read_only;
        let (path, what, holds) =
            match (old.read_only != new.read_only, repeatable(old) != repeatable(new)) {
                (true, _) => ("readOnly", "read-only", Some(new.read_only)),
                (false, differs) => ("idempotent", "idempotent", differs.then(|| repeatable(new))),
            };
        match holds {
            Some(true) if !self.old.is_format_2 => self.note(Safe, path, format!("now {what}")),
            Some(false) if !self.new.is_format_2 => {
                self.note(Breaking, path, format!("no longer {what}"))
            }
            _ => {}
        }
        match (&old.deprecated, &new.deprecated) {
            (None, Some(_)) => self.note(Safe, "deprecated", "now deprecated"),
            (Some(_), None) => self.note(Safe, "deprecated", "no longer deprecated"),
            _ => {}
        }
    }

    pub fn headers(&mut self, old: &'a Route, new: &'a Route) {
        let (old, new) = (headers_of(old, &self.old.types), headers_of(new, &self.new.types));
        for (name, old, new) in by_name(old, new) {
            let path = format!("headers.{name}");
            match (old, new) {
                (Some(old), Some(new)) => {
                    self.requirement(&path, old.required, new.required);
                    self.schemas(&path, Direction::Input, &old.schema, &new.schema);
                }
                (None, Some(new)) => self.added(&path, "header", new.required),
                // Unlike a field, a header that the route does not know is ignored.
                (_, None) => self.note(Safe, &path, "header removed"),
            }
        }
    }

    pub fn files(&mut self, old: &Route, new: &Route) {
        for (name, old, new) in by_name(&old.files, &new.files) {
            let path = format!("files.{name}");
            match (old, new) {
                (Some(old), Some(new)) => {
                    self.requirement(&path, old.required, new.required);
                    match (old.multiple, new.multiple) {
                        (true, false) => self.note(Breaking, &path, "now takes only one file"),
                        (false, true) => self.note(Safe, &path, "now takes several files"),
                        _ => {}
                    }
                }
                (None, Some(new)) => self.added(&path, "file", new.required),
                (_, None) => self.note(Breaking, &path, "file removed"),
            }
        }
    }

    fn added(&mut self, path: &str, what: &str, is_required: bool) {
        let need = if is_required { "required" } else { "optional" };
        self.note(Severity::breaking_if(is_required), path, format!("{need} {what} added"));
    }

    fn requirement(&mut self, path: &str, old: bool, new: bool) {
        match (old, new) {
            (false, true) => self.note(Breaking, path, "now required"),
            (true, false) => self.note(Safe, path, "now optional"),
            _ => {}
        }
    }
}

fn headers_of<'a>(route: &'a Route, types: &'a Types) -> &'a BTreeMap<String, Field> {
    static NONE: BTreeMap<String, Field> = BTreeMap::new();
    match route.headers.as_ref().map(|schema| &types.resolve(schema).kind) {
        Some(Kind::Object(object)) => &object.fields,
        _ => &NONE,
    }
}

fn label(scheme: &SchemeEntry) -> String {
    match scheme {
        SchemeEntry::Header { name } => format!("header `{name}`"),
        SchemeEntry::Cookie { name } => format!("cookie `{name}`"),
        _ => "bearer".to_owned(),
    }
}
