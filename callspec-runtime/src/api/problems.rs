//! What is wrong with a spec.

use std::fmt;

use crate::route::RouteDef;

/// Everything that is wrong with a spec, so that one run shows it all.
#[derive(Default)]
pub(crate) struct Problems(pub(crate) Vec<String>);

impl Problems {
    pub(crate) fn in_route(&mut self, def: &RouteDef, part: &str, problem: &str) {
        self.0.push(format!("the {part} of `{}`: {problem}", def.function));
    }

    /// Notes the problem, if there is one, as one in this part of the route.
    pub(crate) fn keep<T>(
        &mut self,
        def: &RouteDef,
        part: &str,
        result: Result<T, String>,
    ) -> Option<T> {
        result.inspect_err(|problem| self.in_route(def, part, problem)).ok()
    }

    pub(crate) fn into_result(self) -> Result<(), SpecError> {
        if self.0.is_empty() { Ok(()) } else { Err(SpecError(self.0)) }
    }
}

/// Every reason why a [`Spec`](crate::Spec) cannot be mounted or described, each with its fix.
#[derive(Clone, PartialEq, Eq)]
pub struct SpecError(Vec<String>);

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the spec cannot be used:")?;
        self.0.iter().try_for_each(|problem| write!(f, "\n- {problem}"))
    }
}

/// The same as `Display`, because `?` in `main` and `unwrap` print this one.
impl fmt::Debug for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for SpecError {}
