use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::network_config::files;
use crate::fault::{Active, Fault};

/// Takes the node's CNI configuration away, or cuts it off in the middle.
///
/// `{fault: cni-config, state: missing}`
#[derive(Deserialize, JsonSchema)]
pub struct CniConfig {
    /// What becomes of the files.
    state: State,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum State {
    Missing,
    Corrupt,
}

impl Fault for CniConfig {
    fn inject(&self, fault: &Active) -> Result<()> {
        for file in files(fault) {
            let whole = std::fs::read(&file)?;
            fault.put_aside(&file)?;
            if self.state == State::Corrupt {
                std::fs::write(&file, &whole[..whole.len() / 2])?;
            }
            fault.fires()?;
        }
        Ok(())
    }

    fn heal(&self, fault: &Active) -> Result<()> {
        fault.put_back(&fault.node.cni_conf)?;
        // containerd reloads when a file is written, and may not when one only appears.
        for file in files(fault) {
            std::fs::write(&file, std::fs::read(&file)?)?;
        }
        Ok(())
    }
}
