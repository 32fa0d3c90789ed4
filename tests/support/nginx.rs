//! A real nginx on loopback.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::TempDir;

/// One nginx process, with all its files in a temporary folder. Dropping it kills it.
#[derive(Debug)]
pub struct Nginx {
    /// Where it listens.
    pub address: SocketAddr,
    child: Child,
    folder: TempDir,
}

impl Nginx {
    /// Starts it on a free port, and waits until it listens. `http` and `server` are the
    /// directives of those two blocks.
    pub fn start(http: &str, server: &str) -> Self {
        Self::listening("", http, server)
    }

    /// As [`start`](Self::start), with these parameters for `listen`, such as `ssl http2`.
    pub fn listening(parameters: &str, http: &str, server: &str) -> Self {
        loop {
            let mut nginx = Self::spawn(parameters, http, server);
            // The pid file is written once the port is bound.
            while nginx.child.try_wait().expect("its status").is_none() {
                if nginx.folder.path().join("nginx.pid").exists() {
                    return nginx;
                }
                thread::sleep(Duration::from_millis(5));
            }
            // nginx cannot choose a port, and another test may take the one chosen for it.
            assert!(nginx.log().contains("already in use"), "nginx ended: {}", nginx.log());
        }
    }

    /// Its error log.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("error.log")).unwrap_or_default()
    }

    fn spawn(parameters: &str, http: &str, server: &str) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let free = TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr());
        let address = free.expect("a free port");
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"))
            .concat();
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; error_log error.log;
            events {{ worker_connections 4096; }}
            http {{ access_log off; {temporary}\n{http}\nserver {{ listen {address} {parameters};\n{server}\n}} }}"
        );
        fs::write(folder.path().join("nginx.conf"), config).expect("the folder is writable");

        // Debian keeps it where only root's PATH looks.
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::split_paths(&path).chain([Path::new("/usr/sbin").to_owned()]);
        let child = Command::new("nginx")
            .env("PATH", env::join_paths(path).expect("these were parts of a PATH"))
            .args(["-c", "nginx.conf", "-e", "error.log", "-p"])
            .arg(folder.path())
            .stdin(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap_or_else(|error| panic!("this test needs nginx: {error}"));
        Self { address, child, folder }
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
