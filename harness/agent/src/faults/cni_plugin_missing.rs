use anyhow::{Context, Result};
use podmire_protocol::faults::CniPluginMissing;
use podmire_protocol::spec::Engine;

use super::network_config::{first_plugin, is_reported};
use crate::call::Call;
use crate::fault::{Active, Fault};
use crate::grpc::Reply;
use crate::{changes, cni};

fn plugin(keys: &CniPluginMissing, fault: &Active) -> Result<String> {
    match &keys.plugin {
        Some(name) => Ok(name.clone()),
        None => Ok(first_plugin(fault)?.1["type"]
            .as_str()
            .context("no plugin type")?
            .to_owned()),
    }
}

impl Fault for CniPluginMissing {
    fn inject(&self, fault: &Active) -> Result<()> {
        let (plugin, node) = (plugin(self, fault)?, fault.node.clone());
        changes::make(fault.id(), &format!("mirror {plugin}"), || {
            Ok(move || cni::mirror(&node))
        })?;
        changes::put_aside(fault.id(), fault.node.cni_bin.join(plugin))?;
        cni::mirror(&fault.node)
    }

    /// CRI-O looks for the plugins when it loads a configuration.
    fn spoilt(&self, fault: &Active, call: &Call, reply: &Reply) -> Result<bool> {
        let lacks = |name: String| reply.failed_with(&format!("find plugin \"{name}\""));
        Ok(plugin(self, fault).is_ok_and(lacks)
            || fault.node.engine == Engine::Crio
                && (reply.failed_with("no CNI configuration file")
                    || is_reported(fault, call, reply)?))
    }
}
