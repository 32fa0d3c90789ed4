//! The `shop` command.

use std::path::PathBuf;

use anyhow::Context;
use clap::Parser;
use shop::service::Shop;
use shop::storage::Storage;
use shop::{admin, host};

/// A small shop on callspec. Without a command, it serves its API.
#[derive(Parser)]
struct Arguments {
    /// The SQLite file, which is created and stocked if it is new
    #[arg(long, env = "SHOP_DB", default_value = "shop.db", global = true)]
    db: PathBuf,
    #[command(flatten)]
    settings: host::Settings,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Look after the shop, without HTTP
    #[command(subcommand)]
    Admin(admin::Command),
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Arguments { db, settings, command } = Arguments::parse();
    let shop =
        Shop::new(Storage::open(&db).with_context(|| format!("cannot open {}", db.display()))?);
    match command {
        None => host::serve(shop, settings).await,
        Some(Command::Admin(command)) => {
            admin::run(&shop, command).await.map(|done| println!("{done}"))
        }
    }
}
