//! The Rust client.

use anyhow::{Result, bail};

use crate::contract::Contract;

pub fn generate(_contract: &Contract) -> Result<String> {
    bail!("this version cannot generate Rust")
}
