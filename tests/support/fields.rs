//! Inputs with the field types that real services use.

use axum::Router;
use callspec::{Options, Spec, SpecError};

/// The routes are under `/fields`.
pub fn router() -> Result<Router, SpecError> {
    Spec::new("Fields", "1.0.0").mount("/fields", (), Options::default())
}
