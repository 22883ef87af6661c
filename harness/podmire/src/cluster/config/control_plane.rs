//! A whole one-node cluster that the agent starts: credentials, control plane, engine and kubelet.

use std::time::Duration;

use anyhow::Result;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use podmire_protocol::paths;
use podmire_protocol::spec::{API_PORT, Gate, Service};
use serde_json::{Value, json};

use super::network::{self, API_ADDRESS, NODE_ADDRESS, PODS, SERVICES};
use super::{Blueprint, containerd, crio, flannel, kubelet};
use crate::cluster::Plan;
use crate::cluster::pki::{self, Authority, Identity};

/// The name of the one node.
pub const NODE: &str = "node";

/// The harness writes this on the node once the API server says that it is ready.
pub const API_READY: &str = "/run/node/api-ready";

const PKI: &str = "/etc/kubernetes/pki";
const ETCD: &str = "/run/etcd.sock";
const ETCD_DATA: &str = "/var/lib/etcd";

/// Who may use a cluster.
pub struct Access {
    authority: String,
    user: Identity,
}

impl Access {
    /// A kubeconfig for the API server at this port of the loopback.
    pub fn kubeconfig(&self, port: u16) -> Result<String> {
        let server = format!("https://127.0.0.1:{port}");
        let user = json!({
            "client-certificate-data": STANDARD.encode(&self.user.certificate),
            "client-key-data": STANDARD.encode(&self.user.key),
        });
        Ok(podmire_yaml::to_string(&json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "podmire", "cluster": {"server": server, "certificate-authority-data": STANDARD.encode(&self.authority)}}],
            "users": [{"name": "podmire", "user": user}],
            "contexts": [{"name": "podmire", "context": {"cluster": "podmire", "user": "podmire"}}],
            "current-context": "podmire",
        }))?)
    }
}

/// Gives a node that is made of layers what a distribution would, and its own network.
pub fn furnish(node: &mut Blueprint) {
    node.file(
        "/etc/hosts",
        format!("127.0.0.1 localhost\n{NODE_ADDRESS} {NODE}\n"),
    );
    node.file("/etc/resolv.conf", "");
    node.file("/etc/passwd", "root:x:0:0::/root:/bin/sh\n");
    node.file("/etc/group", "root:x:0:\n");
    node.file(
        "/etc/os-release",
        "ID=debian\nPRETTY_NAME=\"Debian GNU/Linux\"\n",
    );
    node.file("/etc/machine-id", format!("{:032x}\n", fastrand::u128(..)));
    network::isolate(node);
}

/// The node, and the administrator's access to it.
pub fn blueprint(plan: &Plan) -> Result<(Blueprint, Access)> {
    let mut node = Blueprint::new(plan);
    furnish(&mut node);
    network::install(plan, &mut node, 0)?;
    let access = credentials(&mut node)?;
    etcd(&mut node);
    api_server(plan, &mut node);
    match plan.stack.is_crio() {
        true => crio::install(plan, &mut node)?,
        false => containerd::install(plan, &mut node)?,
    }
    kubelet(plan, &mut node)?;
    clients(plan, &mut node);
    if flannel::is_wanted(plan) {
        flannel::install(
            plan,
            &mut node,
            NODE,
            &format!("{PKI}/admin.conf"),
            Gate::File(API_READY.into()),
        );
    }
    Ok((node, access))
}

fn credentials(node: &mut Blueprint) -> Result<Access> {
    let cluster = Authority::new("kubernetes")?;
    let names = [
        "127.0.0.1",
        "localhost",
        NODE_ADDRESS,
        API_ADDRESS,
        "kubernetes",
        "kubernetes.default",
        "kubernetes.default.svc",
    ];
    let (signing, verifying) = pki::signing_keys()?;
    let access = |user: Identity| Access {
        authority: cluster.certificate(),
        user,
    };
    let admin = access(cluster.issue("admin", Some("system:masters"), &[])?);
    let kubelet = access(cluster.issue(
        &format!("system:node:{NODE}"),
        Some("system:nodes"),
        &[NODE, NODE_ADDRESS],
    )?);
    for (name, text) in [
        ("ca.crt", cluster.certificate()),
        (
            "apiserver.pem",
            cluster
                .issue("kube-apiserver", Some("system:masters"), &names)?
                .bundle(),
        ),
        ("kubelet.pem", kubelet.user.bundle()),
        ("sa.key", signing),
        ("sa.pub", verifying),
        ("admin.conf", admin.kubeconfig(API_PORT)?),
        ("kubelet.conf", kubelet.kubeconfig(API_PORT)?),
    ] {
        node.secret(format!("{PKI}/{name}"), text);
    }
    Ok(admin)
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
    node.spec.ramfs.push(ETCD_DATA.into());
    // One member needs no time for an election, and data in memory needs no syncing.
    let line = format!(
        "etcd --data-dir={ETCD_DATA} --unsafe-no-fsync --heartbeat-interval={tick} --election-timeout={election} \
         --listen-client-urls=unix://{ETCD} --advertise-client-urls=unix://unused:0 \
         --listen-peer-urls=unix://{ETCD}-peer --enable-grpc-gateway=false --log-level=warn"
    );
    node.program(&line, Vec::new(), None).env.push(one_thread());
}

