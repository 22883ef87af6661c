//! kind's configuration: pieces from `kind-configs/`, podmire's patches, and the user's own.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::image::{Image, Origin};
use crate::cluster::Plan;
use crate::cluster::config::network::PODS;
use crate::cluster::config::{Blueprint, containerd, kubelet};
use crate::cluster::stack::NETWORKS;

const SINGLE_NODE: &str = include_str!("../../../kind-configs/single-node.yaml");
const WORKERS: &str = include_str!("../../../kind-configs/workers.yaml");
const NO_DEFAULT_CNI: &str = include_str!("../../../kind-configs/no-default-cni.yaml");
const RUNTIME_HANDLERS: &str = include_str!("../../../kind-configs/runtime-handlers.yaml");
const ONE_CONTROL_PLANE: &str = include_str!("../../../kind-configs/one-control-plane.yaml");
const FROM_PACKAGES: &str = include_str!("../../../kind-configs/from-packages.yaml");

/// The piece that lists the nodes. It has at least one, and each is a map.
pub struct Config(Value);

fn parse(text: &str) -> Result<Value> {
    let first = podmire_yaml::documents(text)?.into_iter().next();
    first
        .filter(|config| config["kind"] == "Cluster")
        .context("it has no `kind: Cluster`")
}

/// Lays `piece` over `base`: maps key by key, and lists end to end.
fn extend(base: &mut Value, piece: Value) {
    match (base, piece) {
        (Value::Object(base), Value::Object(piece)) => piece
            .into_iter()
            .for_each(|(key, value)| extend(base.entry(key).or_insert(Value::Null), value)),
        (Value::Array(base), Value::Array(piece)) => base.extend(piece),
        (_, Value::Null) => {}
        (base, piece) => *base = piece,
    }
}

impl Config {
    pub fn of(plan: &Plan) -> Result<Self> {
        let Some(text) = &plan.kind_config else {
            let mut config = parse(if plan.nodes > 1 { WORKERS } else { SINGLE_NODE })?;
            let nodes = config["nodes"].as_array_mut().context("no nodes")?;
            nodes.resize(plan.nodes, nodes[nodes.len() - 1].clone());
            return Ok(Self(config));
        };
        Self::users(text, plan).context("the kind configuration cannot be used")
    }

    fn users(text: &str, plan: &Plan) -> Result<Self> {
        let mut config = parse(text)?;
        if config["nodes"].is_null() || config["nodes"] == json!([]) {
            config["nodes"] = parse(SINGLE_NODE)?["nodes"].take();
        }
        let nodes = config["nodes"].as_array();
        let nodes = nodes.filter(|nodes| nodes.iter().all(Value::is_object));
        let nodes = nodes.context("its `nodes` is not a list of nodes")?;
        ensure!(
            [1, nodes.len()].contains(&plan.nodes),
            "it lists {} nodes, not {}",
            nodes.len(),
            plan.nodes
        );
        ensure!(
            nodes.iter().all(|node| node["image"] == nodes[0]["image"]),
            "its nodes have different images"
        );
        let pods = config["networking"]["podSubnet"].as_str().unwrap_or(PODS);
        ensure!(
            pods == PODS || !NETWORKS.contains(&plan.stack.cni.as_str()),
            "the {} network needs the podSubnet {PODS}",
            plan.stack.cni
        );
        Ok(Self(config))
    }

    /// The image that it gives its nodes.
    pub fn image(&self) -> Option<&str> {
        self.0["nodes"][0]["image"].as_str()
    }

    /// Each node's name, as kind will give it, and its role.
    pub fn nodes(&self, cluster: &str) -> Vec<(String, String)> {
        let mut named: Vec<(String, String)> = Vec::new();
        for node in self.0["nodes"].as_array().into_iter().flatten() {
            let role = node["role"].as_str().unwrap_or("control-plane");
            let name = match named.iter().filter(|(_, other)| other == role).count() {
                0 => format!("{cluster}-{role}"),
                before => format!("{cluster}-{role}{}", before + 1),
            };
            named.push((name, role.to_owned()));
        }
        named
    }

