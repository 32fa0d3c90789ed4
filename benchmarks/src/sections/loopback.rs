//! What a server spends on a call that comes over a socket. Each server is a process of its own
//! with one thread at work, and `wrk` sends the load.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use axum::serve::ListenerExt;
use serde_json::Value;

use crate::measure::{essence, in_turns, row, runtime, table};
use crate::workloads::{LARGE, SMALL, TOKEN, Workload};
use crate::{features, peers};

/// With this variable set, the program is the server that it names.
pub const SERVE: &str = "BENCHMARK_SERVER";

const SERVERS: [&str; 5] = ["callspec", "idiomatic axum", "reflectapi", "dropshot", "actix-web"];

pub fn serve(name: &str) -> Result<()> {
    if name == "dropshot" {
        return runtime().block_on(peers::dropshot::serve(|address| println!("{address}")));
    }
    let listener = TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    println!("{}", listener.local_addr()?);
    let router = match name {
        "actix-web" => return Ok(peers::actix::serve(listener)?),
        "callspec" => peers::callspec::router(),
        "callspec features" => features::callspec::router(),
        "axum features" => features::axum::router(),
        "reflectapi" => peers::reflectapi::router(),
        _ => peers::axum::idiomatic(),
    };
    runtime().block_on(async {
        // Without this, each stream's second write would wait for an acknowledgement.
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|socket| _ = socket.set_nodelay(true));
        Ok(axum::serve(listener, router).await?)
    })
}

pub struct Server {
    pub origin: String,
    child: Child,
}

impl Server {
    pub fn start(name: &str) -> Result<Self> {
        let mut child = Command::new(std::env::current_exe()?)
            .env(SERVE, name)
            .stdout(Stdio::piped())
            .spawn()?;
        let address =
            BufReader::new(child.stdout.take().unwrap()).lines().next().context("no address")??;
        Ok(Self { origin: format!("http://{address}"), child })
    }

    fn answer(&self, workload: &Workload) -> Result<Value> {
        let request = reqwest::Client::builder()
            .no_proxy()
            .build()?
            .post(format!("{}{}", self.origin, workload.path));
        let request =
            request.header("authorization", TOKEN).header("content-type", "application/json");
        runtime().block_on(async {
            let response = request.body(workload.body.clone()).send().await?;
            Ok(essence(workload, response.status().as_u16(), &response.bytes().await?))
        })
    }

    /// The time that all its threads have run, from Linux's `/proc`.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let mut nanoseconds = 0.0;
        for thread in fs::read_dir(format!("/proc/{}/task", self.child.id()))? {
            let statistics = fs::read_to_string(thread?.path().join("schedstat"))?;
            nanoseconds += statistics.split(' ').next().unwrap_or_default().parse::<f64>()?;
        }
        Ok(nanoseconds / 1e9)
    }

    fn cpu_per_call(&self, workload: &Workload) -> Result<f64> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/target/load.lua");
        let headers =
            format!("{{ ['content-type'] = 'application/json', authorization = '{TOKEN}' }}");
        fs::write(
            script,
            format!(
                "wrk.method = 'POST'\nwrk.headers = {headers}\nwrk.body = [==[{}]==]",
                str::from_utf8(&workload.body)?
            ),
        )?;

        let (before, url) = (self.cpu_seconds()?, format!("{}{}", self.origin, workload.path));
        let wrk = Command::new("wrk").args(["-t1", "-c64", "-d1s", "-s", script, &url]).output();
        let report = String::from_utf8(wrk.context("this section needs wrk")?.stdout)?;
        ensure!(!report.contains("Non-2xx"), "{report}");
        let calls =
            report.split(" requests in").next().and_then(|head| head.split_whitespace().last());
        Ok((self.cpu_seconds()? - before)
            / calls.context("no count")?.parse::<f64>().context(report.clone())?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn cpu() -> Result<()> {
    let servers = SERVERS.iter().map(|name| Server::start(name)).collect::<Result<Vec<_>>>()?;
    table("loopback, server CPU per call", "peer");
    for (workload, rounds) in [(&*SMALL, 21), (&*LARGE, 7)] {
        let answers =
            servers.iter().map(|server| server.answer(workload)).collect::<Result<Vec<_>>>()?;
        ensure!(answers.iter().all(|answer| *answer == answers[0]), "the answers differ");
        let seconds: [f64; 5] =
            in_turns(rounds, |rival| servers[rival].cpu_per_call(workload).unwrap());
        for (peer, theirs) in SERVERS.iter().zip(seconds).skip(1) {
            row(&format!("{}, beside {peer}", workload.name), [seconds[0], theirs]);
        }
    }
    Ok(())
}
