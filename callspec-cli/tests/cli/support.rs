//! Running the command in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const SIGNUP: &str = include_str!("../../../tests/vectors/signup.callspec.json");

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl ToString) -> &Self {
        fs::write(self.path(name), text.to_string()).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        let output = Command::new(env!("CARGO_BIN_EXE_callspec"))
            .args(args)
            .current_dir(self.0.path())
            .env("NO_PROXY", "127.0.0.1")
            .output()
            .unwrap();
        Run {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn succeeded(&self) {
        assert_eq!(self.code, Some(0), "{self:#?}");
    }

    #[track_caller]
    pub fn failed(&self, code: i32, message: &str) {
        assert_eq!(self.code, Some(code), "{self:#?}");
        assert!(self.stderr.contains(message), "{self:#?}");
    }
}

/// A document whose routes have only what is given here, beyond what every route must have.
pub fn document(mut routes: Value) -> Value {
    for (name, route) in routes.as_object_mut().unwrap() {
        let defaults = [
            ("name", json!(name)),
            ("path", json!(format!("/{name}"))),
            ("method", json!("POST")),
            ("auth", json!("none")),
            ("input", closed(json!({}))),
            ("output", json!({"type": "null"})),
        ];
        for (key, value) in defaults {
            route.as_object_mut().unwrap().entry(key).or_insert(value);
        }
    }
    json!({"callspec": "2.0", "info": {"title": "Test", "version": "1"}, "routes": routes})
}

/// A struct as it is in a reply. A name that ends in `?` is optional.
pub fn open(fields: Value) -> Value {
    let mut schema = json!({"type": "object", "properties": {}, "required": []});
    for (name, field) in fields.as_object().unwrap() {
        schema["properties"][name.trim_end_matches('?')] = field.clone();
        if !name.ends_with('?') {
            schema["required"].as_array_mut().unwrap().push(json!(name));
        }
    }
    schema
}

/// A struct as it is in an input.
pub fn closed(fields: Value) -> Value {
    with(open(fields), json!({"additionalProperties": false}))
}

pub fn with(mut schema: Value, more: Value) -> Value {
    schema.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    schema
}

pub fn of_type(name: &str) -> Value {
    json!({"type": name})
}

/// The client for a document.
#[track_caller]
pub fn client(document: impl ToString) -> String {
    let folder = Folder::new();
    folder.write("callspec.json", document).run(&[".", "--output", "api.ts"]).succeeded();
    folder.read("api.ts")
}

/// Each change between two documents, as `{severity} {path}: {message}`.
#[track_caller]
pub fn changes(old: &Value, new: &Value) -> Vec<String> {
    let folder = Folder::new();
    folder.write("old.json", old).write("new.json", new);
    let run = folder.run(&["diff", "old.json", "new.json", "--format", "json"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:#?}"));
    assert_eq!(run.code, Some((report["breaking"] != 0).into()));
    let changes = report["changes"].as_array().unwrap().iter().map(|change| {
        let [severity, path, message] =
            ["severity", "path", "message"].map(|key| change[key].as_str().unwrap());
        format!("{severity} {path}: {message}")
    });
    changes.collect()
}
