//! The command that writes a client.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow, ensure};
use clap::Args;

use crate::contract::Contract;
use crate::source::{self, Loader};
use crate::{output, python, rust, typescript};

#[derive(Debug, Args)]
pub struct Generate {
    /// A callspec.json, a folder that holds one, or the URL of a mount or of the file
    source: String,
    /// The file to write: .ts, .py or .rs, which picks the language
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The name of the client's class in TypeScript or Python [default: ApiClient]
    #[arg(long, value_name = "NAME")]
    class_name: Option<String>,
    /// Also write option factories for TanStack Query to this TypeScript file
    #[arg(long, value_name = "FILE")]
    tanstack_query: Option<PathBuf>,
    /// A header to send to a URL, as "Name: value"; may be repeated
    #[arg(short = 'H', long = "header", value_name = "HEADER")]
    headers: Vec<String>,
    /// Write nothing, and fail if a file is missing or stale
    #[arg(long)]
    check: bool,
}

impl Generate {
    pub fn run(self) -> Result<ExitCode> {
        let contract = Loader::new(&self.headers)?.load(&self.source)?;
        let files = self.files(&contract)?;
        for (path, _) in &files {
            let file = path.display();
            ensure!(
                !source::is_at(&self.source, path),
                "{file} is the source; write to another file"
            );
        }
        for (place, keyword) in &contract.types.unsupported {
            eprintln!("warning: at `{place}`: `{keyword}` is left for the server to check");
        }
        for (name, route) in &contract.skipped {
            let (name, kind) = (name.escape_debug(), &route.entry["kind"]);
            eprintln!("warning: `{name}` is left out: its kind, {kind}, needs a newer callspec");
        }
        let mut outcome = ExitCode::SUCCESS;
        for (path, text) in files.iter().filter(|(path, text)| !output::holds(path, text)) {
            let file = path.display();
            if self.check {
                let state = if path.exists() { "stale" } else { "missing" };
                eprintln!("{file} is {state}; run this command without --check to write it");
                outcome = ExitCode::FAILURE;
            } else {
                output::replace(path, text).with_context(|| format!("cannot write {file}"))?;
            }
        }
        Ok(outcome)
    }

    /// Each file to write, with its text.
    fn files(&self, contract: &Contract) -> Result<Vec<(&Path, String)>> {
        let class = self.class_name.as_deref().unwrap_or("ApiClient");
        let client = match self.output.extension().and_then(|extension| extension.to_str()) {
            Some("py") => python::generate(contract, class)?,
            Some("rs") => {
                ensure!(self.class_name.is_none(), "a Rust client has no class; drop --class-name");
                rust::generate(contract)
            }
            _ => return self.typescript(contract, class),
        };
        ensure!(self.tanstack_query.is_none(), "--tanstack-query needs a TypeScript --output");
        Ok(vec![(&self.output, client)])
    }

    fn typescript(&self, contract: &Contract, class: &str) -> Result<Vec<(&Path, String)>> {
        let class = class.parse().map_err(|why| anyhow!("invalid --class-name: {why}"))?;
        let mut files = vec![(&*self.output, typescript::generate(contract, &class))];
        if let Some(path) = &self.tanstack_query {
            let client = import_path(path, &self.output)?;
            files.push((path, typescript::generate_queries(contract, &class, &client)));
        }
        Ok(files)
    }
}

/// How one TypeScript file imports another: `src/data/queries.ts` has `../api.js` for `src/api.ts`.
fn import_path(from: &Path, to: &Path) -> Result<String> {
    let (from, to) = (steps(from)?, steps(to)?);
    ensure!(from != to, "--tanstack-query and --output must be two files");
    let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
    let up = match from.len().saturating_sub(shared + 1) {
        0 => "./".to_owned(),
        folders => "../".repeat(folders),
    };
    let path = up + &to[shared..].join("/");
    Ok(match path.strip_suffix("ts").or(path.strip_suffix("tsx")) {
        Some(stem) => format!("{stem}js"),
        None => path,
    })
}

/// The names along an absolute path, with each `..` taken. The file need not exist yet.
fn steps(path: &Path) -> Result<Vec<String>> {
    let mut steps = Vec::new();
    for step in &std::path::absolute(path)? {
        if step == ".." {
            steps.pop();
        } else {
            steps.push(step.to_string_lossy().into_owned());
        }
    }
    Ok(steps)
}
