//! The providers that use Docker, through the command. `.ci/cluster-tests` runs the ignored ones.

#![cfg(target_os = "linux")]

mod common;

use std::path::Path;
use std::process::{Child, Command, Stdio};

use common::{ended, private_clusters, private_command, until};
use nix::sys::signal::Signal;
use rstest::rstest;
use serde_json::Value;
use tempfile::TempDir;
use xshell::{Shell, cmd};

/// A user with a home and clusters of their own.
struct User(TempDir);

impl User {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn podmire(&self, line: &str) -> Command {
        let mut command = private_command(self.0.path());
        command.args(shlex::split(line).unwrap());
        command
    }

    /// Runs a command that must end with this code, and gives what it printed.
    fn expect(&self, code: i32, mut command: Command) -> String {
        let ended = ended(&mut command);
        assert_eq!(ended.code, code, "{}", ended.all);
        ended.all
    }

    /// Runs one case, and gives its part of the report.
    fn case(&self, code: i32, arguments: &str) -> Value {
        self.expect(code, self.podmire(&format!("run {arguments}")));
        common::report(self.0.path())["cases"][0].take()
    }

    /// The id of the one cluster, once it has one.
    fn cluster(&self) -> Option<String> {
        let state = private_clusters(self.0.path()).pop()?;
        Some(state.file_name()?.to_str()?.to_owned())
    }
}

/// The names of a cluster's containers, and of its network.
fn in_docker(id: &str) -> Vec<String> {
    let (shell, names, name) = (Shell::new().unwrap(), "{{.Names}}", "{{.Name}}");
    let containers = cmd!(shell, "docker ps --all --filter name={id} --format {names}");
    let networks = cmd!(
        shell,
        "docker network ls --filter name={id} --format {name}"
    );
    let listed = [containers, networks].map(|list| list.read().unwrap());
    let lines = listed.iter().flat_map(|list| list.lines());
    lines.map(str::to_owned).collect()
}

#[rstest]
#[case("--provider kind --cni calico", "--egress")]
#[case(
    "--provider kind --node-image mine:1 --runtime crun",
    "rules out mine:1"
)]
#[case("--provider kind --with etcd=/bin/sh", "from an image")]
#[case("--provider k3s --engine containerd-1.6", "built in")]
#[case("--provider k3s --cni macvlan", "only the networks")]
#[case("--provider k3s --nodes 2", "one node")]
#[case("--provider docker --nodes 2", "one node")]
#[case("--cni kindnet", "--provider kind")]
#[case(
    "--cni multus --with flanneld=/bin/sh",
    "give --with flannel=PATH --with multus=PATH"
)]
#[case("--with runsc=/bin/sh", "needs both")]
#[case("--provider k3s --with k3s=/bin/sh --egress", "no route out")]
fn an_impossible_stack_is_skipped_with_its_reason(#[case] flags: &str, #[case] why: &str) {
    let case = User::new().case(3, &format!("slow-cni-add {flags}"));
    assert_eq!(case["verdict"], "skipped");
    assert!(case["reason"].as_str().unwrap().contains(why), "{case}");
}

#[test]
fn without_an_engine_a_case_is_inconclusive_and_says_so() {
    let user = User::new();
    let mut run = user.podmire("run slow-cni-add --provider k3s --out out");
    let nowhere = user.0.path().join("no-socket");
    run.env("DOCKER_HOST", format!("unix://{}", nowhere.display()));
    let said = user.expect(3, run);
    assert!(said.contains("no Docker engine answers"), "{said}");
}

#[test]
#[ignore = "needs Docker: run .ci/cluster-tests"]
fn a_missing_k3s_image_is_named() {
    let case = User::new().case(
        3,
        "slow-cni-add --provider k3s --node-image k3s.invalid/k3s:1",
    );
    assert_eq!(case["verdict"], "inconclusive");
    let reason = case["reason"].as_str().unwrap();
    assert!(
        reason.contains("does not have the image k3s.invalid/k3s:1"),
        "{reason}"
    );
}

#[test]
#[ignore = "needs Docker: run .ci/cluster-tests"]
fn on_kind_a_fault_hits_one_node_and_evidence_comes_from_both() {
    let user = User::new();
    let case = user.case(0, "one-bad-node --provider kind");
    assert_eq!(case["cluster"]["provider"], "kind");
    let evidence = user
        .0
        .path()
        .join("reports")
        .join(case["evidence"].as_str().unwrap());
    let mut complains: Vec<(String, bool)> = Vec::new();
    for node in std::fs::read_dir(evidence.join("nodes")).unwrap().flatten() {
        let log = std::fs::read_to_string(node.path().join("containerd.log")).unwrap();
        let name = node.file_name().into_string().unwrap();
        complains.push((name, log.contains("no buffer space available")));
    }
    complains.sort();
    let id = complains[1].0.trim_end_matches("-worker");
    let expected = [
        (format!("{id}-control-plane"), false),
        (format!("{id}-worker"), true),
    ];
    assert_eq!(complains, expected);
    assert_eq!(in_docker(id), [""; 0]);
    assert!(!user.0.path().join(".kube").exists());
}

#[test]
#[ignore = "needs Docker: run .ci/cluster-tests"]
fn on_kind_services_work_across_nodes() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/providers/across-nodes.yaml");
    let case = User::new().case(0, &shlex::try_quote(file.to_str().unwrap()).unwrap());
    assert_eq!(case["verdict"], "pass");
}

#[test]
#[ignore = "needs Docker: run .ci/cluster-tests"]
fn under_docker_a_smoke_case_passes() {
    let case = User::new().case(0, "slow-cni-add --provider docker");
    assert_eq!(case["cluster"]["provider"], "docker");
    assert_eq!(case["causes"][0], "cni-timeout");
}

#[test]
#[ignore = "needs Docker: run .ci/cluster-tests"]
fn a_cluster_that_is_up_stays_until_it_is_brought_down() {
    let user = User::new();
    user.expect(0, user.podmire("up --provider docker"));
    let id = user.cluster().unwrap();
    user.expect(
        0,
        user.podmire("inject '{id: gone, fault: cni-config, state: missing}'"),
    );
    let shell = Shell::new().unwrap();
    let configs = || {
        cmd!(shell, "docker exec {id} ls /etc/cni/net.d")
            .read()
            .unwrap()
    };
    assert_eq!(configs(), "");
    user.expect(0, user.podmire("heal gone"));
    assert_eq!(configs(), "10-pods.conflist");
    let ports = cmd!(shell, "docker port {id}").read().unwrap();
    assert!(
        ports.starts_with("6443/tcp -> 127.0.0.1:") && ports.lines().count() == 1,
        "{ports}"
    );
    user.expect(0, user.podmire(&format!("down {id}")));
    assert_eq!(in_docker(&id), [""; 0]);
}

#[rstest]
#[case("kind", Signal::SIGINT)]
#[case("kind", Signal::SIGKILL)]
#[case("docker", Signal::SIGKILL)]
#[ignore = "needs Docker: run .ci/cluster-tests"]
fn a_run_that_is_ended_while_it_starts_leaves_nothing(
    #[case] provider: &str,
    #[case] signal: Signal,
) {
    let user = User::new();
    let mut run = user.podmire(&format!("run slow-cni-add --out out --provider {provider}"));
    let mut run: Child = run.stdout(Stdio::null()).spawn().unwrap();
    let id = until("a cluster", || user.cluster());
    until("its container", || {
        (in_docker(&id).len() == 2).then_some(())
    });
    common::signal(&run, signal);
    assert!(!run.wait().unwrap().success());
    until("its removal", || in_docker(&id).is_empty().then_some(()));
}
