//! Runs commands in a folder of their own, and reads their answers.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use classpath::Jdk;
use serde_json::Value;
use tempfile::TempDir;
use wait_timeout::ChildExt;

/// The JDK that Heddle finds by itself.
pub static JDK: LazyLock<Jdk> = LazyLock::new(|| Jdk::locate(None).expect("the tests need a JDK"));

/// The binary under test. `HEDDLE_BINARY` names another than the one just built, such as a release.
pub static HEDDLE: LazyLock<String> = LazyLock::new(|| {
    std::env::var("HEDDLE_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_heddle").to_owned())
});

/// Only there to turn a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(300);
const REPORT: &str = "report.json";

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env_remove("CLASSPATH")
            .env_remove("HEDDLE_LOG")
            .stdin(Stdio::null());
        command.env("HEDDLE_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    pub fn heddle(&self, subcommand: &str) -> Command {
        let mut command = self.command(&*HEDDLE);
        command.arg(subcommand);
        command
    }

    /// Runs Heddle with `--json`, and also returns its one result.
    #[track_caller]
    pub fn result<S: AsRef<OsStr>>(&self, subcommand: &str, words: &[S]) -> (Finished, Value) {
        let finished = finish(self.heddle(subcommand).args(["--json", REPORT]).args(words));
        let json = fs::read(self.path(REPORT));
        let json = json.unwrap_or_else(|_| panic!("{subcommand} wrote no JSON: {finished:#?}"));
        fs::remove_file(self.path(REPORT)).unwrap();
        let document: Value = serde_json::from_slice(&json).unwrap();
        assert_eq!(document["format"], 1);
        (finished, document["results"][0].clone())
    }

    /// Asserts that the trace of a violation gives that violation again.
    #[track_caller]
    pub fn assert_replays(&self, result: &Value, violation: &Value) {
        let (replay, again) = self.result("replay", &[violation["trace"].as_str().unwrap()]);
        assert_eq!(replay.code, Some(1), "{replay:#?}");
        assert_eq!(again["target"], result["target"]);
        for key in ["kind", "message"] {
            assert_eq!(again["violations"][0][key], violation[key], "the replay's {key}");
        }
    }
}

#[track_caller]
pub fn finish(command: &mut Command) -> Finished {
    let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
    command.stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let mut child = command.spawn().unwrap();
    let Some(status) = child.wait_timeout(PATIENCE).unwrap() else {
        child.kill().unwrap();
        child.wait().unwrap();
        panic!("no answer in {PATIENCE:?} from {command:?}");
    };
    Finished { code: status.code(), stdout: read_back(stdout), stderr: read_back(stderr) }
}

fn read_back(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().unwrap();
    file.read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Compiles cases, or finds them compiled by an earlier test, and returns their class path.
pub fn classes(cases: &[test_programs::Case], release: Option<u16>) -> String {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
    match test_programs::compile(&JDK, cases, release, cache) {
        Ok(folder) => folder.to_str().unwrap().to_owned(),
        Err(error) => panic!("{error}"),
    }
}
