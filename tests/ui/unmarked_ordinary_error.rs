use callspec::route;

#[route(auth = none)]
async fn motd() -> Result<String, _> {
    Ok(std::fs::read_to_string("motd")?) // <-
}

fn main() {}

// fix: auth = none => auth = none, internal(std::io::Error)
