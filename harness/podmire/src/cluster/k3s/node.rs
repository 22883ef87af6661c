//! Where k3s keeps things, and how it is told to use the wrappers and the proxy.

use std::path::{Path, PathBuf};

use anyhow::Result;
use podmire_protocol::paths;
use podmire_protocol::spec::{Control, LogSource, Manager, Service};
use serde_json::json;

use crate::cluster::config::control_plane::NODE;
use crate::cluster::config::network::{self, PODS, SERVICES};
use crate::cluster::config::{Blueprint, containerd, kubelet, words};
use crate::cluster::{Plan, docker};

const DATA: &str = "/var/lib/rancher/k3s";
const STATE: &str = "/run/k3s/containerd";
const KUBELET_CONFIG: &str = "/etc/rancher/k3s/kubelet.json";

fn data(path: &str) -> PathBuf {
    Path::new(DATA).join(path)
}

pub fn blueprint(plan: &Plan) -> Result<Blueprint> {
    let mut node = Blueprint::new(plan);
    let spec = &mut node.spec;
    // Scenarios and installers use the usual paths, so those lead to k3s's.
    for (usual, own) in [
        (&mut spec.cni_bin, "data/cni"),
        (&mut spec.cni_conf, "agent/etc/cni/net.d"),
        (&mut spec.static_pods, "agent/pod-manifests"),
    ] {
        spec.links
            .push((std::mem::replace(usual, data(own)), data(own)));
    }
    spec.engine_socket = Path::new(STATE).join("containerd.sock");
    // k3s writes containerd's configuration from this template at each start.
    spec.engine_config = data("agent/etc/containerd/config.toml.tmpl");
    spec.snapshots = data("agent/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots");
    spec.import = words(&format!(
        "ctr --address {STATE}/containerd.sock --namespace k8s.io images import -"
    ));
    spec.runtime = "/bin/runc".into();
    spec.shim = Path::new("/bin").join(paths::SHIM);
    if !plan.egress {
        docker::drop_gateway(&mut node);
    }
    network::install(plan, &mut node, 0)?;
    engine(plan, &mut node)?;
    server(plan, &mut node)?;
    Ok(node)
}

/// The template is whole, since TOML lets no table of k3s's own be opened again.
fn engine(plan: &Plan, node: &mut Blueprint) -> Result<()> {
    let keys = json!({"root": data("agent/containerd"), "state": STATE, "grpc": {"address": node.spec.engine_socket}});
    containerd::configure(plan, node, keys)?;
    let log = LogSource::File(data("agent/containerd/containerd.log"));
    node.spec.logs.insert("containerd".to_owned(), log);
    Ok(())
}

fn server(plan: &Plan, node: &mut Blueprint) -> Result<()> {
    let mut config =
        json!({"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"});
    kubelet::merge(&mut config, &kubelet::fields(plan)?.into());
    node.file(KUBELET_CONFIG, config.to_string());
    // k3s's own `--container-runtime-endpoint` would turn its containerd off.
    let to_the_proxy = kubelet::flags(plan, &node.spec).replace("--", "--kubelet-arg=");
    let flannel = if plan.stack.cni == "flannel" {
        "vxlan"
    } else {
        "none"
    };
    // The add-ons' images would have to be pulled. At zero, kube-proxy leaves the size of the
    // conntrack table alone, which is the host's.
    let line = format!(
        "/bin/k3s server --node-name={NODE} --cluster-cidr={PODS} --service-cidr={SERVICES} --flannel-backend={flannel} \
         --disable=coredns,servicelb,traefik,local-storage,metrics-server --disable-helm-controller \
         --disable-network-policy --disable-cloud-controller --kube-proxy-arg=conntrack-max-per-core=0 \
         --pause-image={} --kubelet-arg=config={KUBELET_CONFIG} {to_the_proxy}",
        paths::PAUSE_IMAGE
    );
    node.program(&line, Vec::new(), None);
    // Kubelet and API server are one process. containerd is its child, and each ends with the other.
    for (service, process) in [
        (Service::Kubelet, "k3s"),
        (Service::Apiserver, "k3s"),
        (Service::Engine, "containerd"),
    ] {
        let (process, manager) = (process.to_owned(), Manager::Agent("k3s".to_owned()));
        node.spec
            .services
            .insert(service, Control { process, manager });
    }
    Ok(())
}
