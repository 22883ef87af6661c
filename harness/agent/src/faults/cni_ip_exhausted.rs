use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use podmire_protocol::faults::CniIpExhausted;

use crate::call::Call;
use crate::fault::{Active, Fault};
use crate::grpc::Reply;
use crate::{changes, paths};

/// The most addresses that the fault will reserve.
const MOST: usize = 1 << 16;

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
        let data = plugin["ipam"]["dataDir"].as_str().unwrap_or(paths::IPAM[0]);
        let store: PathBuf = Path::new(data).join(network);
        changes::make(fault.id(), &format!("reserve {}", store.display()), || {
            // As `host-local` writes it: a sandbox's id and an interface.
            let reservation = format!(
                "{:032x}{:032x}\r\neth0",
                fastrand::u128(..),
                fastrand::u128(..)
            );
            let mut taken: Vec<PathBuf> = Vec::new();
            std::fs::create_dir_all(&store)?;
            for path in subnet
                .hosts()
                .map(|address| store.join(address.to_string()))
            {
                if let Ok(mut file) = std::fs::File::create_new(&path) {
                    file.write_all(reservation.as_bytes())?;
                    taken.push(path);
                }
            }
            Ok(move || {
                // A runbook may have freed some, and a pod may have them now.
                taken.retain(|path| {
                    std::fs::read_to_string(path).is_ok_and(|text| text == reservation)
                });
                Ok(taken.iter().try_for_each(std::fs::remove_file)?)
            })
        })
    }

    fn spoilt(&self, _fault: &Active, _call: &Call, reply: &Reply) -> Result<bool> {
        Ok(reply.failed_with("no IP addresses available"))
    }
}
