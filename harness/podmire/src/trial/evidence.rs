//! What an operator would have: objects, events and logs. No fault's id or log is among them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use crate::cluster::{self, Running};
use crate::components;
use crate::diagnosis::{self, Diagnosis};

/// The logs that tell of pods. The control plane's tell mostly of its own start.
const LOGS: [&str; 4] = ["kubelet", "containerd", "crio", "k3s"];

/// The files of an evidence folder, by their path in it.
#[derive(Clone, Default)]
pub struct Evidence(BTreeMap<String, String>);

fn list<K: Serialize>(objects: &BTreeMap<String, Arc<K>>) -> Result<String> {
    let items: Vec<&K> = objects.values().map(Arc::as_ref).collect();
    Ok(serde_json::to_string_pretty(
        &serde_json::json!({"apiVersion": "v1", "kind": "List", "items": items}),
    )?)
}

impl Evidence {
    /// The objects come from the watches, so they are there even while the API server is not.
    pub async fn collect(cluster: &Running) -> Result<Self> {
        let world = cluster.observer.now();
        let mut files = BTreeMap::from([
            ("events.json".to_owned(), list(&world.events)?),
            ("pods.json".to_owned(), list(&world.pods)?),
            ("nodes.json".to_owned(), list(&world.nodes)?),
            (
                "runtimeclasses.json".to_owned(),
                list(&world.runtime_classes)?,
            ),
        ]);
        for node in cluster.nodes() {
            let logs = node
                .logs()
                .await?
                .into_iter()
                .filter(|(name, _)| LOGS.contains(&name.as_str()));
            files
                .extend(logs.map(|(name, text)| (format!("nodes/{}/{name}.log", node.name), text)));
        }
        Ok(Self(files))
    }

    /// Each log's name and text.
    pub fn logs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .filter_map(|(path, text)| Some((path.strip_prefix("nodes/")?, text.as_str())))
    }

    /// Writes the files, with tokens and keys redacted.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let mut files = self.0.iter();
        files.try_for_each(|(path, text)| {
            components::write(
                &folder.join(path),
                diagnosis::redact(text).as_bytes(),
                0o644,
            )
        })
    }

    /// Diagnoses the files as saved, so that `podmire diagnose` gives the same answer.
    pub async fn diagnose(&self, cluster: &Running) -> Result<Diagnosis> {
        let (evidence, folder) = (self.clone(), tempfile::tempdir_in(&cluster.state.path)?);
        cluster::blocking(move || {
            evidence.save(folder.path())?;
            Ok(diagnosis::diagnose(folder.path())?)
        })
        .await
    }
}
