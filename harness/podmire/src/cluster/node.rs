//! One node, reached through its agent.

use std::fs::File;
use std::io::{IsTerminal, Read, Write};
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use podmire_protocol::launch::PID_FILE;
use podmire_protocol::paths;
pub use podmire_protocol::rule::is_called;
use podmire_protocol::spec::NodeSpec;
use podmire_protocol::{Logs, Output, Request};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{program, settings};

/// The way to a node's agent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Link {
    /// The directory that holds its socket.
    Socket(PathBuf),
    /// The Docker container that it runs in.
    Container(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    /// Its name in the API.
    pub name: String,
    pub link: Link,
    /// The kubelet's directory of static pods.
    pub static_pods: PathBuf,
}

impl Link {
    fn exchange(&self, message: Vec<u8>) -> Result<Vec<u8>> {
        match self {
            Self::Socket(directory) => {
                // A socket's path may have only 107 bytes, and the cache may lie deep.
                let directory = File::open(directory)?;
                let path = format!(
                    "/proc/self/fd/{}/{}",
                    directory.as_raw_fd(),
                    paths::CONTROL_SOCKET
                );
                let mut stream = UnixStream::connect(path)?;
                stream.write_all(&message)?;
                stream.shutdown(Shutdown::Write)?;
                let mut reply = Vec::new();
                stream.read_to_end(&mut reply)?;
                Ok(reply)
            }
            Self::Container(name) => {
                let shell = xshell::Shell::new()?;
                let agent = paths::AGENT;
                let call = xshell::cmd!(shell, "docker exec -i {name} {agent} call");
                program::output(call.stdin(message))
            }
        }
    }
}

impl Node {
    /// Sends a request and waits for the answer, however long it takes.
    pub fn call<T: DeserializeOwned>(&self, request: &Request, payload: &[u8]) -> Result<T> {
        let message = [&serde_json::to_vec(request)?[..], b"\n", payload].concat();
        let reply = self
            .link
            .exchange(message)
            .and_then(|reply| Ok(serde_json::from_slice(&reply)?));
        let reply: Result<T, String> =
            reply.with_context(|| format!("the node {} does not answer", self.name))?;
        reply.map_err(|error| anyhow!(error))
    }

    /// The same for a request that bounds its own time.
    pub async fn send_unbounded<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
        payload: Vec<u8>,
    ) -> Result<T> {
        let node = self.clone();
        super::blocking(move || node.call(&request, &payload)).await
    }

    /// Sends a request with a payload.
    pub async fn send<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
        payload: Vec<u8>,
    ) -> Result<T> {
        let answer = tokio::time::timeout(
            settings::seconds(120),
            self.send_unbounded(request, payload),
        );
        answer
            .await
            .with_context(|| format!("the node {} does not answer", self.name))?
    }

    pub async fn ask<T: DeserializeOwned + Send + 'static>(&self, request: Request) -> Result<T> {
        self.send(request, Vec::new()).await
    }

    /// Runs a command. The caller bounds the time.
    pub async fn exec(&self, argv: &[impl ToString]) -> Result<Output> {
        let argv = argv.iter().map(ToString::to_string).collect();
        self.send_unbounded(Request::Exec(argv), Vec::new()).await
    }

    pub async fn write(&self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        self.send(
            Request::Write {
                path: path.to_owned(),
                mode: 0o644,
            },
            bytes,
        )
        .await
    }

    /// A command of the host's that runs what follows it on this node, with this process's terminal.
    pub fn entrance(&self) -> Result<Command> {
        let namespace = "CONTAINERD_NAMESPACE=k8s.io";
        Ok(match &self.link {
            Link::Socket(directory) => {
                let first = std::fs::read_to_string(directory.join(PID_FILE))
                    .context("the node has not started")?;
                let mut command = Command::new("nsenter");
                command.args([
                    "--all",
                    "--target",
                    &first,
                    "/opt/busybox/env",
                    "-i",
                    "HOME=/root",
                    "TERM=xterm",
                    namespace,
                ]);
                command.arg(format!("PATH={}", paths::PATH));
                command
            }
            Link::Container(name) => {
                let mut command = Command::new("docker");
                command.args([
                    "exec",
                    if std::io::stdin().is_terminal() {
                        "-it"
                    } else {
                        "-i"
                    },
                    "--env",
                    namespace,
                    name,
                ]);
                command
            }
        })
    }

    /// Returns once the node has gone down, and its agent answers again.
    pub async fn reboot(&self, grace: Option<Duration>) -> Result<()> {
        let (link, message) = (
            self.link.clone(),
            serde_json::to_vec(&Request::Reboot(grace))?,
        );
        // It answers only to refuse.
        let reply = super::blocking(move || link.exchange(message)).await?;
        if let Ok(Err(refusal)) = serde_json::from_slice::<Result<(), String>>(&reply) {
            return Err(anyhow!(refusal));
        }
        let is_back = async {
            while self.spec().await.is_err() {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::time::timeout(settings::seconds(60), is_back)
            .await
            .with_context(|| format!("the node {} did not boot", self.name))
    }

    pub async fn spec(&self) -> Result<NodeSpec> {
        let json: Option<String> = self.ask(Request::Read(paths::SPEC.into())).await?;
        serde_json::from_str(&json.unwrap_or_default()).context(
            "the node's description is not this podmire's; if another release kept this cluster, `podmire down` it and start a new one",
        )
    }

    pub async fn logs(&self) -> Result<Logs> {
        self.ask(Request::Logs).await
    }
}

/// The nodes that `pattern` means, as [`is_called`] reads it. No pattern means all.
pub fn chosen<'a>(nodes: &'a [Node], pattern: Option<&str>) -> Result<Vec<&'a Node>> {
    let chosen: Vec<&Node> = nodes
        .iter()
        .filter(|node| pattern.is_none_or(|p| is_called(&node.name, p)))
        .collect();
    let names: Vec<&str> = nodes.iter().map(|node| node.name.as_str()).collect();
    anyhow::ensure!(
        !chosen.is_empty(),
        "no node is called `{}`; the nodes are {}",
        pattern.unwrap_or_default(),
        names.join(", ")
    );
    Ok(chosen)
}
