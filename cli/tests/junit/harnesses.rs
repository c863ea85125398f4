//! `Linearizability` and `StateMachine` inside tests, and the test that a machine exports.

use std::path::Path;

use crate::common::{JDK, Sandbox, finish};
use crate::suites::{answer, results};
use crate::{CASES, jars_without, joined};

#[test]
fn both_run_in_tests_and_the_exported_test_passes_on_an_ordinary_jvm() {
    let sandbox = Sandbox::new();
    sandbox.write_api();
    let own = ["classes", "api"].map(|folder| sandbox.path(folder));
    let class_path = joined(own.into_iter().chain(jars_without(&["vintage"])));
    let run = |tool: &str, words: &[&str]| {
        let mut command = sandbox.command(JDK.tool(tool).unwrap());
        let finished = finish(command.args(["-cp", &class_path]).args(words));
        assert_eq!(finished.code, Some(0), "{finished:#?}");
        finished.stdout
    };
    let compile = |file: &str| run("javac", &["-J-XX:TieredStopAtLevel=1", "-d", "classes", file]);
    compile(Path::new(CASES).join("harnesses/LampTest.java").to_str().unwrap());

    let words = ["-cp", &class_path, "--json", "-", "--machine-tests", "made", "lamps.LampTest"];
    let results = results(&finish(sandbox.heddle("test").args(words)));
    assert_eq!(results.iter().map(answer).collect::<Vec<_>>(), ["property", "verified"]);
    sandbox.assert_replays(&results[0], &results[0]["violations"][0]);

    compile("made/lamps/LampTestChartSequencesTest.java");
    let passed = run("java", &["lamps.LampTest", "lamps.LampTestChartSequencesTest"]);
    assert_eq!(passed.trim(), "6 of 6", "one for each state and each transition");
}
