//! The `callspec` command: clients from a contract, and the diff of two contracts.

mod contract;
mod diff;
mod output;
mod print;
mod python;
mod rust;
mod source;
mod typescript;

use std::io::{self, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::contract::Contract;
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
struct Generate {
    /// A callspec.json, a folder that holds one, or the URL of a mount or of the file
    source: String,
    /// The file to write: .ts, .py or .rs, which picks the language
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The name of the client's class in TypeScript or Python [default: ApiClient]
    #[arg(long, value_name = "NAME")]
    class_name: Option<String>,
    /// A header to send to a URL, as "Name: value"; may be repeated
    #[arg(short = 'H', long = "header", value_name = "HEADER")]
    headers: Vec<String>,
    /// Write nothing, and fail if the file is missing or stale
    #[arg(long)]
    check: bool,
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

impl Generate {
    fn run(self) -> Result<ExitCode> {
        let file = self.output.display();
        let contract = Loader::new(&self.headers)?.load(&self.source)?;
        ensure!(
            !source::is_at(&self.source, &self.output),
            "{file} is the source; give --output another file"
        );
        for (place, keyword) in &contract.types.unsupported {
            eprintln!("warning: at `{place}`: `{keyword}` is left for the server to check");
        }
        for (name, route) in &contract.skipped {
            let (name, kind) = (name.escape_debug(), &route.entry["kind"]);
            eprintln!("warning: `{name}` is left out: its kind, {kind}, needs a newer callspec");
        }
        let client = self.client(&contract)?;
        if output::holds(&self.output, &client) {
            return Ok(ExitCode::SUCCESS);
        }
        if self.check {
            let state = if self.output.exists() { "stale" } else { "missing" };
            eprintln!("{file} is {state}; run this command without --check to write it");
            return Ok(ExitCode::FAILURE);
        }
        output::replace(&self.output, &client).with_context(|| format!("cannot write {file}"))?;
        Ok(ExitCode::SUCCESS)
    }

    fn client(&self, contract: &Contract) -> Result<String> {
        let class = self.class_name.as_deref().unwrap_or("ApiClient");
        match self.output.extension().and_then(|extension| extension.to_str()) {
            Some("py") => python::generate(contract, class),
            Some("rs") => {
                ensure!(self.class_name.is_none(), "a Rust client has no class; drop --class-name");
                rust::generate(contract)
            }
            _ => {
                let class = class.parse().map_err(|why| anyhow!("invalid --class-name: {why}"))?;
                Ok(typescript::generate(contract, &class))
            }
        }
    }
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
