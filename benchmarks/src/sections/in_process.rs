//! Calls to a `Router`, with no socket.

use std::io;

use crate::measure::{routers, row, table};
use crate::peers::{axum, callspec, reflectapi};
use crate::varied;
use crate::workloads::{self, LARGE, SMALL, Workload};

fn beside_idiomatic(workload: &Workload) -> [f64; 2] {
    routers(workload, [callspec::router(), axum::idiomatic()])
}

pub fn calls() -> anyhow::Result<()> {
    table("in process", "idiomatic axum");
    for workload in [&*SMALL].into_iter().chain(&workloads::failing()).chain([&*LARGE]) {
        row(workload.name, beside_idiomatic(workload));
    }
    row("small, beside bare axum", routers(&SMALL, [callspec::router(), axum::bare()]));
    for workload in [&*SMALL, &*LARGE] {
        let name = format!("{}, beside reflectapi", workload.name);
        row(&name, routers(workload, [callspec::router(), reflectapi::router()]));
    }
    with_log(|| row("small, with a log subscriber", beside_idiomatic(&SMALL)));
    Ok(())
}

pub fn varied() -> anyhow::Result<()> {
    table("other inputs, in process", "idiomatic axum");
    for workload in varied::workloads() {
        // Without a subscriber axum would drop the cause, and callspec would print it.
        let seconds = if workload.status == 500 {
            with_log(|| beside_idiomatic(&workload))
        } else {
            beside_idiomatic(&workload)
        };
        row(workload.name, seconds);
    }
    Ok(())
}

fn with_log<T>(run: impl FnOnce() -> T) -> T {
    tracing::subscriber::with_default(
        tracing_subscriber::fmt().with_ansi(false).with_writer(io::sink).finish(),
        run,
    )
}
