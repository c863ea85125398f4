//! The archive that `scripts/release` builds. Its Maven repository is tested in `projects`.

use crate::common::HEDDLE;
use crate::{Sandbox, finish};

#[test]
fn the_unpacked_binary_checks_a_program() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.command(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/release"));
    let built =
        finish(script.args(["--binary", HEDDLE.as_str(), "--out", "my dist", "--archive-only"]));
    let archive = built.exits(0).stdout.trim();
    finish(sandbox.command("tar").args(["-xzf", archive, "--strip-components=1"])).exits(0);
    assert!(sandbox.path("LICENSE-APACHE").exists() && sandbox.path("LICENSE-MIT").exists());
    let notices = std::fs::read_to_string(sandbox.path("LICENSE-THIRD-PARTY")).unwrap();
    assert!(notices.contains("==== clap v") && notices.contains("Permission is hereby granted"));
    let mut heddle = sandbox.command(sandbox.path("heddle"));
    finish(heddle.args(["check", "examples/Philosophers.java"])).exits(1).prints("deadlock");
}
