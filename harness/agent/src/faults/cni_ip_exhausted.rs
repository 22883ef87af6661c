use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::fault::{Active, Fault};
use crate::paths;

/// The most addresses that the fault will reserve.
const MOST: usize = 1 << 16;

/// Reserves every free address of `host-local`, as sandboxes that were never torn down would.
///
/// `{fault: cni-ip-exhausted}`
#[derive(Deserialize, JsonSchema)]
pub struct CniIpExhausted {}

/// A reservation as `host-local` writes it: a sandbox's id and an interface.
fn reservation(fault: &Active) -> String {
    format!("{}\r\neth0", fault.mark().repeat(4))
}

impl Fault for CniIpExhausted {
    fn inject(&self, fault: &Active) -> Result<()> {
        let (network, plugin) = super::network_config::first_plugin(fault)?;
        let subnet = plugin
            .pointer("/ipam/ranges/0/0/subnet")
            .or(plugin.pointer("/ipam/subnet"));
        let subnet = subnet.and_then(|subnet| subnet.as_str());
        let subnet: ipnet::IpNet = subnet
            .context("the network has no host-local subnet")?
            .parse()?;
        ensure!(
            subnet.hosts().nth(MOST).is_none(),
            "{subnet} is too large to exhaust"
        );
        let store: PathBuf = Path::new(paths::IPAM).join(network);
        std::fs::create_dir_all(&store)?;
        for address in subnet.hosts() {
            if let Ok(mut file) = std::fs::File::create_new(store.join(address.to_string())) {
                file.write_all(reservation(fault).as_bytes())?;
            }
        }
        fault.fires().map(drop)
    }

    fn heal(&self, fault: &Active) -> Result<()> {
        for file in paths::entries(paths::IPAM).iter().flat_map(paths::entries) {
            if std::fs::read_to_string(&file).is_ok_and(|text| text == reservation(fault)) {
                std::fs::remove_file(file)?;
            }
        }
        Ok(())
    }
}
