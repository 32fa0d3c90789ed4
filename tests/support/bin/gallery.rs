//! Serves the gallery until standard input is closed.
//!
//! `gallery export URL FOLDER` writes the explorer of the office instead.

use std::io;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    if let [_, _export, url, folder] = &std::env::args().collect::<Vec<_>>()[..] {
        return Ok(support::office::spec().export_explorer(url, &Default::default(), folder)?);
    }
    let app = support::gallery::spec().mount("/v1", (), callspec::Options::default())?;
    let app = app.merge(support::tools::router()?).merge(support::markup::router()?);
    let app = app.merge(support::fields::router()?).merge(support::office::router()?);
    println!("http://{}/v1", support::http::serve(app).await);
    tokio::task::spawn_blocking(|| io::copy(&mut io::stdin(), &mut io::sink())).await??;
    Ok(())
}
