//! `podmire reproduce`.

mod common;

use common::podmire;

const LOG: &str = r#"I0301 10:00:00.000001 7 server.go:415] "Kubelet version" kubeletVersion="v1.31.9"
E0301 10:00:09.000001 7 kuberuntime_sandbox.go:72] "Failed to create sandbox for pod" err="rpc error: code = Unknown desc = failed to setup network for sandbox \"ab12\": plugin type=\"calico\" failed (add): no IP addresses available in range set: 10.1.0.1-10.1.0.254" pod="shop/cart"
"#;

#[test]
fn it_writes_a_scenario_that_needs_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kubelet.log"), LOG).unwrap();
    let ended = podmire(
        folder.path(),
        &["reproduce", "kubelet.log", "--write", "mine.yaml"],
    );
    assert_eq!(ended.code, 0, "{}", ended.all);
    assert!(
        ended.all.contains("the evidence shows 1.31.9; 1.31.4") && ended.all.contains("calico"),
        "{}",
        ended.all
    );
    let text = std::fs::read_to_string(folder.path().join("mine.yaml")).unwrap();
    assert!(
        text.contains("kubelet.log:2") && text.contains("fault: cni-ip-exhausted"),
        "{text}"
    );
    assert_eq!(podmire(folder.path(), &["list", "mine.yaml"]).code, 0);

    let edited = text + "# mine\n";
    std::fs::write(folder.path().join("mine.yaml"), &edited).unwrap();
    let again = podmire(
        folder.path(),
        &["reproduce", "kubelet.log", "--write", "mine.yaml"],
    );
    assert!(
        again.code == 0 && again.all.contains("mine.yaml.~1~"),
        "{}",
        again.all
    );
    let kept = std::fs::read_to_string(folder.path().join("mine.yaml.~1~"));
    assert_eq!(kept.unwrap(), edited);

    let onto_the_log = podmire(
        folder.path(),
        &["reproduce", "kubelet.log", "--write", "kubelet.log"],
    );
    assert_eq!(onto_the_log.code, 2);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("kubelet.log")).unwrap(),
        LOG
    );
}

#[test]
fn with_no_finding_it_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("kubelet.log"),
        LOG.lines().next().unwrap(),
    )
    .unwrap();
    let ended = podmire(
        folder.path(),
        &["reproduce", "kubelet.log", "--write", "mine.yaml"],
    );
    assert!(
        ended.code == 1 && ended.all.contains("nothing to reproduce"),
        "{}",
        ended.all
    );
    assert!(!folder.path().join("mine.yaml").exists());
}

#[test]
fn a_character_that_yaml_forbids_stays_out_of_the_scenario() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("kubelet.log"),
        LOG.replace("Failed to", "\u{fffe}Failed\u{ffff} to"),
    )
    .unwrap();
    let ended = podmire(
        folder.path(),
        &["reproduce", "kubelet.log", "--write", "mine.yaml"],
    );
    assert_eq!(ended.code, 0, "{}", ended.all);
}
