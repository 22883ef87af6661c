//! One fault, in every format that can carry it.

use serde_json::{Value, json};

use crate::{diagnose, verdict};

const ERROR: &str = "failed to setup network for sandbox: no IP addresses available in range set";

fn event() -> Value {
    json!({
        "apiVersion": "v1", "kind": "Event", "type": "Warning", "reason": "FailedCreatePodSandBox",
        "involvedObject": {"kind": "Pod", "namespace": "shop", "name": "cart-0"},
        "message": ERROR, "count": 3, "lastTimestamp": "2024-03-07T10:00:00Z",
    })
}

fn list(items: &[Value]) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

fn pod(status: Value) -> Value {
    json!({
        "apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "shop", "name": "cart-0"},
        "spec": {"containers": [{"name": "app"}]}, "status": status,
    })
}

#[test]
fn every_format_gives_the_same_cause_pod_and_a_true_line() {
    let klog = format!(
        r#"E0307 10:00:00.000000 812 kubelet.go:1] "Failed" err="{ERROR}" pod="shop/cart-0""#
    );
    let pretty = format!("{:#}", list(&[event(), event()]));
    let formats = [
        klog.clone(),
        format!("Mar  7 10:00:00 n1 k3s[812]: {klog}"),
        format!("2024-03-07T10:00:00.123456+0100 n1 kubelet[812]: {klog}"),
        json!({"MESSAGE": klog, "_HOSTNAME": "n1", "__REALTIME_TIMESTAMP": "1709805600000000"}).to_string(),
        json!({"ts": 1709805600000.5, "msg": "Failed", "err": ERROR, "pod": {"name": "cart-0", "namespace": "shop"}}).to_string(),
        format!("NAMESPACE  LAST SEEN  TYPE  REASON  OBJECT  MESSAGE\nshop  4s  Warning  FailedCreatePodSandBox  pod/cart-0  {ERROR}"),
        event().to_string(),
        list(&[event()]).to_string(),
        format!("some chat\n```json\n{pretty}\n```"),
        pretty[..pretty.len() - 400].to_owned() + "\n",
        podmire_yaml::to_string(&event()).unwrap(),
        podmire_yaml::to_string(&list(&[event(), event()])).unwrap(),
    ];
    for input in formats {
        let diagnosis = diagnose(&input);
        assert_eq!(verdict(&diagnosis), "cni-ip-exhausted", "{input}");
        let finding = &diagnosis.findings[0];
        assert_eq!(finding.subjects, ["shop/cart-0"], "{input}");
        let line = input
            .lines()
            .nth(finding.evidence[0].line as usize - 1)
            .unwrap();
        assert!(line.contains("failed to setup network"), "{input}");
    }
}

#[test]
fn a_pod_that_became_ready_later_clears_its_event() {
    for (since, expected) in [
        ("2024-03-07T10:00:09Z", "(cni-ip-exhausted)"),
        ("2024-03-07T09:00:00Z", "cni-ip-exhausted"),
    ] {
        let ready = pod(json!({
            "phase": "Running",
            "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": since}],
            "containerStatuses": [{"name": "app", "state": {"running": {"startedAt": since}}}],
        }));
        assert_eq!(
            verdict(&diagnose(format!("{:#}", list(&[event(), ready])))),
            expected
        );
    }
}

#[test]
fn statuses_of_pods_and_nodes_are_read() {
    let killed = pod(
        json!({"containerStatuses": [{"name": "app", "lastState": {"terminated": {"reason": "OOMKilled"}}}]}),
    );
    assert_eq!(
        verdict(&diagnose(podmire_yaml::to_string(&killed).unwrap())),
        "oom-killed"
    );
    for (status, expected) in [("True", "node-disk-pressure"), ("False", "")] {
        let node = json!({
            "kind": "Node", "metadata": {"name": "n1"},
            "status": {"conditions": [{"type": "DiskPressure", "status": status}]},
        });
        assert_eq!(verdict(&diagnose(format!("{node:#}"))), expected);
    }
}

#[test]
fn utf_16_from_powershell_is_read() {
    let bytes: Vec<u8> = format!("\u{feff}{ERROR}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(verdict(&diagnose(bytes)), "cni-ip-exhausted");
}
