//! Each mistake gets exit code 2, and a message that names it.

use crate::{Sandbox, class_file, finish, main_class};

#[test]
fn bad_usage() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("prove Main", "prove"),
        ("check", "<TARGET>"),
        ("check --frobnicate Main", "--frobnicate"),
        ("check Main stray", "stray"),
        ("check ../Main", "not a class name"),
        ("check --strategy dsf Main", "dfs"),
        ("check --races maybe Main", "warn, error, off"),
        ("check --max-time soon Main", "30s"),
        ("check --max-memory lots Main", "4g"),
        ("check --max-states many Main", "--max-states"),
        ("check --jobs 0 Main", "--jobs"),
        ("check --processors 0 Main", "--processors"),
        ("check --json . Main", "is a folder"),
        ("check --json new/ Main", "is a folder"),
        ("run -D==value Main", "no name"),
        ("replay", "<TRACE>"),
    ] {
        sandbox.call(line).exits(2).complains(cause);
    }
}

#[test]
fn help_is_no_mistake() {
    Sandbox::new().call("check --help").exits(0).prints("--keep-going");
    Sandbox::new().call("--version").exits(0).prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn no_jdk() {
    let sandbox = Sandbox::new();
    let mut heddle = sandbox.heddle("check");
    heddle.arg("Main").env_remove("JAVA_HOME").env("PATH", sandbox.path("empty"));
    finish(&mut heddle).exits(2).complains("--jdk");
    sandbox.call("check --jdk nowhere Main").exits(2).complains("nowhere");
}

#[test]
fn a_jdk_that_is_too_old() {
    let sandbox = Sandbox::new();
    sandbox.write("old/release", "JAVA_VERSION=\"11.0.2\"\n");
    sandbox.write("old/lib/modules", "");
    sandbox.call("run --jdk old Main").exits(2).complains("11").complains("17");
}

#[test]
fn a_missing_class() {
    let sandbox = Sandbox::new();
    let missing = sandbox.call("check -cp gone pkg.Main");
    missing.exits(2).complains("pkg.Main").complains("gone (does not exist)");
    sandbox.write("Main.java", main_class("Main", ""));
    sandbox.call("run Main").exits(2).complains("Name Main.java as the target");
}

#[test]
fn a_missing_file() {
    for file in ["Gone.java", "Gone.class", "gone.jar"] {
        Sandbox::new().call(&format!("check {file}")).exits(2).complains(file);
    }
    Sandbox::new().call("replay gone.json").exits(2).complains("gone.json");
}

#[test]
fn a_class_without_main() {
    let sandbox = Sandbox::new();
    sandbox.write("Helper.class", class_file("Helper"));
    for line in ["check Helper", "run Helper"] {
        sandbox.call(line).exits(2).complains("Helper").complains("main");
    }
}

#[test]
fn a_source_that_does_not_compile() {
    let sandbox = Sandbox::new();
    sandbox.write("Main.java", format!("\u{feff}\n{}", main_class("Main", "int x = \"one\";")));
    let place = format!("{}:2", sandbox.path("Main.java").display());
    sandbox.call("check Main.java").exits(2).complains("does not compile").complains(&place);
}

#[test]
fn a_source_without_a_class() {
    let sandbox = Sandbox::new();
    sandbox.write("Empty.java", "");
    sandbox.call("check Empty.java").exits(2).complains("declares no class");
}

#[test]
fn a_damaged_class() {
    let sandbox = Sandbox::new();
    sandbox.write("Echo.class", &class_file("Echo")[..100]);
    for line in ["check Echo.class", "check Echo", "run Echo"] {
        sandbox.call(line).exits(2).complains("Echo");
    }
}

#[test]
fn a_class_under_another_name() {
    let sandbox = Sandbox::new();
    sandbox.write("Renamed.class", class_file("Echo"));
    sandbox.call("check Renamed.class").exits(2).complains("must end in Echo.class");
    sandbox.call("check Renamed").exits(2).complains("Renamed");
}

#[test]
fn a_damaged_jar() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.jar", "PK, but no archive");
    for line in ["check broken.jar", "check -cp broken.jar Main"] {
        sandbox.call(line).exits(2).complains("broken.jar");
    }
}

#[test]
fn a_jar_without_a_main_class() {
    let sandbox = Sandbox::new();
    sandbox.write("Echo.class", class_file("Echo"));
    sandbox.jdk_tool("jar", "cf library.jar Echo.class");
    sandbox.call("check library.jar").exits(2).complains("Main-Class");
}

#[test]
fn a_damaged_trace() {
    let sandbox = Sandbox::new();
    for content in ["", "\u{0}", "[]", "{\"format\": 1", "{\"format\": 1}", "{\"format\": 0}"] {
        sandbox.write("bad.json", content);
        sandbox.call("replay bad.json").exits(2).complains("bad.json is damaged");
    }
}

#[test]
fn a_trace_from_a_newer_heddle() {
    let sandbox = Sandbox::new();
    sandbox.write("new.json", "{\"format\": 99}");
    sandbox.call("replay new.json").exits(2).complains("format 99").complains("newer Heddle");
}
