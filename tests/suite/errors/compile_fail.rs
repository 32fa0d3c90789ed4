//! Each file in `tests/ui` makes one mistake, and gets one error that says what to do.
//!
//! A file marks the line of its mistake with `// <-`. It ends with what the message tells its author to
//! do, as lines of the form `// fix: old text => new text`.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 2] = ["ui", "ui/from_axum"];

fn sources() -> Vec<(PathBuf, String)> {
    let entries = FOLDERS.into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension() == Some("rs".as_ref())).collect();
    paths.sort();
    assert!(paths.len() > 100);
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn each_mistake_gets_its_message() {
    let cases = trybuild::TestCases::new();
    for folder in FOLDERS {
        cases.compile_fail(format!("{folder}/*.rs"));
    }
}

/// This holds however the messages are regenerated.
#[test]
fn each_message_is_one_error_on_the_line_of_the_mistake() {
    for (path, source) in sources() {
        let marked = source.lines().position(|line| line.ends_with("// <-")).unwrap() + 1;
        let output = fs::read_to_string(path.with_extension("stderr")).unwrap();
        let headlines: Vec<_> = output
            .lines()
            .filter(|line| line.starts_with("error") || line.starts_with("warning"))
            .collect();
        assert!(
            matches!(headlines[..], [only] if only.starts_with("error")),
            "{path:?}: {headlines:?}"
        );
        let place = output.lines().find(|line| line.contains("-->")).unwrap();
        assert!(place.contains(&format!("{}:{marked}:", path.display())), "{path:?}: {place}");
    }
}

/// The fixed files are the modules of one program, which runs the `main` of each.
#[test]
fn each_fix_works_when_it_is_followed() {
    let (mut modules, mut calls) = (String::new(), String::new());
    for (path, source) in sources() {
        let (code, fixes) = source.split_once("// fix: ").unwrap_or_else(|| panic!("{path:?}"));
        let mut code = code.replace("fn main", "pub fn main");
        for fix in fixes.split("// fix: ") {
            let (old, new) = fix.split_once(" =>").unwrap();
            assert!(code.contains(old), "{path:?} has no {old:?}");
            code = code.replacen(old, new.trim(), 1);
        }
        let name = path.file_stem().unwrap().display();
        writeln!(modules, "mod {name} {{\n{code}}}").unwrap();
        writeln!(calls, "{name}::main();").unwrap();
    }
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fixed.rs");
    fs::write(&program, format!("#![allow(unused)]\n{modules}fn main() {{\n{calls}}}\n")).unwrap();
    trybuild::TestCases::new().pass(program);
}
