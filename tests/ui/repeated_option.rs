use callspec::route;

#[route(auth = none, tags("a"), tags("b"))] // <-
fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {}

// fix: "a"), tags( => "a",
