//! The control plane, which the agent of the first node starts.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::Result;
use podmire_protocol::paths::{ETCD, SAVED_STORE};
use podmire_protocol::spec::{API_PORT, Gate, Service};

use super::credentials::PKI;
use super::network::{NODE_ADDRESS, PODS, SERVICES};
use super::{Blueprint, flannel, store};
use crate::cluster::Plan;

/// The harness writes this on each node once the API server has what its clients need.
pub const API_READY: &str = "/var/lib/node/api-ready";
const ETCD_DATA: &str = "/var/lib/etcd";

/// Has the agent run etcd, the API server, the controllers and the scheduler.
pub fn install(plan: &Plan, node: &mut Blueprint) -> Result<()> {
    etcd(node);
    api_server(plan, node)?;
    controllers(plan, node)
}

/// The API server holds requests from when it listens, well before it serves.
pub fn api_listens() -> Result<Gate> {
    Ok(Gate::Address(
        (NODE_ADDRESS.parse::<IpAddr>()?, API_PORT).into(),
    ))
}

/// Most clients wait for this. On a slow host their retries would starve the API server's start, which it then gives up.
pub fn api_ready() -> Gate {
    Gate::File(API_READY.into())
}

/// Several clusters share each core, and Go's idle threads spin. Kubelet and engine are under
/// test, and the API server is what a start waits for, so these keep their own setting.
fn one_thread() -> (String, String) {
    ("GOMAXPROCS".into(), "1".into())
}

/// etcd has no port, only a socket that root alone can reach. The API server opens over a hundred
/// connections to it, and their TLS handshakes would be a third of the start.
fn etcd(node: &mut Blueprint) {
    let tick = crate::settings::scaled(Duration::from_millis(20))
        .as_millis()
        .min(1000);
    let election = tick * 5;
    // Where it can, etcd reserves 128 MB for its log, which would be a quarter of the node's memory.
    node.disk(ETCD_DATA, None);
    // One member needs no time for an election, and data in memory needs no syncing. The saved keys come in one transaction.
    let line = format!(
        "etcd --data-dir={ETCD_DATA} --unsafe-no-fsync --heartbeat-interval={tick} --election-timeout={election} \
         --listen-client-urls=unix://{ETCD} --advertise-client-urls=unix://unused:0 \
         --listen-peer-urls=unix://{ETCD}-peer --enable-grpc-gateway=false --max-txn-ops=1024 --log-level=warn"
    );
    node.program(&line, Vec::new(), None).env.push(one_thread());
}

fn api_server(plan: &Plan, node: &mut Blueprint) -> Result<()> {
    // Without `TaintNodesByCondition` the node is not born with a taint for a controller to lift.
    let line = format!(
        "kube-apiserver --secure-port={API_PORT} --advertise-address={NODE_ADDRESS} --service-cluster-ip-range={SERVICES} \
         --etcd-servers=unix://{ETCD} --watch-cache=false \
         --tls-cert-file={PKI}/apiserver.pem --tls-private-key-file={PKI}/apiserver.pem --client-ca-file={PKI}/ca.crt \
         --anonymous-auth=false --authorization-mode=Node,RBAC --allow-privileged \
         --kubelet-client-certificate={PKI}/apiserver.pem --kubelet-client-key={PKI}/apiserver.pem \
         --kubelet-certificate-authority={PKI}/ca.crt --kubelet-preferred-address-types=InternalIP \
         --service-account-issuer=https://kubernetes.default.svc --service-account-key-file={PKI}/sa.pub \
         --service-account-signing-key-file={PKI}/sa.key \
         --disable-admission-plugins=TaintNodesByCondition --enable-priority-and-fairness=false --profiling=false"
    );
    if let Some(keys) = store::saved(plan) {
        node.secret(SAVED_STORE, std::fs::read(keys)?);
    }
    let server = node.program(&line, Vec::new(), Some(Service::Apiserver));
    server.uses_store = true;
    // Collecting garbage while the heap first grows is much of the start. The soft limit, which
    // follows the node's size, keeps the heap from growing as far as that pace would let it.
    let limit = (plan.memory.as_mib() / 14.0).max(280.0);
    server.env = vec![
        ("GOGC".into(), "800".into()),
        ("GOMEMLIMIT".into(), format!("{limit:.0}MiB")),
    ];
    Ok(())
}

/// The parts that only talk to the API server. One of each runs, so none elects a leader.
fn controllers(plan: &Plan, node: &mut Blueprint) -> Result<()> {
    let common = format!("--kubeconfig={PKI}/admin.conf --leader-elect=false --secure-port=0");
    // Flannel takes its subnet from the node.
    let allocates = flannel::is_wanted(plan);
    let controllers = format!(
        "kube-controller-manager {common} --allocate-node-cidrs={allocates} --cluster-cidr={PODS} \
         --root-ca-file={PKI}/ca.crt --service-account-private-key-file={PKI}/sa.key \
         --kube-api-qps=200 --kube-api-burst=400 --node-monitor-grace-period={}s",
        crate::settings::seconds(50).as_secs()
    );
    client(node, &controllers, api_ready());
    // The first pod waits for this one, so it has its requests in by the time that the API server serves.
    client(node, &format!("kube-scheduler {common}"), api_listens()?);
    Ok(())
}

/// Has the agent run a program that only talks to the API server.
pub fn client(node: &mut Blueprint, line: &str, after: Gate) {
    node.program(line, vec![after], None).env.push(one_thread());
}
