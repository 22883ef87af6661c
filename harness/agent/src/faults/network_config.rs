//! For faults that read the node's CNI configuration.

use anyhow::{Context, Result};

use crate::call::{Call, Seam};
use crate::changes;
use crate::engine::messages;
use crate::fault::Active;
use crate::grpc::Reply;

/// The files that an engine takes for network configuration, in the order that it tries them.
pub fn files(fault: &Active) -> Vec<std::path::PathBuf> {
    let all = changes::originals(&fault.node.cni_conf).into_iter();
    all.filter(|file| {
        file.extension()
            .is_some_and(|e| e == "conflist" || e == "conf" || e == "json")
    })
    .collect()
}

/// The name of the node's network, and the configuration of its first plugin.
pub fn first_plugin(fault: &Active) -> Result<(String, serde_json::Value)> {
    let files = files(fault);
    let file = files.first().context("the node has no CNI configuration")?;
    let config: serde_json::Value = serde_json::from_slice(&changes::original(file)?)?;
    let name = config["name"].as_str().unwrap_or_default().to_owned();
    Ok((
        name,
        config.pointer("/plugins/0").unwrap_or(&config).clone(),
    ))
}

/// Whether this is the engine's first word to the kubelet that the network is not ready. It says so
/// again every few seconds.
pub fn is_reported(fault: &Active, call: &Call, reply: &Reply) -> Result<bool> {
    Ok(call.is(Seam::Cri, "Status")
        && messages::says_no_network(&reply.message)
        && !fault.has_hit()?)
}
