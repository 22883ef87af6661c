//! The pod network between kind's nodes: routes for podmire's own, or an upstream add-on.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::cluster::config::network;
use crate::cluster::stack::{ADD_ONS, MULTUS, NETWORKS};
use crate::cluster::{Node, Plan, docker};
use crate::program;

const FLANNEL: &str =
    "https://github.com/flannel-io/flannel/releases/download/v0.27.4/kube-flannel.yml";
const CALICO: &str =
    "https://raw.githubusercontent.com/projectcalico/calico/v3.31.3/manifests/calico.yaml";
/// Cilium publishes a chart and no manifest.
const CILIUM: &str = "https://raw.githubusercontent.com/cilium/charts/master/cilium-1.18.4.tgz";

pub fn refuses(plan: &Plan) -> Option<String> {
    let cni = plan.stack.cni.as_str();
    if cni == MULTUS {
        return Some("on kind, apply Multus's own manifest; or use --provider local".to_owned());
    }
    // kindnet's image is in the node's.
    let pulls = ADD_ONS.contains(&cni) && cni != "kindnet";
    (pulls && !plan.egress).then(|| format!("{cni} pulls its images; add --egress"))
}

/// Lets pods reach those on other nodes. `first` is the node that has kubectl's credentials.
pub fn connect(plan: &Plan, nodes: &[Node], first: &str) -> Result<()> {
    let shell = Shell::new()?;
    let apply = cmd!(
        shell,
        "docker exec -i {first} kubectl apply --server-side --filename"
    );
    let apply = match plan.stack.cni.as_str() {
        "flannel" => apply.arg(FLANNEL),
        "calico" => apply.arg(CALICO),
        "cilium" => {
            let values = "ipam.mode=kubernetes,operator.replicas=1";
            let render = cmd!(
                shell,
                "helm template cilium {CILIUM} --namespace kube-system --set {values}"
            );
            let manifest = program::output(render).context("cilium's chart needs `helm`")?;
            apply.arg("-").stdin(manifest)
        }
        own if NETWORKS.contains(&own) => return add_routes(nodes),
        _ => return Ok(()),
    };
    program::output(apply).map(drop)
}

fn add_routes(nodes: &[Node]) -> Result<()> {
    let template = "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}";
    for (number, to) in nodes.iter().enumerate() {
        let address = docker::run(&["inspect", "--format", template, &to.name])?;
        let pods = network::subnet(number);
        for from in nodes.iter().filter(|from| from.name != to.name) {
            docker::run(&[
                "exec", &from.name, "ip", "route", "add", &pods, "via", &address,
            ])?;
        }
    }
    Ok(())
}
