//! What scripts rely on is still there. The fixtures are only ever added to.

mod common;

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

fn podmire(arguments: &[&str]) -> common::Ended {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
    common::podmire(Path::new(fixtures), arguments)
}

/// Each line of `names.txt` with this first word, without it.
fn names(kind: &str) -> Vec<Vec<&'static str>> {
    let lines = include_str!("fixtures/names.txt").lines();
    let lines = lines.filter_map(|line| line.strip_prefix(kind)?.strip_prefix(' '));
    let all: Vec<Vec<&str>> = lines.map(|line| line.split(' ').collect()).collect();
    assert!(!all.is_empty(), "names.txt has no {kind}");
    all
}

#[test]
fn every_command_has_its_flags() {
    for words in names("command") {
        let help = podmire(&[words[0], "--help"]);
        assert_eq!(help.code, 0, "{}", help.all);
        let known: BTreeSet<&str> = help.stdout.split([' ', '\n', ']']).collect();
        for flag in &words[1..] {
            assert!(known.contains(flag), "`{}` has lost {flag}", words[0]);
        }
    }
}

#[test]
fn every_cause_has_its_id() {
    for id in names("cause").concat() {
        id.parse::<podmire::Cause>().unwrap();
    }
}

#[test]
fn every_fault_has_its_keys() {
    let kinds = podmire_protocol::faults::KINDS;
    for words in names("fault") {
        let kind = kinds.iter().find(|kind| kind.about().name == words[0]);
        let keys = kind.expect(words[0]).keys();
        for key in &words[1..] {
            assert!(keys.contains_key(*key), "`{}` has lost {key}", words[0]);
        }
    }
}

/// What a release offers is promised from then on, so it must be listed by then.
#[test]
fn every_flag_cause_and_key_is_listed() {
    let mut missing = BTreeSet::new();
    let mut need = |kind: &str, words: &[&str]| {
        let has =
            |line: &Vec<&str>| line[0] == words[0] && words.iter().all(|it| line.contains(it));
        if !names(kind).iter().any(has) {
            missing.insert(format!("{kind} {}\n", words.join(" ")));
        }
    };
    let help = podmire(&["--help"]).stdout;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = commands.map(|line| line.split_whitespace().next().unwrap());
    for command in commands.take_while(|command| *command != "help") {
        need("command", &[command]);
        let help = podmire(&[command, "--help"]).stdout;
        let options = help.lines().map(str::trim).filter(|it| it.starts_with('-'));
        let flags = options.filter_map(|line| line.split(' ').find(|it| it.starts_with("--")));
        for flag in flags.filter(|flag| *flag != "--help") {
            need("command", &[command, flag]);
        }
    }
    for cause in podmire::Cause::ALL {
        need("cause", &[cause.id()]);
    }
    for kind in podmire_protocol::faults::KINDS {
        need("fault", &[kind.about().name]);
        for key in kind.keys().keys() {
            need("fault", &[kind.about().name, key]);
        }
    }
    let missing: String = missing.into_iter().collect();
    assert!(missing.is_empty(), "add to names.txt:\n{missing}");
}

#[test]
fn a_scenario_with_the_keys_of_a_whole_cluster_is_read() {
    let ended = podmire(&["list", "schema-1-whole-cluster.yaml"]);
    assert!(
        ended.code == 0 && ended.stdout.contains("more-keys"),
        "{}",
        ended.all
    );
}

fn fields(path: &str, value: &Value) -> BTreeSet<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| fields(path, item)).collect(),
        Value::Object(map) => map
            .iter()
            .flat_map(|(key, value)| {
                let path = format!("{path}.{key}");
                fields(&path, value).into_iter().chain([path])
            })
            .collect(),
        _ => BTreeSet::new(),
    }
}

/// The bundle is from a real run of `busy-netns`, less its start and what describes the host.
#[test]
fn evidence_of_schema_1_is_read_whole() {
    let ended = podmire(&["diagnose", "evidence-1", "--format", "json"]);
    assert_eq!(ended.code, 1, "{}", ended.all);
    let diagnosis: Value = serde_json::from_str(&ended.stdout).unwrap();
    let first = &diagnosis["findings"][0];
    assert_eq!(first["cause"], "netns-busy");
    assert_eq!(first["subjects"], serde_json::json!(["default/web"]));
    assert_eq!(diagnosis["stack"]["kubernetes"], "1.34.3");
    let has = fields("", &diagnosis);
    for field in names("diagnosis").concat() {
        assert!(has.contains(field), "the diagnosis has lost {field}");
    }
    for file in [
        "events.json",
        "nodes/node/kubelet.log",
        "nodes/node/containerd.log",
    ] {
        let alone = podmire(&["diagnose", &format!("evidence-1/{file}")]);
        assert!(alone.stdout.contains("netns-busy"), "{file}: {}", alone.all);
    }
}
