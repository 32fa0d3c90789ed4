use callspec::route;

#[route(auth = none, tags = "a")] // <-
fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {}

// fix: tags = "a" => tags("a")
