use callspec::route;

#[route(auth = none, errors(callspec::err::NotFound))] // <-
fn find() -> Result<(), _> {
    Ok(())
}

fn main() {}

// fix: , errors(callspec::err::NotFound) =>
