use callspec::route;

#[derive(Clone)]
pub struct Shop(u32);

impl Shop {
    #[route(auth = none)]
    pub async fn stock(&self, input: u32) -> Result<u32, _> { // <-
        Ok(self.0 + input)
    }
}

fn main() {}

// fix: impl Shop { => mod routes { use super::*;
// fix: &self => axum::extract::State(shop): axum::extract::State<Shop>
// fix: self.0 => shop.0
