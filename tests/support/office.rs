//! An API that uses every part of a call.

use axum::Router;
use callspec::{Options, Spec, SpecError};

/// The routes are under `/office`.
pub fn router() -> Result<Router, SpecError> {
    Spec::new("Office", "1.0.0").mount("/office", (), Options::default())
}
