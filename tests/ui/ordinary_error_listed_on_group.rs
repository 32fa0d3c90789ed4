use callspec::{group, route};

#[group(auth = none, errors(std::io::Error))] // <-
mod files {
    use super::*;

    #[route]
    pub fn read() -> Result<(), _> {
        Ok(())
    }

    #[route]
    pub fn write() -> Result<(), _> {
        Ok(())
    }
}

fn main() {}

// fix: errors( => internal(
