//! What a route must keep that only its types or constants can show, so that no macro can check it.

use std::collections::HashSet;

use http::HeaderName;

use super::{ApiRoute, Place, Problems};
use crate::route::{Access, Scheme};

pub(super) fn check(route: &ApiRoute, problems: &mut Problems) {
    problems.keep(route.def, "schemes", schemes(route));
    problems.keep(route.def, "headers", headers(route));
    problems.keep(route.def, "output", no_content(route));
}

fn schemes(route: &ApiRoute) -> Result<(), String> {
    if route.def.access != Access::Open && route.def.schemes.is_empty() {
        return Err("`SCHEMES` is empty, so nobody could call: list one".to_owned());
    }
    for scheme in route.def.schemes {
        // A cookie's name has the characters of a header's.
        if let Scheme::Header(name) | Scheme::Cookie(name) = scheme
            && name.parse::<HeaderName>().is_err()
        {
            return Err(format!("{scheme:?} has no usable name: take letters, digits and `-_.`"));
        }
    }
    Ok(())
}

/// The documents can say only one thing about a header.
fn headers(route: &ApiRoute) -> Result<(), String> {
    let mut seen = HashSet::new();
    let mut headers = route.parameters_in(Place::Header);
    match headers.find(|field| !seen.insert(field.name.to_ascii_lowercase())) {
        Some(field) => Err(format!("`{}` is a field twice: keep it in one type", field.name)),
        None => Ok(()),
    }
}

fn no_content(route: &ApiRoute) -> Result<(), String> {
    if route.def.rest.is_some_and(|rest| rest.status == 204) && route.output.root["type"] != "null"
    {
        return Err("`status = 204` has no body to send it in: return `()`, or use 200".to_owned());
    }
    Ok(())
}
