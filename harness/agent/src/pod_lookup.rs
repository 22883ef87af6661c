//! A chained CNI plugin that reads its pod from the API server, as Calico's and Multus do.
//!
//! It is there to have credentials that can be refused. Its configuration has `server`, an
//! address and port, and `credentials`, a directory with a service account's `token` and `ca.crt`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use http_body_util::{BodyExt, Empty};
use hyper_util::rt::TokioIo;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::{CertificateDer, pem::PemObject};
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::cni::{argument, print_error};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    server: SocketAddr,
    credentials: PathBuf,
    prev_result: Value,
}

pub fn run() -> Result<ExitCode> {
    match std::env::var("CNI_COMMAND")?.as_str() {
        "VERSION" => {
            let versions = ["0.3.0", "0.3.1", "0.4.0", "1.0.0"];
            println!(
                "{}",
                json!({"cniVersion": "1.0.0", "supportedVersions": versions})
            );
        }
        "ADD" => {
            let config: Config = serde_json::from_reader(std::io::stdin())?;
            if let Err(error) = crate::process::block_on(get_pod(&config)) {
                print_error(&format!("error getting pod: {error:#}"));
                return Ok(ExitCode::FAILURE);
            }
            println!("{}", config.prev_result);
        }
        _ => {}
    }
    Ok(ExitCode::SUCCESS)
}

async fn get_pod(config: &Config) -> Result<()> {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(
        config.credentials.join("ca.crt"),
    )?)?;
    let tls = ClientConfig::builder_with_provider(crate::tls::provider())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let tcp = tokio::net::TcpStream::connect(config.server).await?;
    let stream = TlsConnector::from(Arc::new(tls))
        .connect(config.server.ip().into(), tcp)
        .await?;
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);

    let token = std::fs::read_to_string(config.credentials.join("token"))?;
    let namespace = argument("K8S_POD_NAMESPACE").context("no pod namespace")?;
    let pod = argument("K8S_POD_NAME").context("no pod name")?;
    let request = hyper::Request::get(format!("/api/v1/namespaces/{namespace}/pods/{pod}"))
        .header("host", config.server.to_string())
        .header("authorization", format!("Bearer {}", token.trim()))
        .body(Empty::<bytes::Bytes>::new())?;
    let response = sender.send_request(request).await?;
    let status = response.status();
    let body: Value = serde_json::from_slice(&response.collect().await?.to_bytes())?;
    ensure!(
        status.is_success(),
        "{}",
        body["message"].as_str().unwrap_or(status.as_str())
    );
    Ok(())
}
