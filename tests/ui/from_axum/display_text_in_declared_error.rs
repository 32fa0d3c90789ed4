callspec::define_errors! {
    pub enum CartError {
        #[error("the cart is empty")] // <-
        Empty,
        #[error("the cart is full")]
        Full,
    }
}

fn main() {}

// fix: #[error("the cart is empty")] => /** The cart is empty. */
// fix: #[error("the cart is full")] => /** The cart is full. */