    /// Adds to the `extraMounts` of the node with this number.
    pub fn mount(&mut self, number: usize, mounts: Vec<Value>) {
        extend(&mut self.0["nodes"][number], json!({"extraMounts": mounts}));
    }

    /// The whole configuration. The user's patches come last, so they have the last word.
    pub fn finish(self, plan: &Plan, image: &Image) -> Result<String> {
        let mut whole = parse(RUNTIME_HANDLERS)?;
        if image.origin == Origin::Packages {
            extend(&mut whole, parse(FROM_PACKAGES)?);
        }
        extend(&mut whole, patches(plan, image)?);
        let nodes = self.nodes("");
        if nodes.iter().filter(|(_, role)| role != "worker").count() == 1 {
            extend(&mut whole, parse(ONE_CONTROL_PLANE)?);
        }
        extend(&mut whole, self.0);
        if plan.stack.cni != "kindnet" {
            extend(&mut whole, parse(NO_DEFAULT_CNI)?);
        }
        Ok(podmire_yaml::to_string(&whole)?)
    }
}

fn patches(plan: &Plan, image: &Image) -> Result<Value> {
    let mut kubelet = kubelet::fields(plan)?;
    kubelet.insert("kind".to_owned(), json!("KubeletConfiguration"));
    let mut kubeadm = vec![podmire_yaml::to_string(&kubelet)?];
    if !plan.egress {
        // CoreDNS would have nobody to ask, and its pods would be hit by faults meant for all.
        let skipped =
            json!({"kind": "InitConfiguration", "skipPhases": ["preflight", "addon/coredns"]});
        kubeadm.push(podmire_yaml::to_string(&skipped)?);
    }
    let nftables = image.origin != Origin::Named && plan.stack.minor() >= 31;
    Ok(json!({
        "networking": {"kubeProxyMode": if nftables { "nftables" } else { "iptables" }},
        "kubeadmConfigPatches": kubeadm,
        "containerdConfigPatches": [crate::cluster::config::toml(&containerd::cri_tables(plan, &Blueprint::new(plan).spec))?],
    }))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn with_config(text: &str) -> Plan {
        Plan {
            kind_config: Some(text.to_owned()),
            ..Plan::default()
        }
    }

    #[test]
    fn nodes_are_named_as_kind_names_them() {
        let plan = Plan {
            nodes: 3,
            ..Plan::default()
        };
        let nodes = Config::of(&plan).unwrap().nodes("c");
        let names: Vec<&str> = nodes.iter().map(|(name, _)| name.as_str()).collect();
        assert_eq!(names, ["c-control-plane", "c-worker", "c-worker2"]);
    }

    #[test]
    fn a_users_mounts_and_patches_are_kept() {
        let plan = with_config(
            "{kind: Cluster, kubeadmConfigPatches: [mine], nodes: [{extraMounts: [theirs]}]}",
        );
        let mut config = Config::of(&plan).unwrap();
        config.mount(0, vec![json!("ours")]);
        let image = Image {
            name: "image".to_owned(),
            origin: Origin::Published,
        };
        let whole = parse(&config.finish(&plan, &image).unwrap()).unwrap();
        assert_eq!(whole["nodes"][0]["extraMounts"], json!(["theirs", "ours"]));
        let patches = whole["kubeadmConfigPatches"].as_array().unwrap();
        assert_eq!(patches.last(), Some(&json!("mine")));
        assert_eq!(whole["networking"]["disableDefaultCNI"], true);
    }

    #[rstest]
    #[case("", "no `kind: Cluster`")]
    #[case("[1]", "no `kind: Cluster`")]
    #[case("{kind: Cluster, nodes: [worker]}", "not a list of nodes")]
    #[case("{kind: Cluster, nodes: [{image: a}, {}]}", "different images")]
    #[case("{kind: Cluster, networking: {podSubnet: 10.1.0.0/16}}", "podSubnet")]
    fn an_unusable_config_is_refused(#[case] text: &str, #[case] why: &str) {
        let refusal = super::super::refuses(&with_config(text)).unwrap();
        assert!(refusal.contains(why), "{refusal}");
    }
}
