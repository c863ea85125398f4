//! Each pinned trace replays with the violation that it records.
//!
//! A schedule runs through the JDK's code, so each feature release of the JDK has its own set.

use libtest_mimic::{Completion, Trial};
use serde_json::Value;

use crate::common::JDK;
use crate::fixtures::{self, CASES, SUITE};

pub fn trials() -> Vec<Trial> {
    let has_a_trace = |expect: &str| !["verified", "incomplete", "unsupported"].contains(&expect);
    let programs = CASES.iter().filter(|case| has_a_trace(&case.expect));
    let programs = programs.map(|case| (case.name.as_str(), case.expect.as_str()));
    let trials = programs.chain([(SUITE, "assertion")]).map(|(name, kind)| {
        Trial::ignorable_test(format!("traces::{name}"), move || Ok(replay(name, kind)))
    });
    trials.collect()
}

fn replay(name: &str, kind: &str) -> Completion {
    let set = format!("traces/jdk-{}", JDK.release());
    if !fixtures::path(&set).is_dir() && !fixtures::is_pinning() {
        return Completion::ignored_with(format!("no traces are pinned in {set}"));
    }
    let trace = fixtures::pinned(&format!("{set}/{name}.trace.json"), || record(name));
    assert_eq!(trace["violation"]["kind"], kind);

    let checkout = fixtures::checkout(name);
    checkout.write("heddle-out/pinned.trace.json", trace.to_string());
    let (replay, result) = checkout.result("replay", &["heddle-out/pinned.trace.json"]);
    assert_eq!(replay.code, Some(1), "{replay:#?}");
    let violation = &result["violations"][0];
    for key in ["kind", "message"] {
        assert_eq!(violation[key], trace["violation"][key], "the replay's {key}");
    }
    Completion::Completed
}

/// The trace that a check writes, with no path of the machine on which it ran.
fn record(name: &str) -> Value {
    let checkout = fixtures::checkout(name);
    let report = fixtures::check(&checkout, name, &["--json", "-"]);
    let results = crate::suites::results(&report);
    let file = results.iter().find_map(|result| result["violations"][0]["trace"].as_str());
    let trace = fixtures::read_json(&checkout.path(file.unwrap()));

    let root = trace["working_directory"].as_str().unwrap();
    let relative = trace.to_string().replace(&format!("{root}/"), "").replace(root, ".");
    let mut trace: Value = serde_json::from_str(&relative).unwrap();
    // There is no such folder, so the JDK of the tests stands in.
    trace["jdk"]["home"] = "jdk".into();
    trace
}
