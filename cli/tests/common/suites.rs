//! Builds JUnit cases, and holds `heddle test` to their `// test:` lines.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::common::{Finished, JDK, Sandbox, finish};

/// An empty folder that outlasts the test.
pub fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Runs Maven on the `pom.xml` in `project`, which copies jars to the fresh folder `${jars}`.
pub fn fetch_jars(project: &Path, goals: &[&str], folder: &str) -> PathBuf {
    let jars = fresh_folder(folder);
    let mut maven = Command::new("mvn");
    maven.args(["-q", "-B"]).args(goals).arg(format!("-Djars={}", jars.display()));
    let fetched = maven.current_dir(project).output().expect("these tests need Maven");
    assert!(fetched.status.success(), "{}", String::from_utf8_lossy(&fetched.stdout));
    jars
}

/// Compiles into a fresh folder, and returns it.
pub fn compile(folder: &str, class_path: impl AsRef<OsStr>, sources: &[PathBuf]) -> PathBuf {
    let classes = fresh_folder(folder);
    let mut javac = Command::new(JDK.tool("javac").unwrap());
    javac
        .args(["-J-XX:TieredStopAtLevel=1", "-g", "-proc:none", "-cp"])
        .arg(class_path)
        .arg("-d")
        .arg(&classes);
    javac.args(["-sourcepath", test_programs::API_SOURCES, "-implicit:none"]);
    let compiled = finish(javac.args(sources));
    assert_eq!(compiled.code, Some(0), "{}", compiled.stderr);
    classes
}

pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|it| it == extension)).collect()
}

pub fn results(finished: &Finished) -> Vec<Value> {
    let document: Value = serde_json::from_str(&finished.stdout).expect(&finished.stderr);
    document["results"].as_array().unwrap().clone()
}

pub fn answer(result: &Value) -> &str {
    let first = result["violations"].get(0);
    first.map_or(&result["verdict"], |violation| &violation["kind"]).as_str().unwrap()
}

/// Checks each case against its header, replays each violation, and returns the results.
pub fn assert_answers(class_path: impl AsRef<OsStr>, sources: &[PathBuf]) -> Vec<Value> {
    let stems: Vec<&str> =
        sources.iter().map(|it| it.file_stem().unwrap().to_str().unwrap()).collect();
    let mut wanted = BTreeMap::new();
    for (source, class) in sources.iter().zip(&stems) {
        let text = fs::read_to_string(source).unwrap();
        let lines = text.lines().filter_map(|line| line.strip_prefix("// test: ")?.split_once(' '));
        wanted.extend(lines.map(|(test, answer)| (format!("{class}#{test}"), answer.to_owned())));
    }

    let sandbox = Sandbox::new();
    let mut heddle = sandbox.heddle("test");
    // No answer is to depend on how busy the machine is.
    heddle.arg("-cp").arg(class_path).args(["--seed", "1", "--max-time", "4m", "--json", "-"]);
    let finished = finish(heddle.args(stems));
    let results = results(&finished);
    let got = results.iter().map(|result| {
        let (class, test) = result["target"].as_str().unwrap().split_once('#').unwrap();
        (format!("{}#{test}", class.split('$').next().unwrap()), answer(result).to_owned())
    });
    assert_eq!(got.collect::<BTreeMap<_, _>>(), wanted);
    assert_eq!(finished.code, Some(1));
    for result in &results {
        if let Some(violation) = result["violations"].get(0).filter(|it| !it["trace"].is_null()) {
            sandbox.assert_replays(result, violation);
        }
    }
    results
}
