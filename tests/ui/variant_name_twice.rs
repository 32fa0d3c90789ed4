use callspec::route;

mod billing {
    callspec::define_errors! { pub enum Error { Declined } }
}

mod shipping {
    callspec::define_errors! { pub enum Error { NoRoute } }
}

#[route(auth = none, errors(billing::Error, shipping::Error))] // <-
async fn buy() -> Result<(), _> {
    Ok(())
}

fn main() {}

// fix: shipping::Error) => shipping::Error as Shipping)
