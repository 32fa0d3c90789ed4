//! The Rust client behind nginx, on HTTPS and HTTP/2.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use axum::extract::State;
use callspec::client::{CallError, Client, OutgoingFile};
use callspec::{Options, Spec, Upload, route};
use futures_util::{StreamExt, stream};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use support::http::serve;
use support::nginx::Nginx;
use tempfile::TempDir;

use super::apart;

#[route(auth = none)]
fn tally(input: u32, note: Option<Upload>, State(calls): State<Arc<AtomicU32>>) -> Result<u32, _> {
    calls.fetch_add(1, Ordering::Relaxed);
    Ok(input + note.map_or(0, |note| note.len() as u32))
}

/// nginx with a certificate made for this test, in front of `tally`.
struct Site {
    base_url: String,
    certificate: String,
    calls: Arc<AtomicU32>,
    _running: (Nginx, TempDir),
}

impl Site {
    async fn start() -> Self {
        let (folder, calls) = (TempDir::new().unwrap(), Arc::<AtomicU32>::default());
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 \
            -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
            -keyout key.pem -out certificate.pem";
        let made = Command::new("openssl").args(request.split(' ')).current_dir(&folder).output();
        assert!(made.expect("this test needs openssl").status.success());

        let options = Options::default().logging(false);
        let app = Spec::new("Test", "1").route(TallyRoute).mount("", calls.clone(), options);
        let (app, at) = (serve(app.unwrap()).await, folder.path().display());
        let nginx = Nginx::listening(
            "ssl http2",
            &format!("upstream app {{ server {app}; keepalive 128; }}"),
            &format!(
                "ssl_certificate {at}/certificate.pem; ssl_certificate_key {at}/key.pem;
                ssl_protocols TLSv1.3; add_header x-over '$server_protocol $ssl_cipher';
                location / {{ proxy_pass http://app; proxy_http_version 1.1; proxy_set_header Connection ''; }}"
            ),
        );
        let (base_url, certificate) =
            (format!("https://{}", nginx.address), format!("{at}/certificate.pem"));
        Self { base_url, certificate, calls, _running: (nginx, folder) }
    }

    /// Runs the test's other half where the certificate is trusted, and counts the calls that ran.
    async fn calls_from_a_trusting_process(self) -> u32 {
        apart::run_again(&self.base_url, &[("SSL_CERT_FILE", &self.certificate)]).await;
        self.calls.load(Ordering::Relaxed)
    }
}

async fn protocol_and_cipher(base_url: &str) -> String {
    let (output, head) =
        Client::new(base_url).unwrap().call_with_head(TallyRoute, &7).await.unwrap();
    assert_eq!(output, 7);
    head.headers()["x-over"].to_str().unwrap().to_owned()
}

#[tokio::test]
async fn https_needs_no_setup_and_installs_no_provider() {
    let Some(base_url) = apart::base_url() else {
        return assert_eq!(Site::start().await.calls_from_a_trusting_process().await, 1);
    };
    assert!(protocol_and_cipher(&base_url).await.starts_with("HTTP/2.0 TLS_AES_"));
    assert!(CryptoProvider::get_default().is_none());
}

#[tokio::test]
async fn the_provider_that_the_program_installed_is_used() {
    let Some(base_url) = apart::base_url() else {
        return assert_eq!(Site::start().await.calls_from_a_trusting_process().await, 1);
    };
    let cipher_suites = vec![aws_lc_rs::cipher_suite::TLS13_CHACHA20_POLY1305_SHA256];
    CryptoProvider { cipher_suites, ..aws_lc_rs::default_provider() }.install_default().unwrap();
    assert_eq!(protocol_and_cipher(&base_url).await, "HTTP/2.0 TLS_CHACHA20_POLY1305_SHA256");
}

#[tokio::test]
async fn a_certificate_that_is_not_trusted_gets_no_call() {
    let site = Site::start().await;
    let error = Client::new(&site.base_url).unwrap().call(TallyRoute, &7).await.unwrap_err();
    assert!(format!("{error:?}").contains("UnknownIssuer"), "{error:?}");
    assert!(matches!(error, CallError::Network(error) if error.is_connect()));
    assert_eq!(site.calls.load(Ordering::Relaxed), 0);
}

/// nginx ends a connection after 1,000 requests, while more are under way.
#[tokio::test]
async fn no_call_is_lost_or_run_twice_when_nginx_ends_a_connection() {
    const CALLS: u32 = 4800;
    let Some(base_url) = apart::base_url() else {
        return assert_eq!(Site::start().await.calls_from_a_trusting_process().await, 2 * CALLS);
    };
    let client = Client::new(base_url).unwrap();
    let call = async |number: u32| {
        let output = if number.is_multiple_of(2) {
            client.call(TallyRoute, &number).await
        } else {
            client.call(TallyRoute.with_files(Some(OutgoingFile::bytes("x"))), &(number - 1)).await
        };
        assert_eq!(output.unwrap(), number);
    };
    // The second number is over the 128 requests that nginx takes at once, so some wait their turn.
    for at_once in [48, 600] {
        stream::iter(0..CALLS).for_each_concurrent(at_once, &call).await;
    }
}

/// With both of these features on, a program's `rustls::ClientConfig::builder()` panics.
#[test]
fn the_client_feature_turns_on_no_provider_of_rustls() {
    let arguments =
        "tree --offline -p callspec --features client -e normal -i rustls --depth 0 -f {f}";
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    let features = String::from_utf8(output.stdout).unwrap();
    assert!(features.contains("std"), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(!features.contains("ring") && !features.contains("aws"), "{features}");
}
