use podmire_yaml::{Outline, documents};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn refusal(text: &str) -> String {
    let bad = documents(text).unwrap_err();
    assert!(bad.is_past_a_limit, "{bad}");
    bad.message
}

fn repeated(value: &str, times: usize) -> String {
    format!("a: &a {value}\nb: [{}]", vec!["*a"; times].join(","))
}

#[test]
fn what_would_grow_without_measure_is_refused() {
    let list = format!("[{}]", vec!["x"; 999].join(","));
    assert_eq!(
        documents(&repeated(&list, 100)).unwrap()[0]["b"][99][998],
        "x"
    );
    assert!(refusal(&repeated(&list, 101)).contains("100000 values"));
    assert!(refusal(&repeated(&"x".repeat(100_000), 200)).contains("16 MiB"));
    assert!(refusal("&a [*a]").contains("aliases"));
    let laughs: String = (1..30)
        .map(|n| format!("- &l{n} [*l{0}, *l{0}]\n", n - 1))
        .collect();
    assert!(refusal(&format!("- &l0 x\n{laughs}")).contains("aliases"));
    for opening in ["[", "{a: ", "- "] {
        assert!(refusal(&opening.repeat(20_000)).contains("128 deep"));
    }
}

#[test]
fn the_limits_hold_for_all_documents_together() {
    let one = repeated(&format!("[{}]", vec!["x"; 999].join(",")), 60);
    assert!(refusal(&format!("{one}\n---\n{one}")).contains("aliases"));
}

#[test]
fn keys_and_items_have_places_and_numbers_their_text() {
    let outline = Outline::of("\u{feff}---\n---\na:\n  - x\n  - {\"b\": 1.30}\n");
    let path = |keys: &[&str]| keys.iter().map(|key| key.to_string()).collect::<Vec<_>>();
    assert_eq!(outline.locate(&path(&["a", "1", "b"])), (5, 6));
    assert_eq!(outline.locate(&path(&["a", "1", "missing"])), (5, 5));
    let number = outline.get("a").and_then(|a| a.get("1")?.get("b"));
    assert_eq!(number.unwrap().text.as_deref(), Some("1.30"));
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_read_or_refused_with_a_place(text in "([-:,?] |[\\[\\]{}\"'|>#!\t\u{a0}é\\\\]|[&*][ab] |\n {0,3}|---|a|1){0,30}") {
        match documents(&text) {
            Ok(_) => prop_assert!(Outline::of(&text).place.0 > 0),
            Err(bad) => prop_assert!((1..=text.lines().count() + 1).contains(&bad.place.0), "{bad}"),
        }
    }
}
