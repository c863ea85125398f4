//! The `heddle` command as a user meets it. The programs are in `test-programs/command-line`.

mod assumptions;
mod bad_input;
mod boot_cache;
mod budgets;
mod ci_reports;
mod class_versions;
#[path = "../common/mod.rs"]
mod common;
mod config;
mod debugger;
mod encodings;
mod explanations;
#[path = "../common/files.rs"]
mod files;
mod generated;
#[cfg(unix)]
mod host;
mod host_files;
#[cfg(unix)]
mod input;
mod java_options;
mod jpf;
mod library_bugs;
mod library_initialisers;
mod limits;
mod linearizability;
mod logging;
#[cfg(unix)]
mod outputs;
mod progress;
mod properties;
mod protocols;
#[cfg(unix)]
mod release;
mod remembering;
mod replay;
mod reports;
mod stale_reads;
mod state_machines;
mod targets;
mod traces;
mod user_code;
mod user_models;
#[cfg(unix)]
mod ways_out;

use std::fs;
use std::sync::LazyLock;

use serde_json::Value;

use common::{Finished, JDK, Sandbox, finish};

/// The class path of the programs.
static CLASSES: LazyLock<String> =
    LazyLock::new(|| common::classes(&test_programs::cases("command-line").unwrap(), None));

impl Sandbox {
    /// Runs Heddle. Spaces divide the words of `line`.
    fn call(&self, line: &str) -> Finished {
        let (subcommand, words) = line.split_once(' ').unwrap_or((line, ""));
        finish(self.heddle(subcommand).args(words.split_whitespace()))
    }

    /// Checks one of the programs.
    #[track_caller]
    fn check(&self, line: &str) -> (Finished, Value) {
        let words: Vec<_> = ["-cp", &CLASSES].into_iter().chain(line.split(' ')).collect();
        self.result("check", &words)
    }

    /// Runs a program of the JDK, which must succeed.
    #[track_caller]
    fn jdk_tool(&self, tool: &str, line: &str) {
        let mut command = self.command(JDK.tool(tool).unwrap());
        finish(command.arg("-J-XX:TieredStopAtLevel=1").args(line.split(' '))).exits(0);
    }
}

impl Finished {
    #[track_caller]
    fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn prints(&self, part: &str) -> &Self {
        assert!(self.stdout.contains(part), "no {part:?} in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    fn complains(&self, part: &str) -> &Self {
        assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr);
        self
    }
}

fn class_file(name: &str) -> Vec<u8> {
    fs::read(format!("{}/{name}.class", *CLASSES)).unwrap()
}

fn main_class(name: &str, body: &str) -> String {
    format!("public class {name} {{ public static void main(String[] args) {{ {body} }} }}\n")
}
