//! The runtime's imports point one way.

use std::fs;
use std::path::Path;

/// From the bottom up. A module may use only those before it.
const MODULES: [&str; 24] = [
    "features",
    "code",
    "text",
    "json",
    "model",
    "types",
    "schema",
    "failure",
    "document",
    "client",
    "route",
    "api",
    "input",
    "pipeline",
    "documents",
    "openapi",
    "http",
    "mcp",
    "explorer",
    "test_client",
    "spec",
    "options",
    "mount",
    "manual",
];

/// `callspec::client::TestClient` is exported beside the client that it stands in for.
const EXPORTED_FROM_BELOW: (&str, &str) = ("client", "test_client");

/// The code of a file or a folder, without its comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = if path.extension().unwrap() == "rs" {
        fs::read_to_string(path).unwrap()
    } else {
        String::new()
    };
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The first name of each path from `crate`. In a macro, `$crate` is how a user's code names us.
fn uses(code: &str) -> Vec<&str> {
    let first_name =
        |path: &'_ str| path.trim_start().find(|c: char| c != '_' && !c.is_alphanumeric());
    let mut names = Vec::new();
    for (start, found) in
        code.match_indices("crate::").filter(|(start, _)| !code[..*start].ends_with('$'))
    {
        let rest = &code[start + found.len()..];
        let paths = match rest.strip_prefix('{') {
            Some(list) => list[..list.find(';').unwrap()].split(',').collect(),
            None => vec![rest],
        };
        names.extend(
            paths.into_iter().map(|path| {
                &path.trim_start()[..first_name(path).unwrap_or(path.trim_start().len())]
            }),
        );
    }
    // Exported macros live at the root, wherever they are written.
    names.retain(|name| !name.is_empty() && !name.starts_with("__"));
    names
}

/// The names in `code` that are not modules below `module`.
fn upward<'a>(module: &str, code: &'a str) -> Vec<&'a str> {
    let rank = MODULES
        .iter()
        .position(|name| *name == module)
        .unwrap_or_else(|| panic!("{module} has no layer"));
    let mut names = uses(code);
    names.retain(|name| !MODULES[..=rank].contains(name) && (module, *name) != EXPORTED_FROM_BELOW);
    names
}

#[test]
fn no_import_points_up() {
    let mut found = Vec::new();
    for entry in fs::read_dir("../callspec-runtime/src").unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module != "lib" {
            found.extend(
                upward(module, &code(&path)).iter().map(|name| format!("{module} uses {name}")),
            );
        }
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn an_import_that_points_up_is_found() {
    let code = "use crate::{code, http::Edge}; use crate::Options; fn f() { crate::mcp::x(crate::json::y) }";
    assert_eq!(upward("pipeline", code), ["http", "Options", "mcp"]);
}
