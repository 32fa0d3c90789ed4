//! Commands for the shopkeeper. They call the service with no HTTP in between, so they see its
//! failures as they are.

use std::io;

use anyhow::{Context, bail, ensure};

use crate::service::{Shop, SignUpFailure, UserExists};
use crate::storage::StorageError;

/// What the shopkeeper can do.
#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Create an account, with the first line of standard input as its password
    AddUser {
        /// The account's email
        email: String,
    },
    /// Add to a product's stock
    Restock {
        /// The product's id
        product: u32,
        /// How many have arrived
        quantity: u16,
    },
}

/// Runs one command, and says what it did.
pub async fn run(shop: &Shop, command: Command) -> anyhow::Result<String> {
    match command {
        Command::AddUser { email } => {
            let password = io::stdin().lines().next().transpose()?.unwrap_or_default();
            ensure!(!password.is_empty(), "give the password as the first line of standard input");
            add_user(shop, &email, password).await
        }
        Command::Restock { product, quantity } => {
            let product = shop
                .restock(product, quantity)
                .await?
                .with_context(|| format!("there is no product {product}"))?;
            Ok(format!("{}: {} in stock", product.name, product.stock))
        }
    }
}

async fn add_user(shop: &Shop, email: &str, password: String) -> anyhow::Result<String> {
    match shop.sign_up(email, password).await {
        Ok(user) => Ok(format!("{} is user {}", user.email, user.id)),
        Err(SignUpFailure::UserExists(UserExists { email })) => {
            bail!("{email} already has an account")
        }
        Err(SignUpFailure::Internal(error)) => match error.downcast_ref() {
            Some(StorageError::Database(cause)) => bail!("SQLite refused: {cause}"),
            _ => bail!("{error:#}"),
        },
        Err(other) => Err(other.into()),
    }
}
