//! Each verdict on a scenario file, where it is due.

use crate::common::{case, podmire, scenario};

/// The fault's id is no word that a component could print by itself.
const CNI_ERROR: &str = "
steps:
  - inject: {id: the-planted-one, fault: cni, call: ADD, error: no data path, pod: POD}
  - apply: WEB
  - expect: {pod: web, event: FailedCreatePodSandBox, within: 20s}
  - diagnose: {cause: CAUSE, within: 3s}";

/// What the host's kernel has logged, such as an old OOM kill, is not the node's to read.
const HEALTHY: &str = r#"
steps:
  - apply: WEB
  - expect: {pod: web, is: Ready}
  - run: {node: "*", command: [sh, -c, 'echo "[$(timeout 1 head -n 1 /dev/kmsg)]"'], stdout: "[]"}
  - diagnose: {cause: none}"#;

fn cni_error(pod: &str, cause: &str) -> String {
    CNI_ERROR.replace("POD", pod).replace("CAUSE", cause)
}

#[test]
fn each_verdict_is_given_where_it_is_due() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    scenario(folder, "right", &cni_error("web", "cni-plugin-failed"));
    scenario(folder, "wrong-cause", &cni_error("web", "netns-busy"));
    scenario(folder, "mistyped", &cni_error("wbe", "cni-plugin-failed"));
    scenario(folder, "healthy", HEALTHY);
    let ended = podmire(folder, &["run", "."]);
    assert_eq!(ended.code, 1, "{}", ended.all);
    for (name, verdict) in [
        ("right", "pass"),
        ("wrong-cause", "fail"),
        ("mistyped", "inconclusive"),
        ("healthy", "pass"),
    ] {
        assert_eq!(case(folder, name)["verdict"], verdict, "{}", ended.all);
    }
    let reason = case(folder, "wrong-cause")["reason"].to_string();
    for part in [
        "wrong-cause.yaml:7",
        "cause: netns-busy",
        "seen: cni-plugin-failed",
        "FailedCreatePodSandBox",
        "containerd.log",
    ] {
        assert!(reason.contains(part), "{reason}");
    }

    // The saved evidence gives the same answer, and does not give the fault away.
    let right = case(folder, "right");
    let evidence = folder
        .join("reports")
        .join(right["evidence"].as_str().unwrap());
    let again = podmire(&evidence, &["diagnose", ".", "--format", "json"]);
    assert_eq!(again.code, 1);
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&again.stdout).unwrap(),
        right["diagnosis"]
    );
    for file in [
        "events.json",
        "pods.json",
        "nodes/node/kubelet.log",
        "nodes/node/containerd.log",
    ] {
        let text = std::fs::read_to_string(evidence.join(file)).unwrap();
        let telling = text.lines().find(|line| line.contains("the-planted-one"));
        assert_eq!(telling, None, "{file}");
    }
    // It was left active, so the runner healed it.
    assert!(right["recovery_s"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_node_that_does_not_recover_fails_its_case() {
    let folder = tempfile::tempdir().unwrap();
    let steps = r#"
steps:
  - inject: {id: unrelated, fault: cri, call: Status, delay: 1ms}
  - run: {node: "*", command: [rm, /etc/cni/net.d/10-pods.conflist]}
  - expect: {node: "*", is: NotReady, within: 60s}"#;
    scenario(folder.path(), "s", steps);
    let ended = podmire(folder.path(), &["run", "s.yaml"]);
    assert_eq!(ended.code, 1, "{}", ended.all);
    let case = case(folder.path(), "s");
    let reason = case["reason"].as_str().unwrap();
    assert!(
        reason.starts_with("the node did not recover") && reason.ends_with("node is NotReady"),
        "{reason}"
    );
    assert_eq!(
        case["diagnosis"]["findings"][0]["cause"],
        "cni-not-initialized"
    );
}

#[test]
fn a_setting_that_the_kubelet_does_not_know_is_no_pass() {
    let folder = tempfile::tempdir().unwrap();
    scenario(
        folder.path(),
        "s",
        "cluster: {kubelet: {maxPod: 3}}\nsteps: [sleep: 1ms]",
    );
    let ended = podmire(folder.path(), &["run", "s.yaml"]);
    assert!(
        ended.code == 3 && ended.all.contains("unknown field maxPod"),
        "{}",
        ended.all
    );
}

#[test]
fn with_no_faults_a_scenario_fails() {
    let folder = tempfile::tempdir().unwrap();
    scenario(folder.path(), "s", &cni_error("web", "cni-plugin-failed"));
    let ended = podmire(folder.path(), &["run", "s.yaml", "--no-faults"]);
    assert_eq!(ended.code, 1, "{}", ended.all);
    assert_eq!(case(folder.path(), "s")["failed_step"], 3);
}

/// With its kubelet gone, a pod that is deleted by force leaves all that it held.
const ABANDONED: &str = r#"
steps:
  - apply: WEB
  - expect: {pod: web, is: Ready}
  - run: {node: "*", command: [sh, -c, "kill -STOP $(pidof kubelet)"]}
  - delete: {pod: web, grace: 0}"#;

#[test]
fn the_audit_catches_a_leak_of_each_kind() {
    let folder = tempfile::tempdir().unwrap();
    let kinds = ["netns", "ip", "veth", "sandbox", "shim", "mount", "cgroup"];
    scenario(folder.path(), "leaky", ABANDONED);
    scenario(
        folder.path(),
        "expected",
        &format!("leaks: {kinds:?}{ABANDONED}"),
    );
    let ended = podmire(folder.path(), &["run", "."]);
    let leaky = case(folder.path(), "leaky");
    assert_eq!(leaky["verdict"], "fail", "{}", ended.all);
    for kind in kinds {
        assert!(
            leaky["leaks"]
                .as_array()
                .unwrap()
                .iter()
                .any(|leak| leak["kind"] == kind),
            "no {kind}: {}",
            ended.all
        );
    }
    assert_eq!(
        case(folder.path(), "expected")["verdict"],
        "pass",
        "{}",
        ended.all
    );
}

#[test]
fn a_node_that_dies_is_no_failure_and_no_pass() {
    let folder = tempfile::tempdir().unwrap();
    scenario(
        folder.path(),
        "s",
        "steps:\n  - run: {node: '*', command: [sh, -c, 'kill -9 $PPID']}\n  - sleep: 10m",
    );
    let ended = podmire(folder.path(), &["run", "s.yaml"]);
    assert_eq!(ended.code, 3, "{}", ended.all);
    assert!(ended.all.contains("the node"), "{}", ended.all);
}
