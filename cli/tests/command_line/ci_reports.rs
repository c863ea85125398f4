//! `--junit-xml`, `--sarif` and `--lcov`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{CLASSES, JDK, Sandbox, finish};

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-programs");
const ACCEPTED: &str = "[[accept]]\ntest = '*'\nkind = 'deadlock'\nat = 'lockBoth'\nreason = 'old'";
const HOSTILE: &str = "<a b=\"c\">&amp;]]>\u{1}\u{1b}[2J\u{ffff}{0}[link](1)é";

/// Checks a program, and returns the JUnit XML and the one run of the SARIF.
fn reports(sandbox: &Sandbox, words: &[&str]) -> (String, Value) {
    let options = ["-cp", &CLASSES, "--junit-xml", "out/a.xml", "--sarif", "out/a.sarif"];
    let finished = finish(sandbox.heddle("check").args(options).args(words));
    assert_ne!(finished.code, Some(2), "{}", finished.stderr);
    let read = |name| fs::read_to_string(sandbox.path(name)).unwrap();
    let sarif: Value = serde_json::from_str(&read("out/a.sarif")).unwrap();
    assert_eq!(sarif["version"], "2.1.0");
    (read("out/a.xml"), sarif["runs"][0].clone())
}

fn embrace() -> Vec<u8> {
    fs::read(Path::new(PROGRAMS).join("command-line/Embrace.java")).unwrap()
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
    sandbox.write("my src/Embrace.java", embrace());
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
    sandbox.write("heddle.toml", ACCEPTED);
    let (xml, run) = reports(&sandbox, &["Embrace"]);
    assert_eq!(trouble(&xml), Some(("skipped".into(), "accepted deadlock: old".into())));
    assert_eq!(run["results"][0]["suppressions"][0]["justification"], "old");
    assert_eq!(run["results"][0]["level"], "note");
}

/// What GitHub requires, and the limits up to which it shows all.
#[track_caller]
fn assert_fits_github(run: &Value) {
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        let texts = ["shortDescription", "fullDescription", "help"].map(|it| &rule[it]["text"]);
        assert!(texts.iter().all(|it| (1..=1024).contains(&it.as_str().unwrap().len())), "{rule}");
    }
    let mut hashes = HashSet::new();
    for result in run["results"].as_array().unwrap() {
        let hash = result["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap();
        assert!(hashes.insert(hash), "two results would be one alert: {hash}");
        let own = ["locations", "relatedLocations"].map(|it| result[it].as_array().unwrap());
        assert!(own[0].len() == 1 && own[1].len() < 100 && flow(result).len() <= 1000);
        let mut all = own.into_iter().flatten().chain(flow(result));
        assert!(all.all(|it| it["physicalLocation"]["artifactLocation"]["uri"].is_string()));
    }
}

fn flow(result: &Value) -> Vec<&Value> {
    let threads = result["codeFlows"][0]["threadFlows"].as_array().into_iter().flatten();
    threads.flat_map(|it| it["locations"].as_array().unwrap()).map(|it| &it["location"]).collect()
}

fn line(location: &Value) -> u64 {
    location["physicalLocation"]["region"]["startLine"].as_u64().unwrap()
}

/// Maven fetches the schema and a validator.
#[track_caller]
fn assert_fit_the_schema(sandbox: &Sandbox, files: &[String]) {
    let validator = Path::new(PROGRAMS).join("sarif");
    let mut maven = sandbox.command("mvn");
    maven.args([
        "-q",
        "-B",
        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
    ]);
    maven.arg(format!("-Dmdep.outputFile={}", sandbox.path("jars").display()));
    finish(maven.current_dir(&validator)).exits(0);
    let mut java = sandbox.command(JDK.tool("java").unwrap());
    java.arg("-cp").arg(fs::read_to_string(sandbox.path("jars")).unwrap());
    finish(java.arg(validator.join("Validate.java")).args(files)).exits(0);
}

#[test]
fn sarif_keeps_to_its_schema_and_to_the_rules_of_github() {
    let (sandbox, mut files) = (Sandbox::new(), Vec::new());
    sandbox.write("known.toml", ACCEPTED);
    let mut results = |line: &str| {
        let (_, run) = reports(&sandbox, &line.split(' ').collect::<Vec<_>>());
        assert_fits_github(&run);
        let file = format!("{}.sarif", files.len());
        fs::rename(sandbox.path("out/a.sarif"), sandbox.path(&file)).unwrap();
        files.push(file);
        run["results"].as_array().unwrap().clone()
    };
    let long = results("--no-shrink TakesTurns -- 17000");
    assert_eq!(flow(&long[0]).len(), 1000);
    let crowded = results("--no-shrink --strategy random-walk StuckInTheJdk -- 120");
    assert_eq!(crowded[0]["relatedLocations"].as_array().unwrap().len(), 99);
    // No stack has a line of the program's, so it stands where the thread was started.
    assert_eq!(line(&results("StuckInTheJdk")[0]["locations"][0]), 12);
    assert_eq!(results("--keep-going FailsEitherWay").len(), 2);
    for (line, count) in [
        ("--config known.toml Embrace", 1),
        ("Racy", 1),
        ("CallsNative", 0),
        ("--strategy dfs --max-states 1 Embrace", 0),
    ] {
        assert_eq!(results(line).len(), count, "{line}");
    }
    assert_fit_the_schema(&sandbox, &files);
}

fn write_lcov_of_a_source() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("src/Embrace.java", embrace());
    sandbox.call("check --lcov out/a.info src/Embrace.java").exits(1);
    sandbox
}

#[test]
fn lcov_names_a_source_by_its_path_from_the_current_folder() {
    let lcov = fs::read_to_string(write_lcov_of_a_source().path("out/a.info")).unwrap();
    assert!(lcov.contains("SF:src/Embrace.java\n"), "{lcov}");
}

#[test]
#[ignore = "needs genhtml, from the package lcov"]
fn genhtml_reads_the_lcov() {
    let sandbox = write_lcov_of_a_source();
    let words = ["--branch-coverage", "-o", "html", "out/a.info"];
    finish(sandbox.command("genhtml").args(words)).exits(0).prints("Embrace.java");
}
