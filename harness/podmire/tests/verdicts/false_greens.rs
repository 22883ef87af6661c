//! Runs that look like a pass and show nothing.

use std::path::Path;

use crate::common::{case, podmire, scenario};

const SLOW_START: &str = "
  - inject: {id: slow, fault: cni, call: ADD, hang: true, pod: web}
  - apply: WEB
  - expect: {fault: slow}";

/// A pod whose image is nowhere.
const HOPELESS: &str = "
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: localhost/none:1, imagePullPolicy: Never}]}}";

const BLIND: &str = "
steps:
  - apply: WEB
  - expect: {pod: web, is: Ready}
  - inject: {fault: service, service: apiserver, do: HOW}
  - expect: {WHAT, for: 2s}";

const VACUOUS: &str = r#"
cluster: {memory: 900Gi}
steps:
  - apply: WEB
  - expect: {pod: web, is: Ready, at-least: 0}
  - expect: {pod: web, event: Started, contains: ""}
  - expect: {pod: wbe, is: Gone}
  - expect: {pod: web, event: FailedKilPod, count: 0}
  - expect: {node: nobe, event: NodeNotReady, count: 0}
  - expect: {kind: Node, name: nobe, is: Gone}
  - expect: {pod: web, event: FailedKillPod, count: 0}
  - delete: {pod: web}
  - expect: {pod: web, is: Gone}"#;

/// Only the first sandbox of the one pod fails.
const NARROW: &str = "
steps:
  - inject: {id: once, fault: handler, handler: runc, state: STATE, pod: web, times: 1}
  - apply: WEB
  - expect: {pod: web, event: FailedCreatePodSandBox}
  - expect: {pod: web, is: Ready, within: 60s}
  - expect: {fault: once, count: 1}";

#[track_caller]
fn assert_case(folder: &Path, name: &str, verdict: &str, why: &str) {
    let case = case(folder, name);
    let reason = case["reason"].as_str().unwrap_or_default();
    assert!(
        case["verdict"] == verdict && reason.contains(why),
        "{name}: {}, {reason}",
        case["verdict"]
    );
}

#[test]
fn what_shows_nothing_is_no_pass() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let blind = |how: &str, what: &str| BLIND.replace("HOW", how).replace("WHAT", what);
    let idle = |fault: &str| format!("steps: [inject: {{{fault}}}, sleep: 1s]");
    let hopeless = format!(
        "steps:{}\n  - heal: slow",
        SLOW_START.replace("\n  - apply: WEB", HOPELESS)
    );
    let cases = [
("stale", blind("stop", "pod: web, is: Ready"), "inconclusive", "could not be watched"),
("frozen", blind("pause", "kind: Pod, name: web, is: Present"), "inconclusive", "could not be watched"),
("no-pull", idle("fault: registry-untrusted"), "inconclusive", "a hit is a pull"),
("no-sandbox", idle("fault: cni-ip-exhausted"), "inconclusive", "never hit"),
("no-handler", idle("fault: handler, handler: kata, state: no-binary"), "inconclusive", "no handler `kata`"),
("narrow-binary", NARROW.replace("STATE", "no-binary"), "pass", ""),
("narrow-table", NARROW.replace("STATE", "not-configured"), "pass", ""),
("unused", "cluster: {with: {crun: /bin/true}}\nsteps: [apply: WEB, expect: {pod: web, is: Ready}]".to_owned(), "inconclusive", "`crun` never ran"),
("unrecovered", hopeless.clone(), "fail", "web is ErrImageNeverPull"),
("meant", hopeless + "\n  - expect: {pod: web, is: Pending, for: 1s}", "pass", ""),
("greedy", format!("cluster: {{memory: 900Gi}}\n{}", idle("fault: memory-pressure")), "inconclusive", "can take 900.0 GiB"),
("vacuous", VACUOUS.to_owned(), "pass", ""),
];
    cases
        .iter()
        .for_each(|(name, steps, ..)| scenario(folder, name, steps));
    let ended = podmire(folder, &["run", "."]);
    cases
        .iter()
        .for_each(|(name, _, verdict, why)| assert_case(folder, name, verdict, why));
    assert!(case(folder, "greedy")["cluster_ready_s"].is_null());

    let warnings = case(folder, "vacuous")["warnings"]
        .as_array()
        .unwrap()
        .clone();
    let wanted = [
        "`at-least: 0`",
        "empty `contains`",
        "such a pod",
        "nearest is `FailedKillPod`",
        "such a node",
        "such an object",
        "bounds nothing",
    ];
    assert_eq!(warnings.len(), wanted.len(), "{warnings:#?}");
    for (warning, wanted) in warnings.iter().zip(wanted) {
        let warning = warning.as_str().unwrap();
        assert!(
            warning.contains(wanted) && ended.stdout.contains(warning),
            "{warning}"
        );
    }
}

#[test]
fn a_scenario_that_passes_with_no_faults_fails_its_control() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let healed = "\n  - heal: slow\n  - expect: {pod: web, is: Ready, within: 60s}";
    scenario(folder, "hollow", &format!("steps:{SLOW_START}{healed}"));
    let refused = SLOW_START.replace("hang: true", "error: refused");
    scenario(
        folder,
        "sound",
        &format!(
            "steps:{refused}\n  - expect: {{pod: web, event: FailedCreatePodSandBox}}{healed}"
        ),
    );
    assert_eq!(podmire(folder, &["run", ".", "--controls"]).code, 1);
    assert_case(folder, "hollow", "fail", "also passes with no faults");
    assert_case(folder, "sound", "pass", "");
    assert_eq!(case(folder, "sound")["control"]["failed_step"], 4);
}

#[test]
fn a_side_that_fails_before_any_fault_has_not_shown_the_bug() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let steps = "
steps:
  - apply: WEB
  - expect: {pod: web, is: Ready}
  - inject: {id: pin, fault: netns-busy, pod: web}
  - delete: {pod: web}
  - expect: {fault: pin}";
    scenario(folder, "s", steps);
    let sides = ["--broken", "bridge=/bin/false", "--fixed", "cni=bridge"];
    let ended = podmire(
        folder,
        &[&["verify", "s.yaml", "--repeat", "3"], &sides[..]].concat(),
    );
    assert!(
        ended.code == 3
            && ended
                .stdout
                .contains("broken had 3 left out: it failed, but before any fault was hit"),
        "{}",
        ended.all
    );
}
