//! A report's forms, to the letter. `INSTA_UPDATE=always cargo test --test proof` accepts a change.

use serde_json::json;

use crate::{Desk, real_report};

#[test]
fn the_terminal_markdown_and_junit_are_as_they_were() {
    let (desk, mut report) = (Desk::new(), real_report());
    report["cases"][0]["warnings"] =
        json!(["step 2 (a.yaml:5), expect: {pod: web, at-least: 0}: `at-least: 0` always holds"]);
    report["cases"][0]["control"] = json!({"verdict": "fail", "failed_step": 3});
    for verdict in ["inconclusive", "skipped"] {
        let mut case = crate::bare_report()["cases"][0].take();
        (case["scenario"], case["verdict"], case["reason"]) = (
            json!(verdict),
            json!(verdict),
            json!("a reason\n  and more of it"),
        );
        report["cases"].as_array_mut().unwrap().push(case);
    }
    desk.write("run/report.json", report);
    insta::assert_snapshot!("terminal", desk.podmire("report run --out out", 1));
    insta::assert_snapshot!("markdown", desk.read("out/summary.md"));
    insta::assert_snapshot!("junit", desk.read("out/junit.xml"));
}
