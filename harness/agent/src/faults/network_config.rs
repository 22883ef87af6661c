//! For faults that read the node's CNI configuration.

use anyhow::{Context, Result};

use crate::fault::Active;
use crate::paths;

/// The files that an engine takes for network configuration, in the order that it tries them.
pub fn files(fault: &Active) -> Vec<std::path::PathBuf> {
    let mut files = paths::entries(&fault.node.cni_conf);
    files.retain(|f| {
        f.extension()
            .is_some_and(|e| e == "conflist" || e == "conf" || e == "json")
    });
    files
}

/// The name of the node's network, and the configuration of its first plugin.
pub fn first_plugin(fault: &Active) -> Result<(String, serde_json::Value)> {
    let files = files(fault);
    let file = files.first().context("the node has no CNI configuration")?;
    let config: serde_json::Value = serde_json::from_slice(&std::fs::read(file)?)?;
    let name = config["name"].as_str().unwrap_or_default().to_owned();
    Ok((
        name,
        config.pointer("/plugins/0").unwrap_or(&config).clone(),
    ))
}
