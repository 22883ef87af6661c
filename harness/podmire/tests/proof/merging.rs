//! `podmire report`.

use rstest::rstest;
use serde_json::{Value, json};

use crate::{Desk, bare_report, real_report};

/// A report of cases that are each a name, a verdict and a time to recover.
fn report_of(cases: &[(&str, &str, f64)]) -> Value {
    let case = |(name, verdict, recovery_s): &(&str, &str, f64)| {
        let mut case = bare_report()["cases"][0].clone();
        (case["scenario"], case["verdict"]) = (json!(name), json!(verdict));
        (case["recovery_s"], case["evidence"]) =
            (json!(recovery_s), json!(format!("{name}/evidence")));
        case
    };
    json!({"schema": 1, "cases": cases.iter().map(case).collect::<Vec<Value>>()})
}

/// The folders 1, 2 and 3, each with a shard that passed.
fn three_shards() -> Desk {
    let desk = Desk::new();
    for (index, name) in (1..).zip(["a", "b", "c"]) {
        let mut report = report_of(&[(name, "pass", 1.0)]);
        report["shard"] = json!({"index": index, "count": 3});
        (report["selection"], report["selected"]) = (json!("same"), json!(3));
        desk.write(&format!("{index}/report.json"), report);
        desk.write(&format!("{index}/{name}/evidence/kubelet.log"), name);
    }
    desk
}

#[test]
fn reports_of_schema_1_open() {
    let desk = Desk::new();
    desk.write("real.json", real_report());
    desk.write("bare.json", bare_report());
    assert!(
        desk.podmire("report real.json --out real", 1)
            .contains("1 passed, 1 failed")
    );
    assert!(
        desk.podmire("report bare.json --out bare", 0)
            .contains("1 passed, 0 failed")
    );
    assert_eq!(
        desk.json("real/report.json")["cases"][1]["steps"],
        real_report()["cases"][1]["steps"]
    );
    assert!(desk.read("bare/index.html").contains("slow-cni-add"));
}

/// The report is from a real run with `--controls`, less most of its timeline and calls.
#[test]
fn a_report_with_parameters_measurements_and_a_control_opens_whole() {
    let saved: Value =
        serde_json::from_str(include_str!("fixtures/schema-1-measured.json")).unwrap();
    let desk = Desk::new();
    desk.write("saved.json", &saved);
    desk.write("rollout-under-slow-cni/evidence/pods.json", "{}");
    desk.podmire("report saved.json --out again", 0);
    assert_kept(&saved, &desk.json("again/report.json"), "");
}

