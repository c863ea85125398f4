//! The pinned `heddle.toml` loads, and its keys have their effects.

use std::fs;
use std::os::unix::fs::symlink;

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::common::{Finished, JDK, Sandbox, finish};
use crate::fixtures::{self, SUITE, read_json};
use crate::suites::answer;

pub fn trials() -> Vec<Trial> {
    let tests: [(&str, fn()); 5] = [
        ("every_key_is_read", every_key_is_read),
        ("the_defaults_shape_a_suite", the_defaults_shape_a_suite),
        ("patterns_and_acceptances_decide_answers", patterns_and_acceptances_decide_answers),
        ("patterns_shape_the_search", patterns_shape_the_search),
        ("a_pattern_turns_a_reduction_off", a_pattern_turns_a_reduction_off),
    ];
    let trials = tests.map(|(name, test)| {
        Trial::test(format!("config::{name}"), move || {
            test();
            Ok(())
        })
    });
    trials.into()
}

/// A key that was passed over in silence would take a value that fits no key.
fn every_key_is_read() {
    let text = fs::read_to_string(fixtures::path("heddle.toml")).unwrap();
    let sandbox = Sandbox::new();
    let lines: Vec<&str> = text.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        let Some((key, _)) = line.split_once(" = ") else { continue };
        let (mut spoilt, date) = (lines.clone(), format!("{key} = 1979-05-27"));
        spoilt[index] = &date;
        sandbox.write("heddle.toml", spoilt.join("\n"));
        let refusal = finish(&mut sandbox.heddle("test"));
        assert_eq!(refusal.code, Some(2), "{key}");
        let complaint = format!("heddle.toml:{}: expected ", index + 1);
        assert!(refusal.stderr.contains(&complaint), "{key}: {}", refusal.stderr);
    }
}

fn the_defaults_shape_a_suite() {
    let checkout = configured(SUITE);
    let test = finish(checkout.heddle("test").args(["-cp", "classes:lib/*"]));
    assert_eq!(test.code, Some(1), "{test:#?}");
    let report = read_json(&checkout.path("out/result.json"));
    let results = report["results"].as_array().unwrap();
    let targets: Vec<&Value> = results.iter().map(|result| &result["target"]).collect();
    assert_eq!(targets, ["StockTest#restocks", "StockTest#checksThenSells"]);
    let failed = &results[1];
    let search = json!([failed["strategy"], failed["seed"], failed["stats"]["workers"]]);
    assert_eq!(search, json!(["dfs", 7, 1]));

    let trace = read_json(&checkout.path("out/traces/StockTest.checksThenSells.trace.json"));
    assert_eq!(trace["program"]["processors"], 3);
    assert_eq!(trace["program"]["user_code"], json!(["com.acme.*"]));
    assert_eq!(trace["program"]["properties"], json!([["cache.size", "2"]]));
    for (extension, part) in
        [("xml", "<testsuite"), ("sarif", "2.1.0"), ("lcov", "SF:"), ("html", "<html")]
    {
        let text = fs::read_to_string(checkout.path(&format!("out/result.{extension}"))).unwrap();
        assert!(text.contains(part), "no {part:?} in result.{extension}");
    }
    assert!(test.stderr.contains("--machine-tests writes none"), "{}", test.stderr);
}

/// Without the file, each of these programs has another answer.
fn patterns_and_acceptances_decide_answers() {
    for (name, wanted) in [
        ("TimedWait", "exception"),
        ("ShortSleep", "verified"),
        ("SpuriousWakeup", "assertion"),
        ("Livelock", "livelock"),
        ("Race", "race"),
        ("Formula", "incomplete"),
        ("Monitors", "accepted"),
    ] {
        let (check, result) = check(&configured(name), &[name]);
        assert_eq!(answer(&result), wanted, "{check:#?}");
    }
}

fn patterns_shape_the_search() {
    let cases: [(&[&str], _, _); 5] = [
        (&["Proof"], "/outcomes", json!(["0\n", "1\n"])),
        (&["Proof"], "/races/0/accepted", json!("Either value will do.")),
        (&["Unbounded"], "/stats/states", json!(40)),
        (&["Choice", "--", "4"], "/violations/1/kind", json!("assertion")),
        (&["Pool"], "/decided_by", json!("goal")),
    ];
    for (words, field, wanted) in cases {
        let (check, result) = check(&configured(words[0]), words);
        assert_eq!(result.pointer(field), Some(&wanted), "{check:#?}");
    }
}

fn a_pattern_turns_a_reduction_off() {
    let checkout = configured("TimedWait");
    check(&checkout, &["TimedWait"]);
    let trace = read_json(&checkout.path("out/traces/TimedWait.trace.json"));
    let assumptions = trace["schedule"]["shortcuts"].as_array().unwrap();
    assert!(!assumptions.contains(&json!("linked-blocking-queue")), "{assumptions:?}");
}

fn configured(name: &str) -> Sandbox {
    let checkout = fixtures::checkout(name);
    checkout.write("heddle.toml", fs::read(fixtures::path("heddle.toml")).unwrap());
    symlink(JDK.home(), checkout.path("jdk")).unwrap();
    checkout
}

/// Only the file says where a JDK is.
fn check(checkout: &Sandbox, words: &[&str]) -> (Finished, Value) {
    let mut heddle = checkout.heddle("check");
    heddle.env_remove("JAVA_HOME").env("PATH", checkout.path("empty"));
    let check = finish(heddle.args(["-cp", "classes"]).args(words));
    assert_ne!(check.code, Some(2), "{}", check.stderr);
    (check, read_json(&checkout.path("out/result.json"))["results"][0].take())
}