fn api_server(plan: &Plan, node: &mut Blueprint) {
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
    let server = node.program(
        &line,
        vec![Gate::File(ETCD.into())],
        Some(Service::Apiserver),
    );
    // Collecting garbage while the heap first grows is much of the start. The soft limit, which
    // follows the node's size, keeps the heap from growing as far as that pace would let it.
    let limit = (plan.memory.as_mib() / 14.0).max(280.0);
    server.env = vec![
        ("GOGC".into(), "800".into()),
        ("GOMEMLIMIT".into(), format!("{limit:.0}MiB")),
    ];
}

fn kubelet(plan: &Plan, node: &mut Blueprint) -> Result<()> {
    let mut config = json!({
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "authentication": {"anonymous": {"enabled": false}, "x509": {"clientCAFile": format!("{PKI}/ca.crt")}},
        "authorization": {"mode": "Webhook"},
        "readOnlyPort": 0,
        "healthzPort": 0,
        "tlsCertFile": format!("{PKI}/kubelet.pem"),
        "tlsPrivateKeyFile": format!("{PKI}/kubelet.pem"),
        "staticPodPath": node.spec.static_pods,
        "makeIPTablesUtilChains": false,
        // No server has this address. Without one, every pod gets a warning at each sync.
        "clusterDNS": ["10.96.0.10"],
        "clusterDomain": "cluster.local",
    });
    kubelet::merge(&mut config, &Value::Object(kubelet::fields(plan)?));
    node.file("/etc/kubernetes/kubelet.json", config.to_string());
    let line = format!(
        "kubelet --config=/etc/kubernetes/kubelet.json --kubeconfig={PKI}/kubelet.conf --node-ip={NODE_ADDRESS} {}",
        kubelet::flags(plan, &node.spec)
    );
    let after = vec![
        Gate::Images,
        Gate::File(paths::CRI_PROXY.into()),
        Gate::Port(API_PORT),
    ];
    node.program(&line, after, Some(Service::Kubelet));
    Ok(())
}

/// The parts that only talk to the API server. One of each runs, so none elects a leader.
///
/// They wait for it. On a slow host their retries would starve its start, which it then gives up.
fn clients(plan: &Plan, node: &mut Blueprint) {
    let common = format!("--kubeconfig={PKI}/admin.conf --leader-elect=false --secure-port=0");
    // Flannel takes its subnet from the node.
    let allocates = flannel::is_wanted(plan);
    let controllers = format!(
        "kube-controller-manager {common} --allocate-node-cidrs={allocates} --cluster-cidr={PODS} \
         --root-ca-file={PKI}/ca.crt --service-account-private-key-file={PKI}/sa.key \
         --kube-api-qps=200 --kube-api-burst=400 --node-monitor-grace-period={}s",
        crate::settings::seconds(50).as_secs()
    );
    let mode = if plan.stack.minor() >= 31 {
        "nftables"
    } else {
        "iptables"
    };
    // At zero, kube-proxy leaves the conntrack settings alone, some of which are the host's.
    let proxy = format!(
        "kube-proxy --kubeconfig={PKI}/admin.conf --proxy-mode={mode} --cluster-cidr={PODS} --oom-score-adj=0 \
         --conntrack-max-per-core=0 --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0"
    );
    for line in [controllers, format!("kube-scheduler {common}"), proxy] {
        node.program(&line, vec![Gate::File(API_READY.into())], None)
            .env
            .push(one_thread());
    }
}
