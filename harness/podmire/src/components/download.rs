//! HTTP, with progress and a check of the hash.

use std::io::Read;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use ureq::tls::{RootCerts, TlsConfig};

use crate::settings;

/// Smaller files come too quickly to be worth a line.
const WORTH_A_LINE: u64 = 2 << 20;

/// It trusts the system's certificates, `SSL_CERT_FILE` among them, and uses its proxy settings.
static HTTP: LazyLock<ureq::Agent> = LazyLock::new(|| {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(crate::tls::provider().into());
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(settings::seconds(30)))
        .timeout_recv_response(Some(settings::seconds(120)))
        .timeout_recv_body(Some(settings::scaled(Duration::from_secs(20 * 60))))
        .build()
        .into()
});

/// A source does not have what is wanted, or cannot say. Unlike a bad download, that lets the next
/// source have its turn.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Lacking(pub String);

impl Lacking {
    pub fn from_error(error: anyhow::Error) -> Self {
        Self(format!("{error:#}"))
    }
}

pub fn get(url: &str) -> Result<Vec<u8>> {
    let read = || {
        let body = HTTP.get(url).call()?.into_body();
        let size = body.content_length().unwrap_or(0);
        let name = url.rsplit('/').next().unwrap_or(url).to_owned();
        let bar = ProgressBar::new(size).with_message(name.clone());
        bar.set_style(ProgressStyle::with_template(
            "fetching {msg} {wide_bar} {bytes}/{total_bytes}",
        )?);
        if bar.is_hidden() && size >= WORTH_A_LINE {
            eprintln!("fetching {name} ({})", bytesize::ByteSize(size));
        }
        let mut bytes = Vec::new();
        bar.wrap_read(body.into_reader()).read_to_end(&mut bytes)?;
        bar.finish_and_clear();
        anyhow::Ok(bytes)
    };
    read().with_context(|| format!("cannot download {url}"))
}

pub fn verified(url: &str, sha256: &str) -> Result<Vec<u8>> {
    let bytes = get(url)?;
    let actual = super::sha256(&bytes);
    ensure!(
        actual == sha256,
        "{url} has the SHA-256 {actual}, and should have {sha256}"
    );
    Ok(bytes)
}
