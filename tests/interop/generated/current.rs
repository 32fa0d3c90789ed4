//! The modules in `modules/` are what the command writes today. To write them again:
//!
//! ```sh
//! REGENERATE=1 cargo test -p callspec-tests --features interop --test interop generated::current
//! ```

use std::path::Path;
use std::process::Command;

use support::process::Server;

fn assert_passes(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&said));
}

#[test]
fn each_module_is_current_and_formatted() {
    let gallery = Path::new(env!("CARGO_BIN_EXE_gallery"));
    let server = Server::start(&mut Command::new(gallery));
    let check = std::env::var_os("REGENERATE").is_none().then_some("--check");
    // Away from our `rustfmt.toml`.
    let defaults = tempfile::NamedTempFile::new().unwrap();
    for (name, source) in [
        ("awkward", "../callspec-cli/tests/fixtures/awkward.callspec.json"),
        ("chat", "vectors/chat.callspec.json"),
        ("corners", "interop/generated/corners.callspec.json"),
        ("gallery", &format!("http://{}/v1", server.address)),
        ("notes", "vectors/notes.callspec.json"),
        ("office", &format!("http://{}/office", server.address)),
        ("signup", "vectors/signup.callspec.json"),
    ] {
        let module = format!("interop/generated/modules/{name}.rs");
        let mut callspec = Command::new(gallery.with_file_name("callspec"));
        assert_passes(callspec.args([source, "--output", &module]).args(check));
        let mut rustfmt = Command::new("rustfmt");
        rustfmt.args(["--check", "--edition", "2024", &module]);
        assert_passes(rustfmt.arg("--config-path").arg(defaults.path()));
    }
}
