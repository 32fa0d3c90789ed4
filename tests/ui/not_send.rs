use std::rc::Rc;

use callspec::route;

#[route(auth = none)]
async fn count() -> Result<u8, _> { // <-
    let count = Rc::new(1);
    std::future::ready(()).await;
    Ok(*count)
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(CountRoute).mount("/v1", (), Default::default());
}

// fix: Rc::new => std::sync::Arc::new
