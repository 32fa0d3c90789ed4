//! The Rust client beside plain reqwest, and an MCP call beside the same HTTP call.

use anyhow::{Result, ensure};
use axum::body::Bytes;
use axum::http::{HeaderValue, header};
use callspec::client::Client;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::loopback::Server;
use crate::measure::{call, request, row, runtime, seconds, table};
use crate::peers::callspec::{api, router};
use crate::workloads::{Created, LARGE, NewUser, Rows, SMALL, TOKEN, Workload};

pub fn client() -> Result<()> {
    let server = Server::start("callspec")?;
    // A connection belongs to the runtime that opened it, so each measurement has its own clients.
    let clients = || -> Result<_> {
        let ours = Client::new(format!("{}/v1", server.origin))?
            .with_token(TOKEN.trim_start_matches("Bearer "));
        Ok((ours, reqwest::Client::builder().no_proxy().build()?))
    };
    let (small, large): (NewUser, Rows) =
        (serde_json::from_slice(&SMALL.body)?, serde_json::from_slice(&LARGE.body)?);
    let [small_url, large_url] =
        [&SMALL, &LARGE].map(|workload| format!("{}{}", server.origin, workload.path));

    table("Rust client, time per call on loopback", "plain reqwest");
    let (ours, theirs) = clients()?;
    let call = async |rival| match rival {
        0 => drop(ours.call(api::RegisterRoute, &small).await.unwrap()),
        _ => drop(plain::<Created>(&theirs, &small_url, &small).await.unwrap()),
    };
    row("small", seconds(call));
    let (ours, theirs) = clients()?;
    let call = async |rival| match rival {
        0 => drop(ours.call(api::RowsRoute, &large).await.unwrap()),
        _ => drop(plain::<Rows>(&theirs, &large_url, &large).await.unwrap()),
    };
    row("large", seconds(call));
    Ok(())
}

async fn plain<T: DeserializeOwned>(
    client: &reqwest::Client,
    url: &str,
    input: &impl Serialize,
) -> reqwest::Result<T> {
    client
        .post(url)
        .header("authorization", TOKEN)
        .json(input)
        .send()
        .await?
        .error_for_status()?
        .json()
        .await
}

pub fn mcp() -> Result<()> {
    table("an MCP tool call, in process", "the same over HTTP");
    for (http, tool) in [(&*SMALL, "register"), (&*LARGE, "rows")] {
        let arguments = str::from_utf8(&http.body)?;
        let message = format!(
            r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments}}}}}"#
        );
        let mcp = Workload {
            path: "/v1/mcp",
            body: Bytes::from_static(message.leak().as_bytes()),
            ..*http
        };
        let requests = |rival| {
            let mut request = request([&mcp, http][rival]);
            request.headers_mut().insert(header::HOST, HeaderValue::from_static("localhost"));
            request.headers_mut().insert(
                header::ACCEPT,
                HeaderValue::from_static("application/json, text/event-stream"),
            );
            request
        };
        let mut router = router();
        let [by_mcp, by_http] = [0, 1].map(|rival| {
            serde_json::from_slice::<Value>(
                &runtime().block_on(call(&mut router, requests(rival))).1,
            )
        });
        ensure!(by_mcp?["result"]["structuredContent"] == by_http?, "the answers differ");
        row(http.name, seconds(async |rival| drop(call(&mut router, requests(rival)).await)));
    }
    Ok(())
}
