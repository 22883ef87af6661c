//! Volumes: the node's own CSI driver, its provisioner, and the seam between the kubelet and any driver.

mod api;
mod driver;
mod messages;
mod provisioner;
pub mod seam;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use podmire_protocol::spec::NodeSpec;

use crate::paths;
use crate::process::block_on;

/// Serves volumes for as long as the node lives. It begins once the harness has given it access to the API
/// server, which may be before the kubelet has started.
pub fn run(node: &NodeSpec) -> Result<()> {
    while !Path::new(paths::API_ACCESS).exists() {
        std::thread::sleep(Duration::from_millis(50));
    }
    let api = api::Api::new(&serde_json::from_slice(&std::fs::read(paths::API_ACCESS)?)?)?;
    block_on(async { tokio::try_join!(driver::serve(node), provisioner::run(&api)).map(drop) })
}
