//! Running the client's half of a test in a process of its own, for what a process has only one of:
//! its environment, its rustls provider and its peak of memory.

use std::env;
use std::process::Command;

const BASE_URL: &str = "CALLSPEC_TEST_BASE_URL";

/// The server to call, if this process was started by [`run_again`].
pub fn base_url() -> Option<String> {
    env::var(BASE_URL).ok()
}

/// Runs the current test once more, with these variables, and fails if that run does.
pub async fn run_again(base_url: &str, variables: &[(&str, &str)]) {
    let test = std::thread::current().name().expect("a test's thread has its name").to_owned();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", &test, "--nocapture"]).env(BASE_URL, base_url);
    command.envs(variables.iter().copied());
    let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap();
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("{report}");
    assert!(report.contains("test result: ok. 1 passed"));
}
