//! How the output file is written and checked.

use std::fs;

use crate::support::{Folder, SIGNUP, client};

const GENERATE: [&str; 3] = ["callspec.json", "--output", "api.ts"];

fn signup_folder() -> Folder {
    let folder = Folder::new();
    folder.write("callspec.json", SIGNUP);
    folder
}

#[test]
fn check_fails_on_a_missing_or_stale_file_and_writes_nothing() {
    let folder = signup_folder();
    let check = || folder.run(&[GENERATE.as_slice(), &["--check"]].concat());
    check().failed(1, "api.ts is missing");
    assert!(!folder.path("api.ts").exists());

    folder.run(&GENERATE).succeeded();
    check().succeeded();
    folder.write("api.ts", client(SIGNUP).replace('\n', "\r\n"));
    check().succeeded();

    folder.write("callspec.json", SIGNUP.replace("SIGNUP_CLOSED", "CLOSED"));
    check().failed(1, "api.ts is stale");
    assert!(folder.read("api.ts").contains("SIGNUP_CLOSED"));
}

#[test]
fn the_file_is_replaced_and_never_written_in_place() {
    let folder = signup_folder();
    folder.write("api.ts", "old");
    fs::hard_link(folder.path("api.ts"), folder.path("held.ts")).unwrap();
    folder.run(&GENERATE).succeeded();
    assert_eq!(folder.read("held.ts"), "old");
    assert_eq!(folder.read("api.ts"), client(SIGNUP));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3, "a temporary file is left");
}

#[test]
fn missing_folders_are_made() {
    let folder = signup_folder();
    folder.run(&[".", "--output", "src/generated/api.ts"]).succeeded();
    assert_eq!(folder.read("src/generated/api.ts"), client(SIGNUP));
}

#[test]
fn neither_a_folder_nor_the_source_is_replaced() {
    let folder = signup_folder();
    folder.run(&[".", "--output", "."]).failed(2, "not a regular file");
    folder.run(&[".", "--output", "callspec.json"]).failed(2, "is the source");
    assert_eq!(folder.read("callspec.json"), SIGNUP);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt as _, symlink};

    let folder = signup_folder();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    folder.run(&[".", "--output", "new.ts"]).succeeded();
    assert_eq!(mode("new.ts"), mode("callspec.json"));

    folder.write("real.ts", "old");
    fs::set_permissions(folder.path("real.ts"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.ts", folder.path("api.ts")).unwrap();
    folder.run(&GENERATE).succeeded();
    assert_eq!((folder.read("real.ts"), mode("real.ts")), (client(SIGNUP), 0o640));
}

#[test]
fn missing_arguments_are_named() {
    let folder = signup_folder();
    folder.run(&[]).failed(2, "Usage:");
    folder.run(&["callspec.json"]).failed(2, "--output <FILE>");
    folder.run(&["--check"]).failed(2, "<SOURCE>");
    folder.run(&["--class-name", "Api"]).failed(2, "<SOURCE>");
}
