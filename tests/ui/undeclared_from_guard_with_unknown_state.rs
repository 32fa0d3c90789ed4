use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use callspec::{define_errors, route};

define_errors! {
    pub struct PlanExpired;
}

struct PaidPlan;

impl FromRequestParts<u8> for PaidPlan {
    type Rejection = PlanExpired;

    async fn from_request_parts(_: &mut Parts, _: &u8) -> Result<Self, PlanExpired> {
        Err(PlanExpired)
    }
}

#[route(auth = none)]
async fn export(_: PaidPlan) -> Result<(), _> {
    Ok(())
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(ExportRoute).mount("/v1", 0_u8, Default::default()); // <-
}

// fix: auth = none => auth = none, errors(PlanExpired)
