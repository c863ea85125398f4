//! Which initialisers of a library's classes run before the search.

use std::fs;

use serde_json::Value;

use crate::common::{JDK, Sandbox, finish};

const PROGRAM: &str = r#"
enum Level { LOW, HIGH }
class Settings { static volatile int limit; }
class Snapshot { static final int LIMIT = Settings.limit; }
class Main {
    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> Settings.limit = Level.HIGH.ordinal());
        other.start();
        // Long enough for the search to start over with what it has learnt.
        int sum = Level.LOW.ordinal();
        for (int i = 0; i < 100_000; i++) sum += i;
        assert Snapshot.LIMIT == 0 : sum;
    }
}
"#;

#[test]
fn only_one_that_depends_on_nothing_runs_early() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("Main.java"), PROGRAM).unwrap();
    let library = "cf library.jar -C classes Level.class -C classes Settings.class \
        -C classes Snapshot.class";
    for (tool, words) in [("javac", "-d classes Main.java"), ("jar", library)] {
        let made = finish(sandbox.command(JDK.tool(tool).unwrap()).args(words.split(' ')));
        assert_eq!(made.code, Some(0), "{}", made.stderr);
    }
    let words = ["-cp", "library.jar:classes", "--strategy", "dfs", "Main"];
    let (finished, result) = sandbox.result("check", &words);
    assert_eq!(finished.code, Some(1), "{finished:#?}");
    let violation = &result["violations"][0];
    sandbox.assert_replays(&result, violation);

    let trace = fs::read(sandbox.path(violation["trace"].as_str().unwrap())).unwrap();
    let trace: Value = serde_json::from_slice(&trace).unwrap();
    let early = trace["schedule"]["preloaded"].as_array().unwrap();
    assert!(early.contains(&"Level".into()) && !early.contains(&"Snapshot".into()), "{early:?}");
}
