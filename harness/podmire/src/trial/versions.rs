//! The versions that the running components themselves state.

use std::collections::BTreeMap;

use anyhow::Result;
use podmire_protocol::Request;

use crate::cluster::Running;

pub async fn stated(cluster: &Running) -> Result<BTreeMap<String, String>> {
    let mut versions: BTreeMap<String, String> = cluster.nodes()[0].ask(Request::Versions).await?;
    versions.insert(
        "apiserver".to_owned(),
        cluster.client.apiserver_version().await?.git_version,
    );
    let world = cluster.observer.now();
    if let Some(info) = world
        .nodes
        .values()
        .find_map(|node| node.status.as_ref()?.node_info.clone())
    {
        let stated = [
            ("kubelet", info.kubelet_version),
            ("engine", info.container_runtime_version),
            ("kernel", info.kernel_version),
        ];
        versions.extend(stated.map(|(name, version)| (name.to_owned(), version)));
    }
    Ok(versions)
}
