//! The flags that describe clusters.

use std::path::PathBuf;

use crate::cluster::Plan;
use crate::cluster::stack::{Axis, by_axis};
use crate::scenario::Overrides;
use crate::{Error, Result};

/// Each of the first five takes a list, and replaces that axis of a scenario's matrix.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct Flags {
    /// local, docker, kind or k3s
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    provider: Vec<String>,
    /// A packaged version from 1.23 to 1.34, or any release such as 1.31.2
    #[arg(long, value_delimiter = ',', value_name = "VERSION")]
    kubernetes: Vec<String>,
    /// containerd-1.6, containerd-1.7, containerd-2.1, crio, or any release such as containerd-2.0.5
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    engine: Vec<String>,
    /// runc, runc-1.4, crun, or any release such as runc-1.2.6
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    runtime: Vec<String>,
    /// The pod network: bridge, ptp, macvlan, chain, dhcp, flannel, multus, and more on kind
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    cni: Vec<String>,
    /// Use a binary of your own, such as kubelet=./_output/bin/kubelet
    #[arg(long, value_name = "COMPONENT=PATH")]
    with: Vec<String>,
    /// Use a CNI configuration of your own
    #[arg(long, value_name = "FILE")]
    conflist: Option<PathBuf>,
    /// The number of nodes, on kind
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=16))]
    nodes: Option<u8>,
    /// Use a kind configuration of your own
    #[arg(long, value_name = "FILE")]
    kind_config: Option<PathBuf>,
    /// The image of a kind or k3s node
    #[arg(long, value_name = "IMAGE")]
    node_image: Option<String>,
    /// Give the nodes a route out, for pulling images
    #[arg(long)]
    egress: bool,
}

impl Flags {
    pub fn overrides(&self) -> Result<Overrides> {
        let read = |file: &Option<PathBuf>| {
            let read = |file: &PathBuf| {
                crate::files::read_text(file).map_err(|error| {
                    Error::input(format!("cannot read {}: {error}", file.display()))
                })
            };
            file.as_ref().map(read).transpose()
        };
        let mut overrides = Overrides {
            node_image: self.node_image.clone(),
            kind_config: read(&self.kind_config)?,
            conflist: read(&self.conflist)?,
            nodes: self.nodes.map(usize::from),
            egress: self.egress,
            ..Overrides::default()
        };
        for (axis, texts) in by_axis!(self)
            .into_iter()
            .filter(|(_, texts)| !texts.is_empty())
        {
            let values: Result<Vec<&str>, String> =
                texts.iter().map(|text| axis.resolve(text)).collect();
            overrides.axes.insert(axis, values.map_err(Error::input)?);
        }
        self.with
            .iter()
            .try_for_each(|setting| overrides.set(setting))?;
        Ok(overrides)
    }

    /// The plans of clusters that run no scenario.
    pub fn plans(&self) -> Result<Vec<Plan>> {
        Ok(self.overrides()?.plans(&Plan::default(), &[]))
    }
}
