//! The `callspec` command: clients from a contract, and the diff of two contracts.

mod contract;
mod diff;
mod generate;
mod nominal;
mod output;
mod print;
mod python;
mod rust;
mod source;
mod typescript;

use std::io::{self, Write as _};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::generate::Generate;
use crate::source::Loader;

/// Generates a TypeScript, Python or Rust client from callspec.json.
#[derive(Debug, Parser)]
#[command(
    name = "callspec",
    version,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    after_help = "Exits with 1 if --check finds a stale file, and with 2 on an error."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    generate: Option<Generate>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Lists the changes between two contracts, as breaking or safe for existing clients.
    #[command(after_help = "Exits with 1 on a breaking change, and with 2 on an error.")]
    Diff(Diff),
}

#[derive(Debug, Args)]
struct Diff {
    /// The contract that existing clients were built from: a file, a folder or a URL
    old: String,
    /// The contract that replaces it
    new: String,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// A header to send to each URL, as "Name: value"; may be repeated
    #[arg(short = 'H', long = "header", value_name = "HEADER")]
    headers: Vec<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    Text,
    Json,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match (cli.command, cli.generate) {
        (Some(Command::Diff(diff)), _) => diff.run(),
        (None, Some(generate)) => generate.run(),
        (None, None) => unreachable!("clap requires a source where there is no subcommand"),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

impl Diff {
    fn run(self) -> Result<ExitCode> {
        let loader = Loader::new(&self.headers)?;
        let report = diff::compare(&loader.load(&self.old)?, &loader.load(&self.new)?);
        let text = match self.format {
            Format::Text => report.to_string(),
            Format::Json => serde_json::to_string_pretty(&report)?,
        };
        match writeln!(io::stdout(), "{text}") {
            // A reader that has seen enough, as `head` has, does not change the verdict.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ if report.is_breaking() => Ok(ExitCode::FAILURE),
            _ => Ok(ExitCode::SUCCESS),
        }
    }
}