/// A later release may add fields.
fn assert_kept(saved: &Value, read: &Value, path: &str) {
    match saved {
        Value::Object(map) => {
            for (key, value) in map {
                assert_kept(value, &read[key], &format!("{path}.{key}"));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                assert_kept(item, &read[index], &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(saved, read, "{path}"),
    }
}

/// CRI-O without its binaries is skipped, so this deals out every built-in case and starts none.
#[test]
fn three_shards_hold_exactly_the_cases_of_one_whole_run() {
    let (desk, run) = (Desk::new(), "run --engine crio --cni bridge,ptp --repeat 2");
    let ids = |folder: &str| {
        let report = desk.json(&format!("{folder}/report.json"));
        let mut ids: Vec<String> = report["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["id"].to_string())
            .collect();
        ids.sort();
        ids
    };
    desk.podmire(&format!("{run} --out whole"), 3);
    for index in 1..=3 {
        desk.podmire(&format!("{run} --shard {index}/3 --out {index}"), 3);
        assert!(
            ids(&index.to_string())
                .len()
                .abs_diff(ids("whole").len() / 3)
                <= 1
        );
    }
    assert!(
        !desk
            .podmire("report 3 1 2 --out merged", 3)
            .contains("incomplete")
    );
    assert_eq!(ids("merged"), ids("whole"));
}

#[test]
fn shards_are_merged_with_their_evidence() {
    let desk = three_shards();
    assert!(
        desk.podmire("report 1 2 3/report.json --out all", 0)
            .contains("3 passed")
    );
    assert_eq!(desk.read("all/c/evidence/kubelet.log"), "c");
    desk.podmire("report all --out all", 0);
    assert_eq!(desk.read("all/b/evidence/kubelet.log"), "b");
}

#[test]
fn a_missing_shard_is_green_nowhere() {
    let desk = three_shards();
    desk.podmire("report 1", 3);
    desk.podmire("report 1 3 --out some", 3);
    for file in ["report.json", "index.html", "summary.md", "junit.xml"] {
        assert!(
            desk.read(&format!("some/{file}")).contains("3 is missing"),
            "{file}"
        );
    }
    desk.podmire("report some", 3);
}

#[rstest]
#[case("shard", json!({"index": 1, "count": 3}), 2, "both shard 1/3")]
#[case("shard", json!({"index": 3, "count": 4}), 2, "the number of shards is 4")]
#[case("shard", json!(null), 2, "not a shard")]
#[case("selection", json!("other"), 2, "of another run")]
#[case("seed", json!(7), 2, "the seed is 7")]
#[case("schema", json!(2), 2, "has schema 2")]
#[case("cases", json!(5), 2, "3/report.json is no report")]
#[case("cases", json!([]), 3, "the shards hold 2")]
fn a_shard_that_does_not_fit_is_refused(
    #[case] key: &str,
    #[case] value: Value,
    #[case] code: i32,
    #[case] why: &str,
) {
    let desk = three_shards();
    let mut report = desk.json("3/report.json");
    report[key] = value;
    desk.write("3/report.json", report);
    assert!(desk.podmire("report 1 2 3", code).contains(why));
}

#[test]
fn evidence_outside_the_reports_folder_is_not_copied() {
    let desk = Desk::new();
    desk.write("run/report.json", report_of(&[("../private", "pass", 1.0)]));
    desk.write("private/evidence/notes", "mine");
    desk.podmire("report run --out out/deep", 0);
    assert_eq!(
        desk.json("out/deep/report.json")["cases"][0]["evidence"],
        Value::Null
    );
    assert!(!desk.path().join("out/deep/private").exists());
}

#[test]
fn a_comparison_names_what_changed_and_nothing_else() {
    let desk = Desk::new();
    let cases = [
        ("breaks", ("pass", 1.0), ("fail", 1.0)),
        ("mends", ("fail", 1.0), ("pass", 1.0)),
        ("slows", ("pass", 5.0), ("pass", 40.0)),
        ("jitters", ("pass", 2.0), ("pass", 12.0)),
        ("stays-broken", ("fail", 1.0), ("fail", 1.0)),
        ("unknown", ("fail", 1.0), ("inconclusive", 1.0)),
    ];
    desk.write(
        "then.json",
        report_of(&cases.map(|(name, (verdict, time), _)| (name, verdict, time))),
    );
    desk.write(
        "now.json",
        report_of(&cases.map(|(name, _, (verdict, time))| (name, verdict, time))),
    );
    let markdown = desk.podmire(
        "report now.json --compare then.json --format markdown --out out",
        1,
    );
    assert!(markdown.contains("- new failure: breaks"));
    let slower = json!([{"case": "slows", "before_s": 5.0, "now_s": 40.0}]);
    assert_eq!(
        desk.json("out/report.json")["comparison"],
        json!({"new_failures": ["breaks"], "fixed": ["mends"], "slower": slower, "no_longer_judged": ["unknown"]})
    );
}

#[test]
fn only_a_case_that_disagrees_with_itself_is_flaky() {
    let desk = Desk::new();
    let runs = ["pass", "fail", "pass", "pass"]
        .map(|verdict| [("flaky", verdict, 1.0), ("broken", "fail", 1.0)]);
    desk.write("report.json", report_of(&runs.concat()));
    let printed = desk.podmire("report .", 1);
    assert!(
        printed.contains("flaky: flake rate 25%") && printed.contains("0% for 1 of 2"),
        "{printed}"
    );
}
