//! Reading a live cluster for diagnosis. It only ever sends GET.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use http::Uri;
use hyper_util::client::proxy::matcher::Matcher;
use k8s_openapi::api::core::v1::{Event, Node, Pod};
use k8s_openapi::api::node::v1::RuntimeClass;
use kube::api::{ApiResource, DynamicObject, GetParams, ListParams};
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};
use kube::core::Request;
use kube::{Api, Client, Config};
use serde_json::{Value, json};

use crate::Error;

const PAGE: u32 = 500;
const TIMEOUT: Duration = Duration::from_secs(30);
/// Logs are read from at most this many of the nodes that have trouble.
const MOST_NODES: usize = 10;
const LOG_LINES: usize = 20_000;
const UNITS: [&str; 3] = ["kubelet", "containerd", "crio"];

/// Which cluster, and which part of it.
pub struct Target {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    /// None means all.
    pub namespace: Option<String>,
}

/// What was read.
#[derive(Default)]
pub struct Snapshot {
    /// Each source's name and text.
    pub sources: Vec<(String, String)>,
    /// What could not be read, and how to get it.
    pub gaps: Vec<String>,
}

/// A file or context that was named and is not there is bad input. kube's errors repeat their
/// causes, so only the outermost is shown.
async fn connect(target: &Target) -> crate::Result<Client> {
    let options = KubeConfigOptions {
        context: target.context.clone(),
        ..KubeConfigOptions::default()
    };
    let named = |error: KubeconfigError| Error::input(error.to_string());
    let mut config = match (&target.kubeconfig, &target.context) {
        (Some(file), _) => {
            let kubeconfig = Kubeconfig::read_from(file).map_err(named)?;
            Config::from_custom_kubeconfig(kubeconfig, &options)
                .await
                .map_err(named)?
        }
        (None, Some(_)) => Config::from_kubeconfig(&options).await.map_err(named)?,
        (None, None) => Config::infer().await.map_err(unreadable)?,
    };
    config.proxy_url = proxy(target, &config)?;
    (config.connect_timeout, config.read_timeout) = (Some(TIMEOUT), Some(TIMEOUT));
    Client::try_from(config).map_err(unreadable)
}

/// The proxy that kubectl would use: the kubeconfig's, or else the environment's unless the server is
/// on this host or in `NO_PROXY`. kube itself looks for the proxy in that list, and not for the server.
fn proxy(target: &Target, config: &Config) -> crate::Result<Option<Uri>> {
    let file = target
        .kubeconfig
        .as_ref()
        .map_or_else(Kubeconfig::read, Kubeconfig::read_from)
        .unwrap_or_default();
    let name = target.context.as_ref().or(file.current_context.as_ref());
    let context = file
        .contexts
        .iter()
        .find(|context| Some(&context.name) == name)
        .and_then(|named| named.context.as_ref());
    let cluster = file
        .clusters
        .iter()
        .find(|cluster| context.is_some_and(|context| context.cluster == cluster.name));
    let own = cluster.and_then(|named| named.cluster.as_ref()?.proxy_url.clone());

    let setting = |name: &str| {
        [name.to_owned(), name.to_lowercase()]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
    };
    let exempt = format!(
        "{},localhost,127.0.0.0/8,::1",
        setting("NO_PROXY").unwrap_or_default()
    );
    let applies = |proxy: &String| {
        Matcher::builder()
            .all(proxy.clone())
            .no(exempt.clone())
            .build()
            .intercept(&config.cluster_url)
            .is_some()
    };
    let chosen = own
        .filter(|url| !url.is_empty())
        .or(setting("HTTPS_PROXY").filter(applies));
    let whole = chosen.map(|url| {
        if url.contains("://") {
            url
        } else {
            format!("http://{url}")
        }
    });
    whole
        .map(|url| {
            url.parse()
                .map_err(|why| Error::input(format!("the proxy's address is bad: {why}")))
        })
        .transpose()
}

fn unreadable(why: impl std::fmt::Display) -> Error {
    Error::inconclusive(format!("the cluster could not be read: {why:#}"))
}

/// Of a refusal, only the API server's own words.
fn in_words(error: kube::Error) -> anyhow::Error {
    match error {
        kube::Error::Api(status) => anyhow::anyhow!("{} ({})", status.message, status.code),
        other => other.into(),
    }
}

