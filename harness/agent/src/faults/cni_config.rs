use anyhow::{Result, ensure};
use podmire_protocol::faults::{CniConfig, ConfigState};

use super::network_config::{files, is_reported};
use crate::call::Call;
use crate::changes;
use crate::fault::{Active, Fault};
use crate::grpc::Reply;

impl Fault for CniConfig {
    fn inject(&self, fault: &Active) -> Result<()> {
        let all = files(fault);
        ensure!(!all.is_empty(), "the node has no CNI configuration");
        for file in all {
            // containerd reloads when a file is written, and may not when one only appears.
            let written = file.clone();
            changes::make(fault.id(), &format!("reload {}", file.display()), || {
                Ok(move || Ok(std::fs::write(&written, std::fs::read(&written)?)?))
            })?;
            match self.state {
                ConfigState::Missing => changes::put_aside(fault.id(), file)?,
                ConfigState::Corrupt => changes::spoil(fault.id(), file, |whole| {
                    Ok(whole[..whole.len() / 2].to_vec())
                })?,
            }
        }
        Ok(())
    }

    fn spoilt(&self, fault: &Active, call: &Call, reply: &Reply) -> Result<bool> {
        let refusals = ["cni plugin not initialized", "no CNI configuration file"];
        Ok(is_reported(fault, call, reply)? || refusals.iter().any(|text| reply.failed_with(text)))
    }
}
