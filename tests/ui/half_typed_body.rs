use callspec::route;

#[route(auth = none)]
async fn length(input: String) -> Result<usize, _> {
    input.
} // <-

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(LengthRoute).mount("/v1", (), Default::default());
}

// fix: input. => Ok(input.len())
