use callspec::route;

#[route(auth = none)]
fn ping() -> Result<(), std::io::Error> { // <-
    Ok(())
}

fn main() {}
