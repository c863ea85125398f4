//! Holds the library models to the real code, on the scenarios of `test-programs/models`, and
//! checks that those exercise the whole table. It also checks the warning about failures that
//! futures swallow.

mod common;
#[path = "common/jars.rs"]
mod jars;
#[expect(dead_code, reason = "only the jars need it")]
#[path = "common/suites.rs"]
mod suites;
#[path = "models/table.rs"]
mod table;

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::LazyLock;

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use test_programs::Case;

use common::Sandbox;

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| test_programs::cases("models").unwrap());
static CLASSES: LazyLock<String> = LazyLock::new(|| {
    let classes = common::classes(&CASES, None);
    // `FileOperations` needs a file that the host has.
    std::fs::write(format!("{classes}.txt"), "text").unwrap();
    classes
});

/// The referee's options where it cannot finish soon.
const SAMPLING: [&str; 5] =
    ["--no-reduction", "--strategy", "random-walk", "--max-states", "40000"];

/// A method, and one of the `// scenario:` lines above it. See the README of `test-programs`.
struct Scenario {
    class: &'static str,
    method: &'static str,
    words: Vec<&'static str>,
}

fn main() -> ExitCode {
    let trials = CASES.iter().flat_map(scenarios).map(|scenario| {
        let name = [&[scenario.class, scenario.method], &scenario.words[1..]].concat().join("::");
        Trial::test(name, move || {
            scenario.run();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), table::trials().chain(trials).collect()).exit_code()
}

fn scenarios(case: &'static Case) -> Vec<Scenario> {
    let (mut scenarios, mut pending) = (Vec::new(), Vec::new());
    for line in case.text.lines().map(str::trim) {
        if let Some(words) = line.strip_prefix("// scenario: ") {
            pending.push(words.split(", ").collect());
        } else if !pending.is_empty() {
            let method = line.strip_prefix("static Object ").and_then(|it| it.split_once("()"));
            let (class, method) = (&case.name[..], method.expect("a scenario is a method").0);
            scenarios.extend(pending.drain(..).map(|words| Scenario { class, method, words }));
        }
    }
    scenarios
}

impl Scenario {
    fn run(&self) {
        let modelled = self.check(&["--strategy", "dfs"]);
        if self.words[0] == "swallows" {
            return assert_eq!(modelled["violations"][0]["kind"], "assertion", "{modelled:#}");
        }
        assert_eq!(modelled["verdict"], "verified", "{modelled:#}");
        match self.words[0] {
            "swallows nothing" => assert_eq!(swallowed(&modelled), [""; 0]),
            states => self.compare(&modelled, leading_number(states)),
        }
    }

    fn compare(&self, modelled: &Value, limit: u64) {
        let sampled = self.words.iter().find_map(|word| word.strip_prefix("sampled for "));
        let real = if let Some(count) = sampled {
            assert_eq!(outcomes(modelled).len() as u64, leading_number(count), "{modelled:#}");
            let real = self.check(&SAMPLING);
            assert_ne!(real["verdict"], "violation", "{real:#}");
            assert!(!outcomes(&real).is_empty(), "the real code never ended");
            assert!(outcomes(&real).is_subset(&outcomes(modelled)), "{real:#}\n{modelled:#}");
            real
        } else {
            let real = self.check(&["--no-reduction", "--strategy", "dfs"]);
            assert_eq!(real["verdict"], "verified", "{real:#}");
            assert_eq!(outcomes(modelled), outcomes(&real), "the model's, then the real code's");
            real
        };
        let states = |result: &Value| result["stats"]["states"].as_u64().unwrap();
        let (few, many) = (states(modelled), states(&real));
        assert!(few <= limit && few < many, "{few} states with the model, {many} without");
    }

    fn check(&self, options: &[&str]) -> Value {
        let mut words = vec!["-cp", &CLASSES, "--outcomes", "--jobs", "1", "--seed", "1"];
        words.extend(options);
        if self.has_any_timeout() {
            words.extend(["--timeouts", "any"]);
        }
        let argument = self.argument();
        words.extend(["Scenarios", "--", &argument]);
        let (_, result) = Sandbox::new().result("check", &words);
        let has_race = result["races"] != serde_json::json!([]);
        assert_eq!(has_race, self.words.contains(&"racy"), "{result:#}");
        result
    }

    fn has_any_timeout(&self) -> bool {
        self.words.contains(&"any timeout")
    }

    /// What `Scenarios` takes.
    fn argument(&self) -> String {
        let fairness = if self.words.contains(&"fair") { " fair" } else { "" };
        format!("{} {}{fairness}", self.class, self.method)
    }
}

fn leading_number(phrase: &str) -> u64 {
    let number = phrase.split(' ').next().and_then(|word| word.parse().ok());
    number.unwrap_or_else(|| panic!("`{phrase}` in a scenario does not begin with a number"))
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().map(|text| text.as_str().unwrap())
}

fn outcomes(result: &Value) -> BTreeSet<&str> {
    texts(&result["outcomes"]).collect()
}

fn swallowed(result: &Value) -> Vec<&str> {
    texts(&result["warnings"]).filter(|it| it.contains("AssertionError: unheard")).collect()
}
