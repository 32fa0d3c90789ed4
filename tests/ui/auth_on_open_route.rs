use callspec::{Auth, route};

struct User;

#[route(auth = none)]
async fn me(Auth(user): Auth<User>) -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(MeRoute).mount("/v1", (), Default::default());
}
