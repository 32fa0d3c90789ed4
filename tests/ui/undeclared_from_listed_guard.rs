use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use callspec::{define_errors, route};

define_errors! {
    pub struct PlanExpired;
}

struct PaidPlan;

impl<S: Sync> FromRequestParts<S> for PaidPlan {
    type Rejection = PlanExpired;

    async fn from_request_parts(_: &mut Parts, _: &S) -> Result<Self, PlanExpired> {
        Err(PlanExpired)
    }
}

#[route(auth = none, guards(PaidPlan))] // <-
async fn export() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(ExportRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: guards(PaidPlan) => guards(PaidPlan), errors(PlanExpired)
