//! Crates outside the checkout, which get callspec as users would and choose their own features.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use serde_json::json;
use support::http::Connection;
use support::process::Server;
use support::readme;
use tempfile::TempDir;

const BY_PATH: &str = concat!("path = '", env!("CARGO_MANIFEST_DIR"), "/../callspec-runtime'");

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// All these crates share their compiled dependencies.
fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside")
}

fn attempt(folder: &Path, program: &str, arguments: &[&str]) -> Result<String, String> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", target())
        .env("CARGO_PROFILE_DEV_DEBUG", "false");
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[track_caller]
fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    attempt(folder, program, arguments)
        .unwrap_or_else(|error| panic!("{program} {arguments:?}:\n{error}"))
}

fn new_crate(name: &str, dependencies: &str, main: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[[bin]]\nname = '{name}'\npath = 'main.rs'\n{dependencies}"
    );
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.path().join("main.rs"), main).unwrap();
    fs::copy(checkout().join("Cargo.lock"), folder.path().join("Cargo.lock")).unwrap();
    folder
}

/// The README's dependencies, with callspec from this source.
fn readme_dependencies(source: &str) -> String {
    let line = |line: &str| {
        if line.starts_with("callspec") {
            format!("callspec = {{ {source} }}\n")
        } else {
            format!("{line}\n")
        }
    };
    readme::block("toml").lines().map(line).collect()
}

