use callspec::route;

#[route(auth = none)]
fn ping() -> Result<(), std::io::Error> { // <-
    Ok(())
}

fn main() {}

// fix: std::io::Error> => _>
// fix: auth = none => auth = none, internal(std::io::Error)
