//! The sample projects in `test-programs`, checked from the shell and from inside their builds.

mod builds;
#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
mod gradle;
mod launcher;
mod maven;
mod plugins;
mod repository;
mod spring;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use common::{Finished, HEDDLE, JDK, Sandbox, finish};
use repository::JAR;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
/// A build this short gains nothing from the optimising compiler.
const SHORT_RUN: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

fn copy_sources(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name(), entry.path());
        if path.is_file() {
            fs::copy(path, to.join(name)).unwrap();
        } else if !["target", "build", ".gradle"].iter().any(|&output| name == output) {
            copy_sources(&path, &to.join(name));
        }
    }
}

/// A copy of a sample, with a wrapper that counts its calls.
struct Project(Sandbox);

/// The verdict of each test, or the kind of its violation, by the name without the package.
type Answers = BTreeMap<String, String>;

impl Project {
    fn new(sample: &str, wrapper: &str, tool: &str) -> Self {
        let project = Self(Sandbox::new());
        copy_sources(&Path::new(REPOSITORY).join("test-programs").join(sample), &project.path(""));
        let script = format!("echo >> \"$(dirname \"$0\")/calls\"\nexec {tool} \"$@\"\n");
        fs::write(project.path(wrapper), script).unwrap();
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path(name)
    }

    fn builds(&self) -> usize {
        fs::read(self.path("calls")).map_or(0, |lines| lines.len())
    }

    /// The file keeps its date, as one does that comes back from a backup.
    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        let file = self.path(name);
        let (text, date) =
            (fs::read_to_string(&file).unwrap(), fs::metadata(&file).unwrap().modified());
        assert!(text.contains(old), "no {old:?} in {name}");
        fs::write(&file, text.replacen(old, new, 1)).unwrap();
        fs::File::open(&file).unwrap().set_modified(date.unwrap()).unwrap();
    }

    /// Adds a failing test in Latin-1 to a module, and asserts that its line is shown as written.
    #[track_caller]
    fn assert_shows_latin_1(&self, module: &str) {
        let line = "@org.junit.jupiter.api.Test void order() { assert false : \"café\"; }";
        let source = format!("package sample.{module};\nclass MenuTest {{\n{line}\n}}\n");
        let file = self.path(&format!("{module}/src/test/java/sample/{module}/MenuTest.java"));
        fs::write(file, Vec::from_iter(source.chars().map(|character| character as u8))).unwrap();
        assert_has(&self.heddle(module, &["test", "*.MenuTest"]).stdout, line);
    }

    fn command(&self, folder: &str, program: &str, words: &[&str]) -> Command {
        let mut command = self.0.command(program);
        command.args(words).current_dir(self.path(folder)).env("JAVA_HOME", JDK.home());
        command.env("HEDDLE", HEDDLE.as_str()).env("MAVEN_OPTS", SHORT_RUN);
        command.env("GRADLE_OPTS", format!("{SHORT_RUN} -Dorg.gradle.daemon=false"));
        command
    }

    fn run(&self, folder: &str, program: &str, words: &[&str]) -> Finished {
        finish(&mut self.command(folder, program, words))
    }

    fn heddle(&self, folder: &str, words: &[&str]) -> Finished {
        self.run(folder, HEDDLE.as_str(), words)
    }

    #[track_caller]
    fn results(&self, folder: &str, words: &[&str]) -> Vec<Value> {
        let finished = self.heddle(folder, &[&["test", "--json", "-"], words].concat());
        let report: Result<Value, _> = serde_json::from_str(&finished.stdout);
        report.unwrap_or_else(|_| panic!("{}", finished.stderr))["results"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// What the build tool has reported: the element in each test case, and its text.
    #[track_caller]
    fn test_cases(&self, file: &str, build: &Finished) -> BTreeMap<String, (String, String)> {
        let xml = fs::read_to_string(self.path(file));
        let xml = xml.unwrap_or_else(|_| panic!("{}\n{}", build.stdout, build.stderr));
        reported(&xml).into_iter().map(|case| (case.name, (case.element, case.text))).collect()
    }
}

/// A test in a build tool's report.
struct Case {
    class: String,
    name: String,
    /// `passed`, or the element that says why not.
    element: String,
    text: String,
}

fn reported(xml: &str) -> Vec<Case> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let told = cases.map(|case| {
        let trouble = case
            .children()
            .find(|it| ["failure", "error", "skipped"].iter().any(|&name| it.has_tag_name(name)));
        Case {
            class: case.attribute("classname").unwrap().to_owned(),
            name: case.attribute("name").unwrap().to_owned(),
            element: trouble.map_or("passed", |it| it.tag_name().name()).to_owned(),
            text: trouble.and_then(|it| it.text()).unwrap_or_default().to_owned(),
        }
    });
    told.collect()
}

fn answers(results: &[Value]) -> Answers {
    let answers = results.iter().map(|result| {
        let name = result["target"].as_str().unwrap().rsplit('.').next().unwrap();
        let answer = result["violations"][0]["kind"].as_str().or(result["verdict"].as_str());
        (name.to_owned(), answer.unwrap().to_owned())
    });
    answers.collect()
}

fn expected(pairs: &[(&str, &str)]) -> Answers {
    pairs.iter().map(|&(name, answer)| (name.to_owned(), answer.to_owned())).collect()
}

#[track_caller]
fn result_of<'a>(results: &'a [Value], method: &str) -> &'a Value {
    results.iter().find(|it| it["target"].as_str().unwrap().ends_with(method)).unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
fn assert_refused(finished: &Finished, cause: &str) {
    assert_eq!(finished.code, Some(2), "{finished:#?}");
    assert_has(&finished.stderr, cause);
}
