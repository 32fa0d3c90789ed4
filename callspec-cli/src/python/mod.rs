//! The Python client.

use anyhow::{Result, bail};

use crate::contract::Contract;

pub fn generate(_contract: &Contract, _class_name: &str) -> Result<String> {
    bail!("this version cannot generate Python")
}
