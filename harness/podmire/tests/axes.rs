//! Each axis takes effect: the node itself says which kubelet, engine, runtime and network it has.

mod common;

use common::{case, podmire, scenario};
use rstest::rstest;

/// The runtime's own state says that it made the container; the kernel says what `eth0` is.
const STEPS: &str = r#"
steps:
  - apply: WEB
  - expect: {pod: web, is: Ready, within: 60s}
  - run: {node: "*", command: [BINARY, --root, /run/containerd/runc/k8s.io, list], stdout: running}
  - run: {node: "*", command: [sh, -c, "/usr/bin/ip -all netns exec /usr/bin/ip -details link show eth0"], stdout: "LINK"}
  - run: {node: "*", command: [sh, -c, "/usr/bin/ip -details link; /usr/bin/ip route"], stdout: "ON_THE_NODE"}
  # Services work: the API server answers a pod at its ClusterIP, though only to say that it wants TLS.
  - run:
      node: "*"
      command: [sh, -c, "/usr/bin/ip -all netns exec wget -T 2 http://10.96.0.1:443 2>&1; true"]
      stdout: 400 Bad Request
      within: 40s
  - diagnose: {cause: none}"#;

#[rstest]
#[case::oldest("1.23.5", "containerd-1.6", "runc-1.4", "ptp")]
#[case::crun("1.34.3", "containerd-1.7", "crun", "macvlan")]
#[case::default("1.34.3", "containerd-1.7", "runc", "bridge")]
#[ignore = "needs a mirror that is up to date with Debian's testing suite"]
#[case::newest_engine("1.31.4", "containerd-2.1", "runc", "chain")]
fn the_node_is_what_was_asked_for(
    #[case] kubernetes: &str,
    #[case] engine: &str,
    #[case] runtime: &str,
    #[case] cni: &str,
) {
    let (link, on_the_node) = match cni {
        "macvlan" => ("macvlan mode bridge", "gateway0"),
        "ptp" => ("veth", "10.244.0.2 dev veth"),
        _ => ("veth", "master cni0"),
    };
    let (binary, stated) = match runtime {
        "crun" => ("crun", "crun 1.27"),
        "runc" => ("runc", "runc 1.1."),
        _ => ("runc", "runc 1.4."),
    };
    let folder = tempfile::tempdir().unwrap();
    scenario(
        folder.path(),
        "s",
        &STEPS
            .replace("BINARY", binary)
            .replace("LINK", link)
            .replace("ON_THE_NODE", on_the_node),
    );
    let flags = [
        "run",
        "s.yaml",
        "--kubernetes",
        kubernetes,
        "--engine",
        engine,
        "--runtime",
        runtime,
        "--cni",
        cni,
    ];
    let ended = podmire(folder.path(), &flags);
    assert_eq!(ended.code, 0, "{}", ended.all);
    let versions = &case(folder.path(), "s")["versions"];
    let says = |component: &str| versions[component].as_str().unwrap();
    assert!(
        says("kubelet").starts_with(&format!("v{kubernetes}")),
        "{versions}"
    );
    assert!(
        says("engine").starts_with(&engine.replace('-', "://")),
        "{versions}"
    );
    assert!(says("runtime").starts_with(stated), "{versions}");
}

#[test]
fn a_plugin_that_is_being_written_is_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let steps = r#"
steps:
  - run: {node: "*", command: [sh, -c, "exec 3>>/opt/cni/bin/ptp; sleep 2 & exec 3>&-; CNI_COMMAND=VERSION /run/node/cni/ptp"], stdout: supportedVersions}"#;
    scenario(folder.path(), "s", steps);
    let ended = podmire(folder.path(), &["run", "s.yaml"]);
    assert_eq!(ended.code, 0, "{}", ended.all);
}

#[test]
fn a_users_own_binary_and_network_take_the_place_of_the_packaged_ones() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = "#!/bin/sh\ntouch /run/my-plugin-ran\nexec /opt/cni/bin/ptp\n";
    let conflist = r#"{"cniVersion": "0.4.0", "name": "mine", "plugins": [
        {"type": "mine", "ipam": {"type": "host-local", "subnet": "10.244.7.0/24"}}]}"#;
    std::fs::write(folder.path().join("mine"), plugin).unwrap();
    std::fs::write(folder.path().join("mine.conflist"), conflist).unwrap();
    let rest = "
cluster: {conflist: mine.conflist}
steps:
  - apply: WEB
  - expect: {kind: Pod, name: web, jsonpath: .status.podIP, equals: 10.244.7.2}
  - expect: {file: /run/my-plugin-ran, is: Present}";
    scenario(folder.path(), "s", rest);
    let ended = podmire(folder.path(), &["run", "s.yaml", "--with", "cni-mine=mine"]);
    assert_eq!(ended.code, 0, "{}", ended.all);
}
