//! Repairs and harmless races in a suite.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::{CASES, compile, jars, test_on};

#[test]
fn a_test_gets_its_repair_and_a_race_is_harmless_only_if_it_is_so_in_every_test() {
    let source = Path::new(CASES).join("stale-reads/StaleReadsTest.java");
    let (classes, sandbox) = (compile("junit-stale-reads", "newest", &[source]), Sandbox::new());
    let words = ["--jobs", "1", "--json", "report.json"];
    let text = test_on(&sandbox, &classes, jars("newest"), &words).stdout;
    assert_eq!(text.matches("data race on StaleReadsTest.hash").count(), 1, "{text}");
    assert!(text.contains("harmless data race on StaleReadsTest.hash"), "{text}");
    assert!(text.contains("No schedule of the 2 tests with this race fails"), "{text}");
    assert!(!text.contains("harmless data race on StaleReadsTest.running"), "{text}");

    let report: Value =
        serde_json::from_slice(&fs::read(sandbox.path("report.json")).unwrap()).unwrap();
    let result = |test: &str| {
        let target = format!("StaleReadsTest#{test}");
        report["results"].as_array().unwrap().iter().find(|it| it["target"] == target).unwrap()
    };
    assert_eq!(result("hashes")["races"][0]["harmless"], true);
    assert_eq!(result("looksOnce")["verdict"], "verified");
    assert_eq!(result("looksOnce")["races"][0]["harmless"], false);
    assert_eq!(result("waits")["repair"]["volatile"], json!(["StaleReadsTest.running"]));
    assert_eq!(result("waits")["repair"]["proved"], true);
}
