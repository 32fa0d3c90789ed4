//! A server whose internal errors go to the Sentry project in `SENTRY_DSN`.

mod capture;

use anyhow::Context;
use callspec::{Internalize, Options, Spec, define_errors, fail, route};

use capture::SentryCapture;

define_errors! {
    /// Nothing can be divided by zero.
    struct DivisionByZero;
}

/// Divide two numbers that come as text
///
/// A zero is the caller's mistake. Any other trouble stands in for a bug.
#[route(auth = none, errors(DivisionByZero))]
fn divide(input: (String, i32)) -> Result<i32, _> {
    if input.1 == 0 {
        fail!(DivisionByZero);
    }
    Ok(input.0.parse::<i32>().context("reading the dividend").internal()? / input.1)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    // Dropping this sends what is still queued, so it has to outlive the last call.
    let _sentry = sentry::init(sentry::ClientOptions::new());
    let options = Options::default().capture(SentryCapture);
    let api = Spec::new("Calculator", "1.0.0").route(DivideRoute).mount("/v1", (), options)?;

    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:3000".into());
    let listener = tokio::net::TcpListener::bind(address).await?;
    println!("http://{}/v1", listener.local_addr()?);
    axum::serve(listener, api)
        .with_graceful_shutdown(async { _ = tokio::signal::ctrl_c().await })
        .await?;
    callspec::drain().await;
    Ok(())
}
