//! Commands for the shopkeeper. They call the service with no HTTP in between, so they see its
//! failures as they are, with their causes.

use std::io;

use anyhow::{Context, ensure};

use crate::model::AuditEntry;
use crate::service::Shop;

/// What the shopkeeper can do.
#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Create an account, with the first line of standard input as its password
    AddUser {
        /// The account's email
        email: String,
    },
    /// Make an account a shopkeeper's, which may upload photos
    Promote {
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
    /// Show who changed what through the API, newest first
    Audit {
        /// How many entries to show
        #[arg(long, default_value_t = 50)]
        limit: u32,
    },
}

/// Runs one command, and says what it did.
pub async fn run(shop: &Shop, command: Command) -> anyhow::Result<String> {
    match command {
        Command::AddUser { email } => {
            let password = io::stdin().lines().next().transpose()?.unwrap_or_default();
            ensure!(!password.is_empty(), "give the password as the first line of standard input");
            let user = shop.sign_up(&email, password).await?;
            Ok(format!("{} is user {}", user.email, user.id))
        }
        Command::Promote { email } => {
            let user =
                shop.promote(&email).await?.with_context(|| format!("{email} has no account"))?;
            Ok(format!("{} is a shopkeeper", user.email))
        }
        Command::Restock { product, quantity } => {
            let product = shop
                .restock(product, quantity)
                .await?
                .with_context(|| format!("there is no product {product}"))?;
            Ok(format!("{}: {} in stock", product.name, product.stock))
        }
        Command::Audit { limit } => {
            let log = shop.audit_log(limit).await?;
            Ok(Vec::from_iter(log.into_iter().map(audit_line)).join("\n"))
        }
    }
}

fn audit_line((time, entry): (String, AuditEntry)) -> String {
    let AuditEntry { user_id, surface, action, input, outcome } = entry;
    let who = user_id.map_or("a visitor".into(), |id| format!("user {id}"));
    format!("{time}  {who} by {surface}: {action} {input} {outcome}")
}
