//! Running a server as a program of its own.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::NamedTempFile;

/// A program whose first line of output ends with its URL. Dropping it kills it.
#[derive(Debug)]
pub struct Server {
    /// Where it listens.
    pub address: SocketAddr,
    child: Child,
    log: NamedTempFile,
}

impl Server {
    /// Starts it, and waits until it listens.
    pub fn start(command: &mut Command) -> Self {
        let log = NamedTempFile::new().expect("a temporary file");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log.reopen().expect("the same file"));
        let child =
            command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let mut server = Self { address: ([0; 4], 0).into(), child, log };
        let mut line = String::new();
        BufReader::new(server.child.stdout.as_mut().expect("piped above"))
            .read_line(&mut line)
            .expect("its output");
        let address =
            line.trim().split("http://").nth(1).and_then(|url| url.split('/').next()?.parse().ok());
        server.address = address.unwrap_or_else(|| panic!("no URL in {line:?}: {}", server.log()));
        server
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// What it has written to standard error.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).expect("the log is text")
    }

    /// Sends SIGTERM, and waits for it to end.
    pub fn terminate(&mut self) -> ExitStatus {
        let kill = Command::new("sh").args(["-c", &format!("kill -TERM {}", self.id())]).status();
        assert!(kill.expect("a shell").success());
        self.child.wait().expect("its status")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
