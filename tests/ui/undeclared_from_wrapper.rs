use axum::extract::State;
use callspec::{Around, Call, Reply, route};

callspec::define_errors! {
    pub struct Frozen;
}

struct Freeze;

impl Around<u8> for Freeze {
    type Rejection = Frozen;

    async fn around(_: Call<'_>, _: &u8) -> Result<Reply, Frozen> {
        Err(Frozen)
    }
}

#[route(auth = none, around(Freeze))] // <-
async fn pay(_: State<u8>) -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(PayRoute);
    _ = spec.mount("/v1", 0_u8, Default::default()).unwrap();
}

// fix: around(Freeze) => around(Freeze), errors(Frozen)
