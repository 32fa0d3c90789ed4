//! The server: the only place that knows about sockets, signals, logs and the error capture.

use std::io::{self, IsTerminal};
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use callspec::{ConsoleCapture, Explorer, Mcp, Options, SpecError};
use tokio::net::TcpListener;

use crate::page;
use crate::routes::{self, App, BASE, webhook};
use crate::service::Shop;

/// How the server is set up.
#[derive(Debug, clap::Args)]
pub struct Settings {
    /// The address to listen on
    #[arg(long, env = "SHOP_HOST", default_value = "127.0.0.1")]
    host: IpAddr,
    /// The port to listen on, or 0 for any free one
    #[arg(long, env = "SHOP_PORT", default_value_t = 3000)]
    port: u16,
    /// The key with which the payment provider signs its webhooks
    #[arg(long, env = "SHOP_WEBHOOK_SECRET", hide_env_values = true)]
    webhook_secret: Option<String>,
    /// The host name under which agents reach the MCP endpoint, if it is not localhost
    #[arg(long, env = "SHOP_PUBLIC_HOST")]
    public_host: Option<String>,
}

fn options(public_host: Option<String>) -> Options {
    let mut mcp = Mcp::default().instructions(
        "Find products before you order, and give each order a new idempotencyKey. \
         Prices are in cents.",
    );
    if let Some(host) = public_host {
        mcp = mcp.allow_host(host);
    }
    Options::default()
        .capture(ConsoleCapture)
        .explorer(
            Explorer::default()
                .title("The tea shop")
                .accent("#0f766e")
                .link("Back to the shop", "/"),
        )
        .mcp(mcp)
        // No JSON of the shop's is larger, and the audit log keeps what it is sent.
        .body_limit(64 << 10)
        // A stream of stock never ends by itself, so a longer wait would gain nothing.
        .shutdown_grace(Duration::from_secs(1))
}

/// The API and the plain routes beside it, behind one edge, and the web page.
fn app(shop: Shop, webhook_secret: Option<String>, options: Options) -> Result<Router, SpecError> {
    let plain = webhook::router(shop.clone(), webhook_secret).layer(options.layer());
    Ok(routes::spec().mount(BASE, App::new(shop), options)?.merge(plain).merge(page::router()))
}

/// Serves until it is told to stop. Then it finishes every call that has started, and ends the streams.
pub async fn serve(shop: Shop, settings: Settings) -> anyhow::Result<()> {
    tracing_subscriber::fmt().with_writer(io::stderr).with_ansi(io::stderr().is_terminal()).init();
    let address = SocketAddr::new(settings.host, settings.port);
    let options = options(settings.public_host);
    let app = app(shop, settings.webhook_secret, options.clone())?
        .into_make_service_with_connect_info::<SocketAddr>();
    let listener = TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; try another --port"))?;
    let signal = stop_signal()?;
    println!("The shop is open at http://{}", listener.local_addr()?);

    let server = |stop| axum::serve(listener, app).with_graceful_shutdown(stop);
    Ok(options.run_until(signal, server).await?)
}

/// Ends on Ctrl-C, or on the SIGTERM with which a service manager stops a process.
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        }
    })
}
