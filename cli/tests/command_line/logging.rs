//! `HEDDLE_LOG`.

use std::fs;

use crate::{Finished, Sandbox, finish, main_class};

fn check_with_filter(sandbox: &Sandbox, filter: &str) -> Finished {
    fs::write(sandbox.path("Main.java"), main_class("Main", "")).unwrap();
    let mut heddle = sandbox.heddle("check");
    heddle.env("HEDDLE_LOG", filter).env("HEDDLE_CACHE_DIR", sandbox.path("cache"));
    finish(heddle.env_remove("HEDDLE_NO_CACHE").args(["--json", "result.json", "Main.java"]))
}

#[test]
fn the_filter_chooses_the_phases_that_go_to_standard_error() {
    let sandbox = Sandbox::new();
    let all = check_with_filter(&sandbox, "debug");
    for phase in ["running javac", "boot cache miss", "verdict=\"verified\"", "writing a report"] {
        all.exits(0).complains(phase);
    }
    assert!(all.stdout.starts_with("verified: "), "{all:#?}");

    let some = check_with_filter(&sandbox, "warn, project::boot_cache=debug");
    some.exits(0).complains("boot cache hit");
    assert!(!some.stderr.contains("INFO"), "{some:#?}");

    assert!(!check_with_filter(&sandbox, "").exits(0).stderr.contains("javac"));
}

#[test]
fn a_malformed_filter_is_bad_input() {
    for filter in ["loud", "project=loud", "project=", "=debug", "a=b=debug", "debug,"] {
        let complaint = format!("error: HEDDLE_LOG is `{filter}`, which is no filter");
        check_with_filter(&Sandbox::new(), filter).exits(2).complains(&complaint);
    }
}
