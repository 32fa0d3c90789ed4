//! The paths of routes, and their clashes.

use std::collections::HashMap;

use super::Problems;
use crate::route::RouteDef;

/// A path without the names of its parameters: `/projects/{}`. Routers tell paths apart by this.
pub(crate) fn pattern(path: &str) -> String {
    let segments =
        path.split('/').map(|segment| if is_parameter(segment) { "{}" } else { segment });
    segments.collect::<Vec<_>>().join("/")
}

/// How many parameters a path starts with.
pub(crate) fn leading_parameters(path: &str) -> usize {
    path.split('/').skip(1).take_while(|segment| is_parameter(segment)).count()
}

fn is_parameter(segment: &str) -> bool {
    segment.starts_with('{') && !segment.starts_with("{*")
}

/// Refuses a REST path that another route has too, or that is a route's own `POST /{name}`.
pub(super) fn check_rest(defs: &[&RouteDef], problems: &mut Problems) {
    let mut taken: HashMap<(String, &str), &str> =
        defs.iter().map(|def| ((format!("/{}", def.name), "POST"), def.function)).collect();
    let mut spellings = HashMap::new();
    for (function, rest) in defs.iter().filter_map(|def| Some((def.function, def.rest?))) {
        let (method, path) = (rest.method, rest.path);
        let (first, spelling) = *spellings.entry(pattern(path)).or_insert((function, path));
        match taken.insert((pattern(path), method), function) {
            Some(other) if other == function => problems.0.push(format!(
                "`{function}` is at `{method} {path}` already: remove that path, or the second copy of the route"
            )),
            Some(other) => problems.0.push(format!(
                "`{other}` and `{function}` are both at `{method} {path}`: give one of them another path"
            )),
            None if spelling != path => problems.0.push(format!(
                "`{first}` at `{spelling}` and `{function}` at `{path}` share a path: \
                 give its parameters the same names"
            )),
            None => {}
        }
    }
}

/// Slashes at either end are a matter of taste, and make no difference.
pub(super) fn check_base(base: &str, problems: &mut Problems) -> String {
    let path = base.trim_matches('/');
    if path.is_empty() {
        return String::new();
    }
    if !is_plain_path(path) {
        problems.0.push(format!(
            "the base path {base:?} is not a plain path such as \"/v1\": for a parameter, `nest` the router under it"
        ));
    }
    format!("/{path}")
}

/// Whether a path, with no slash at either end, means only itself to both a router and a browser.
pub(crate) fn is_plain_path(path: &str) -> bool {
    path.split('/').all(|segment| {
        segment.contains(|c| c != '.')
            && segment.chars().all(|c| c.is_ascii_alphanumeric() || "-._~@".contains(c))
    })
}
