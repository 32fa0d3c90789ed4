//! The TLS settings of `Client::new`.
//!
//! This crate turns on neither of rustls's features `ring` and `aws_lc_rs`. A program has one of
//! them, and with both on its `ClientConfig::builder()` would panic. So the cryptography is the
//! program's own, if it has installed any, and otherwise Graviola, which needs no such feature.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;

use crate::client::SetupError;

pub(super) fn config(is_https: bool) -> Result<ClientConfig, SetupError> {
    let failed = |error| SetupError::caused("TLS cannot be set up", error);
    let provider = CryptoProvider::get_default().cloned().or_else(|| bundled(is_https));
    let provider = provider.ok_or_else(|| {
        SetupError::new(
            "this processor needs a rustls provider: call \
             `rustls::crypto::ring::default_provider().install_default()` first",
        )
    })?;
    let builder = ClientConfig::builder_with_provider(provider);
    let builder = builder.with_safe_default_protocol_versions().map_err(failed)?;
    let builder = match builder.clone().with_platform_verifier() {
        Ok(builder) => builder,
        // A slim container has no root certificates, and plain HTTP needs none.
        Err(_) if !is_https => builder.with_root_certificates(RootCertStore::empty()),
        Err(error) => return Err(failed(error)),
    };
    let mut config = builder.with_no_client_auth();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

/// Graviola panics at its first use on a processor that lacks what it needs.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn bundled(will_be_used: bool) -> Option<Arc<CryptoProvider>> {
    #[cfg(target_arch = "aarch64")]
    let is_able = {
        use std::arch::is_aarch64_feature_detected as has;
        has!("neon") && has!("aes") && has!("pmull") && has!("sha2")
    };
    #[cfg(target_arch = "x86_64")]
    let is_able = {
        use std::arch::is_x86_feature_detected as has;
        has!("aes") && has!("pclmulqdq") && has!("bmi1") && has!("adx") && has!("avx2")
    };
    (is_able || !will_be_used).then(|| Arc::new(rustls_graviola::default_provider()))
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn bundled(_will_be_used: bool) -> Option<Arc<CryptoProvider>> {
    None
}
