//! `--junit-xml`, `--sarif` and `--lcov`.

use std::fs;

use serde_json::{Value, json};

use crate::{CLASSES, Sandbox, finish};

const HOSTILE: &str = "<a b=\"c\">&amp;]]>\u{1}\u{1b}[2J\u{ffff}{0}[link](1)é";

/// Checks a program, and returns the JUnit XML and the one run of the SARIF.
fn reports(sandbox: &Sandbox, words: &[&str]) -> (String, Value) {
    let options = ["-cp", &CLASSES, "--junit-xml", "out/a.xml", "--sarif", "out/a.sarif"];
    finish(sandbox.heddle("check").args(options).args(words));
    let read = |name| fs::read_to_string(sandbox.path(name)).unwrap();
    let sarif: Value = serde_json::from_str(&read("out/a.sarif")).unwrap();
    assert_eq!(sarif["version"], "2.1.0");
    (read("out/a.xml"), sarif["runs"][0].clone())
}

/// The name and the message of the element that says why the test case has not passed.
fn trouble(xml: &str) -> Option<(String, String)> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let suite = document.root_element();
    let element = suite.descendants().find(|node| node.has_attribute("message"));
    let name = element.map_or("", |element| element.tag_name().name());
    for (counter, counted) in [("failures", "failure"), ("errors", "error"), ("skipped", "skipped")]
    {
        assert_eq!(suite.attribute(counter), Some(if name == counted { "1" } else { "0" }));
    }
    Some((name.to_owned(), element?.attribute("message")?.to_owned()))
}

#[test]
fn each_verdict_has_its_element() {
    for (line, element, rules, notifications) in [
        ("Echo", None, json!([]), 0),
        ("Racy", None, json!([["race", "note"]]), 0),
        ("--memory-model sc Racy", None, json!([["race", "warning"]]), 0),
        ("Embrace", Some("failure"), json!([["deadlock", "error"]]), 0),
        ("CallsNative", Some("error"), json!([]), 1),
        ("--strategy dfs --max-states 1 Embrace", Some("skipped"), json!([]), 1),
    ] {
        let (xml, run) = reports(&Sandbox::new(), &line.split(' ').collect::<Vec<_>>());
        assert_eq!(trouble(&xml).map(|it| it.0).as_deref(), element, "{line}");
        let results = run["results"].as_array().unwrap().iter();
        assert_eq!(Value::from_iter(results.map(|it| json!([it["ruleId"], it["level"]]))), rules);
        let told = run["invocations"][0]["toolExecutionNotifications"].as_array().unwrap();
        assert_eq!(told.len(), notifications, "{line}");
    }
}

#[test]
fn the_text_of_the_program_stays_text() {
    let (xml, run) = reports(&Sandbox::new(), &["--races", "off", "Adopted", "--", HOSTILE]);
    let message = trouble(&xml).unwrap().1;
    assert!(
        message.ends_with(r#"<a b="c">&amp;]]>\u0001\u001b[2J\uffff{0}[link](1)é"#),
        "{message}"
    );
    let message = run["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"{{0}}\[link\](1)é"), "{message}");
}

#[test]
fn sarif_points_into_the_repository_and_shows_the_schedule() {
    let sandbox = Sandbox::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/command-line/Embrace.java");
    sandbox.write("my src/Embrace.java", fs::read(source).unwrap());
    let (_, run) = reports(&sandbox, &["--source-path", "my src", "Embrace"]);
    let result = &run["results"][0];
    let expected = json!({
        "artifactLocation": {"uri": "my%20src/Embrace.java", "uriBaseId": "SRCROOT"},
        "region": {"startLine": 8},
    });
    assert_eq!(result["locations"][0]["physicalLocation"], expected);
    assert!(result["codeFlows"][0]["threadFlows"].as_array().unwrap().len() > 1);
}

#[test]
fn an_accepted_violation_is_skipped_and_suppressed() {
    let sandbox = Sandbox::new();
    let entry = "[[accept]]\ntest = '*'\nkind = 'deadlock'\nat = 'lockBoth'\nreason = 'old'";
    sandbox.write("heddle.toml", entry);
    let (xml, run) = reports(&sandbox, &["Embrace"]);
    assert_eq!(trouble(&xml), Some(("skipped".into(), "accepted deadlock: old".into())));
    assert_eq!(run["results"][0]["suppressions"][0]["justification"], "old");
    assert_eq!(run["results"][0]["level"], "note");
}

#[test]
fn sarif_of_a_long_schedule_keeps_to_the_rules_of_github() {
    let (_, run) = reports(&Sandbox::new(), &["--no-shrink", "TakesTurns"]);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(rules.iter().all(|it| it["help"]["text"].is_string()));
    let result = &run["results"][0];
    assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
    let flows = result["codeFlows"][0]["threadFlows"].as_array().unwrap();
    let steps = Vec::from_iter(flows.iter().flat_map(|it| it["locations"].as_array().unwrap()));
    assert_eq!(steps.len(), 1000);
    assert!(steps.iter().all(|it| it["location"]["physicalLocation"].is_object()));
}

#[test]
fn lcov_names_a_source_by_its_path_from_the_current_folder() {
    let sandbox = Sandbox::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs/command-line/Embrace.java");
    sandbox.write("src/Embrace.java", fs::read(source).unwrap());
    reports(&sandbox, &["--source-path", "src", "--lcov", "out/a.info", "Embrace"]);
    let lcov = fs::read_to_string(sandbox.path("out/a.info")).unwrap();
    assert!(lcov.contains("SF:src/Embrace.java\n"), "{lcov}");
}
