//! Runs the sections that are named, or all of them.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use benchmarks::sections::{builds, features, growth, in_process, loopback, surfaces};

type Section = fn() -> Result<()>;

const SECTIONS: &[(&str, Section)] = &[
    ("calls", in_process::calls),
    ("varied", in_process::varied),
    ("features", features::features),
    ("growth", growth::growth),
    ("loopback", loopback::cpu),
    ("client", surfaces::client),
    ("mcp", surfaces::mcp),
    ("rebuilds", builds::rebuilds),
    ("start-up", builds::start_up),
    ("cold", builds::cold),
];

fn main() -> Result<()> {
    // A plain `reqwest::Client` wants one, though nothing here is sent over TLS.
    ensure!(rustls_graviola::default_provider().install_default().is_ok());
    if let Ok(server) = std::env::var(loopback::SERVE) {
        return loopback::serve(&server);
    }
    let asked: Vec<String> = std::env::args().skip(1).collect();
    let all = || SECTIONS.iter().map(|(name, _)| name.to_string()).collect::<Vec<_>>();
    if let [one] = &asked[..] {
        let section = SECTIONS.iter().find(|(name, _)| name == one);
        return section.with_context(|| format!("the sections are {}", all().join(", ")))?.1();
    }
    // A process each, as one that has had a log subscriber stays a little slower.
    for name in if asked.is_empty() { all() } else { asked } {
        ensure!(
            Command::new(std::env::current_exe()?).arg(&name).status()?.success(),
            "{name} failed"
        );
    }
    Ok(())
}