async fn assert_readme_example_works(name: &str, dependencies: &str) {
    run(new_crate(name, dependencies, readme::block("rust,no_run")).path(), "cargo", &["build"]);
    let server = Server::start(Command::new(target().join("debug").join(name)).arg("127.0.0.1:0"));
    let mut connection = Connection::open(server.address).await;
    connection.send("/v1/greet", r#"{"name":"Ann"}"#).await;
    assert_eq!(connection.receive().await.json(), "Hello, Ann!");
    connection.send("/v1/greet", r#"{"name":"admin"}"#).await;
    assert_eq!(
        connection.receive().await.parts(),
        (409, json!({ "error": "NAME_TAKEN", "data": { "name": "admin" } }))
    );
}

/// A git repository of the work tree as it stands, and its URL.
fn repository() -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    let work_tree = format!("--work-tree={}", checkout().display());
    run(folder.path(), "git", &["init"]);
    run(folder.path(), "git", &[&work_tree, "add", "--all"]);
    run(
        folder.path(),
        "git",
        &["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=all"],
    );
    let url = format!("file://{}", folder.path().display());
    (folder, url)
}

#[tokio::test]
async fn the_readme_example_runs_from_a_git_url() {
    let (_repository, url) = repository();
    assert_readme_example_works("from-git", &readme_dependencies(&format!("git = '{url}'"))).await;
}

#[tokio::test]
async fn the_readme_example_runs_from_the_packages() {
    let (folder, version) = (TempDir::new().unwrap(), env!("CARGO_PKG_VERSION"));
    let crates = ["-p", "callspec-macros", "-p", "callspec", "-p", "callspec-cli"];
    run(checkout(), "cargo", &[&["package", "--no-verify", "--allow-dirty"], &crates[..]].concat());
    let mut dependencies =
        readme_dependencies(&format!("version = '{version}'")) + "[patch.crates-io]\n";
    for package in ["callspec", "callspec-macros"] {
        run(
            folder.path(),
            "tar",
            &[
                "-xmf",
                target().join(format!("package/{package}-{version}.crate")).to_str().unwrap(),
            ],
        );
        dependencies +=
            &format!("{package}.path = '{}/{package}-{version}'\n", folder.path().display());
    }
    assert_readme_example_works("from-package", &dependencies).await;
}

#[test]
fn the_command_installs_from_a_git_url() {
    let (folder, url) = repository();
    run(
        folder.path(),
        "cargo",
        &["install", "--debug", "--locked", "--root", ".", "--git", &url, "callspec-cli"],
    );
    let contract = checkout().join("examples/shop/callspec.json");
    run(
        folder.path(),
        folder.path().join("bin/callspec").to_str().unwrap(),
        &[contract.to_str().unwrap(), "--output", "api.ts"],
    );
    assert!(fs::read_to_string(folder.path().join("api.ts")).unwrap().contains("class ApiClient"));
}

#[test]
fn the_macros_work_in_a_crate_whose_only_dependency_is_ours_renamed() {
    let main = r#"
        #![deny(warnings)]
        rpc::define_errors! {
            struct Taken { name: String }
            type Named = Taken;
        }
        #[rpc::group(crate = rpc, auth = none)]
        mod names {
            #[rpc::route(errors(super::Taken))]
            pub fn claim(input: String) -> Result<(), _> { rpc::fail!(super::Named::Taken(super::Taken { name: input })) }
        }
        fn main() {
            rpc::Spec::new("Test", "1").routes(names::routes()).mount("/", (), Default::default()).map(drop).unwrap();
            print!("{}", names::claim(String::new()).unwrap_err().code());
        }"#;
    let folder = new_crate(
        "renamed",
        &format!("[dependencies]\nrpc = {{ package = 'callspec', {BY_PATH} }}"),
        main,
    );
    assert_eq!(run(folder.path(), "cargo", &["run"]), "TAKEN");
}

#[test]
fn a_feature_that_is_off_brings_no_crates_and_is_named_when_it_is_needed() {
    let main =
        "#[callspec::route(auth = none, mcp)] fn ping() -> Result<(), _> { Ok(()) } fn main() {}";
    let folder = new_crate("plain", &readme_dependencies(BY_PATH), main);
    let tree = run(folder.path(), "cargo", &["tree"]);
    assert!(
        tree.contains("multer")
            && !["jsonschema v", "opentelemetry", "reqwest", "scalar"]
                .iter()
                .any(|name| tree.contains(name)),
        "{tree}"
    );
    let error = attempt(folder.path(), "cargo", &["build"]).unwrap_err();
    assert!(
        error.contains("`mcp` needs its cargo feature") && error.contains("1 previous error"),
        "{error}"
    );
}

#[test]
fn five_hundred_routes_and_a_set_of_a_hundred_build_and_run_on_a_small_stack() {
    let repeat = |count, text: &str| {
        (0..count).map(|index: u32| text.replace('#', &index.to_string())).collect::<String>()
    };
    let route = "@[route(errors(A, B, C, D, Many))] pub async fn call#(input: u8) -> Result<u8, _> { Ok(input) }";
    let main = format!(
        r#"use callspec::*;
        define_errors! {{ pub struct A; pub struct B; pub struct C; pub struct D(u8); pub enum Many {{ {} }} }}
        #[group(auth = none)] mod all {{ use super::*; {} }}
        fn main() {{
            let small = std::thread::Builder::new().stack_size(2 << 20).spawn(|| {{
                let spec = Spec::new("Many", "1").routes(all::routes());
                let documents = spec.documents("/v1", Visibility::All).unwrap();
                print!("{{}} {{}}", documents.callspec().matches("CODE99").count(), documents.openapi().matches("operationId").count());
                spec.mount("/v1", (), Options::default()).map(drop).unwrap()
            }});
            small.unwrap().join().unwrap()
        }}"#,
        repeat(100, "Code#,"),
        repeat(500, route).replace('@', "#"),
    );
    assert_eq!(
        run(new_crate("many", &readme_dependencies(BY_PATH), &main).path(), "cargo", &["run"]),
        "500 500"
    );
}

#[test]
fn preserve_order_changes_no_byte_of_the_documents() {
    let main = format!(
        r#"#![allow(dead_code)] #[path = "{}/tests/support/gallery.rs"] mod gallery;
        fn main() {{
            assert_eq!(serde_json::json!({{ "b": 0, "a": 0 }}).to_string(), "{{\"b\":0,\"a\":0}}");
            let documents = gallery::spec().documents("/v1", callspec::Visibility::All).unwrap();
            print!("{{}}{{}}", documents.callspec(), documents.openapi());
        }}"#,
        checkout().display(),
    );
    let dependencies = format!(
        "[dependencies]
        callspec = {{ {BY_PATH}, features = ['mcp'] }}
        chrono = {{ version = '0.4', default-features = false, features = ['serde', 'std'] }}
        schemars = {{ version = '1', features = ['chrono04', 'preserve_order', 'uuid1'] }}
        serde = '1'
        serde_json = '1'
        uuid = {{ version = '1', features = ['serde'] }}"
    );
    let theirs = run(new_crate("ordered", &dependencies, &main).path(), "cargo", &["run"]);
    let ours = support::gallery::spec().documents("/v1", callspec::Visibility::All).unwrap();
    assert_eq!(json!({ "b": 0, "a": 0 }).to_string(), r#"{"a":0,"b":0}"#);
    assert!(theirs == ours.callspec() + &ours.openapi());
}

/// `cargo expand` is this flag of rustc, and then prettyplease.
#[test]
fn the_whole_expansion_of_a_route() {
    let main = "
        mod types {}
        /// Create an account
        #[callspec::route(auth = none, errors(UserExists), internal(StorageError))]
        pub async fn register(input: NewUser, State(db): State<Db>) -> Result<User, _> {
            Ok(db.insert(input).await?)
        }";
    let folder = new_crate("expanded", &readme_dependencies(BY_PATH), main);
    let built = run(folder.path(), "cargo", &["build", "-p", "callspec", "--message-format=json"]);
    let mut artifacts = built.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
    let library =
        artifacts.rfind(|artifact| artifact["target"]["name"] == "callspec").unwrap()["filenames"]
            [0]
        .take();

    let mut rustc = Command::new("rustc");
    rustc.env("RUSTC_BOOTSTRAP", "1").args([
        "-Zunpretty=expanded",
        "--edition=2024",
        "--crate-name=shop",
        "main.rs",
    ]);
    rustc
        .arg(format!("--extern=callspec={}", library.as_str().unwrap()))
        .arg("-L")
        .arg(target().join("debug/deps"));
    let expanded =
        String::from_utf8(rustc.current_dir(folder.path()).output().unwrap().stdout).unwrap();
    let pretty = prettyplease::unparse(&syn::parse_file(&expanded).unwrap());
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("route", pretty.split_once("mod types {}\n").unwrap().1);
    });
}

#[test]
fn the_command_and_a_client_need_neither_axum_nor_jsonschema() {
    let client = ["--package=callspec", "--no-default-features", "--features=client"];
    for selection in [&["--package=callspec-cli"][..], &client] {
        let arguments = [&["tree", "--edges=normal,build", "--prefix=none"], selection].concat();
        let tree = run(checkout(), "cargo", &arguments);
        let crates: Vec<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
        assert!(crates.contains(&"reqwest"), "{tree}");
        assert!(
            !crates.iter().any(|name| name.starts_with("axum") || name.starts_with("jsonschema")),
            "{tree}"
        );
    }
}
