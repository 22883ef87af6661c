use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::network_config::first_plugin;
use crate::fault::{Active, Fault};
use crate::wrappers::cni::mirror;

/// Takes a CNI plugin's binary away.
///
/// `{fault: cni-plugin-missing}`
#[derive(Deserialize, JsonSchema)]
pub struct CniPluginMissing {
    /// The plugin's name. By default, the first in the node's configuration.
    plugin: Option<String>,
}

impl Fault for CniPluginMissing {
    fn inject(&self, fault: &Active) -> Result<()> {
        let plugin = match &self.plugin {
            Some(name) => name.clone(),
            None => first_plugin(fault)?.1["type"]
                .as_str()
                .context("no plugin type")?
                .to_owned(),
        };
        fault.put_aside(&fault.node.cni_bin.join(plugin))?;
        fault.fires()?;
        mirror(&fault.node)
    }

    fn heal(&self, fault: &Active) -> Result<()> {
        fault.put_back(&fault.node.cni_bin)?;
        mirror(&fault.node)
    }
}
