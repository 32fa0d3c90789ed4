use callspec::route;

#[route(auth = none, name = "a/b")] // <-
fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {}

// fix: a/b => a.b