/// Every object of a kind, page by page. They stay untyped, so any version's fields come along.
async fn list(client: &Client, kind: &ApiResource, namespace: Option<&str>) -> Result<Vec<Value>> {
    let api: Api<DynamicObject> = match namespace {
        Some(namespace) => Api::namespaced_with(client.clone(), namespace, kind),
        None => Api::all_with(client.clone(), kind),
    };
    let (mut params, mut all) = (ListParams::default().limit(PAGE), Vec::new());
    loop {
        let page = api
            .list(&params)
            .await
            .map_err(in_words)
            .with_context(|| format!("cannot list {}", kind.plural))?;
        for mut object in page.items {
            object.metadata.managed_fields = None;
            let mut object = serde_json::to_value(object)?;
            (object["apiVersion"], object["kind"]) = (json!(kind.api_version), json!(kind.kind));
            all.push(object);
        }
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(all);
        }
    }
}

fn is_ready(object: &Value) -> bool {
    let mut conditions = object["status"]["conditions"]
        .as_array()
        .into_iter()
        .flatten();
    conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "True")
}

/// The nodes that are not Ready, or have a pod that is not.
fn troubled<'a>(nodes: &'a [Value], pods: &'a [Value]) -> BTreeSet<&'a str> {
    let is_well = |pod: &Value| {
        pod["metadata"]["deletionTimestamp"].is_null()
            && (is_ready(pod) || pod["status"]["phase"] == "Succeeded")
    };
    let of_pods = pods
        .iter()
        .filter(|pod| !is_well(pod))
        .map(|pod| &pod["spec"]["nodeName"]);
    let own = nodes
        .iter()
        .filter(|node| !is_ready(node))
        .map(|node| &node["metadata"]["name"]);
    own.chain(of_pods).filter_map(Value::as_str).collect()
}

/// A unit's log: from the journal, where the kubelet has `NodeLogQuery`, or else from `/var/log`.
async fn log(client: &Client, node: &str, unit: &str) -> Option<String> {
    for path in [
        format!("?query={unit}&tailLines={LOG_LINES}"),
        format!("{unit}.log"),
    ] {
        let request = Request::new("/api/v1/nodes")
            .get_subresource(&format!("proxy/logs/{path}"), node)
            .ok()?;
        // A kubelet that takes no query answers with a page that lists /var/log.
        let is_log =
            |text: &String| text.lines().nth(2).is_some() && !text.trim_start().starts_with('<');
        if let Some(text) = client.request_text(request).await.ok().filter(is_log) {
            return Some(text);
        }
    }
    None
}

pub async fn read(target: &Target) -> crate::Result<Snapshot> {
    let client = connect(target).await?;
    snapshot(client, target.namespace.as_deref())
        .await
        .map_err(unreadable)
}

async fn snapshot(client: Client, namespace: Option<&str>) -> Result<Snapshot> {
    let mut snapshot = Snapshot::default();
    let pods = list(&client, &ApiResource::erase::<Pod>(&()), namespace).await?;
    let events = list(&client, &ApiResource::erase::<Event>(&()), namespace).await?;
    if let Some(namespace) = namespace.filter(|_| pods.is_empty() && events.is_empty()) {
        let request = Request::new("/api/v1/namespaces").get(namespace, &GetParams::default())?;
        client
            .request_text(request)
            .await
            .map_err(in_words)
            .with_context(|| format!("cannot read the namespace {namespace}"))?;
    }
    let nodes = match list(&client, &ApiResource::erase::<Node>(&()), None).await {
        // Someone who asks about one namespace may have rights there only.
        Err(error) if namespace.is_some() => {
            snapshot
                .gaps
                .push(format!("the nodes were not looked at: {error:#}"));
            Vec::new()
        }
        nodes => nodes?,
    };
    // They only tell which handler a pod has.
    let classes = list(&client, &ApiResource::erase::<RuntimeClass>(&()), None)
        .await
        .unwrap_or_default();
    for (number, node) in troubled(&nodes, &pods).into_iter().enumerate() {
        let before = snapshot.sources.len();
        for unit in UNITS.iter().filter(|_| number < MOST_NODES) {
            let text = log(&client, node, unit).await;
            snapshot
                .sources
                .extend(text.map(|text| (format!("nodes/{node}/{unit}.log"), text)));
        }
        // The kubelet's and one engine's.
        if snapshot.sources.len() < before + 2 {
            snapshot.gaps.push(format!(
                "the API did not give the logs of {node}. Run this there, and add the file to this command:\n  \
                 journalctl -u kubelet -u containerd -u crio --since -1h > {node}.log"
            ));
        }
    }
    for (name, items) in [
        ("events", events),
        ("nodes", nodes),
        ("pods", pods),
        ("runtimeclasses", classes),
    ] {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
        snapshot
            .sources
            .push((format!("{name}.json"), serde_json::to_string_pretty(&list)?));
    }
    Ok(snapshot)
}
