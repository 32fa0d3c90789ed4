//! What the compiler spends on programs of many routes, and what they spend at start-up.

mod programs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::measure::{cpu_seconds_of_children, in_turns, median, row, table, time};
use programs::{ROUTES_PER_MODULE, Stack, Types};

/// A generated crate.
struct Program {
    stack: Stack,
    types: Types,
    folder: PathBuf,
}

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target/programs")
}

impl Program {
    fn write(stack: Stack, types: Types, routes: usize) -> Result<Self> {
        let name = format!("{}-{}-{routes}", stack.name(), types.name());
        let folder = scratch().join(&name);
        fs::create_dir_all(folder.join("src"))?;
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{}",
            stack.dependencies()
        );
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::write(folder.join("src/main.rs"), stack.main(routes / ROUTES_PER_MODULE))?;
        for module in 0..routes / ROUTES_PER_MODULE {
            fs::write(
                folder.join(format!("src/module{module}.rs")),
                stack.module(types, module, 0),
            )?;
        }
        Ok(Self { stack, types, folder })
    }

    /// The output of a cargo command, and the CPU seconds that it took.
    fn cargo(&self, arguments: &[&str], target: &Path) -> Result<(String, f64)> {
        let before = cpu_seconds_of_children();
        let mut cargo = Command::new("cargo");
        let output = cargo
            .args(arguments)
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", target)
            .output()?;
        ensure!(
            output.status.success(),
            "{cargo:?} failed:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok((String::from_utf8(output.stdout)?, cpu_seconds_of_children() - before))
    }

    /// Saves the first module with this edit, and runs a cargo command.
    fn after_edit(&self, edit: usize, command: &str) -> f64 {
        fs::write(self.folder.join("src/module0.rs"), self.stack.module(self.types, 0, edit))
            .unwrap();
        self.cargo(&[command], &scratch().join("target")).unwrap().1
    }
}

pub fn rebuilds() -> Result<()> {
    [Types::OneWay, Types::TwoWay].into_iter().try_for_each(rebuilds_with)
}

fn rebuilds_with(types: Types) -> Result<()> {
    let stacks = [Stack::Callspec, Stack::Utoipa, Stack::Reflectapi, Stack::Derives];
    let programs = stacks.map(|stack| Program::write(stack, types, 200));
    let programs = programs.into_iter().collect::<Result<Vec<_>>>()?;
    let mut edit = 0;
    // The first round of each builds from nothing, and the median leaves it out.
    let builds: [f64; 3] = in_turns(6, |rival| {
        edit += 1;
        programs[rival].after_edit(edit, "build")
    });
    let checks: [f64; 4] = in_turns(12, |rival| programs[rival].after_edit(0, "check"));
    table(&format!("200 routes with {} types, CPU time", types.name()), "peer");
    for (work, seconds) in [
        ("debug build after editing one resolver", &builds[..]),
        ("`cargo check` after a touch", &checks),
    ] {
        for (stack, theirs) in stacks.iter().zip(seconds).skip(1) {
            row(
                &format!("{work}, beside the program {}", stack.name().replace('-', " ")),
                [seconds[0], *theirs],
            );
        }
    }
    Ok(())
}

pub fn start_up() -> Result<()> {
    println!("\n| routes, release build | both documents | `mount` |\n|---|--:|--:|");
    for routes in [50, 500, 1000] {
        let program = Program::write(Stack::Callspec, Types::OneWay, routes)?;
        let run = |_| -> Result<Vec<f64>> {
            let (output, _) = program.cargo(&["run", "--release"], &scratch().join("target"))?;
            output.lines().map(|line| Ok(line.parse()?)).collect()
        };
        let runs = (0..9).map(run).collect::<Result<Vec<_>>>()?;
        let [documents, mount] =
            [0, 1].map(|part| time(median(runs.iter().map(|run| run[part]).collect())));
        println!("| {routes} | {documents} | {mount} |");
    }
    Ok(())
}

pub fn cold() -> Result<()> {
    println!("\n| cold debug build, 10 routes | CPU time | crates |\n|---|--:|--:|");
    for stack in [Stack::Callspec, Stack::Utoipa, Stack::Reflectapi] {
        let (program, target) =
            (Program::write(stack, Types::OneWay, ROUTES_PER_MODULE)?, scratch().join("cold"));
        let (tree, _) =
            program.cargo(&["tree", "--edges=normal,build", "--prefix=none"], &target)?;
        let crates: std::collections::HashSet<_> =
            tree.lines().skip(1).map(|line| line.trim_end_matches(" (*)")).collect();
        let (_, seconds) = program.cargo(&["build"], &target)?;
        fs::remove_dir_all(&target).context("cannot clear the cold build")?;
        println!("| {} | {} | {} |", stack.name().replace('-', " "), time(seconds), crates.len());
    }
    Ok(())
}
